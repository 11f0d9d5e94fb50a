"""The chat model's reply."""

from collections.abc import Iterator

from assistant.core.events import Event, Recalled, Token
from assistant.core.models import Message, Sampling
from assistant.core.records import Turn
from assistant.dialogue.move import Move
from assistant.dialogue.thread import Thread
from assistant.memory.home import Home
from assistant.memory.recall import recall

_SYSTEM = "You are Kith, a personal assistant."


class Replier:
    def __init__(self, home: Home) -> None:
        self._home = home

    def prepare(self, thread: Thread, draft: str, style: str) -> None:
        self._home.models.chat().warm([Message("system", f"{_SYSTEM} {style}".strip())])

    def reply(self, thread: Thread, turn: Turn, move: Move) -> Iterator[Event]:
        text = (move.query or turn.text or turn.attachment)[:2000]
        shown = {earlier.id for earlier in thread.turns[-9:]}
        hits = [hit for hit in recall(self._home, text, k=6) if hit.id not in shown][:3]
        yield Recalled(tuple(hits))
        notes = [f'{hit.speaker} said: "{hit.text}"' for hit in hits]
        messages = [Message("system", f"{_SYSTEM} {move.style}".strip())]
        messages += [Message("user" if t.role == "user" else "assistant", t.text[:500]) for t in thread.turns[-9:-1]]
        messages.append(Message("user", "\n".join([*notes, text, move.instruction]).strip()))
        for piece in self._home.models.chat().stream(messages, Sampling()):
            yield Token(piece)
