"""Whether what recall finds for a request is spread over several things, so that the user should be asked which."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from assistant.dialogue.clarifying.alternatives import LEAST_RELEVANCE, Alternative, alternatives, coverages
from assistant.language.terms import term_set, words
from assistant.memory.home import Home
from assistant.memory.query import read_query

# A longer message says what it wants.
_LONGEST = 120
# So does one with this many keywords, if only one thing holds them all.
_SPECIFIC = 4
# The reranker is far too sure of itself: a lead of this many logits makes a thing only e times as likely to be meant.
_TEMPERATURE = 4.0
# From this probability up, the message wants all that match, or asks for nothing that is kept.
_WANTS_NO_ONE_THING = 0.6


@dataclass(frozen=True)
class _Bar:
    """What makes a thing an alternative, and the share of the likelihood with which the best needs no question."""

    relevance: float
    coverage: float
    share: float


# Chosen on ClariQ's training topics and the tuning notes. One detail can often be answered from several files at once,
# so a pointed question is held up only by a near tie between things that fit it well.
_OPEN, _POINTED = _Bar(LEAST_RELEVANCE, 0.0, 0.7), _Bar(-5.0, 0.5, 0.6)


@dataclass(frozen=True)
class Spread:
    subject: str
    """The words of the request that the two leading things have in common."""
    alternatives: Sequence[Alternative]


def spread_of(home: Home, request: str) -> Spread | None:
    """None if one thing stands out. The word index is tried first, then the labelled examples, and then recall."""
    query = read_query(request, home.now())
    if len(request) > _LONGEST or query.period or query.phrases:
        return None
    held = coverages(home, query)
    if len(held) < 2 or (len(query.subject) >= _SPECIFIC and held[0] == 1 > held[1]):
        return None
    breadth = home.models.classify("breadths", [request])[0]
    bar = _OPEN if breadth["open"] >= breadth["pointed"] else _POINTED
    if breadth.of("every", "other") >= _WANTS_NO_ONE_THING or held[1] <= bar.coverage:
        return None
    found = alternatives(home, request)
    fitting = [one for one in found if one.relevance >= bar.relevance and one.coverage > bar.coverage]
    if len(fitting) < 2 or _best_share([one.relevance for one in fitting]) > bar.share:
        return None
    # Things that match different parts of a request are answered together.
    common = term_set(fitting[0].text) & term_set(fitting[1].text) & set(query.subject)
    return Spread(" ".join(word for word in words(request) if term_set(word) & common), found) if common else None


def _best_share(logits: Sequence[float]) -> float:
    return 1 / sum(math.exp((logit - max(logits)) / _TEMPERATURE) for logit in logits)
