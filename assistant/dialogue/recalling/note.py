"""One line of memory, as it is put in front of the model."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from assistant.core.english import NUMBER_WORDS
from assistant.core.events import Hit
from assistant.core.records import derived_id
from assistant.core.text import shorten
from assistant.memory.passages import sentences
from assistant.memory.query import Query

Source = Literal["user", "reply", "other", "document", "attachment", "profile", "guess"]

# Cutting a sentence short can lose its point, so only a rambling one is cut.
_LONGEST_SENTENCE = 360
_GOES_ON = re.compile(
    r"^(?:He|She|It|They|His|Her|Its|Their|That|This)\b|\d"
    rf"|\b(?:an?|{NUMBER_WORDS.replace(' ', '|')}) (?:minute|hour|day|week|month|year)s?\b"
)


@dataclass(frozen=True)
class Note:
    hit: Hit
    text: str
    source: Source
    relevance: float = 0.0
    """The reranker's logit, or an estimate of it."""
    outdated: bool = False

    @property
    def mark(self) -> str:
        """Tells whether the window already shows these words."""
        return derived_id(self.text.rstrip(". "), self.source == "guess", self.outdated)

    def trimmed(self, query: Query, chars: int) -> "Note":
        """Without the sentences that have least to do with the query, until it fits."""
        kept = dict(enumerate(sentences(self.text)))
        answers = any(query.coverage(s) >= 1 / 2 and not s.endswith("?") for s in kept.values())
        if answers and self.source == "user":
            # Given the rest as well, a small model is as likely to repeat that.
            kept = {n: s for n, s in kept.items() if query.coverage(s) or _GOES_ON.search(s)}
        worth = {n: (query.coverage(s), not s.endswith("?"), any(map(str.isdigit, s)), -n) for n, s in kept.items()}
        for number in sorted(kept, key=worth.__getitem__)[:-1]:
            if sum(map(len, kept.values())) > chars:
                del kept[number]
        return replace(self, text=shorten(" ".join(kept.values()), max(chars, _LONGEST_SENTENCE)))
