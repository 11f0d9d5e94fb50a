"""`kith agenda`."""

from dataclasses import asdict
from datetime import datetime
from typing import Annotated

import typer

from assistant.cli.output import SHORT_ID, AsJson, open_kith, say, say_json, say_table

_KINDS = {"todo": "to-do", "event": "calendar"}


def agenda(
    as_json: AsJson = False,
    days: Annotated[int, typer.Option(help="How many days to show.")] = 7,
    first: Annotated[
        datetime | None, typer.Option("--from", formats=["%Y-%m-%d"], metavar="DATE", help="Start on this day.")
    ] = None,
) -> None:
    """Show your reminders, plans, birthdays, calendar events and to-dos, by day."""
    from assistant.core.agenda import clock_of

    with open_kith() as kith:
        entries = kith.agenda(first.date() if first else None, days)
    if as_json:
        say_json([asdict(entry) for entry in entries])
    elif entries:
        rows = [
            (
                entry.id[:SHORT_ID],
                f"{entry.day:%a %Y-%m-%d}" if entry.day else "",
                clock_of(entry),
                entry.text,
                "missed" if entry.missed else _KINDS.get(entry.kind, entry.kind),
            )
            for entry in entries
        ]
        say_table(["id", "day", "time", "what", ""], rows)
    else:
        say(f"Nothing is on your agenda for {'that day' if days == 1 else f'those {days:,} days'}.", aside=True)
