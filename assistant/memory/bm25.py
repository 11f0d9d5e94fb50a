"""Plain BM25, stemmed, over texts that are in no index: an attachment, or an evaluation's baseline."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from assistant.language.terms import keywords, terms

_K1, _B = 1.2, 0.75


class Bm25:
    def __init__(self, texts: Sequence[str]) -> None:
        counts = [Counter(terms(text).split()) for text in texts]
        lengths = np.array([count.total() for count in counts], dtype=float)
        self._damping = _K1 * (1 - _B + _B * lengths / max(1.0, lengths.mean() if len(texts) else 0))
        self._postings: dict[str, dict[int, int]] = defaultdict(dict)
        for number, count in enumerate(counts):
            for term, times in count.items():
                self._postings[term][number] = times

    def scores(self, query: str) -> NDArray[np.float64]:
        scores = np.zeros(len(self._damping))
        for term in keywords(query):
            if found := self._postings.get(term):
                rows, times = list(found), np.array(list(found.values()))
                rarity = math.log(1 + (len(scores) - len(rows) + 0.5) / (len(rows) + 0.5))
                scores[rows] += rarity * times * (_K1 + 1) / (times + self._damping[rows])
        return scores

    def ranking(self, query: str) -> list[int]:
        """The numbers of the texts that share a word with the query, best first."""
        scores = self.scores(query)
        return [int(number) for number in np.argsort(-scores, kind="stable") if scores[number]]
