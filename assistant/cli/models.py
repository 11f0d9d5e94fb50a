"""`kith models`: install, list, choose and remove models."""

import sys
from collections.abc import Generator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from assistant.cli.output import AsJson, open_kith, say, say_json, say_table
from assistant.core.errors import ModelError
from assistant.core.text import printable, size_text

if TYPE_CHECKING:
    from assistant import SetupEvent

app = typer.Typer(help="Install, list, choose and remove models.", no_args_is_help=True)


@app.command()
def setup(
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Go ahead without asking.")] = False,
    from_folder: Annotated[
        Path | None, typer.Option("--from", metavar="FOLDER", help="Install from this folder, without the network.")
    ] = None,
    missing: Annotated[bool, typer.Option("--missing", help="Only fill roles that have no model at all.")] = False,
    lighter: Annotated[bool, typer.Option(help="Take a lighter chat model if this machine needs one.")] = True,
) -> None:
    """Download, convert and check the models that your settings call for."""
    from assistant import ModelSetup

    from_folder = from_folder and from_folder.expanduser()
    installer = ModelSetup.open()
    plan = installer.plan(from_folder=from_folder, upgrade=not missing, lighter=lighter)
    for line in plan.describe():
        typer.echo(line)
    if plan.first_choices and not yes and sys.stdin.isatty():
        typer.confirm("Install these?", default=True, abort=True)
    if gaps := _show(installer.install(plan)):
        raise ModelError("\n".join(gaps))
    typer.echo("The models are ready.")


def _show(installing: Generator["SetupEvent", None, None]) -> list[str]:
    """Show the set-up as it goes. Returns a sentence for each role left without a model."""
    from contextlib import closing

    from rich.console import Console
    from rich.filesize import decimal
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TextColumn("{task.fields[size]}"))
    bars = Progress(*columns, TimeElapsedColumn(), console=console, transient=True, disable=not console.is_terminal)
    gaps, stage, bar = [], "", None
    with bars, closing(installing) as events:
        for event in events:
            if event.message != stage:
                stage = event.message
                if bar is not None:
                    bars.remove_task(bar)
                bar = None
                if event.kind == "progress":
                    bar = bars.add_task(stage, total=event.total_bytes or None, size="")
                if event.kind == "missing":
                    gaps.append(stage)
                elif event.kind != "progress" or not console.is_terminal:
                    console.print(stage)
            if bar is not None and event.total_bytes:
                size = f"{decimal(event.done_bytes)} of {decimal(event.total_bytes)}"
                bars.update(bar, completed=event.done_bytes, size=size)
    return gaps


@app.command("list")
def list_models(as_json: AsJson = False) -> None:
    """Show Kith's models, other programs' and the server's, and which are installed and in use."""
    from dataclasses import asdict

    from assistant import ModelSetup

    rows = ModelSetup.open().models()
    if as_json:
        say_json([asdict(row) for row in rows])
        return
    from rich.console import Console
    from rich.table import Column, Table

    headings = [Column(heading, no_wrap=True) for heading in ("Role", "Name", "State", "Download")]
    table = Table(*headings, Column("Licence", overflow="fold"), box=None, pad_edge=False)
    for row in rows:
        state = "in use" if row.in_use else "installed" if row.installed else ""
        size = size_text(row.download_mb) if row.download_mb else ""
        terms = row.licence if row.in_catalogue else f"({row.place})"
        table.add_row(row.role, printable(row.name), state, size, terms, style="bold" if row.in_use else None)
    Console(markup=False, highlight=False, emoji=False).print(table)
    for row in rows:
        if row.note:
            say(f"{row.name}: {row.note}", aside=True)


@app.command()
def use(
    name: Annotated[str | None, typer.Argument(help="A name, an id or a GGUF file. Without one, list them.")] = None,
) -> None:
    """Choose the chat model."""
    with open_kith() as kith:
        if name is not None:
            say(f"Kith now chats with {kith.use_model(name).name}.")
            return
        rows = [row for row in kith.models() if row.role == "chat" and row.ready]
    if not rows:
        raise ModelError("No chat model was found: run `kith models setup`, or give the path of a GGUF file.")
    say_table(["id", "from", ""], [(row.id, row.place, f"{'In use.' * row.in_use} {row.note}".strip()) for row in rows])


@app.command()
def remove(
    name: Annotated[str, typer.Argument(help="A model that Kith installed.")],
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Go ahead without asking.")] = False,
) -> None:
    """Delete a model's files, for every home."""
    if not yes and sys.stdin.isatty():
        typer.confirm(f"Remove {printable(name)}?", abort=True)
    with open_kith() as kith:
        say(f"Removed {kith.remove_model(name).name}.")
