"""One person's memory, with what is needed to work on it."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from assistant.core.models import Models
from assistant.core.settings import Settings
from assistant.memory.index import SearchIndex
from assistant.memory.store import Store


def local_now() -> datetime:
    return datetime.now().astimezone()


@dataclass(frozen=True)
class Home:
    folder: Path
    settings: Settings
    store: Store
    index: SearchIndex
    models: Models
    now: Callable[[], datetime] = local_now

    @classmethod
    def open(cls, folder: Path, settings: Settings, models: Models, now: Callable[[], datetime] = local_now) -> "Home":
        store = Store(folder)
        return cls(folder, settings, store, SearchIndex(store), models, now)
