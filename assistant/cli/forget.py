"""`kith forget`."""

import sys
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from assistant.cli.output import SHORT_ID, AsJson, open_kith, say, say_json
from assistant.core.errors import InputError
from assistant.core.text import shorten

if TYPE_CHECKING:
    from assistant import Erasure

_LIKELY_WIDTH = 100


def forget(
    ids: Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help="Facts or turns.")] = None,
    matching: Annotated[str | None, typer.Option(metavar="TEXT", help="All that holds these whole words.")] = None,
    person: Annotated[
        str | None, typer.Option(metavar="WHO", help="Someone in `kith people`, by a name, a relation or an id.")
    ] = None,
    conversation: Annotated[
        str | None, typer.Option(metavar="ID", help="A whole conversation, by its id or that of one of its turns.")
    ] = None,
    keep: Annotated[list[str] | None, typer.Option(metavar="ID", help="Spare something that is only likely.")] = None,
    only_certain: Annotated[bool, typer.Option("--only-certain", help="Spare all that is only likely.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Don't ask first.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show all that would go.")] = False,
    as_json: AsJson = False,
) -> None:
    """Destroy something, and all that derives from it. This can't be undone."""
    if not ids and matching is None and conversation is None and person is None:
        raise typer.BadParameter("Say what to forget: ids, --matching TEXT, --person WHO or --conversation ID.")
    with open_kith() as kith:
        request = partial(kith.forget, ids or (), matching=matching, conversation=conversation, person=person)
        planned = request(keep=keep or (), dry_run=True)
        kept = {one.id for one in planned.likely if only_certain or one.id.startswith(tuple(keep or ()))}
        if only_certain and kept:
            planned = request(keep=list(kept), dry_run=True)
        if not planned:
            raise InputError(f"Nothing in memory matches “{matching}”, so nothing was erased. Only whole words match.")
        if dry_run or not yes:
            lines = planned.preview(sys.maxsize) if dry_run else planned.preview()
            for line in (*lines, *_likely(planned, kept)):
                say(line, aside=as_json)
        while not (dry_run or yes) and (changed := _ask(planned)):
            kept ^= changed
            planned = request(keep=list(kept), dry_run=True)
            for line in _likely(planned, kept):
                say(line, aside=as_json)
        if not dry_run:
            planned = request(keep=list(kept))
    if as_json:
        gone = {"ids": [record.id for record in planned.records if record.portable], "trimmed": planned.trimmed}
        likely = [{"id": one.id, "text": one.text, "kept": one.id in kept} for one in planned.likely]
        say_json({"erased": planned.counts, **gone, "likely": likely, "dry_run": dry_run})
    elif dry_run:
        say(f"Would erase {planned.describe()}.")
    else:
        say(f"Erased {planned.describe()}. Exports and disk snapshots made earlier still hold their own copies.")


def _likely(planned: "Erasure", kept: set[str]) -> list[str]:
    return ["Likely to be meant too:"] * bool(planned.likely) + [
        f"{number:>3} [{' ' if one.id in kept else 'x'}] {one.id[:SHORT_ID]}: "
        f"{shorten(one.text, _LIKELY_WIDTH)} ({one.reason})"
        for number, one in enumerate(planned.likely, 1)
    ]


def _ask(planned: "Erasure") -> set[str]:
    """The ids to tick or untick; none for a yes. Raises on a no."""
    options = "y/N, or numbers to untick" if planned.likely else "y/N"
    while True:
        try:
            answer = typer.prompt(f"Erase {planned.describe()} for good? [{options}]", "", show_default=False, err=True)
        except typer.Abort:
            say(aside=True)
            answer = ""
        if (answer := answer.strip().lower()) in ("y", "yes"):
            return set()
        if answer in ("", "n", "no"):
            hint = " To erase without being asked, add --yes." * (not sys.stdin.isatty())
            raise InputError(f"Nothing was erased.{hint}")
        numbered = {str(number): one.id for number, one in enumerate(planned.likely, 1)}
        if numbered.keys() >= (chosen := set(answer.replace(",", " ").split())):
            return {numbered[number] for number in chosen}
        say(f"Answer {options}.", aside=True)
