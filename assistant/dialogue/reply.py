"""The chat model's reply: recall, a prompt that fits, the stream, and the checks."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from assistant.core.cancel import Cancelled
from assistant.core.events import Event, Notice, Recalled, Token
from assistant.core.models import ChatModel, Message, Sampling
from assistant.core.records import Turn
from assistant.dialogue.checking import review
from assistant.dialogue.checking.grounding import declination
from assistant.dialogue.move import Move
from assistant.dialogue.prompting import prompt
from assistant.dialogue.prompting.composer import SPARE_TOKENS, Composer, reply_tokens, room
from assistant.dialogue.prompting.window import MESSAGE_OVERHEAD, Window
from assistant.dialogue.recalling import tastes
from assistant.dialogue.recalling.briefing import Briefing, brief
from assistant.dialogue.recalling.careful import deliberate
from assistant.dialogue.thread import Thread
from assistant.memory.home import Home
from assistant.persona.profile_match import anchors

# Shares of the room for a prompt. Past the first, the window is shortened at the next pause. Past the second, there
# has been no pause, so it is shortened right after the reply: either way, never while a reply is awaited.
_SHORTEN_AT_A_PAUSE, _SHORTEN_AFTER_A_REPLY = 0.6, 0.75
_STANDING_INSTRUCTIONS = 5
# A short backlog of vectors is cleared after each reply, so that one-shot use needs no background job to recall well.
_SHORT_BACKLOG = 16
_REPEAT_PENALTY = 1.05


class Replier:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._lock = threading.RLock()
        self._window: Window | None = None
        self._thread: Thread | None = None
        self._erased: str | None = None
        self._instructions: set[str] = set()
        self._ahead: tuple[int, Briefing] | None = None
        """The briefing for the latest draft, and the version of the store that it was made from."""
        self._unprepared = 0
        """How many replies this conversation has had since the last `prepare`."""

    def prepare(self, thread: Thread, draft: str, style: str) -> None:
        """Do now whatever the next reply would otherwise wait for."""
        home, now, turns = self._home, self._home.now(), thread.turns
        with self._lock:
            self._unprepared = 0
            standing = self._standing(style, now)
            window = self._window_on(thread, turns, standing, _SHORTEN_AT_A_PAUSE)
            messages = window.messages()
            if draft.strip():
                version = home.store.version
                briefing = self._brief(thread, draft.strip(), turns, now, own_turn="")
                self._ahead = version, briefing
                composed = self._composer(turns, standing, now).compose(window, briefing)
                messages = composed.window.messages(Message("user", composed.content))
        home.models.chat().warm(messages)
        if not draft.strip():
            self._load_encoders()

    def reply(self, thread: Thread, turn: Turn, move: Move) -> Iterator[Event]:
        """`turn` is the last of the thread's."""
        home, now, before = self._home, self._home.now(), thread.turns[:-1]
        with self._lock:
            standing = self._standing(move.style, now)
            window = self._window_on(thread, before, standing)
            briefing = self._briefing_for(thread, turn, (move.query or turn.text).strip(), now, move.ruled_out)
            draft = self._composer(before, standing, now).compose(window, briefing, turn.attachment, move.instruction)
            if not briefing.unknown:
                window = self._window = draft.window
                window.add(turn, draft.content, draft.shown)
            messages = window.messages()
        briefing = draft.briefing
        yield Recalled(tuple({note.hit.id: note.hit for note in briefing.notes}.values()))
        if draft.cut:
            yield Notice(draft.cut)
        reply = ""
        if briefing.unknown:
            yield Token(declination(briefing, now))
        else:
            try:
                for piece in home.models.chat().stream(messages, self._sampling()):
                    reply += piece
                    yield Token(piece)
                yield from review.review(
                    home, reply, briefing, [*before, turn], now, lambda text: self._again(messages, text)
                )
            except Cancelled:
                if home.settings.chat.check_replies and (
                    broken := review.breached(home, reply, briefing, [*before, turn], now)
                ):
                    yield Notice(review.warning(broken[0], broken[1][0]))
                raise

    def tidy(self, thread: Thread, style: str) -> None:
        """After a reply has been stored, do what would otherwise be left for the next one."""
        home, now = self._home, self._home.now()
        if (
            not thread.incognito
            and home.models.has("embedder")
            and 0 < home.index.waiting(home.models) <= _SHORT_BACKLOG
        ):
            home.index.step(home.models)
        with self._lock:
            if self._thread is not thread or (before := self._window) is None:
                return
            window = self._window_on(thread, thread.turns, self._standing(style, now), _SHORTEN_AFTER_A_REPLY)
            messages = window.messages()
            self._unprepared += 1
        # A one-shot command would only be kept waiting, and the app prepares by itself.
        if window is not before or self._unprepared > 1:
            home.models.chat().warm(messages)

    def _standing(self, style: str, now: datetime) -> list[str]:
        """Lines that hold from one turn to the next. A new one is told beside the next message."""
        asked = [taste.note for taste in tastes.profiled(self._home, now) if taste.heading == "instructions"]
        latest = sorted(asked, key=lambda note: note.hit.said_at)[-_STANDING_INSTRUCTIONS:]
        instructions = [prompt.instruction(note.text) for note in latest]
        # At about four characters to a token, they may take an eighth of the context.
        while sum(map(len, instructions)) > self._home.models.chat().context_tokens // 2:
            del instructions[0]
        if not self._instructions.issubset(instructions):
            self._window = None  # The only way to take an instruction back.
        self._instructions = set(instructions)
        return [line for line in (prompt.today(now), style, *instructions) if line]

    def _window_on(self, thread: Thread, turns: Sequence[Turn], standing: Sequence[str], fullest: float = 1) -> Window:
        chat, erased = self._home.models.chat(), self._home.store.marker("erased")
        left_incognito = self._thread is not None and self._thread is not thread and self._thread.incognito
        if erased != self._erased or self._thread is not thread:
            if left_incognito or (erased != self._erased and self._thread is not None):
                chat.clear()
            self._window, self._ahead, self._thread, self._erased = None, None, thread, erased
            self._unprepared = 0
        window = self._window
        if window is None or not window.catch_up(turns) or window.tokens > fullest * self._room(chat):
            window = self._window = Window(chat, standing, turns)
        return window

    def _brief(
        self,
        thread: Thread,
        text: str,
        before: Sequence[Turn],
        now: datetime,
        own_turn: str,
        ruled_out: Sequence[str] = (),
    ) -> Briefing:
        return brief(self._home, text, before, now, own_turn=own_turn, incognito=thread.incognito, ruled_out=ruled_out)

    def _briefing_for(self, thread: Thread, turn: Turn, text: str, now: datetime, ruled_out: Sequence[str]) -> Briefing:
        ahead, self._ahead = None if ruled_out else self._ahead, None
        # Storing the message itself is the one write that can't have changed what bears on it.
        if ahead and ahead[1].request.text == text and self._home.store.version == ahead[0] + (not thread.incognito):
            briefing = ahead[1]
        else:
            briefing = self._brief(thread, text, thread.turns[:-1], now, turn.id, ruled_out)
        if turn.attachment and briefing.request.kind == "memory":
            briefing = Briefing(replace(briefing.request, kind="objective", only_memory=False), briefing.query)
        return deliberate(self._home, briefing, now) if self._home.settings.chat.careful else briefing

    def _again(self, messages: Sequence[Message], instruction: str) -> str:
        instruction = prompt.fitted(instruction, SPARE_TOKENS - MESSAGE_OVERHEAD, self._home.models.chat().count_tokens)
        last = Message("user", f"{messages[-1].content}\n{instruction}")
        return "".join(self._home.models.chat().stream([*messages[:-1], last], self._sampling())).strip()

    def _load_encoders(self) -> None:
        models = self._home.models
        self._home.index.heal()
        if models.has("embedder"):
            anchors(models.embedder())
        if models.has("reranker"):
            models.reranker().score("A graph is loaded", ["when it is first run."])

    def _composer(self, before: Sequence[Turn], standing: Sequence[str], now: datetime) -> Composer:
        return Composer(self._home.models.chat(), self._home.settings.chat, before, standing, now)

    def _room(self, chat: ChatModel) -> int:
        return room(chat, self._home.settings.chat)

    def _sampling(self) -> Sampling:
        tokens = reply_tokens(self._home.models.chat(), self._home.settings.chat)
        return Sampling(
            max_tokens=tokens, temperature=self._home.settings.chat.temperature, repeat_penalty=_REPEAT_PENALTY
        )
