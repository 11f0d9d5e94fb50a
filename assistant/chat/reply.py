"""The chat model's reply: gather the evidence, extend the prompt, stream, and verify."""

import threading
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import pairwise

from assistant.chat import prompt
from assistant.chat.allowance import SPARE_TOKENS, Allowance, allowance
from assistant.chat.composer import Composer
from assistant.chat.evidence import Gatherer
from assistant.chat.excerpt import Evidence
from assistant.chat.limits import asks_advice, breaches, limits_for
from assistant.chat.reckoning import reckon
from assistant.chat.resuming import kept_since, resume
from assistant.chat.standing import Standing, standing
from assistant.chat.verify import Mend, Verifier
from assistant.chat.window import MESSAGE_OVERHEAD, Window
from assistant.core.cancel import Cancelled
from assistant.core.errors import StoreError
from assistant.core.events import Event, Notice, Recalled, Token
from assistant.core.models import Message, Sampling
from assistant.core.records import Turn
from assistant.core.text import shorten
from assistant.dialogue.acting import BEYOND
from assistant.dialogue.move import Move
from assistant.dialogue.request import Request, read_request
from assistant.dialogue.thread import Thread
from assistant.language.sentences import sentences
from assistant.memory.home import Home
from assistant.memory.passages import PASSAGE_CHARS, split

# Shares of the room for a prompt. Past the first, the window is shortened at the next pause. Past the second, there
# has been no pause, so it is shortened right after the reply: either way, never while a reply is awaited.
_SHORTEN_AT_A_PAUSE, _SHORTEN_AFTER_A_REPLY = 0.6, 0.75
# A short backlog of vectors is cleared after each reply, so that one-shot use needs no background job to recall well.
_SHORT_BACKLOG = 16
_REPEAT_PENALTY = 1.05
# What was read ahead for a draft is kept while it holds this many of the best excerpts for the message.
_BEST_KEPT = 2
_TURNS_AS_EVIDENCE = 12

Step = Event | Mend


@dataclass(frozen=True)
class _Ahead:
    """What was gathered for the latest draft."""

    basis: tuple[int, tuple[Turn, ...]]
    request: Request
    evidence: Evidence


class Replier:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._lock = threading.RLock()
        self._window: Window | None = None
        self._first: Window | None = None
        """A conversation's first window in this process, until the model has read it."""
        self._opened_with = Standing((), (), ())
        self._thread: Thread | None = None
        self._erased: str | None = None
        self._ahead: _Ahead | None = None
        self._unprepared = 0
        """How many replies this conversation has had since the last `prepare`."""

    def prepare(self, thread: Thread, draft: str, style: str) -> None:
        """Do now whatever the next reply would otherwise wait for."""
        home, now, turns = self._home, self._home.now(), thread.turns
        with self._lock:
            self._unprepared = 0
            window, composer = self._open(thread, turns, style, now, _SHORTEN_AT_A_PAUSE, refresh=not draft.strip())
            self._resume(thread, window)
            messages = window.messages()
            if draft.strip():
                basis, request = _basis(thread, turns), read_request(home.models, draft.strip())
                evidence = self._gathered(
                    Gatherer(home, now, turns, composer.allowance.able, "", thread.incognito), request, thread
                )
                self._ahead = _Ahead(basis, request, evidence)
                composed = composer.compose(window, request, evidence)
                messages = composed.window.messages(Message("user", composed.content))
        home.models.chat().warm(messages)
        if not draft.strip():
            self._load_encoders()

    def reply(self, thread: Thread, turn: Turn, move: Move) -> Iterator[Step]:
        """`turn` is the last of the thread's."""
        home, now, before = self._home, self._home.now(), thread.turns[:-1]
        with self._lock:
            window, composer = self._open(thread, before, move.style, now)
            gatherer = Gatherer(home, now, before, composer.allowance.able, turn.id, thread.incognito, move.ruled_out)
            request = read_request(home.models, (move.query or turn.text).strip())
            evidence, self._ahead = self._gathered(gatherer, request, thread), None
            if reckoning := None if turn.attachment else reckon(gatherer, request, evidence):
                evidence = replace(evidence, excerpts=reckoning.excerpts)
            after = [move.instruction, prompt.worked_out(reckoning.result) if reckoning else ""]
            composed = composer.compose(window, request, evidence, turn.attachment, after)
            window = self._window = composed.window
            self._resume(thread, window)
            window.add(turn, composed.content, composed.shown)
            messages, evidence = window.messages(), composed.evidence
        yield Recalled(tuple(one.hit for one in (*evidence.excerpts, *evidence.limits)))
        if composed.cut:
            yield Notice(composed.cut)
        try:
            reply = yield from self._stream(messages, composer.allowance)
            mend = None
            if home.settings.chat.check_replies and reply.strip():
                in_view = [*self._opened_with.core, *_said_in(home, [*before[-_TURNS_AS_EVIDENCE:], turn], request)]

                def retry(instruction: str) -> str:
                    return self._again(messages, instruction, composer.allowance)

                verifier = Verifier(home, request, evidence, in_view, now, composer.allowance.able, retry, reckoning)
                mend = verifier.verify(reply.strip())
        except Cancelled:
            if home.settings.chat.check_replies and evidence.limits:
                yield Notice(f"Stopped before it was checked against “{evidence.limits[0].text}”")
            raise
        yield mend or Mend(reply)

    def carry_on(self, thread: Thread, style: str) -> Iterator[Step]:
        """Continue the last reply from where its limit cut it off."""
        with self._lock:
            window, composer = self._open(thread, thread.turns, style, self._home.now())
            messages = window.messages()
        if messages[-1].role == "user":
            del messages[-1]  # What code added to the reply.
        reply = yield from self._stream(messages, composer.allowance)
        home, asked = self._home, [turn.text for turn in thread.turns if turn.role == "user"]
        if home.settings.chat.check_replies and asked and asks_advice(read_request(home.models, asked[-1])):
            # It is too late to try again, since the start of the reply has been stored.
            for breach in breaches(home, reply, limits_for(home, asked[-1], thread.turns, home.now()))[:1]:
                yield Mend(reply, f"Take care with the {breach.thing}. You told me: “{breach.limit.text}”")

    def tidy(self, thread: Thread, style: str) -> None:
        """After a reply has been stored, do what would otherwise be left for the next one."""
        home = self._home
        if (
            not thread.incognito
            and home.models.has("embedder")
            and 0 < home.index.waiting(home.models) <= _SHORT_BACKLOG
        ):
            # The turn is stored by now. The `index` job does this later, or says why it can't.
            with suppress(StoreError):
                home.index.step(home.models)
        with self._lock:
            if self._thread is not thread or (before := self._window) is None:
                return
            window, _ = self._open(thread, thread.turns, style, home.now(), _SHORTEN_AFTER_A_REPLY)
            messages = window.messages()
            self._unprepared += 1
        # A one-shot command would only be kept waiting, and the app prepares by itself.
        if window is not before or self._unprepared > 1:
            home.models.chat().warm(messages)

    def _open(
        self,
        thread: Thread,
        turns: Sequence[Turn],
        style: str,
        now: datetime,
        fullest: float = 1,
        refresh: bool = False,
    ) -> tuple[Window, Composer]:
        """The window on a conversation. With `refresh`, its opening gains what the profile has gained."""
        home, chat, erased = self._home, self._home.models.chat(), self._home.store.marker("erased")
        if erased != self._erased or self._thread is not thread:
            left_incognito = self._thread is not None and self._thread.incognito and not thread.incognito
            if left_incognito or (erased != self._erased and self._thread is not None):
                chat.clear()
            self._window, self._ahead, self._thread, self._erased = None, None, thread, erased
            self._unprepared = 0
        allowed = allowance(home.models, home.settings.chat)
        lines, window = standing(home, style, now, able=allowed.able), self._window
        stale = lines.outdates(self._opened_with) or (refresh and lines.core != self._opened_with.core)
        if window is None or stale or not window.catch_up(turns) or window.tokens > fullest * allowed.room:
            first = window is None
            since = kept_since(home, prompt.system_prompt(lines.lines, able=allowed.able), turns) if first else None
            window = self._window = Window(chat, lines.lines, turns, able=allowed.able, since=since)
            self._first = window if first else None
            self._opened_with = lines
        self._opened_with = replace(lines, core=self._opened_with.core)
        return window, Composer(chat, allowed, turns, self._opened_with.lines, now)

    def _resume(self, thread: Thread, window: Window) -> None:
        if window is self._first:
            resume(self._home, window, self._erased, keep=not thread.incognito)
        self._first = None

    def _gathered(self, gatherer: Gatherer, request: Request, thread: Thread) -> Evidence:
        home, ahead = self._home, None if gatherer.ruled_out else self._ahead
        if not home.settings.chat.recall_tokens:
            return Evidence()
        ahead = ahead if ahead and ahead.basis == _basis(thread, gatherer.before) else None
        careful = home.settings.chat.careful and bool(gatherer.own_turn)
        if ahead and ahead.request.text == request.text and not careful:
            return ahead.evidence
        evidence = gatherer.gather(request, careful=careful)
        best = evidence.excerpts[:_BEST_KEPT]
        if (
            ahead
            and best
            and not careful
            and {one.mark for one in best} <= {one.mark for one in ahead.evidence.excerpts}
        ):
            # Every word typed would otherwise reshuffle the notes, and the model would have to read them all again.
            fresh = {one.mark: one for one in evidence.excerpts}
            return replace(evidence, excerpts=tuple(fresh.get(one.mark, one) for one in ahead.evidence.excerpts))
        return evidence

    def _stream(self, messages: Sequence[Message], allowed: Allowance) -> Generator[Token, None, str]:
        reply = ""
        for piece in self._home.models.chat().stream(messages, self._sampling(allowed)):
            reply += piece
            yield Token(piece)
        return reply

    def _again(self, messages: Sequence[Message], instruction: str, allowed: Allowance) -> str:
        chat = self._home.models.chat()
        instruction = prompt.fitted(instruction, SPARE_TOKENS - MESSAGE_OVERHEAD, chat.count_tokens)
        last = Message("user", f"{messages[-1].content}\n{instruction}")
        return "".join(chat.stream([*messages[:-1], last], self._sampling(allowed))).strip()

    def _sampling(self, allowed: Allowance) -> Sampling:
        settings = self._home.settings.chat
        temperature = settings.temperature if "temperature" in settings.model_fields_set else None
        return Sampling(max_tokens=allowed.reply_tokens, temperature=temperature, repeat_penalty=_REPEAT_PENALTY)

    def _load_encoders(self) -> None:
        models = self._home.models
        self._home.index.heal()
        models.classify("requests", ["A table is fitted when it is first used."])
        if models.has("reranker"):
            models.reranker().score("A graph is loaded", ["when it is first run."])


def _basis(thread: Thread, before: Sequence[Turn]) -> tuple[int, tuple[Turn, ...]]:
    """What evidence rests on, besides the message: the rest of the memory, and where the conversation stands."""
    return thread.outside_state, tuple(before[-1:])


def _said_in(home: Home, turns: Sequence[Turn], request: Request) -> list[str]:
    """The user's words in the window. A bare question is left out, since it takes its own answer for granted."""
    # Nor does an errand that Kith declined show that it was done.
    said = [turn.text for turn, reply in pairwise(turns) if turn.role == "user" and BEYOND not in reply.text]
    said = [text for text in said if len(sentences(text)) > 1 or not read_request(home.models, text).asks_memory]
    if not request.asks_memory or len(sentences(request.text)) > 1:
        said.append(request.text)
    attached = [piece for turn in turns for piece in split(turn.attachment)]
    return [*(shorten(text, PASSAGE_CHARS) for text in said), *attached]
