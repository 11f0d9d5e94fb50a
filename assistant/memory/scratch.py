"""Search tables in memory, for a home in which those on disk are behind and can't be written."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from assistant.core.errors import UnwritableError
from assistant.memory.database import Database, lancedb

T = TypeVar("T")


class Scratch:
    """Copies of some tables, which stand in for a `Database`. They have no indexes, and never reach a disk."""

    def __init__(self, database: Database, names: Iterable[str], cause: UnwritableError) -> None:
        self._connection, self._cause = lancedb.connect("memory://"), cause
        self._tables = {
            name: self._connection.create_table(name, database.read(name, lambda table: table.to_arrow()))
            for name in names
        }

    def exists(self, name: str) -> bool:
        return name in self._tables

    def table(self, name: str, schema: Any = None) -> Any:
        if name not in self._tables:
            self._tables[name] = self._connection.create_table(name, schema=schema)
        return self._tables[name]

    def drop(self, name: str) -> None:
        self._tables.pop(name, None)

    def read(self, name: str, query: Callable[[Any], T]) -> T:
        return query(self.table(name))

    @contextmanager
    def writing(self, name: str) -> Iterator[Any]:
        yield self.table(name)

    def scrub(self, name: str, *, reindex: bool = True) -> None:
        raise self._cause

    def compact(self, name: str) -> None:
        """Whoever asks for this means to clear the files on disk, and must not believe that done."""
        raise self._cause
