"""Keeping the chat screen in step with the background: jobs, what they learn, reminders and forgetting."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial

from textual.content import Content

from assistant import Change
from assistant.core.errors import KithError
from assistant.core.events import Progress, Rest
from assistant.core.records import Fact
from assistant.core.tasks import UNDO, UNDO_EXCHANGES, Reminder
from assistant.core.text import shorten
from assistant.tui.attempts import attempted, toast
from assistant.tui.chat.installation import Installer
from assistant.tui.chat.talk import Talk
from assistant.tui.chat.view import ChatView
from assistant.tui.ink import BAD, MEMORY, MUTED, WARNING, count, day_and_time, ink, line, link
from assistant.tui.pages.jobs import DOING, RESTING, JobsPage
from assistant.tui.pages.page import Page
from assistant.tui.waiting import Paces
from assistant.tui.widgets.entries import Note, Reply

# How soon another terminal's writes show here, and a reminder that fell due while the laptop slept.
_LOOK_SECONDS = 15.0
_SHORTEST_LOOK_SECONDS = 0.2
# A reminder later than this was missed, and says when it was for.
_LATE = timedelta(minutes=2)
# More lines in a row than this are summed up in one: digesting an import must not flood the chat.
_LINES_IN_A_ROW = 6
_LINE_WIDTH = 240
_MODEL_WIDTH = 28
_VERBS = {"learned": "Learned", "changed": "Changed", "conflict": "Which is it:"}


class Watcher:
    def __init__(self, screen: ChatView, talk: Talk) -> None:
        self._screen, self._talk, self._transcript, self.app = screen, talk, screen.transcript, screen.app
        self._backend = screen.app.backend
        self._nudge = asyncio.Event()
        self._looking = asyncio.Lock()
        self._lines: dict[Note, Change] = {}
        self._overflow: tuple[Note, int] | None = None
        self._conflicts = 0
        self._trouble = self._model = ""
        self.work: Progress | Rest = Rest("done")
        self.paces = Paces()
        self.installation = Installer(screen, self.show_status)

    async def start(self) -> None:
        self._backend.work_when_idle(partial(self._screen.call_later, self._hear))
        if not self._talk.busy:
            self._screen.prompt.set_history(await self._backend.chat.history())
        self.show_status()
        self.find_model()
        await self.installation.offer()
        try:
            await self._talk.open_day()
        except KithError as error:
            self._complain(str(error))
        self._talk.read_ahead()
        while True:
            self._nudge.clear()
            wait = await self._look_once()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._nudge.wait(), wait)

    def look_now(self) -> None:
        self._nudge.set()

    async def look(self) -> datetime | None:
        """Bring the screen up to date with the store. Returns when the next reminder is due."""
        async with self._looking:
            news, due, next_due = await self._backend.news.look()
            if news.erased:
                self._lines, self._overflow = {}, None
                self.app.clear_notifications()
                await self._talk.reload()
            self._conflicts = news.conflicts
            self.show_status()
            self._announce([change for change in news.changes if not change.reread])
            for reminder in due:
                self._remind(reminder)
            if isinstance(page := self.app.screen, Page) and (news.erased or news.changes or due):
                page.reload()
            return next_due

    def has_shown(self, id: str) -> bool:
        return any(change.id == id for change in self._lines.values())

    async def undo(self, id: str = "") -> None:
        """Take back one line's change; by default the last line's or action's, or else the latest refinement."""
        replies = [entry for entry in self._transcript.entries if isinstance(entry, Reply)]
        actions = [reply for reply in replies[-UNDO_EXCHANGES:] if UNDO in reply.text]
        told = (entry for entry in reversed(self._transcript.entries) if entry in actions or entry in self._lines)
        if not id and isinstance(next(told, None), Reply):
            self._talk.send("undo")
            return
        shown = [self._lines[e] for e in self._transcript.entries if isinstance(e, Note) and e in self._lines]
        if change := next((change for change in reversed(shown) if id in ("", change.id)), None):
            await self.take_back(change)
        elif not id:
            self._transcript.add(_undone(await self._backend.memory.undo()))

    async def take_back(self, change: Change) -> None:
        if change.kind == "learned":
            await self._backend.memory.retract(change.id)
            done = Note(f"No longer believed: {change.text}")
        else:
            done = _undone(await self._backend.memory.undo(change.id))
        for note in [note for note, shown in self._lines.items() if shown.id == change.id]:
            del self._lines[note]
            self._transcript.swap(note, done)

    @attempted
    async def find_model(self) -> None:
        """By itself, since a server may be slow to say which it has."""
        self._model = await self._backend.models.chat_name()
        self.show_status()

    def show_status(self) -> None:
        parts = []
        if self._conflicts:
            parts.append(link(ink(count(self._conflicts, "conflict"), WARNING), "command('conflicts')"))
        if self.installation.status:
            parts.append(link(ink(self.installation.status, MEMORY), "command('models')"))
        elif isinstance(self.work, Progress):
            doing = f"{DOING.get(self.work.name, self.work.name)} {self.work.done:,}/{self.work.total:,}"
            left = self.paces.time_left(self.work.name, self.work.total - self.work.done)
            parts.append(link(ink(f"{doing}, {left}" if left else doing, MEMORY), "command('jobs')"))
        elif resting := RESTING.get(self.work.why):
            parts.append(link(ink(resting, BAD if self.work.why == "failed" else MUTED), "command('jobs')"))
        if self._model:
            parts.append(link(line(shorten(self._model, _MODEL_WIDTH), MUTED), "command('model')"))
        self._screen.top.show(right=ink(" · ", MUTED).join(parts) if parts else Content())

    async def _look_once(self) -> float:
        """Returns the seconds until the next look."""
        try:
            next_due = await self.look()
        except KithError as error:
            self._complain(str(error))
            return _LOOK_SECONDS
        until_due = (next_due - self._backend.now()).total_seconds() if next_due else _LOOK_SECONDS
        return max(_SHORTEST_LOOK_SECONDS, min(_LOOK_SECONDS, until_due))

    def _hear(self, report: Progress | Rest) -> None:
        before, self.work = self.work, report
        if isinstance(report, Progress):
            self.paces.note(report)
        self.show_status()
        if isinstance(report, Rest) or not isinstance(before, Progress) or before.name != report.name:
            self.look_now()
        if isinstance(report, Rest) and report.why == "failed":
            self._complain(f"Background work stopped: {report.detail}")
        if isinstance(report, Rest) and report.why == "done":
            self._talk.read_ahead(self._screen.prompt.text)
        if isinstance(page := self.app.screen, JobsPage):
            page.reload()

    def _complain(self, trouble: str) -> None:
        if trouble != self._trouble:
            self._trouble = trouble
            self._transcript.add(Note(trouble, "error"))

    def _announce(self, changes: Sequence[Change]) -> None:
        if away := [change for change in changes if change.at < self._backend.news.opened_at]:
            self._transcript.add(Note(f"While you were away: {_summary(away)}.", "memory", "show", "command('digest')"))
        fresh = changes[len(away) :]
        last = self._transcript.entries[-_LINES_IN_A_ROW - 1 :]
        room = _LINES_IN_A_ROW - next((n for n, e in enumerate(reversed(last)) if not isinstance(e, Note)), len(last))
        # A fact that was ended must not be crowded out by those that were learned along with it.
        shown = sorted(fresh, key=lambda change: change.kind != "changed")[: max(0, room)]
        for change in sorted(shown, key=lambda change: change.at):
            text = f"{_VERBS[change.kind]}{':' * (change.kind != 'conflict')} {shorten(change.text, _LINE_WIDTH)}"
            if change.kind == "conflict":
                self._transcript.add(Note(text, "memory", "settle", "command('conflicts')"))
            else:
                self._transcript.add(note := Note(text, "memory", "undo", f"undo({change.id!r})"))
                self._lines[note] = change
        if rest := len(fresh) - len(shown):
            if self._overflow and self._overflow[0] in last:
                self._transcript.swap(self._overflow[0], None)
                rest += self._overflow[1]
            self._overflow = Note(f"And {rest:,} more.", "memory", "show", "command('digest')"), rest
            self._transcript.add(self._overflow[0])

    def _remind(self, reminder: Reminder) -> None:
        now = self._backend.now()
        missed = now - reminder.due_at > _LATE
        lead = f"Missed reminder, for {day_and_time(reminder.due_at, now)}" if missed else "Reminder"
        self._transcript.add(Note(f"{lead}: {reminder.text}", "reminder"))
        self.app.bell()
        if self.app.screen is not self._screen:
            toast(self.app, f"{lead}: {reminder.text}")


def _undone(restored: Sequence[Fact]) -> Note:
    return Note(f"Undone. True again: {' '.join(fact.text for fact in restored)}")


def _summary(changes: Sequence[Change]) -> str:
    kinds = [change.kind for change in changes]
    nouns = {"learned": "new fact", "changed": "change", "conflict": "conflict"}
    return ", ".join(count(kinds.count(kind), noun) for kind, noun in nouns.items() if kind in kinds)
