"""What a sub-dialogue offers the selector."""

from collections.abc import Sequence
from dataclasses import dataclass

from assistant.core.records import Turn
from assistant.dialogue.move import Move
from assistant.dialogue.thread import Thread
from assistant.dialogue.waiting import ForDialogue


@dataclass(frozen=True)
class Opening:
    """A topic that Kith could bring up."""

    subject: str
    """What it is about, which comes back with the answer. No subject is brought up twice."""
    question: str


class Dialogue:
    """By itself, plain chat. A subclass overrides what it needs."""

    name = "chat"
    description = "Talk, or answer a question"
    examples: tuple[str, ...] = ()
    """Typical messages, for the embedder."""
    writes = False
    """Whether it changes memory, and so can't be had in incognito."""

    def requested(self, text: str) -> bool:
        """Whether the wording leaves no doubt that a message asks for this."""
        return False

    def meant(self, text: str) -> bool:
        """Whether labelled examples say that a message asks for this. Tried when no wording has claimed it."""
        return False

    def suspected(self, text: str) -> bool:
        """Whether a message has enough in common with this to be worth asking the models."""
        return False

    def start(self, thread: Thread, turn: Turn) -> Move:
        return Move(dialogue=self.name)

    def resume(self, thread: Thread, turn: Turn, waiting: ForDialogue) -> Move | None:
        """Take the message after `await_answer`. None hands control back to the selector."""
        return None

    def openings(self) -> list[Opening]:
        """What it could bring up at a pause, best first."""
        return []

    def await_answer(self, thread: Thread, subject: str = "", ids: Sequence[str] = (), step: int = 0) -> None:
        thread.waiting = ForDialogue(self.name, subject, tuple(ids), step)
