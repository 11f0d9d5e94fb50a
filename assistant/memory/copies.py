"""Carrying a forgetting through to the backups, and to whatever was set aside.

The words that were forgotten are not kept, so a copy can't be searched for them. Instead it is left with no words
that the store itself lacks.
"""

import shutil
from collections.abc import Collection, Iterator
from dataclasses import fields
from functools import cache
from typing import Any, Literal, get_origin, get_type_hints

import pyarrow as pa
import pyarrow.compute as pc

from assistant.core.records import KINDS, Conversation, Marker, Record, Tombstone, Turn
from assistant.memory import backups
from assistant.memory.database import RECORDS, Database
from assistant.memory.migrate import applied
from assistant.memory.rows import record_in


def purge_copies(database: Database) -> None:
    """Rewrite each backup. What can't be read through, such as a damaged file, is removed whole."""
    with database.changing():
        database.empty_trash()
        found = backups.listed(database.backups)
        # These go first, which frees space for the rest.
        for path in set(database.backups.glob("*")).difference(backup.path for backup in found):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        if not found:
            return
        present = _Present(database.read(RECORDS, backups.live_rows))
        for backup in found:
            if (rows := backups.read(backup, len(applied(database)))) is None:
                backup.path.unlink()
            else:
                backups.write(backup, present.purged(rows))


class _Present:
    """The rows of the store as it is now."""

    def __init__(self, rows: Any) -> None:
        self._rows, self._ids = rows, rows["id"].combine_chunks()
        kinds = rows["kind"]
        conversations = map(record_in, rows.filter(pc.equal(kinds, Conversation.kind)).to_pylist())
        documents = _strings([one.id for one in conversations if getattr(one, "source", "") == "document" and one])
        # These keep forgotten things from being imported again, and a document has to agree with its marker.
        guarding = pc.is_in(kinds, _strings([Marker.kind, Tombstone.kind]))
        of_documents = pc.or_(pc.is_in(rows["id"], documents), pc.is_in(rows["parent"], documents))
        self._always = rows.filter(pc.or_(guarding, of_documents))["id"].to_pylist()

    def purged(self, old: Any) -> Any:
        """A backup's rows, less the records that are gone. One whose words have changed takes its present form."""
        old = old.filter(pc.is_in(old["id"], self._ids))
        new = self._rows.take(pc.index_in(old["id"], self._ids))
        differ = pc.not_equal(old["body"], new["body"])
        pairs = zip(*(map(record_in, rows.filter(differ).to_pylist()) for rows in (old, new)), strict=True)
        reworded = [now for then, now in pairs if now and not (then and _says_no_more(then, now))]
        # A fact that outlives its turn has a new source, in a conversation that may be new too.
        sources = {id for record in reworded for id in getattr(record, "sources", ())}
        wanted = sources | {turn.conversation for turn in self._records(sources) if isinstance(turn, Turn)}
        wanted = wanted.difference(old["id"].to_pylist()) if wanted else wanted
        taken = _strings([*self._always, *wanted, *(record.id for record in reworded)])
        kept = old.filter(pc.invert(pc.is_in(old["id"], taken)))
        return pa.concat_tables([kept, self._rows.filter(pc.is_in(self._ids, taken)).cast(kept.schema)])

    def _records(self, ids: Collection[str]) -> Iterator[Record | None]:
        return map(record_in, self._rows.filter(pc.is_in(self._ids, _strings(ids))).to_pylist())


def _strings(values: Collection[str]) -> Any:
    return pa.array(list(values), pa.string())


def _says_no_more(then: Record, now: Record) -> bool:
    """Whether all the text and links of an earlier version are still in the present one."""
    if type(then) is not type(now):
        return False
    pairs = ((getattr(then, name), getattr(now, name)) for name in _open_fields(then.kind))
    return all(
        set(old) <= set(new) if isinstance(old, tuple) else not (isinstance(old, str | dict) and old and old != new)
        for old, new in pairs
    )


@cache
def _open_fields(kind: str) -> list[str]:
    """All but the work queue, and the fields that have a fixed set of values."""
    hints = get_type_hints(cls := KINDS[kind])
    return [one.name for one in fields(cls) if one.name != "pending" and get_origin(hints[one.name]) is not Literal]
