"""One reply, drawn as it arrives."""

import asyncio
import time
from collections import deque
from contextlib import suppress
from dataclasses import replace

from assistant.core.cancel import Cancel, Cancelled
from assistant.core.events import Corrected, Event, Heard, Notice, Progress, Recalled, Replied, Token
from assistant.core.records import Turn
from assistant.tui.backend.chat import ChatBackend, source_of
from assistant.tui.widgets.entries import Note, Reply, Said
from assistant.tui.widgets.transcript import Transcript

# Drawing takes its time from the model, so tokens are drawn in batches, and less often if a batch is costly.
_FRAME_SECONDS = 0.125
_REST_PER_SECOND_DRAWN = 25
_SLOWEST_FRAME_SECONDS = 0.5
_DOT_SECONDS = 0.5


class ReplyStream:
    """With nothing `said`, it carries on from the reply before."""

    def __init__(self, transcript: Transcript, said: Said | None, reply: Reply, stop: Cancel) -> None:
        self._transcript, self._said, self._stop = transcript, said, stop
        self._reply = self._shown = reply
        self._events: deque[Event] = deque()
        self._correction, self._doing = "", "thinking"
        self._started = time.monotonic()
        self.heard = False
        """Whether the user's message was stored."""
        self.masked = ""
        """The message as it was stored, if a secret in it was not."""

    async def run(self, chat: ChatBackend, replaced: Turn | None, keep_secret: bool) -> None:
        loop, wake = asyncio.get_running_loop(), asyncio.Event()

        def hear(event: Event) -> None:
            self._events.append(event)
            if not (isinstance(event, Token) and self._reply.text) and not loop.is_closed():
                loop.call_soon_threadsafe(wake.set)

        said, stop = self._said, self._stop
        speaking = chat.send(said.text, replaced, hear, stop, keep_secret) if said else chat.continue_reply(hear, stop)
        turn = asyncio.ensure_future(speaking)
        turn.add_done_callback(lambda _: wake.set())
        try:
            with suppress(Cancelled), self._stop.interrupting(wake.set):
                await self._draw_until(turn, wake)
            await asyncio.wait([turn])
        finally:
            turn.cancel()
        self._draw(finished=True)
        turn.result()

    async def _draw_until(self, turn: "asyncio.Future[None]", wake: asyncio.Event) -> None:
        while not turn.done():
            before = time.thread_time()
            self._draw(finished=False)
            rest = max(_FRAME_SECONDS, (time.thread_time() - before) * _REST_PER_SECOND_DRAWN)
            timer = asyncio.get_running_loop().call_later(min(_SLOWEST_FRAME_SECONDS, rest), wake.set)
            await wake.wait()
            wake.clear()
            timer.cancel()

    def _draw(self, *, finished: bool) -> None:
        while self._events:
            self._take(self._events.popleft())
        if self._stop.cancelled:
            remark = "stopped"
        elif finished or self._reply.text:
            remark = self._correction
        else:
            remark = self._doing + "." * (1 + int((time.monotonic() - self._started) / _DOT_SECONDS) % 3)
        # The sources wait for the end, so that the text does not push them down line by line.
        sources = self._reply.sources if finished and self._reply.text else ()
        reply = replace(self._reply, remark=remark, sources=sources)
        if finished or (reply.text, reply.remark) != (self._shown.text, self._shown.remark):
            self._transcript.swap(self._shown, reply if reply.text or remark else None)
            self._shown = reply

    def _take(self, event: Event) -> None:
        """`Changed` is left to the watcher, which tells of every refinement once, with its undo."""
        match event:
            case Heard(id, masked) if self._said:
                self.heard, self.masked = True, masked
                self._transcript.swap(self._said, replace(self._said, id=id, text=masked or self._said.text))
            case Recalled(hits):
                self._reply = replace(self._reply, sources=tuple(source_of(hit) for hit in hits))
            case Token(piece):
                self._reply = replace(self._reply, text=self._reply.text + piece)
            case Corrected(text, reason):
                self._reply, self._correction = replace(self._reply, text=text), reason
            case Notice(text):
                self._transcript.add(Note(text, "warning"))
            case Progress(_, done, total):
                self._doing = f"reading part {done + 1} of {total}" if done < total else "thinking"
            case Replied(id, text, cut_off=cut_off):
                self._reply = replace(self._reply, id=id, text=text, cut_off=cut_off)
