"""The records. All kinds share one table, because LanceDB can make a write atomic only within a table."""

import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar, cast

import pyarrow as pa
import pyarrow.compute as pc
from pydantic import ValidationError

from assistant.core import profile, tasks  # noqa: F401 (importing a kind of record registers it)
from assistant.core.errors import DamageError, StaleWriteError, StoreError
from assistant.core.records import KINDS, Fact, Marker, Record, Refinement, Turn, codec
from assistant.memory.database import RECORDS, Database, one_of, quoted
from assistant.memory.groups import Groups
from assistant.memory.migrate import migrate
from assistant.memory.rows import BLANK, Row, row_of

R = TypeVar("R", bound=Record)
T = TypeVar("T")
Watcher = Callable[[Sequence[Record], Sequence[str]], None]

_IDS_PER_QUERY = 2000
# Below this, scanning the ids is as quick as an index of them.
_INDEX_FROM_ROWS = 20_000


class Store:
    """Reads and atomic writes of records. All but turns are cached until another process writes."""

    def __init__(self, home: Path) -> None:
        self.database = Database(home)
        migrate(self.database)
        self.database.table(RECORDS)
        self._watchers: list[Watcher] = []
        self._cache: dict[str, dict[str, Record]] = {}
        self._derived: dict[Hashable, tuple[tuple[type[Record], ...], Any]] = {}
        self._groups: dict[tuple[str, object], Groups[Any]] = {}
        self._version, self._table_version = 0, -1
        self._cache_lock = threading.Lock()

    @property
    def version(self) -> int:
        """Goes up by one with each write made here, and by more when another process has written."""
        seen = self.database.read(RECORDS, lambda table: table.version)
        with self._cache_lock:
            if seen != self._table_version:
                self._version, self._table_version, self._cache, self._derived = self._version + 2, seen, {}, {}
                self._groups = {}
            return self._version

    def derived(self, key: Hashable, kinds: tuple[type[Record], ...], compute: Callable[[], T]) -> T:
        """What `compute` makes of the records of some kinds, kept until one of them is written. Callers share it."""
        version = self.version
        with self._cache_lock:
            known = self._derived.get(key)
        if known is None:
            known = kinds, compute()
            with self._if_still_at(version) as unchanged:
                if unchanged:
                    self._derived[key] = known
        return cast(T, known[1])

    def grouped(
        self,
        cls: type[R],
        keys_of: Callable[[R], Iterable[Hashable]],
        keys: Iterable[Hashable],
        last: int | None = None,
    ) -> list[R]:
        """The records, other than turns, that `keys_of` files under any of `keys`. See `Groups.under`.

        The filing follows each write, so `keys_of` must be one lasting function, and go by the record alone.
        """
        version = self.version
        with self._cache_lock:
            groups = self._groups.get((cls.kind, keys_of))
        if groups is None:
            groups = Groups(keys_of, self.all(cls))
            with self._if_still_at(version) as unchanged:
                if unchanged:
                    self._groups[cls.kind, keys_of] = groups
        with self._cache_lock:
            return groups.under(keys, last)

    def having(self, cls: type[R], test: Callable[[R], object]) -> list[R]:
        """The records that pass a test, on the same terms."""
        return self.grouped(cls, _passing(test), [True])

    def watch(self, watcher: Watcher) -> None:
        """After each write, and still under its lock, call `watcher(records put, ids deleted)`. It must not raise."""
        self._watchers.append(watcher)

    def all(self, cls: type[R]) -> list[R]:
        """Every record of a kind, in no particular order. For turns, prefer `stream`."""
        return list(self.stream(cls) if cls is Turn else self._cached(cls).values())

    def by_id(self, cls: type[R]) -> dict[str, R]:
        """The same, but not for turns, as a copy that is quick to make."""
        return self._cached(cls)

    def get(self, cls: type[R], id: str) -> R | None:
        return self.get_many(cls, [id]).get(id)

    def get_many(self, cls: type[R], ids: Iterable[str]) -> dict[str, R]:
        """Those of `ids` that exist, in the order given. Pass `Record` to find any kind."""
        wanted = list(dict.fromkeys(ids))
        if cls in (Turn, Record):
            stored = {record.id: record for chunk in _chunks(wanted) for record in self._select(one_of("id", chunk))}
        else:
            stored = dict(self._cached(cls, wanted))
        return {id: record for id in wanted if isinstance(record := stored.get(id), cls)}

    def ids(self, cls: type[Record]) -> list[str]:
        """The ids of a kind, oldest first."""
        return self._ordered_ids(f"kind = {quoted(cls.kind)}")

    def stream(self, cls: type[R]) -> Iterator[R]:
        """Every record of a kind, oldest first, in bounded memory."""
        for chunk in _chunks(self.ids(cls)):
            yield from self.get_many(cls, chunk).values()

    def turns(self, conversation: str, last: int | None = None) -> list[Turn]:
        """A conversation's turns in order, or only its last ones."""
        found = self.turns_of([conversation])[conversation]
        return found if last is None else found[max(0, len(found) - last) :]

    def turns_of(self, conversations: Iterable[str]) -> defaultdict[str, list[Turn]]:
        """The turns of many conversations, in order, in far fewer queries."""
        found = defaultdict[str, list[Turn]](list)
        for chunk in _chunks(dict.fromkeys(filter(None, conversations))):
            turns = cast(list[Turn], self._select(f"{one_of('parent', chunk)} AND kind = {quoted(Turn.kind)}"))
            for turn in sorted(turns, key=lambda turn: turn.order):
                found[turn.conversation].append(turn)
        return found

    def sizes(self) -> dict[str, int]:
        """For each conversation that has turns, how many."""
        return dict(Counter(self._scan(f"kind = {quoted(Turn.kind)}", ["parent"])["parent"].to_pylist()))

    def activity(self) -> dict[str, float]:
        """For each conversation that has turns, the POSIX time of its latest."""
        rows = self._scan(f"kind = {quoted(Turn.kind)}", ["parent", "moment"])
        latest = rows.group_by("parent").aggregate([("moment", "max")])
        return dict(zip(latest["parent"].to_pylist(), latest["moment_max"].to_pylist(), strict=True))

    def latest(self, until: float) -> float:
        """The last POSIX time, up to `until`, at which something was said or decided."""
        kinds = one_of("kind", (Turn.kind, Fact.kind, Refinement.kind))
        return pc.max(self._scan(f"{kinds} AND moment <= {until:.6f}", ["moment"])["moment"]).as_py() or 0.0

    def count(self, cls: type[Record]) -> int:
        return cast(int, self.database.read(RECORDS, lambda table: table.count_rows(f"kind = {quoted(cls.kind)}")))

    def waiting(self, job: str) -> list[str]:
        """The ids of the records that `job` has still to look at, newest first."""
        return self._ordered_ids(f"pending LIKE {quoted(f'%,{job},%')}")[::-1]

    def unmark(self, job: str, ids: Iterable[str]) -> None:
        """Take a job's mark off those of the records that still have it."""
        with self.database.locked():
            self.write(done=(job, [id for id, record in self.get_many(Record, ids).items() if job in record.pending]))

    def marker(self, name: str) -> str | None:
        marker = self.get(Marker, f"marker:{name}")
        return marker.value if marker else None

    def mark(self, name: str, value: str) -> None:
        self.write([Marker(id=f"marker:{name}", value=value)])

    def write(
        self,
        put: Iterable[Record] = (),
        *,
        delete: Iterable[str] = (),
        done: tuple[str, Sequence[str]] | None = None,
        unchanged: Iterable[Record] = (),
    ) -> None:
        """Put and delete records in one commit, which is on disk when this returns.

        `done` takes a job's mark off records in the same commit. If one of those no longer has the mark, or a
        record in `unchanged` differs from what is stored, nothing is written and `StaleWriteError` is raised: a
        slow job can't repeat another's work or bring back what was forgotten. Deleting does not erase.
        """
        records = {record.id: record for record in put}
        deleted = [id for id in dict.fromkeys(delete) if id not in records]
        expected = {record.id: record for record in unchanged}
        job, finished = done or ("", ())
        if not (records or deleted or finished):
            return
        with self.database.locked():
            before, stored = self.version, self.get_many(Record, [*expected, *finished])
            if any(stored.get(id) != record for id, record in expected.items()) or any(
                id not in stored or job not in stored[id].pending for id in finished
            ):
                raise StaleWriteError("The memory changed meanwhile, so nothing was written. Try again.")
            changed = dict(records)
            for id in set(finished).difference(deleted):
                record = changed.get(id, stored[id])
                changed[id] = replace(record, pending=tuple(name for name in record.pending if name != job))
            rows = [row_of(record) for record in changed.values()] + [{"id": id, **BLANK} for id in deleted]
            self._update_cache(before, self._commit(rows), changed.values(), deleted)
            for watcher in self._watchers:
                watcher([changed[id] for id in records], deleted)

    def _commit(self, rows: list[Row]) -> int:
        """Returns the table's new version. LanceDB can fail after its commit, and then the write has not."""
        try:
            with self.database.writing(RECORDS) as table:
                merge = table.merge_insert("id").when_matched_update_all().when_not_matched_insert_all()
                return cast(int, merge.execute(pa.Table.from_pylist(rows, table.schema)).version)
        except StoreError:
            scans = (self._scan(one_of("id", ids), ["id", "body"]) for ids in _chunks(row["id"] for row in rows))
            stored = {row["id"]: row["body"] for scan in scans for row in scan.to_pylist()}
            if any(stored.get(row["id"], "") != row["body"] for row in rows):
                raise
            return cast(int, self.database.read(RECORDS, lambda table: table.version))

    def compact(self, tables: Iterable[str] | None = None) -> None:
        """Rewrite some tables without their deleted rows: by default, the records and all that were written to."""
        for name in dict.fromkeys([RECORDS, *self.database.written()] if tables is None else tables):
            if name == RECORDS:
                self._compact_records()
            else:
                self.database.compact(name)

    def _compact_records(self) -> None:
        with self.database.locked():
            before = self.version
            with self.database.writing(RECORDS) as table:
                if table.count_rows("kind = ''"):
                    table.delete("kind = ''")
                if table.count_rows() >= _INDEX_FROM_ROWS and not table.list_indices():
                    from lancedb.index import BTree

                    table.create_index("id", config=BTree())
            # A deleted row that outlived its blank would come back in a repair.
            self.database.scrub(RECORDS)
            self._update_cache(before, table.version, (), ())

    def _scan(self, where: str, columns: list[str]) -> Any:
        return self.database.read(RECORDS, lambda t: t.search().where(where).select(columns).limit(None).to_arrow())

    def _ordered_ids(self, where: str) -> list[str]:
        rows = self._scan(where, ["id", "moment"]).sort_by([("moment", "ascending"), ("id", "ascending")])
        return cast(list[str], rows["id"].to_pylist())

    def _select(self, where: str) -> list[Record]:
        rows = self._scan(where, ["kind", "body"])
        pairs = zip(rows["kind"].to_pylist(), rows["body"].to_pylist(), strict=True)
        try:
            return [codec(KINDS[kind]).validate_json(body) for kind, body in pairs if kind]
        except (ValidationError, KeyError) as error:
            raise DamageError(f"A record in {self.database.folder} can't be read.") from error

    def _cached(self, cls: type[R], ids: Sequence[str] | None = None) -> dict[str, R]:
        version = self.version
        with self._cache_lock:
            known = self._cache.get(cls.kind)
        if known is None:
            # Read outside the cache's lock: a failed read waits for the home's, whose holder may want this one.
            known = {record.id: record for record in self._select(f"kind = {quoted(cls.kind)}")}
            with self._if_still_at(version) as unchanged:
                if unchanged:
                    self._cache[cls.kind] = known
        with self._cache_lock:
            return cast(dict[str, R], dict(known) if ids is None else {id: known[id] for id in ids if id in known})

    @contextmanager
    def _if_still_at(self, version: int) -> Iterator[bool]:
        """Holds the cache's lock, and tells whether nothing has been written since `version`."""
        latest = self.version
        with self._cache_lock:
            yield latest == version == self._version

    def _update_cache(self, before: int, after: int, changed: Collection[Record], deleted: Sequence[str]) -> None:
        with self._cache_lock:
            if self._version != before:
                # Another thread saw this write before it was noted here, and took it for another process's.
                self._table_version = -1
                return
            self._version, self._table_version = before + bool(changed or deleted), after
            for record in changed:
                if record.kind in self._cache:
                    self._cache[record.kind][record.id] = record
            for (kind, _), groups in self._groups.items():
                for id in deleted:
                    groups.remove(id)
                for record in (record for record in changed if record.kind == kind):
                    groups.put(record)
            gone = [known.pop(id) for known in self._cache.values() for id in deleted if id in known]
            # A deleted record that was not cached may have been of any kind.
            written = {type(record) for record in (*changed, *gone)} if len(gone) == len(deleted) else KINDS.values()
            self._derived = {key: known for key, known in self._derived.items() if set(known[0]).isdisjoint(written)}


@cache
def _passing(test: Callable[[R], object]) -> Callable[[R], list[bool]]:
    return lambda record: [True] * bool(test(record))


def _chunks(ids: Iterable[str]) -> Iterator[list[str]]:
    remaining = iter(ids)
    while chunk := list(islice(remaining, _IDS_PER_QUERY)):
        yield chunk
