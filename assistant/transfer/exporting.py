"""`kith export`: choosing the records, and writing them to one file."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from assistant.core.durable import replacing
from assistant.core.errors import InputError
from assistant.core.profile import ProfileLine
from assistant.core.records import KINDS, Conversation, Fact, Record, Refinement, Tombstone, Turn
from assistant.memory.home import Home
from assistant.memory.store import Store
from assistant.transfer import encryption, memory_file
from assistant.transfer.markdown import markdown_lines
from assistant.transfer.merge import without_cross_checks
from assistant.transfer.summary import counted, label

_FIRST: tuple[type[Record], ...] = (Conversation, Turn, Fact, Refinement, ProfileLine)


@dataclass(frozen=True)
class ExportSummary:
    path: Path
    written: dict[str, int]
    """How many records of each kind."""

    def describe(self) -> str:
        return f"Wrote {counted(self.written) or 'an empty memory'} to {self.path}."


def export_memory(
    home: Home,
    path: Path,
    *,
    markdown: bool = False,
    passphrase: str | None = None,
    since: date | None = None,
    until: date | None = None,
    facts_only: bool = False,
) -> ExportSummary:
    """`since` and `until` are both included, and go by the speaker's own calendar."""
    path, store = path.expanduser(), home.store
    if since and until and since > until:
        raise InputError(f"The range ends ({until}) before it starts ({since}). Swap the two dates.")
    if passphrase == "":
        raise InputError("The passphrase is empty. Give one, or export without encryption.")
    target = path.resolve()
    if target.exists() and not target.is_file():
        raise InputError(f"{path} is a folder or a device. Give the name of a file.")
    if target.is_relative_to(store.database.folder.resolve()):
        raise InputError(f"{path} is inside the store. Choose a place outside {store.database.folder}.")
    written: Counter[str] = Counter()
    with store.database.locked():
        records = _counting(_chosen(store, since, until, facts_only), written)
        lines = markdown_lines(records) if markdown else memory_file.lines(without_cross_checks(store, records))
        try:
            with replacing(target) as out:
                if passphrase is None:
                    out.writelines(line.encode() for line in lines)
                else:
                    out.write(encryption.encrypt(b"".join(line.encode() for line in lines), passphrase))
        except OSError as error:
            raise InputError(f"Can't write {path}: {error.strerror}. Nothing was changed.") from error
    return ExportSummary(path, dict(written))


def _counting(records: Iterable[Record], counts: Counter[str]) -> Iterator[Record]:
    for record in records:
        counts[label(record)] += 1
        yield record


def _chosen(store: Store, since: date | None, until: date | None, facts_only: bool) -> Iterator[Record]:
    """Tombstones always go along, so that any export carries a forgetting to the other laptop."""
    others = sorted((cls for cls in KINDS.values() if cls.portable and cls not in _FIRST), key=lambda cls: cls.kind)
    kinds: list[type[Record]] = [Fact, Refinement, ProfileLine, Tombstone] if facts_only else [*_FIRST, *others]
    wanted = _in_range(store, since or date.min, until or date.max, others) if since or until else None
    for cls in kinds:
        yield from (r for r in store.stream(cls) if wanted is None or cls is Tombstone or r.id in wanted)


def _in_range(store: Store, since: date, until: date, others: list[type[Record]]) -> set[str]:
    """The ids of what was said in a range of days, and of what came of it."""

    def within(record: Record) -> bool:
        moment = record.moment or getattr(record, "updated_at", None)
        return moment is not None and since <= moment.date() <= until

    ids = {id for turn in store.stream(Turn) if within(turn) for id in (turn.id, turn.conversation)}
    kinds: list[type[Record]] = [Fact, *others]
    for cls in kinds:
        ids |= {r.id for r in store.all(cls) if within(r) or ids.intersection(getattr(r, "sources", ()))}
    ids |= {r.id for r in store.all(Refinement) if ids.issuperset((*r.inputs, *r.outputs))}
    return ids | {
        line.id for line in store.all(ProfileLine) if ids.issuperset(line.facts) and (line.facts or within(line))
    }
