"""The tables that make records searchable, by word and by vector. All of it can be rebuilt from the store."""

from assistant.memory.store import Store


class SearchIndex:
    def __init__(self, store: Store) -> None:
        self._store = store
