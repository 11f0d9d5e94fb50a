"""The tables that make records searchable, by word and by vector. All of it can be rebuilt from the store."""

from collections.abc import Iterable, Sequence
from typing import get_args

from assistant.core.errors import StoreError, UnwritableError
from assistant.core.events import HitKind
from assistant.core.models import Embedder, Models
from assistant.core.records import Fact, Record, Turn
from assistant.memory.passages import kind_of, passages_of
from assistant.memory.scratch import Scratch
from assistant.memory.search_tables import SearchTables
from assistant.memory.store import Store

EMBEDDER = "embedder"
# About a second of work, which is all that a keystroke can waste.
_PASSAGES_PER_STEP = 64
_RECORDS_PER_WRITE = 5000


class SearchIndex:
    """Words are indexed as records are written; vectors follow in the background."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._on_disk: dict[HitKind, SearchTables] = {
            kind: SearchTables(store.database, kind) for kind in get_args(HitKind)
        }
        self.by_kind = self._on_disk
        """Copies in memory take their place while they are behind and can't be written."""
        self._behind: set[str] = set()
        """The records that were stored, and whose passages then could not be."""
        self._whole_at = -2
        """The version of the store at which every record was last known to have its passages."""
        self._tables_when_whole: list[str] = []
        self._queue: list[tuple[float, str, HitKind]] = []
        self._queue_is_stale = False
        store.watch(self._follow)

    @property
    def tables(self) -> list[str]:
        """The names of the search tables that exist."""
        names = [name for tables in self.by_kind.values() for name in (tables.passages, tables.vectors)]
        return [name for name in names if self._store.database.exists(name)]

    def embedder(self, models: Models) -> Embedder | None:
        """The embedder, if it is the one that made the stored vectors."""
        name = self._store.marker(EMBEDDER)
        return models.embedder() if name and models.has("embedder") and models.embedder().name == name else None

    def waiting(self, models: Models) -> int:
        """How many passages lack a vector from the present embedder."""
        self.heal()
        usable = not models.has("embedder") or self.embedder(models)
        return sum(max(0, s.embeddable() - (s.embedded() if usable else 0)) for s in self.by_kind.values())

    def step(self, models: Models) -> int:
        """Embed a few passages, newest first, and return how many: 0 when none is left."""
        self.heal()
        embedder = models.embedder()
        self._adopt(embedder)
        if self._queue_is_stale or (not self._queue and self.waiting(models)):
            self._queue = sorted((*row, kind) for kind, tables in self.by_kind.items() for row in tables.unembedded())
            self._queue_is_stale = False
        batch = self._queue[-_PASSAGES_PER_STEP:]
        end = len(self._queue)
        for kind, tables in self.by_kind.items():
            if passages := tables.fetch("key", [key for _, key, its_kind in batch if its_kind == kind]):
                vectors = embedder.embed_passages([passage.labelled for passage in passages])
                with self._store.database.locked():
                    if self._store.marker(EMBEDDER) == embedder.name:
                        tables.add_vectors(passages, vectors)
                        tables.index_vectors()
        del self._queue[end - len(batch) : end]
        if not self._queue:
            self.settle()
        return len(batch)

    def settle(self) -> None:
        """Bring the indexes up to date after many writes, which the next search would otherwise wait for."""
        for tables in self.by_kind.values():
            tables.index_words()

    def heal(self) -> None:
        """Make up for a kill between a record's write and its passages', or for a table that was removed."""
        if self._store.version == self._whole_at and self.tables == self._tables_when_whole:
            return
        self._return_to_disk()
        if self._behind or not self._counts_agree():
            with self._store.database.locked():
                # Another process may just have been between its two writes.
                if self._behind or not self._counts_agree():
                    self._catch_up()
        self._whole_at, self._tables_when_whole = self._store.version, self.tables

    def _catch_up(self) -> None:
        try:
            self._reconcile(self._behind)
            self._behind = set()
        except UnwritableError as error:
            scratch = Scratch(self._store.database, self.tables, error)
            self.by_kind = {kind: SearchTables(scratch, kind) for kind in self._on_disk}
            self._reconcile(self._behind)

    def _return_to_disk(self) -> None:
        if self.by_kind is not self._on_disk:
            self.by_kind, self._whole_at = self._on_disk, -2

    def rebuild(self) -> None:
        """Make the search tables afresh from the records. The vectors follow in the background."""
        with self._store.database.locked():
            self._return_to_disk()
            for name in reversed(self.tables):
                self._store.database.drop(name)
            self._reconcile()
            self.settle()

    def purge(self, ids: Iterable[str] = ()) -> None:
        """Leave no word or vector of a deleted record in any file, nor the former text of the records `ids`."""
        with self._store.database.locked():
            self._return_to_disk()
            self._reconcile([*ids, *self._behind])
            for tables in self.by_kind.values():
                tables.rewrite()

    def _adopt(self, embedder: Embedder) -> None:
        if self._store.marker(EMBEDDER) != embedder.name:
            with self._store.database.locked():
                for tables in self.by_kind.values():
                    self._store.database.drop(tables.vectors)
                self._store.mark(EMBEDDER, embedder.name)
                self._queue = []

    def _follow(self, put: Sequence[Record], deleted: Sequence[str]) -> None:
        self._return_to_disk()
        try:
            self._replace(put, deleted)
            if (version := self._store.version) == self._whole_at + 1:
                self._whole_at = version
        except StoreError:
            # The records are stored, so their writer has not failed. The next search makes up for this, or says why.
            self._behind.update(deleted, (record.id for record in put))

    def _replace(self, put: Iterable[Record], deleted: Sequence[str]) -> None:
        searchable = [record for record in put if isinstance(record, Turn | Fact)]
        for kind, tables in self.by_kind.items():
            records = [record for record in searchable if kind_of(record) == kind]
            if records or deleted:
                ids = [*(record.id for record in records), *deleted]
                fresh = tables.replace(ids, [passage for record in records for passage in passages_of(record)])
                # Queueing a few as they come saves looking through the whole table for them.
                if len(fresh) + len(self._queue) <= _PASSAGES_PER_STEP:
                    self._queue += [(one.said_at.timestamp(), one.key, kind) for one in fresh if one.embed]
                else:
                    self._queue_is_stale = True

    def _counts_agree(self) -> bool:
        indexed = sum(tables.records() for tables in self.by_kind.values())
        return indexed == self._store.count(Turn) + self._store.count(Fact)

    def _reconcile(self, changed: Iterable[str] = ()) -> None:
        stored = {*self._store.ids(Turn), *self._store.ids(Fact)}
        indexed = {id for tables in self.by_kind.values() for id in tables.ids()}
        self._replace((), list(indexed - stored))
        missing = list((stored - indexed) | stored.intersection(changed))
        for start in range(0, len(missing), _RECORDS_PER_WRITE):
            self._replace(self._store.get_many(Record, missing[start : start + _RECORDS_PER_WRITE]).values(), ())
