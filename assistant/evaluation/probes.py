"""Taking a real turn to see what Kith puts in front of the model, with or without paying for the reply."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import cast

from assistant import Assistant
from assistant.chat.verify import NOT_TOLD
from assistant.core.events import Replied, Token
from assistant.core.models import Message, Models, Sampling
from assistant.core.records import Turn
from assistant.dialogue.move import Move
from assistant.dialogue.selector import Selector
from assistant.dialogue.thread import Thread
from assistant.evaluation.standin import Standin


@dataclass(frozen=True)
class ProbedTurn:
    prompt: tuple[Message, ...]
    """Empty if code wrote the reply."""
    drafted: str
    """The reply before any correction."""
    reply: str

    @property
    def declined(self) -> bool:
        return self.reply.startswith(NOT_TOLD)


class Probe:
    """Stands between Kith and its models. Give `models` to `Run.kith`."""

    def __init__(self, models: Models, *, silent: bool = False) -> None:
        self._models = models
        self._prompts: list[Sequence[Message]] = []
        self._silent = silent
        self.models = cast(Models, Standin(models, chat=lambda: Standin(models.chat(), stream=self._stream)))

    def ask(self, kith: Assistant, text: str, *, silent: bool) -> ProbedTurn:
        """One incognito turn, so that no question sees another. If `silent`, the model is not run."""
        self._prompts, self._silent = [], silent
        kith.new_conversation(incognito=True)
        events = list(kith.chat(text))
        return ProbedTurn(
            tuple(self._prompts[0]) if self._prompts else (),
            "".join(event.text for event in events if isinstance(event, Token)),
            "".join(event.text for event in events if isinstance(event, Replied)),
        )

    def _stream(self, messages: Sequence[Message], sampling: Sampling) -> Iterator[str]:
        self._prompts.append(messages)
        return iter(()) if self._silent else self._models.chat().stream(messages, sampling)


def watched_turn(kith: Assistant, text: str) -> Move:
    """Take a turn, and return what the selector decided in it. Open `kith` as `silent` to spare the reply."""
    selector, moves = kith._selector, list[Move]()

    def choose(thread: Thread, turn: Turn) -> Move:
        moves.append(selector.choose(thread, turn))
        return moves[-1]

    kith._selector = cast(Selector, Standin(selector, choose=choose))
    try:
        kith.ask(text)
    finally:
        kith._selector = selector
    return moves[0]
