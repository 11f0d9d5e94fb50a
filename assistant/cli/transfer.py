"""`kith import` and `kith export`."""

import os
import sys
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from assistant.cli.output import AsJson, open_kith, progress_bars, say, say_json
from assistant.core.errors import InputError

if TYPE_CHECKING:
    from assistant import ImportSummary

# Never a flag, which the shell's history and the list of processes would both show.
_PASSPHRASE = "KITH_PASSPHRASE"


def import_(
    path: Annotated[Path, typer.Argument(help="A file, a zip or a folder.", readable=False)],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would happen, and change nothing.")] = False,
    text_as: Annotated[
        Literal["facts", "document"] | None,
        typer.Option("--as", help="Read plain text as facts about you, or as a document."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Merge in a memory file, another assistant's export, a list of facts, or documents."""
    from assistant.core.errors import PassphraseNeeded

    def run(passphrase: str | None) -> "ImportSummary":
        with progress_bars() as report:
            return kith.import_file(path, dry_run=dry_run, passphrase=passphrase, text_as=text_as, progress=report)

    with open_kith() as kith:
        try:
            summary = run(os.environ.get(_PASSPHRASE))
        except PassphraseNeeded:
            if os.environ.get(_PASSPHRASE) or not sys.stdin.isatty():
                raise
            summary = run(typer.prompt("Passphrase", hide_input=True, err=True))
    if as_json:
        say_json(asdict(summary))
        return
    say(summary.describe())
    if summary.formats == ("document",) and path.is_file() and not text_as and summary.added:
        say("A document is searched, but teaches Kith nothing about you. For a list of facts, add `--as facts`.")
    elif summary.added.keys() & {"turn", "note"} and summary.formats != ("memory file",) and not dry_run:
        say("It can be searched now. Kith learns facts from it while you are idle, or at once with `kith jobs run`.")


def export(
    file: Annotated[Path, typer.Argument(help="A name ending in .md means Markdown; in .age, encrypted.")],
    markdown: Annotated[bool, typer.Option("--markdown", help="A page to read, which can't be imported.")] = False,
    encrypt: Annotated[bool, typer.Option("--encrypt", help=f"Ask for a passphrase, or use {_PASSPHRASE}.")] = False,
    since: Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], help="The first day to include.")] = None,
    until: Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], help="The last day to include.")] = None,
    facts_only: Annotated[bool, typer.Option("--facts-only", help="Leave out conversations and tasks.")] = False,
    as_json: AsJson = False,
) -> None:
    """Write your memory to one file, to keep, to read, or to import on another laptop."""
    name = file.name.lower()
    passphrase = _new_passphrase() if encrypt or name.endswith(".age") else None
    with open_kith() as kith:
        summary = kith.export_file(
            file,
            markdown=markdown or name.removesuffix(".age").endswith(".md"),
            passphrase=passphrase,
            since=since.date() if since else None,
            until=until.date() if until else None,
            facts_only=facts_only,
        )
    if as_json:
        say_json({"path": str(summary.path), "written": summary.written})
    else:
        say(summary.describe())


def _new_passphrase() -> str:
    if given := os.environ.get(_PASSPHRASE):
        return given
    if not sys.stdin.isatty():
        raise InputError(f"There is no terminal to ask for a passphrase. Set {_PASSPHRASE}.")
    return str(typer.prompt("Passphrase", hide_input=True, confirmation_prompt=True, err=True))
