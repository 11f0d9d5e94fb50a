"""One of the three memories in searchable form: a table of passages, and a table of their vectors."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import fields
from datetime import datetime
from pathlib import Path
from typing import Any, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from assistant.core.errors import UnwritableError
from assistant.core.events import HitKind
from assistant.language.terms import terms
from assistant.memory.database import Database, one_of
from assistant.memory.passages import Passage
from assistant.memory.scratch import Scratch

Span = tuple[float, float]
"""From one POSIX time up to another."""

_COLUMNS = [field.name for field in fields(Passage) if field.name != "kind"]
_TYPES = {"position": pa.int64(), "part": pa.int32(), "embed": pa.bool_(), "moment": pa.float64()}
_SCHEMA = pa.schema([(name, _TYPES.get(name, pa.string())) for name in (*_COLUMNS, "place", "moment", "terms")])
_VALUES_PER_QUERY = 2000
# Rows outside the full-text index are still searched, but one by one, at every query.
_MOST_UNINDEXED_PASSAGES = 300
# Below these sizes, a scan is as quick as an index.
_LOOKUP_INDEX_FROM = 5_000
_VECTOR_INDEX_FROM = 20_000
_MOST_UNINDEXED_VECTORS = 5_000
# Scalar quantisation over a quarter of the partitions finds nearly all true neighbours; product quantisation does not.
_PARTITIONS, _PROBES = 128, 32


class SearchTables:
    """Either table may be missing, which means empty. Changes must be made under the database's lock."""

    def __init__(self, database: Database | Scratch, kind: HitKind) -> None:
        self._database = database
        self.kind = kind
        self.passages = f"{kind}_passages"
        self.vectors = f"{kind}_vectors"

    def matching(self, keywords: Sequence[str], limit: int, span: Span | None = None) -> list[tuple[Passage, float]]:
        """Passages with their BM25 scores, best first."""
        from lancedb.query import MatchQuery

        if not (keywords and self._database.exists(self.passages)):
            return []
        self.index_words()
        query = MatchQuery(" ".join(keywords), "terms")
        rows = self._database.read(
            self.passages,
            lambda table: _within(table.search(query), span).select([*_COLUMNS, "_score"]).limit(limit).to_arrow(),
        )
        return list(zip(self._decoded(rows), rows["_score"].to_pylist(), strict=True))

    def nearest(self, vector: NDArray[np.float32], limit: int, span: Span | None = None) -> dict[str, float]:
        """The keys of the nearest passages, with their dot products, best first."""
        if not self._database.exists(self.vectors):
            return {}

        def search(table: Any) -> Any:
            query = _within(table.search(vector).distance_type("dot"), span).nprobes(_PROBES).refine_factor(1)
            return query.select(["key", "_distance"]).limit(limit).to_arrow()

        rows = self._database.read(self.vectors, search)
        return dict(zip(rows["key"].to_pylist(), (1 - rows["_distance"].to_numpy()).tolist(), strict=True))

    def fetch(self, column: str, values: Iterable[str]) -> list[Passage]:
        """The passages whose `key`, `id` or `place` is among `values`."""
        scans = [self._scan(self.passages, _COLUMNS, where) for where in _predicates(column, values)]
        return [passage for rows in scans for passage in self._decoded(rows)]

    def during(self, span: Span, limit: int) -> list[Passage]:
        """The start of the latest turns in a span of time."""
        rows = self._scan(self.passages, ["key", "moment"], f"part = 0 AND {_between(span)}")
        return self.fetch("key", rows.sort_by([("moment", "descending")])["key"][:limit].to_pylist())

    def everything(self) -> list[Passage]:
        return self._decoded(self._scan(self.passages, _COLUMNS))

    def ids(self) -> list[str]:
        return cast(list[str], self._scan(self.passages, ["id"], "part = 0")["id"].to_pylist())

    def records(self) -> int:
        return self._count(self.passages, "part = 0")

    def embeddable(self) -> int:
        return self._count(self.passages, "embed")

    def embedded(self) -> int:
        return self._count(self.vectors)

    def unembedded(self) -> list[tuple[float, str]]:
        """The time and key of each passage that waits for a vector."""
        rows = self._scan(self.passages, ["key", "moment"], "embed")
        done = self._scan(self.vectors, ["key"])["key"].combine_chunks()
        rows = rows.filter(pc.invert(pc.is_in(rows["key"], value_set=done)))
        return list(zip(rows["moment"].to_pylist(), rows["key"].to_pylist(), strict=True))

    def replace(self, ids: Iterable[str], passages: Sequence[Passage]) -> list[Passage]:
        """Make `passages` the only ones of the records `ids`, and return the new ones. The rest keep their vectors."""
        stored = self._keys(self.passages, "id", ids)
        stale = stored - {passage.key for passage in passages}
        # Vectors go first, so that a kill never leaves one without its passage.
        for name in filter(self._database.exists, (self.vectors, self.passages)):
            for where in _predicates("key", stale):
                with self._database.writing(name) as table:
                    table.delete(where)
        if fresh := [passage for passage in passages if passage.key not in stored]:
            columns = {name: [getattr(passage, name) for passage in fresh] for name in _COLUMNS} | {
                "said_at": [passage.said_at.isoformat() for passage in fresh],
                "place": [passage.place() for passage in fresh],
                "moment": [passage.said_at.timestamp() for passage in fresh],
                "terms": [terms(passage.labelled) for passage in fresh],
            }
            self._append(self.passages, pa.table(columns, _SCHEMA))
        return fresh

    def add_vectors(self, passages: Sequence[Passage], vectors: NDArray[np.float32]) -> None:
        """Leaves out the passages that were forgotten, or embedded by another process, in the meantime."""
        keys = [passage.key for passage in passages]
        wanted = self._keys(self.passages, "key", keys) - self._keys(self.vectors, "key", keys)
        rows = pa.table(
            {
                "key": keys,
                "moment": [passage.said_at.timestamp() for passage in passages],
                "vector": pa.FixedSizeListArray.from_arrays(vectors.astype(np.float32).ravel(), vectors.shape[1]),
            }
        )
        if wanted:
            self._append(self.vectors, rows.filter(pa.array([key in wanted for key in keys])))

    def index_words(self) -> None:
        """Build or extend the indexes of the passages, if enough has been added to make that worth while."""
        from lancedb.index import FTS, BTree

        unindexed = self._unindexed(self.passages, "terms_idx")
        if isinstance(self._database, Scratch) or (unindexed is not None and unindexed <= _MOST_UNINDEXED_PASSAGES):
            return
        # Without an index, a search is only slower.
        with suppress(UnwritableError), self._database.writing(self.passages) as table:
            if unindexed is None:
                # `terms` has already done all that a tokeniser would.
                as_given = dict.fromkeys(("stem", "remove_stop_words", "lower_case", "ascii_folding"), False)
                table.create_index("terms", config=FTS(base_tokenizer="whitespace", max_token_length=200, **as_given))
            else:
                self._database.compact(self.passages)
            if table.count_rows() >= _LOOKUP_INDEX_FROM:
                for column in {"key", "id", "place", "moment"} - {index.columns[0] for index in table.list_indices()}:
                    table.create_index(column, config=BTree())

    def index_vectors(self) -> None:
        from lancedb.index import IvfSq

        if self.embedded() < _VECTOR_INDEX_FROM:
            return
        unindexed = self._unindexed(self.vectors, "vector_idx")
        if unindexed is None:
            with self._database.writing(self.vectors) as table:
                table.create_index("vector", config=IvfSq(distance_type="dot", num_partitions=_PARTITIONS))
        elif unindexed > _MOST_UNINDEXED_VECTORS:
            self._database.compact(self.vectors)

    def rewrite(self) -> None:
        """Leave no file that holds a deleted row. The full-text index remembers their words, so it is made afresh."""
        live, embedded = (self._scan(name, ["key"])["key"].combine_chunks() for name in (self.passages, self.vectors))
        for where in _predicates("key", embedded.filter(pc.invert(pc.is_in(embedded, value_set=live))).to_pylist()):
            with self._database.writing(self.vectors) as table:
                table.delete(where)
        if self._unindexed(self.passages, "terms_idx") is not None and self._database.exists(self.passages):
            with self._database.writing(self.passages) as table:
                table.drop_index("terms_idx")
        for name in filter(self._database.exists, (self.passages, self.vectors)):
            self._database.scrub(name, reindex=False)
        if self._indexes_deleted_vectors():
            with self._database.writing(self.vectors) as table:
                table.drop_index("vector_idx")
            self._database.scrub(self.vectors, reindex=False)
        self.index_words()
        self.index_vectors()

    def _indexes_deleted_vectors(self) -> bool:
        """Rewriting a fragment takes its deleted rows out of the index, but one that went whole is never rewritten."""
        from lance.file import LanceFileReader

        if not self._database.exists(self.vectors):
            return False
        files = Path(self._database.read(self.vectors, lambda table: table.to_lance().uri)).glob(
            "_indices/*/auxiliary.idx"
        )
        held = sum(LanceFileReader(str(path)).num_rows() for path in files)
        return held > 0 and held > self.embedded() - (self._unindexed(self.vectors, "vector_idx") or 0)

    def _unindexed(self, name: str, index: str) -> int | None:
        """How many rows an index lacks; None if there are rows and no index."""
        if not self._database.exists(name):
            return 0
        statistics = self._database.read(name, lambda table: table.index_stats(index))
        return statistics.num_unindexed_rows if statistics else None

    def _append(self, name: str, rows: Any) -> None:
        if not self._database.exists(name):
            # Lets go of a table that another process has dropped.
            self._database.drop(name)
        self._database.table(name, rows.schema)
        with self._database.writing(name) as table:
            table.add(rows)

    def _keys(self, name: str, column: str, values: Iterable[str]) -> set[str]:
        scans = [self._scan(name, ["key"], where) for where in _predicates(column, values)]
        return {key for rows in scans for key in rows["key"].to_pylist()}

    def _count(self, name: str, where: str | None = None) -> int:
        return self._database.read(name, lambda table: table.count_rows(where)) if self._database.exists(name) else 0

    def _scan(self, name: str, columns: list[str], where: str = "true") -> Any:
        if not self._database.exists(name):
            return _SCHEMA.empty_table().select(columns)
        return self._database.read(name, lambda t: t.search().where(where).select(columns).limit(None).to_arrow())

    def _decoded(self, rows: Any) -> list[Passage]:
        return [
            Passage(kind=self.kind, **row | {"said_at": datetime.fromisoformat(row["said_at"])})
            for row in rows.select(_COLUMNS).to_pylist()
        ]


def _predicates(column: str, values: Iterable[str]) -> list[str]:
    listed = sorted(set(values))
    return [one_of(column, listed[at : at + _VALUES_PER_QUERY]) for at in range(0, len(listed), _VALUES_PER_QUERY)]


def _between(span: Span) -> str:
    return f"moment >= {span[0]:.3f} AND moment < {span[1]:.3f}"


def _within(query: Any, span: Span | None) -> Any:
    return query.where(_between(span), prefilter=True) if span else query
