"""The conversation on screen: sending, stopping, continuing, retrying, and changing to another."""

import asyncio
from collections.abc import Sequence
from itertools import takewhile
from typing import TYPE_CHECKING

from textual.timer import Timer

from assistant.core.cancel import Cancel
from assistant.core.errors import InputError, KithError
from assistant.tui.attempts import attempted
from assistant.tui.chat.view import ChatView
from assistant.tui.chat.welcome import welcome
from assistant.tui.shell import Shell
from assistant.tui.widgets.entries import Note, Reply, Said

if TYPE_CHECKING:
    from assistant.core.records import Turn

# Turns are drawn so many at a time, as the user scrolls up to them.
_PAGE_TURNS = 40
# Drawn lines take far more memory than their text, so a long chat lets go of the earlier ones, until scrolled to.
_MOST_MESSAGES_DRAWN = 60
# A pause in typing this long is worth a look at the draft.
_PAUSE_SECONDS = 0.35


class Talk:
    def __init__(self, screen: ChatView) -> None:
        self._screen, self._transcript, self._prompt = screen, screen.transcript, screen.prompt
        self._one_at_a_time = asyncio.Lock()
        self._stop: Cancel | None = None
        self._earlier: list[Turn] = []
        self._paging = False
        self._pause: Timer | None = None
        self._reading = asyncio.Lock()
        self._unread: str | None = None
        self._model_trouble = ""
        self._verbatim: set[str] = set()
        """The messages whose secret is to be kept."""
        self.waiting: list[str] = []
        """Messages that were sent while a reply was under way."""
        self.editing: Sequence[Turn] = ()
        """The exchange that the next message replaces."""

    @property
    def app(self) -> Shell:
        return self._screen.app

    @property
    def busy(self) -> bool:
        return self._stop is not None

    def send(self, text: str, *, keep_secret: bool = False) -> None:
        if keep_secret:
            self._verbatim.add(text)
        else:
            self._verbatim.discard(text)
        self._prompt.add_history(text)
        self.waiting.append(text)
        self._show_state()
        self._send_next()

    @attempted
    async def _send_next(self) -> None:
        async with self._one_at_a_time:
            if self.waiting:
                replaced, self.editing = self.editing, ()
                await self._take_turn(self.waiting.pop(0), replaced)

    async def retry(self) -> None:
        self.stop()
        async with self._one_at_a_time:
            exchange = await self._last_exchange()
            await self._take_turn(exchange[0].text, exchange)

    async def continue_reply(self) -> None:
        async with self._one_at_a_time:
            if not (id := await self.app.backend.chat.unfinished()):
                raise InputError("There is nothing to continue: the last reply was not cut off.")
            if self.editing:
                self.stop()  # The edit would replace the exchange as it was, and leave the rest of the reply behind.
            fences = (e.open_fence for e in self._transcript.entries if isinstance(e, Reply) and e.id == id)
            await self._take_turn(None, fence=next(fences, ""))

    async def edit_last(self) -> None:
        self.stop()
        async with self._one_at_a_time:
            self.editing = await self._last_exchange()
            self._prompt.write(self.editing[0].text)
            self._show_state()

    def stop(self) -> None:
        """Cut the reply short, hand back the messages that were waiting, and give up any edit."""
        if self._stop:
            self._stop.cancel()
        if self.editing:
            self._prompt.write("")
        self._hand_back(self.waiting)
        self.waiting, self.editing = [], ()
        self._show_state()

    async def hush(self) -> None:
        """Stop the reply, and wait until it has ended."""
        self.stop()
        async with self._one_at_a_time:
            pass

    async def change(self, *, resume: str = "", incognito: bool = False) -> None:
        """Go to another conversation: by default, a new one."""
        self.stop()
        async with self._one_at_a_time:
            chat = self.app.backend.chat
            await (chat.resume(resume) if resume else chat.start(incognito=incognito))
            await self._load()
        self.app.backend.touch()
        self.read_ahead()

    async def open_day(self) -> None:
        async with self._one_at_a_time:
            for line in await self.app.backend.news.open_day():
                self._transcript.add(Note(line, "reminder"))

    async def reload(self) -> None:
        """Show only what is still stored."""
        async with self._one_at_a_time:
            await self._load()
            self._show_state()

    @attempted
    async def show_earlier(self) -> None:
        if self._paging or not self._earlier:
            return
        earlier, self._paging = self._earlier, True
        try:
            entries = await self.app.backend.chat.entries(earlier[-_PAGE_TURNS:])
        finally:
            self._paging = False
        if earlier is self._earlier:
            self._earlier = earlier[:-_PAGE_TURNS]
            self._transcript.prepend(entries)

    def read_ahead(self, draft: str = "") -> None:
        """At the end of a word, or the next pause, have the models load and read what they will need."""
        if self._pause:
            self._pause.stop()
        if draft.startswith("/"):
            return
        if draft and not draft[-1].isalnum():
            self._prepare(draft)
        else:
            self._pause = self._screen.set_timer(_PAUSE_SECONDS, lambda: self._prepare(draft))

    @attempted
    async def _prepare(self, draft: str) -> None:
        """One draft at a time, and then the latest: cutting one short for the next would never get to its end."""
        self._unread = draft
        async with self._reading:
            backend = await self.app.opened()
            if await backend.models.can_chat() and self._unread is not None and not self.busy:
                draft, self._unread = self._unread, None
                await self._read(draft)

    async def _read(self, draft: str) -> None:
        try:
            await self.app.backend.chat.prepare(draft)
        except KithError as error:
            # Once, not at every pause in typing.
            if self._model_trouble != str(error):
                self._model_trouble = str(error)
                self._transcript.add(Note(str(error), "error"))

    async def show_title(self) -> None:
        chat = self.app.backend.chat
        self._screen.show_title(await chat.title(), incognito=chat.incognito)

    async def _take_turn(self, text: str | None, replaced: Sequence["Turn"] = (), fence: str = "") -> None:
        """With no text, the last reply is continued."""
        self._stop = stop = Cancel()
        self._unread = None
        if self._pause:
            self._pause.stop()
        said, reply = None if text is None else Said(text), Reply(remark="thinking.", fence=fence)
        if replaced:
            self._transcript.cut(replaced[0].id)
        self._transcript.offer_to_continue(None)
        if said:
            self._transcript.add(said)
        self._transcript.add(reply)
        self._transcript.follow()
        self._show_state()
        backend = await self.app.opened()
        from assistant.tui.chat.stream import ReplyStream

        stream = ReplyStream(self._transcript, said, reply, stop)
        backend.chat.replying = True
        backend.touch()
        try:
            if said and replaced:
                await backend.news.without_alarm(backend.chat.drop(replaced))
                self._prompt.set_history([*await backend.chat.history(), said.text])
            kept = text in self._verbatim or any(turn.secret_kept and turn.text == text for turn in replaced)
            await stream.run(backend.chat, replaced[0] if replaced else None, kept)
        except KithError as error:
            self._transcript.swap(reply, None)
            self._transcript.add(Note(str(error), "error", "retry" if stream.heard else "", "command('retry')"))
        finally:
            self._stop, backend.chat.replying = None, False
            if said and stream.masked:
                self._prompt.amend_history(said.text, stream.masked)
        if said and not stream.heard:
            self._transcript.swap(said, None)
            self._hand_back([said.text])
        self._show_state()
        backend.touch()
        self.app.chat.watcher.look_now()
        self.read_ahead(self._prompt.text)
        self._transcript.offer_to_continue(await backend.chat.unfinished())
        await self.show_title()
        await self._prune()

    async def _prune(self) -> None:
        chat, messages = self.app.backend.chat, self._transcript.messages
        # An incognito conversation is nowhere else to be read back from.
        if not chat.incognito and len(messages) > _MOST_MESSAGES_DRAWN:
            first, turns = messages[-_MOST_MESSAGES_DRAWN // 2], await chat.turns()
            if self._transcript.drop_before(first):
                self._earlier = list(takewhile(lambda turn: turn.id != first.id, turns))

    async def _last_exchange(self) -> Sequence["Turn"]:
        if exchange := await self.app.backend.chat.last_exchange():
            return exchange
        raise InputError("You have not said anything in this conversation yet.")

    async def _load(self) -> None:
        chat = self.app.backend.chat
        turns = await chat.turns()
        entries = await chat.entries(turns[-_PAGE_TURNS:])
        title, history, unfinished = await chat.title(), await chat.history(), await chat.unfinished()
        self._earlier = turns[:-_PAGE_TURNS]
        if not {turn.id for turn in self.editing} <= {turn.id for turn in turns}:
            self.editing = ()
        self._transcript.reset(entries or [welcome(incognito=chat.incognito)])
        self._transcript.offer_to_continue(unfinished)
        self._screen.show_title(title, incognito=chat.incognito)
        self._prompt.set_history(history)

    def _show_state(self) -> None:
        self._screen.show_state(busy=self.busy, editing=bool(self.editing), waiting=len(self.waiting))

    def _hand_back(self, messages: Sequence[str]) -> None:
        if messages:
            self._prompt.write("\n".join(filter(None, [*messages, self._prompt.text])))
