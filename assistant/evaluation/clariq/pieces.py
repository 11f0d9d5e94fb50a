"""A conversation as the simulated user's network reads it: pieces of tokens, each token with a mark."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum, auto

from tokenizers import Tokenizer

from assistant.dialogue.clarifying.answers import FILLER
from assistant.dialogue.wording import stems
from assistant.evaluation.clariq.data import Asked, bare

# With these bounds, a conversation fits GPT-2's 1,024 positions whatever the data.
MOST_TOKENS = 48
_EXCHANGES_READ = 6


class Mark(IntEnum):
    """Whose a token is, and where else its word stands: a few thousand answers are too few to learn that from."""

    REQUEST = 0
    NEED = auto()
    NEED_ONLY = auto()
    QUESTION = auto()
    QUESTION_AND_NEED = auto()
    QUESTION_ONLY = auto()
    ANSWER = auto()


Piece = tuple[tuple[int, Mark], ...]


class Reader:
    def __init__(self, tokeniser: Tokenizer) -> None:
        self.tokeniser = tokeniser
        self.end: int = tokeniser.encode("\n", add_special_tokens=False).ids[-1]
        """The token that closes every piece."""

    def context(self, asked: Asked) -> list[Piece]:
        """The request, the need, the history and the question."""
        request, need = stems(bare(asked.need.request)) | FILLER, stems(bare(asked.need.text))

        def question(text: str) -> Piece:
            marks = dict.fromkeys(stems(bare(text)) - request, Mark.QUESTION_ONLY)
            return self._piece(text, Mark.QUESTION, marks | dict.fromkeys(need - request, Mark.QUESTION_AND_NEED))

        pieces = [
            self._piece("", Mark.REQUEST, {}),
            self._piece(asked.need.request, Mark.REQUEST, {}),
            self._piece(asked.need.text, Mark.NEED, dict.fromkeys(need - request, Mark.NEED_ONLY)),
        ]
        for earlier, answer in asked.history[-_EXCHANGES_READ:]:
            pieces += [question(earlier), self.answer(answer)]
        return [*pieces, question(asked.question)]

    def answer(self, text: str) -> Piece:
        return self._piece(text, Mark.ANSWER, {})

    def tokens(self, word: str) -> list[int]:
        return list(self.tokeniser.encode(f" {word}", add_special_tokens=False).ids)

    def _piece(self, text: str, usual: Mark, marks: dict[str, Mark]) -> Piece:
        """Bare, so that a word has the same tokens in the need as in an answer that repeats it."""
        tokens = [
            (token, marks.get(min(stems(word), default=""), usual))
            for word in bare(text).split()
            for token in self.tokens(word)
        ]
        return (*tokens[: MOST_TOKENS - 1], (self.end, usual))


@dataclass
class Tree:
    """Conversations in one row with no padding. What several begin with is there once."""

    tokens: list[tuple[int, Mark]] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)
    """For each token, the place of the one that it follows, or -1."""
    _places: dict[tuple[int, Piece], range] = field(default_factory=dict)

    def add(self, pieces: Sequence[Piece]) -> range:
        """Returns the places of the last piece."""
        places = range(-1, 0)
        for piece in pieces:
            if (key := (places[-1], piece)) not in self._places:
                self._places[key] = range(len(self.tokens), len(self.tokens) + len(piece))
                self.parents += [places[-1], *self._places[key][:-1]]
                self.tokens += piece
            places = self._places[key]
        return places
