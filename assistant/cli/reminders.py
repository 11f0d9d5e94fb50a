"""`kith reminders`, `kith lists` and `kith traits`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from assistant.cli.output import SHORT_ID, AsJson, open_kith, say, say_json, say_table
from assistant.core.errors import InputError


def reminders(
    as_json: AsJson = False,
    past: Annotated[bool, typer.Option("--all", help="Include those that have fired or were cancelled.")] = False,
    cancel: Annotated[str | None, typer.Option(metavar="ID", help="Cancel this reminder.")] = None,
    ics: Annotated[Path | None, typer.Option(metavar="FILE", help="Write an iCalendar file; - prints it.")] = None,
) -> None:
    """List your reminders. To set one, ask for it: kith ask "remind me to stretch at 4pm"."""
    from assistant.language.when.spoken import spoken_repeat

    with open_kith() as kith:
        if cancel is not None:
            say(f"Cancelled: {kith.planner.cancel(cancel).text}", aside=as_json)
        if ics is not None:
            _write_calendar(ics.expanduser(), kith.planner.icalendar())
        if (cancel is not None or ics is not None) and not as_json:
            return
        found, now = kith.planner.reminders(past), kith.planner.now()
    timed = [(reminder, reminder.due_at.astimezone(now.tzinfo)) for reminder in found]
    if as_json:
        say_json(
            [
                {
                    "id": r.id,
                    "text": r.text,
                    "due_at": due,
                    "repeat": r.repeat or None,
                    "zone": r.zone,
                    "status": r.status,
                }
                for r, due in timed
            ]
        )
    elif timed:
        rows = []
        for reminder, due in timed:
            status = reminder.status if reminder.status != "waiting" else "missed" if due <= now else ""
            rows.append(
                (
                    reminder.id[:SHORT_ID],
                    f"{due:%a %Y-%m-%d %H:%M}",
                    reminder.text,
                    spoken_repeat(reminder.repeat),
                    status,
                )
            )
        say_table(["id", "due", "reminder", "repeats", ""], rows)
    else:
        say("You have no reminders.", aside=True)


def _write_calendar(path: Path, text: str) -> None:
    # As bytes, because iCalendar's lines end in CRLF on every system.
    if str(path) == "-":
        typer.echo(text.encode(), nl=False)
        return
    try:
        path.touch(mode=0o600)
        path.write_bytes(text.encode())
    except OSError as error:
        raise InputError(f"Can't write {path}: {error.strerror}. Choose another place.") from error
    say(f"Wrote {path}.", aside=True)


def lists(
    name: Annotated[str | None, typer.Argument(help="Only this list.", show_default=False)] = None,
    as_json: AsJson = False,
    past: Annotated[bool, typer.Option("--all", help="Include what is ticked off.")] = False,
    tick: Annotated[str | None, typer.Option(metavar="ID", help="Tick this item off.")] = None,
) -> None:
    """Show your lists. To add to one, ask: kith ask "add eggs to my shopping list"."""
    with open_kith() as kith:
        if tick is not None:
            say(f"Ticked off: {kith.planner.tick(tick).text}", aside=True)
        items = kith.planner.items(name, past)
    if as_json:
        say_json([{"id": i.id, "list": i.list_name, "text": i.text, "status": i.status} for i in items])
    elif items:
        rows = [(i.id[:SHORT_ID], i.list_name, i.text, "done" if i.status == "done" else "") for i in items]
        say_table(["id", "list", "item", ""], rows)
    else:
        say(f"There is nothing on {f'the {name} list' if name else 'your lists'}.", aside=True)


def traits(
    trait: Annotated[str | None, typer.Argument(help="One of the Big Five, or all.", show_default=False)] = None,
    choice: Annotated[str | None, typer.Argument(help="high, low, off or auto.", show_default=False)] = None,
    as_json: AsJson = False,
) -> None:
    """Show the traits that shape Kith's tone, with their evidence, or set one."""
    if trait and not choice:
        raise typer.BadParameter("say what to set it to: high, low, off or auto.", param_hint="CHOICE")
    with open_kith() as kith:
        if trait and choice:
            kith.traits.set(trait.lower(), choice.lower())
        estimates = kith.traits.estimates()
    if as_json:
        say_json([asdict(estimate) for estimate in estimates])
        return
    rows = []
    for estimate in estimates:
        basis = {"auto": f"confidence {estimate.confidence:.2f}", "off": "switched off"}.get(
            estimate.choice, "set by you"
        )
        evidence = "; ".join(f"{sign.cue}: “{sign.quote}”" for sign in estimate.evidence)
        rows.append((estimate.trait, estimate.level or "unknown", basis, evidence))
    say_table(["trait", "level", "basis", "evidence"], rows)
