"""Writing the table of records anew from all that can be saved, and saying what could not."""

import json
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp
from typing import get_args

import pyarrow as pa

from assistant.core.durable import replacing
from assistant.core.errors import DamageError
from assistant.core.events import HitKind
from assistant.core.records import Conversation, Turn
from assistant.memory import backups, gaps, migrate, salvage
from assistant.memory.database import RECORDS, Database
from assistant.memory.passages import Passage
from assistant.memory.rows import SCHEMA, Row, record_in, row_of
from assistant.memory.search_tables import SearchTables

_DAMAGED, _EARLIER = "damaged files", "earlier forms"


@dataclass(frozen=True)
class Missing:
    """A record that is lost. A field is empty if nothing is left to tell it from."""

    kind: str = ""
    id: str = ""
    text: str = ""


@dataclass(frozen=True)
class Repair:
    done: tuple[str, ...]
    """What was found and done, a sentence each."""
    missing: tuple[Missing, ...] = ()


def repair_records(home: Path) -> Repair:
    """Needs no part of the store to be readable. The records change in one commit, so after a kill it can run again."""
    database = Database(home, recover=False)
    with database.changing():
        damaged = [] if migrate.has_sound_ledger(database) else [migrate.ledger(database)]
        format = None if damaged else len(migrate.known_applied(database)) or None
        table = database.path(RECORDS)
        if not (table.exists() or format or damaged or backups.listed(database.backups)):
            return Repair(())
        found = salvage.salvage(table)
        damaged += found.damaged
        filled, notes = _filled(database, found, format)
        rows = found.rows | {id: row_of(record) for id, record in filled.records.items()}
        missing = _missing(found, filled, rows)
        done = list(_set_aside(database, damaged, found.garbled))
        database.overwrite(pa.Table.from_pylist(list(_in_full(rows.values())), SCHEMA), found.damaged)
        if migrate.ledger(database) in damaged:
            migrate.ledger(database).unlink()
    if done or notes:
        done.append(f"Read {sum(bool(row['kind']) for row in found.rows.values()):,} records from the sound files.")
    return Repair((*done, *notes), tuple(missing))


def _filled(database: Database, found: salvage.Salvage, format: int | None) -> tuple[gaps.Filled, list[str]]:
    """Other sources also hold what was deleted on purpose, so they are asked only if something is lost."""
    if found.expected is not None and len(found.rows) >= found.expected:
        return gaps.Filled(), []
    indexed, sources = dict(_indexed(database)), dict[str, Iterable[Row]]({_DAMAGED: found.doubtful})
    lost = found.expected is None or len({*found.rows, *(row["id"] for row in found.doubtful)}) < found.expected
    notes = {_DAMAGED: "Read {} from the damaged files."}
    if lost:
        sources[_EARLIER] = salvage.overwritten(database.path(RECORDS), found.damaged)
        notes[_EARLIER] = "Took {} from older files of the store. Their last change may be lost."
        for backup in backups.listed(database.backups):
            # The memory that a restore replaced is no earlier form of this one.
            if not backup.before_restore and (rows := backups.read(backup, format)) is not None:
                sources["backup"] = rows.to_pylist()
                notes["backup"] = f"Took {{}} from {backup.label}. Any later change to them is lost."
                break
    notes[gaps.SEARCH_TABLES] = "Rebuilt {} from the search tables. A long one may have lost a line break."
    filled = gaps.fill(found.rows, sources, indexed, rebuild=lost)
    said = [note.format(_counted(filled.origins[source])) for source, note in notes.items() if filled.origins[source]]
    said += ["There was no backup to fill the gaps from."] * (lost and "backup" not in sources)
    said += ["No manifest says how many records there were, so others may be missing."] * (found.expected is None)
    return filled, said


def _indexed(database: Database) -> Iterator[tuple[HitKind, Sequence[Passage]]]:
    for kind in get_args(HitKind):
        tables = SearchTables(database, kind)
        with suppress(DamageError):
            if database.exists(tables.passages) and not database.needs_recovery(tables.passages):
                yield kind, tables.everything()


def _counted(kinds: Mapping[str, int]) -> str:
    listed = ", ".join(f"{kind}: {count:,}" for kind, count in Counter(kinds).most_common())
    return f"{(total := sum(kinds.values())):,} record{'s' * (total != 1)} ({listed})"


def _missing(found: salvage.Salvage, filled: gaps.Filled, rows: Mapping[str, Row]) -> list[Missing]:
    named = {fact.id: Missing("fact", fact.id, fact.text) for fact in filled.facts}
    for row in found.garbled:
        if row["id"] and row["id"].isprintable() and row["id"] not in rows:
            named.setdefault(row["id"], Missing(row["kind"], row["id"]))
    homeless = {row["parent"] for row in rows.values() if row["kind"] == Turn.kind} - rows.keys()
    unnamed = (found.expected or 0) - len(rows) - len(named) - len(homeless) - filled.blanks
    titles = [Missing(Conversation.kind, id) for id in sorted(homeless)] if found.damaged or found.garbled else []
    return [*named.values(), *titles, *[Missing()] * unnamed]


def _in_full(rows: Iterable[Row]) -> Iterator[Row]:
    """The other columns repeat the body, which alone has been checked."""
    return (row_of(record) | {"body": row["body"]} for row in rows if (record := record_in(row)))


def _set_aside(database: Database, damaged: Sequence[Path], garbled: Sequence[Row]) -> Iterator[str]:
    """Among the backups, where a forgetting removes them."""
    for path in damaged:
        yield f"{'Damaged' if path.exists() else 'Gone'}: {path.relative_to(database.folder.parent)}."
    if garbled:
        yield f"{len(garbled):,} of the rows made no record."
    if (present := [path for path in damaged if path.exists()]) or garbled:
        database.backups.mkdir(mode=0o700, exist_ok=True)
        folder = Path(mkdtemp(prefix="damaged-", dir=database.backups))
        for path in present:
            with path.open("rb") as original, replacing(folder / path.name) as out:
                shutil.copyfileobj(original, out)
        if garbled:
            with replacing(folder / "rows.jsonl") as out:
                out.writelines(f"{json.dumps(row, ensure_ascii=False)}\n".encode() for row in garbled)
        yield f"Set aside what was damaged in {folder}, until you next forget something."
