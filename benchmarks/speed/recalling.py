"""`Assistant.recall` over ten times as many turns, and ten times as many facts."""

import statistics
from collections.abc import Iterator, Sequence

from lives import Homes, filled
from rows import Row, ratio, seconds
from script import CHAT, QUESTIONS

from assistant import Assistant

ASKS = "What did I say about the {} of {}?|Which {} did I buy in {} last year?|{} {}"


def _95th(values: Sequence[float]) -> float:
    return statistics.quantiles(values, n=20)[-1]


def measure(homes: Homes) -> Iterator[Row]:
    queries = list(dict.fromkeys([*CHAT, *QUESTIONS, *filled(ASKS, 84)]))
    with Assistant.open(homes.of(100_000)) as large, Assistant.open(homes.of(10_000)) as small:
        for kith in (large, small):
            kith.recall("This loads the models and opens the indexes.")
        pairs = [(seconds(large.recall, query), seconds(small.recall, f"{query} ")) for query in queries]
    more, fewer = zip(*pairs, strict=True)
    yield ratio("Recall at 100,000 turns / 10,000, median", more, fewer, at_most=1.5)
    yield ratio("Recall at 100,000 turns / 10,000, 95th percentile", more, fewer, summary=_95th, at_most=1.5)
