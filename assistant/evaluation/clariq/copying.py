"""Why a token of the context might come next in an answer. The network learns how much each reason counts, and when."""

from collections.abc import Sequence
from enum import IntEnum, auto
from itertools import chain

from assistant.evaluation.clariq.pieces import Mark, Piece


class Reason(IntEnum):
    """The first reasons are the marks themselves, for tokens that the answer has not used yet."""

    SAID = len(Mark)
    NEXT_IN_NEED = auto()
    NEXT_BUT_ONE_IN_NEED = auto()
    NEXT_ELSEWHERE = auto()
    NEXT_AFTER_TWO = auto()
    OPENS_NEED = auto()
    """One of the need's first three, while none of its own words has been said."""
    FIRST_UNSAID = auto()
    UNFINISHED = auto()
    """For the closing token, once for each of the need's own words that is unsaid, up to three."""


REASONS = max(Reason) + 1
_FEW = 3


def reasons(context: Sequence[Piece], need: Piece, said: Sequence[int]) -> list[tuple[int, int]]:
    """Each is a token and a reason for it to follow what has been `said`."""
    found: set[tuple[int, int]] = {(token, mark) for token, mark in chain(*context) if token not in said}
    found |= {(token, Reason.SAID) for token in said}
    for piece in context if said else ():
        tokens = [token for token, _ in piece]
        for at in (at for at, token in enumerate(tokens[:-1]) if token == said[-1]):
            found.add((tokens[at + 1], Reason.NEXT_IN_NEED if piece == need else Reason.NEXT_ELSEWHERE))
            found |= {(token, Reason.NEXT_BUT_ONE_IN_NEED) for token in tokens[at + 2 : at + 3] if piece == need}
            if at and [tokens[at - 1]] == said[-2:-1]:
                found.add((tokens[at + 1], Reason.NEXT_AFTER_TWO))
    own = [token for token, mark in need if mark == Mark.NEED_ONLY]
    unsaid = [token for token in own if token not in said]
    found |= {(token, Reason.OPENS_NEED) for token, _ in need[:_FEW] if unsaid == own and token not in said}
    found |= {(token, Reason.FIRST_UNSAID) for token in unsaid[:1]}
    return [*sorted(found), *[(need[-1][0], Reason.UNFINISHED)] * min(len(unsaid), _FEW)]
