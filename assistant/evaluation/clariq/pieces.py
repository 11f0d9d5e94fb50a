"""A conversation as the simulated user's network reads it: pieces of tokens, each token with a mark."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum, auto

from tokenizers import Tokenizer

from assistant.dialogue.clarifying.answers import FILLER
from assistant.evaluation.clariq.data import Asked, Need, bare
from assistant.language.terms import stems

# With these bounds, a conversation fits GPT-2's 1,024 positions whatever the data.
_MOST_TOKENS = 48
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
        needed = dict.fromkeys(_beyond(asked.need, asked.need.text), Mark.QUESTION_AND_NEED)

        def question(text: str) -> Piece:
            marks = dict.fromkeys(_beyond(asked.need, text), Mark.QUESTION_ONLY)
            return self._piece(text, Mark.QUESTION, marks | needed)

        pieces = [
            self._piece("", Mark.REQUEST, {}),
            self._piece(asked.need.request, Mark.REQUEST, {}),
            self.need(asked.need),
        ]
        for earlier, answer in asked.history[-_EXCHANGES_READ:]:
            pieces += [question(earlier), self.answer(answer)]
        return [*pieces, question(asked.question)]

    def need(self, need: Need) -> Piece:
        return self._piece(need.text, Mark.NEED, dict.fromkeys(_beyond(need, need.text), Mark.NEED_ONLY))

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
        return (*tokens[: _MOST_TOKENS - 1], (self.end, usual))


def _beyond(need: Need, text: str) -> set[str]:
    """The stems by which a text goes beyond the request."""
    return stems(bare(text)) - stems(bare(need.request)) - FILLER


@dataclass
class Tree:
    """Conversations in one row with no padding. What several begin with is there once."""

    tokens: list[tuple[int, Mark]] = field(default_factory=list)
    paths: list[list[int]] = field(default_factory=list)
    """For each token, the places of those that lead to it, and its own."""
    _places: dict[tuple[int, Piece], range] = field(default_factory=dict)

    def add(self, pieces: Sequence[Piece], after: int = -1) -> range:
        """Returns the places of the last piece."""
        places = range(after, after + 1)
        for piece in pieces:
            if (key := (places[-1], piece)) not in self._places:
                self._places[key] = new = range(len(self.tokens), len(self.tokens) + len(piece))
                before = self.paths[places[-1]] if places[-1] >= 0 else []
                self.paths += [[*before, *range(new.start, place + 1)] for place in new]
                self.tokens += piece
            places = self._places[key]
        return places
