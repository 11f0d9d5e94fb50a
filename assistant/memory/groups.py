"""Records filed under keys and kept so as they change, for look-ups that cost the same however many there are."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from itertools import islice
from typing import Generic, TypeVar

from assistant.core.records import Record

R = TypeVar("R", bound=Record)


class Groups(Generic[R]):
    def __init__(self, keys_of: Callable[[R], Iterable[Hashable]], records: Iterable[R] = ()) -> None:
        self._keys_of = keys_of
        self._records: dict[str, R] = {}
        self._groups = defaultdict[Hashable, dict[str, R]](dict)
        for record in sorted(records, key=lambda one: (one.moment.timestamp() if one.moment else 0, one.id)):
            self.put(record)

    def put(self, record: R) -> None:
        self.remove(record.id)
        for key in self._keys_of(record):
            self._records[record.id] = self._groups[key][record.id] = record

    def remove(self, id: str) -> None:
        for key in set(self._keys_of(record)) if (record := self._records.pop(id, None)) else ():
            del self._groups[key][id]
            if not self._groups[key]:
                del self._groups[key]

    def under(self, keys: Iterable[Hashable], last: int | None = None) -> list[R]:
        """Those filed under any of the keys, or only the `last` to be said or changed under each."""
        groups = (self._groups[key] for key in keys if key in self._groups)
        found = {id: group[id] for group in groups for id in islice(reversed(group), last)}
        return list(reversed(found.values()))
