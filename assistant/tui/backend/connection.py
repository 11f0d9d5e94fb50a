"""An open `Assistant`, as the screens use it. Importing this module imports all that is heavy."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from assistant import Assistant
from assistant.core.events import Progress, Rest
from assistant.core.settings.editing import set_setting
from assistant.tui.backend.chat import ChatBackend
from assistant.tui.backend.documents import DocumentsBackend
from assistant.tui.backend.memory import MemoryBackend
from assistant.tui.backend.models import ModelsBackend
from assistant.tui.backend.news import NewsBackend
from assistant.tui.backend.threads import threaded

if TYPE_CHECKING:
    from assistant.jobs.idle import IdleWorker


class Backend:
    def __init__(self, kith: Assistant) -> None:
        self._kith = kith
        self._idle: IdleWorker | None = None
        self._resting = False
        self.now = kith.now
        self.chat = ChatBackend(kith)
        self.memory = MemoryBackend(kith)
        self.documents = DocumentsBackend(kith)
        self.news = NewsBackend(kith)
        self.models = ModelsBackend(kith)

    def work_when_idle(self, report: Callable[[Progress | Rest], object]) -> None:
        self._idle = self._kith.jobs.when_idle(report)

    def touch(self, wait: float | None = None) -> None:
        """Put off the background work. It stays off during a reply, and in incognito, where nothing is written."""
        if self._idle and (self._resting or self.chat.replying or self.chat.incognito):
            self._idle.hold()
        elif self._idle:
            self._idle.touch(wait)

    @contextmanager
    def resting(self) -> Iterator[None]:
        """No background work meanwhile."""
        self._resting = True
        self.touch()
        try:
            yield
        finally:
            self._resting = False
            self.touch()

    @threaded
    def save_theme(self, name: str) -> None:
        set_setting(self._kith.folder, "interface.theme", name)

    def close(self) -> None:
        self._idle = None
        self._kith.close()
        self.models.stop()
        self.chat.close()
