"""The folders that are followed, and the documents."""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from assistant import DocumentEntry, Folder
from assistant.core.cancel import Cancel
from assistant.core.text import shorten
from assistant.tui.attempts import attempted, toast
from assistant.tui.files import typed_path
from assistant.tui.forgetting import forget
from assistant.tui.ink import FAINT, KITH, MEMORY, MUTED, WARNING, count, day, ink, line, stack
from assistant.tui.pages.page import Page
from assistant.tui.widgets.dialogs import Ask, Confirm, Wait
from assistant.tui.widgets.entries import Note
from assistant.tui.widgets.picker import Row

_TOAST_WIDTH = 300
_ADDABLE = "A folder or a file. Kith keeps in step with it while you are idle. → completes a name."


class DocumentsPage(Page[Folder | DocumentEntry]):
    NAME, SEARCHABLE = "Documents", True
    EMPTY = "No documents yet. Press a to add a folder of notes, or a PDF, Word, HTML or EPUB file."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "add", "add"),
        Binding("s", "sync", "sync now"),
        Binding("d", "take_out", "remove"),
        Binding("f", "forget", "forget"),
    ]

    async def load(self, query: str) -> Sequence[Folder | DocumentEntry]:
        return await self.app.backend.documents.listed(query)

    def row(self, item: Folder | DocumentEntry) -> Row:
        if isinstance(item, DocumentEntry):
            return ink("• ", MEMORY) + line(item.name), ink(day(item.dated, self.now), FAINT)
        state = ink("missing", WARNING) if item.missing else ink(count(item.documents, "document"), FAINT)
        return ink("▸ ", KITH) + line(item.path.name or str(item.path), "bold"), state

    async def detail(self, item: Folder | DocumentEntry) -> Content:
        if isinstance(item, Folder):
            missing = ink("It is missing. Its documents are kept until it is back, or you remove it.", WARNING)
            return stack(ink(str(item.path), "bold"), missing if item.missing else ink("Followed.", MUTED))
        marks = (
            day(item.dated, self.now),
            count(item.passages, "passage"),
            "followed" if item.followed else "imported",
        )
        opening = await self.app.backend.documents.opening(item.id)
        return stack(ink(item.name, "bold"), ink(" · ".join(marks), MUTED), "", opening)

    @attempted
    async def action_add(self) -> None:
        if given := await self.app.ask(Ask("Add", note=_ADDABLE, path=True)):
            path = typed_path(given)
            wait = Wait(f"Reading {path.name}", stop := Cancel())
            summary = await wait.during(self.app, self.app.backend.documents.add(path, stop, wait.report))
            self._tell(summary.describe("No new document was found."))

    @attempted
    async def action_sync(self) -> None:
        wait = Wait("Syncing", stop := Cancel())
        summary = await wait.during(self.app, self.app.backend.documents.sync(stop, wait.report))
        self._tell(summary.describe("Nothing has changed."))

    @attempted
    async def action_take_out(self) -> None:
        if not (item := self.current):
            return
        name, what = (item.name, item.id) if isinstance(item, DocumentEntry) else (item.path.name, str(item.path))
        if await self.app.ask(Confirm(f"Remove {name} from Kith?", ink("Your files are left alone."), "remove")):
            summary = await Wait("Removing").during(self.app, self.app.backend.documents.remove(what))
            self._tell(summary.describe("It is no longer followed."))

    @attempted
    async def action_forget(self) -> None:
        if isinstance(item := self.current, DocumentEntry):
            await forget(self.app, conversation=item.id)

    def _tell(self, text: str) -> None:
        """The chat keeps all of it, with the names of the files that were skipped."""
        self.app.chat.transcript.add(Note(text))
        toast(self.app, shorten(text, _TOAST_WIDTH))
        self.reload()
