"""What the rest of Kith may ask of a model.

Every call raises `ModelError` when the model can't answer, and `Cancelled` soon after `current_cancel()`
is thrown. All are safe to call from any thread.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Protocol, runtime_checkable

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

ModelRole = Literal["chat", "embedder", "nli", "reranker", "commonsense"]
ROLE_NAMES: dict[ModelRole, str] = {
    "chat": "chat model",
    "embedder": "embedder",
    "reranker": "reranker",
    "nli": "NLI model",
    "commonsense": "commonsense model",
}
Table = Literal[
    "requests",
    "replies",
    "messages",
    "facts",
    "wordings",
    "slots",
    "scopes",
    "titles",
    "actions",
    "occasions",
    "references",
    "secrets",
    "breadths",
    "cues",
    "circumstances",
]
"""The tables of labelled examples, in `inference/examples`."""

CUT_OFF = ""
"""The last piece of a reply that ran into its limit. No other piece is empty."""


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class Sampling:
    max_tokens: int = 256
    temperature: float | None = 0.0
    """None leaves it, and `top_p` with it, to the settings of the model's makers."""
    top_p: float = 0.9
    repeat_penalty: float = 1.0
    stop: tuple[str, ...] = ()
    grammar: str | None = None
    """GBNF that the output must follow."""
    seed: int | None = None


@dataclass(frozen=True)
class Verdict:
    """NLI probabilities for a premise and a hypothesis. They sum to one."""

    entailment: float
    neutral: float
    contradiction: float


class Labels(dict[str, float]):
    """The probability of each label of a table."""

    @property
    def best(self) -> str:
        return max(self, key=self.__getitem__)

    def of(self, *labels: str) -> float:
        return sum(self[label] for label in labels)


class ChatModel(Protocol):
    """An LLM with two contexts, so that a side prompt never evicts the conversation from the cache."""

    @property
    def name(self) -> str: ...

    @property
    def context_tokens(self) -> int: ...

    def count_tokens(self, text: str) -> int: ...

    def stream(self, messages: Sequence[Message], sampling: Sampling) -> Iterator[str]:
        """Reply in the conversation's context, piece by piece, without thinking tags.

        If the last message is the assistant's, the reply carries on from its end.
        """

    def warm(self, messages: Sequence[Message]) -> None:
        """Read `messages` into the conversation's context, so that a later `stream` need not."""

    def complete(self, messages: Sequence[Message], sampling: Sampling, prefix: str = "") -> str:
        """Answer a side prompt. The answer continues `prefix`, and is returned without it."""

    def score(self, messages: Sequence[Message], options: Sequence[str], prefix: str = "") -> list[float]:
        """The log probability of each option as the continuation of an answer that starts with `prefix`."""

    def clear(self) -> None:
        """Drop everything that both contexts have read."""


@runtime_checkable
class Resumable(Protocol):
    """A chat model whose reading of the conversation can outlast the process."""

    def restore(self, file: Path | None) -> None:
        """Start loading, without waiting. Unless it has read something already, it carries on from what was kept."""

    def keep(self, messages: Sequence[Message], file: Path) -> bool:
        """`warm`, and fill an empty file with the result. False if too little was new, or it could not be written."""


class Embedder(Protocol):
    """Vectors compared by dot product. Scores mean nothing across embedders: use ranks."""

    @property
    def name(self) -> str: ...

    def embed_queries(self, texts: Sequence[str]) -> "NDArray[np.float32]": ...

    def embed_passages(self, texts: Sequence[str]) -> "NDArray[np.float32]": ...


class Nli(Protocol):
    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Verdict]:
        """One verdict for each (premise, hypothesis)."""


class Reranker(Protocol):
    def score(self, query: str, texts: Sequence[str]) -> list[float]:
        """A relevance logit for each text."""


class Commonsense(Protocol):
    def infer(self, head: str, relations: Sequence[str]) -> list[list[str]]:
        """For a head about `PersonX`, each ATOMIC relation's tails, best first."""


@dataclass(frozen=True)
class Skill:
    """Something that a chat model is trusted with only once it has passed a few trials with known answers."""

    name: str
    version: int
    """Raised when the prompt or the trials change, so that every model is tried again."""
    trials: Sequence[Callable[["Models"], bool]]
    mistakes_allowed: int = 0


@dataclass(frozen=True)
class Calibration:
    passed: bool
    last_trial_seconds: float = 0.0


class Models(Protocol):
    """The installed models, each loaded on first use."""

    def classify(self, table: Table, texts: Sequence[str]) -> list[Labels]:
        """What kind of thing each text is, going by a table's examples and the embedder, if there is one."""

    def calibration(self, skill: Skill) -> Calibration:
        """How the chat model did at a skill's trials, which are run the first time. With no chat model, a failure."""

    def known_calibration(self, skill: Skill) -> Calibration | None:
        """The same, but running nothing: None while trials are still to come."""

    def with_chat(self, id: str) -> "Models":
        """The same models but for another chat model, by its id in `kith models list`."""

    def switch_chat(self, id: str) -> None:
        """From now on, `chat` is the model with this id."""

    def has(self, role: ModelRole) -> bool:
        """Whether the role has a model of its own installed. Loads nothing."""

    def chat(self) -> ChatModel: ...

    def embedder(self) -> Embedder: ...

    def nli(self) -> Nli: ...

    def reranker(self) -> Reranker: ...

    def commonsense(self) -> Commonsense: ...

    def unload(self, *roles: ModelRole) -> None:
        """Free these models' memory, and end their processes. They load again when next used."""
