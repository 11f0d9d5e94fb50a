"""`kith forget`."""

import sys
from typing import Annotated

import typer

from assistant.cli.output import AsJson, open_kith, say, say_json
from assistant.core.errors import InputError


def forget(
    ids: Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help="Facts or turns.")] = None,
    matching: Annotated[str | None, typer.Option(metavar="TEXT", help="All that holds these whole words.")] = None,
    conversation: Annotated[
        str | None, typer.Option(metavar="ID", help="A whole conversation, by its id or that of one of its turns.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Don't ask first.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show all that would go.")] = False,
    as_json: AsJson = False,
) -> None:
    """Destroy something, and all that derives from it. This can't be undone."""
    if not ids and matching is None and conversation is None:
        raise typer.BadParameter("Say what to forget: ids, --matching TEXT or --conversation ID.")
    with open_kith() as kith:
        from assistant.memory.erasure import erase

        planned = kith.forget(ids or (), matching=matching, conversation=conversation, dry_run=True)
        if not planned:
            raise InputError(f"Nothing in memory matches “{matching}”, so nothing was erased. Only whole words match.")
        if dry_run or not yes:
            for line in planned.preview(len(planned.records) + len(planned.kept)) if dry_run else planned.preview():
                say(line, aside=as_json)
        if not (dry_run or yes or _confirmed(f"Erase {planned.describe()} for good?")):
            raise InputError(
                "Nothing was erased." + " To erase without being asked, add --yes." * (not sys.stdin.isatty())
            )
        if not dry_run:
            erase(kith._home, planned)
    if as_json:
        say_json({"erased": planned.counts, "ids": [r.id for r in planned.records if r.portable], "dry_run": dry_run})
    elif dry_run:
        say(f"Would erase {planned.describe()}.")
    else:
        say(f"Erased {planned.describe()}. Exports and disk snapshots made earlier still hold their own copies.")


def _confirmed(question: str) -> bool:
    try:
        return typer.confirm(question, err=True)
    except typer.Abort:
        say(aside=True)
        return False
