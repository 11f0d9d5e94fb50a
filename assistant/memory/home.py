"""One person's memory, with what is needed to work on it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Protocol

from assistant.core.models import Models
from assistant.core.records import Fact
from assistant.core.settings import Settings
from assistant.memory.index import SearchIndex
from assistant.memory.store import Store

CLOCK_SLACK = timedelta(hours=26)
"""The span of all time zones. What lies further ahead was dated wrongly, and must not drag later records along."""


def local_now() -> datetime:
    return datetime.now().astimezone()


class Policy(Protocol):
    """What is done about facts that contradict each other."""

    def refine(self, home: "Home", new: Sequence[Fact], at_once: bool) -> None: ...

    def correct(self, home: "Home", old: Fact, new: Fact) -> None: ...


@dataclass(frozen=True)
class Home:
    folder: Path
    settings: Settings
    store: Store
    index: SearchIndex
    models: Models
    now: Callable[[], datetime] = local_now
    policy: Policy | None = None
    """Takes the place of Kith's own."""

    @classmethod
    def open(cls, folder: Path, settings: Settings, models: Models, now: Callable[[], datetime] = local_now) -> "Home":
        store = Store(folder)
        return cls(folder, settings, store, SearchIndex(store), models, now)

    def stamp(self, gap: timedelta = timedelta(microseconds=1)) -> datetime:
        """The time for a change: now or, if the clock was set back, `gap` after the last change."""
        now = self.now()
        # Looked up again whenever another process has written.
        last = self.store.derived("last stamp", (), lambda: [self.store.latest((now + CLOCK_SLACK).timestamp())])
        if 0 < last[0] - now.timestamp() <= CLOCK_SLACK.total_seconds():
            now = (datetime.fromtimestamp(last[0], UTC) + gap).astimezone(now.tzinfo)
        last[0] = now.timestamp()
        return now

    def stamp_turn(self) -> datetime:
        """The same for something said. Search tells what came later to the second."""
        return self.stamp(timedelta(seconds=1, milliseconds=1))
