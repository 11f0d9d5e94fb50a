"""`kith models`: install the models, and list them."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from assistant.cli.output import AsJson, say_json

if TYPE_CHECKING:
    from assistant.inference.setup import Plan

app = typer.Typer(help="Install and list models.", no_args_is_help=True)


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
    from assistant.core.errors import ModelError
    from assistant.core.paths import home_folder
    from assistant.core.settings import load_settings
    from assistant.inference.setup import plan_setup

    from_folder = from_folder and from_folder.expanduser()
    plan = plan_setup(load_settings(home_folder()), from_folder=from_folder, upgrade=not missing, lighter=lighter)
    for line in plan.describe():
        typer.echo(line)
    if plan.first_choices and not yes and sys.stdin.isatty():
        typer.confirm("Install these?", default=True, abort=True)
    if gaps := _install(plan):
        raise ModelError("\n".join(gaps))
    typer.echo("The models are ready.")


def _install(plan: "Plan") -> list[str]:
    """Show the set-up as it goes. Returns a sentence for each role left without a model."""
    from contextlib import closing

    from rich.console import Console
    from rich.filesize import decimal
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    from assistant.inference.setup import run_setup

    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TextColumn("{task.fields[size]}"))
    bars = Progress(*columns, TimeElapsedColumn(), console=console, transient=True, disable=not console.is_terminal)
    gaps, stage, bar = [], "", None
    with bars, closing(run_setup(plan)) as events:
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
    """Show every model that Kith knows, and which are installed and in use."""
    from dataclasses import asdict

    from assistant.core.paths import home_folder, model_folder
    from assistant.core.settings import load_settings
    from assistant.inference.listing import list_known

    rows = list_known(load_settings(home_folder()), model_folder())
    if as_json:
        say_json([asdict(row) for row in rows])
        return
    from rich.console import Console
    from rich.table import Column, Table

    from assistant.inference.setup.machine import size_text

    headings = [Column(heading, no_wrap=True) for heading in ("Role", "Name", "State", "Download")]
    table = Table(*headings, Column("Licence", overflow="fold"), box=None, pad_edge=False)
    for row in rows:
        state = "in use" if row.in_use else "installed" if row.installed else ""
        size = size_text(row.download_mb) if row.download_mb else ""
        table.add_row(row.role, row.name, state, size, row.licence, style="bold" if row.in_use else None)
    Console(markup=False, highlight=False, emoji=False).print(table)
