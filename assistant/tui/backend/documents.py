"""Documents, and the folders that are followed."""

from collections.abc import Callable
from pathlib import Path

from assistant import Assistant, DocumentEntry, Folder, ImportSummary
from assistant.core.cancel import Cancel
from assistant.core.events import Progress
from assistant.tui.backend.threads import threaded

_PASSAGES_SHOWN = 3


class DocumentsBackend:
    def __init__(self, kith: Assistant) -> None:
        self._kith = kith

    @threaded
    def listed(self, query: str) -> list[Folder | DocumentEntry]:
        """What is followed, and then the documents: those with every word of the query in their path or name."""
        named: list[tuple[str, Folder | DocumentEntry]] = [(str(one.path), one) for one in self._kith.followed()]
        named += [(one.name, one) for one in self._kith.documents()]
        return [one for name, one in named if all(word in name.casefold() for word in query.casefold().split())]

    @threaded
    def opening(self, id: str) -> str:
        return "\n\n".join(turn.text for turn in self._kith.conversations.turns(id)[:_PASSAGES_SHOWN])

    @threaded
    def add(self, path: Path, stop: Cancel, progress: Callable[[Progress], None]) -> ImportSummary:
        with stop.active():
            return self._kith.add_documents(path, progress=progress)

    @threaded
    def sync(self, stop: Cancel, progress: Callable[[Progress], None]) -> ImportSummary:
        with stop.active():
            return self._kith.sync_documents(progress=progress)

    @threaded
    def remove(self, what: str) -> ImportSummary:
        return self._kith.remove_documents(what)
