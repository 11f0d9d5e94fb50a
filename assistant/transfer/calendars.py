"""Bringing the stored events into step with a calendar file."""

from dataclasses import replace

from assistant.core.records import Tombstone
from assistant.core.tasks import CalendarEvent
from assistant.memory.home import Home
from assistant.tasks.zones import local_time
from assistant.transfer.formats import ical
from assistant.transfer.intake import FORGOTTEN
from assistant.transfer.sources import SourceFile
from assistant.transfer.summary import Tally


def import_calendar(home: Home, source: SourceFile, tally: Tally, dry_run: bool) -> None:
    """An event that a later export of the same calendar lacks was deleted there, and is cancelled here."""
    now, store = local_time(home), home.store
    for calendar in ical.read(source, now):
        tally.formats[ical.NAME] = None
        for skip in calendar.skipped:
            tally.skip(skip, source.name)
        with store.database.locked():
            stored = {event.id: event for event in store.all(CalendarEvent)}
            forgotten, put = {stone.target for stone in store.all(Tombstone)}, []
            for event in calendar.events:
                old = stored.pop(event.id, None)
                event = replace(event, calendar=event.calendar or (old.calendar if old else ""))
                if event.id in forgotten:
                    tally.skip(FORGOTTEN)
                elif old and replace(old, updated_at=now) == event:
                    tally.already_there[event.kind] += 1
                else:
                    (tally.updated if old else tally.added)[event.kind] += 1
                    put.append(event)
            # An event that could not be read may be the very one that seems to be missing.
            whole = calendar.id and not any(skip.fault for skip in calendar.skipped)
            gone = [e for e in stored.values() if whole and e.calendar == calendar.id and e.status != "cancelled"]
            tally.removed[CalendarEvent.kind] += len(gone)
            if not dry_run:
                store.write([*put, *(replace(event, status="cancelled", updated_at=now) for event in gone)])
