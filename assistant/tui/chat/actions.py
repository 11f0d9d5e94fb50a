"""What each command does. A command `/name` is the method `_name`."""

import tempfile
from pathlib import Path

from textual.app import SuspendNotSupported

from assistant.core.editor import run_editor
from assistant.core.errors import InputError, KithError
from assistant.tui import files
from assistant.tui.attempts import toast
from assistant.tui.chat.talk import Talk
from assistant.tui.chat.view import ChatView
from assistant.tui.chat.watcher import Watcher
from assistant.tui.forgetting import forget
from assistant.tui.ink import count
from assistant.tui.pages.agenda import AgendaPage
from assistant.tui.pages.conversations import ConversationsPage
from assistant.tui.pages.documents import DocumentsPage
from assistant.tui.pages.help import HelpScreen
from assistant.tui.pages.models import ModelsPage
from assistant.tui.pages.sources import SourcesPage
from assistant.tui.pages.tabs import open_tab
from assistant.tui.switching import switch_model
from assistant.tui.widgets.dialogs import Ask, Choose
from assistant.tui.widgets.entries import Note, Reply
from assistant.tui.widgets.markdown import code_blocks


class Actions:
    def __init__(self, screen: ChatView, talk: Talk, watcher: Watcher) -> None:
        self._screen, self._talk, self._watcher, self._app = screen, talk, watcher, screen.app
        self._chat = screen.app.backend.chat

    async def run(self, name: str, argument: str) -> None:
        await getattr(self, f"_{name}")(argument)

    def open_sources(self, reply: Reply, first: str = "") -> None:
        self._app.push_screen(SourcesPage(reply.sources, first))

    async def _new(self, _: str) -> None:
        await self._talk.change()

    async def _incognito(self, _: str) -> None:
        await self._talk.change(incognito=not self._chat.incognito)

    async def _conversations(self, query: str) -> None:
        self._app.push_screen(ConversationsPage(query))

    async def _rename(self, title: str) -> None:
        await self._require_stored()
        if given := title or await self._app.ask(Ask("Title", await self._chat.title())):
            await self._chat.rename(self._chat.id, given)
            await self._talk.show_title()

    async def _delete(self, _: str) -> None:
        await self._require_stored()
        await forget(self._app, conversation=self._chat.id)

    async def _attach(self, path: str) -> None:
        await files.attach_file(self._app, path)

    async def _continue(self, _: str) -> None:
        await self._talk.continue_reply()

    async def _retry(self, _: str) -> None:
        await self._talk.retry()

    async def _edit(self, _: str) -> None:
        await self._talk.edit_last()

    async def _editor(self, _: str) -> None:
        failure = None
        with tempfile.TemporaryDirectory(prefix="kith-") as folder:
            draft = Path(folder, "message.md")
            draft.write_text(self._screen.prompt.text, encoding="utf-8")
            try:
                with self._app.suspend():
                    # Textual takes the terminal back only if the block ends without an exception.
                    try:
                        run_editor(draft)
                    except KithError as error:
                        failure = error
            except SuspendNotSupported as error:
                raise InputError("This terminal can't be handed over to an editor.") from error
            if failure:
                raise failure
            text = draft.read_text(encoding="utf-8-sig", errors="replace") if draft.is_file() else ""
        self._screen.prompt.write(text.rstrip("\n"))

    async def _copy(self, _: str) -> None:
        self._to_clipboard(self._replies()[0].text, "the reply")

    async def _code(self, _: str) -> None:
        blocks = next((found for reply in self._replies() if (found := code_blocks(reply.markdown))), None)
        if not blocks:
            raise InputError("No reply here has a code block.")
        index = await self._app.ask(Choose("Copy which block?", blocks)) if blocks[1:] else 0
        if index is not None:
            self._to_clipboard(blocks[index], f"{count(len(blocks[index].splitlines()), 'line')} of code")

    async def _memory(self, query: str) -> None:
        open_tab(self._app, "Facts", query)

    async def _profile(self, _: str) -> None:
        open_tab(self._app, "Profile")

    async def _conflicts(self, _: str) -> None:
        open_tab(self._app, "Conflicts")

    async def _digest(self, _: str) -> None:
        open_tab(self._app, "Digest")

    async def _jobs(self, _: str) -> None:
        open_tab(self._app, "Jobs")

    async def _people(self, _: str) -> None:
        open_tab(self._app, "People")

    async def _sources(self, _: str) -> None:
        self.open_sources(self._replies()[0])

    async def _remember(self, text: str) -> None:
        if given := text or await self._app.ask(Ask("Remember")):
            facts = await self._app.backend.memory.remember(given)
            await self._watcher.look()
            for fact in facts:
                if not self._watcher.has_shown(fact.id):
                    self._screen.transcript.add(Note(f"Remembered: {fact.text}", "memory"))

    async def _keep(self, text: str) -> None:
        if given := text or await self._app.ask(Ask("Send without masking")):
            self._talk.send(given, keep_secret=True)

    async def _forget(self, text: str) -> None:
        if given := text or await self._app.ask(Ask("Forget everything about")):
            await forget(self._app, matching=given)

    async def _undo(self, _: str) -> None:
        await self._watcher.undo()

    async def _agenda(self, _: str) -> None:
        self._app.push_screen(AgendaPage())

    _reminders = _agenda

    async def _documents(self, query: str) -> None:
        self._app.push_screen(DocumentsPage(query))

    async def _import(self, path: str) -> None:
        await files.import_file(self._app, path)

    async def _export(self, path: str) -> None:
        await files.export_file(self._app, path)

    async def _model(self, name: str) -> None:
        if name:
            await switch_model(self._app, name)
        else:
            self._app.push_screen(ModelsPage())

    async def _models(self, _: str) -> None:
        self._watcher.installation.show()

    async def _theme(self, name: str) -> None:
        app = self._app
        names, before = sorted(app.available_themes, key=lambda n: (not n.startswith("kith-"), n)), app.theme
        if not name:
            dialog = Choose("Theme", names, names.index(before), lambda index: setattr(app, "theme", names[index]))
            if (index := await app.ask(dialog)) is None:
                app.theme = before
                return
            name = names[index]
        name = f"kith-{name}" if f"kith-{name}" in names else name
        if name not in names:
            raise InputError(f"There is no theme '{name}'. /theme lists them.")
        app.theme = name
        await app.backend.save_theme(name)

    async def _help(self, _: str) -> None:
        self._app.push_screen(HelpScreen())

    async def _require_stored(self) -> None:
        if self._chat.incognito or not await self._chat.turns():
            raise InputError("Nothing of this conversation is stored.")

    def _replies(self) -> list[Reply]:
        """Those on screen, the latest first."""
        entries = reversed(self._screen.transcript.entries)
        if replies := [entry for entry in entries if isinstance(entry, Reply) and entry.text]:
            return replies
        raise InputError("There is no reply here yet.")

    def _to_clipboard(self, text: str, what: str) -> None:
        self._app.copy_to_clipboard(text)
        toast(self._app, f"Copied {what}.")
