"""What NLI says about a pair of facts: the weight of their edge in the graph."""

from collections.abc import Sequence
from dataclasses import dataclass

from assistant.core.models import Nli
from assistant.core.records import Fact
from assistant.language.dates import undated


@dataclass(frozen=True)
class Evidence:
    contradiction: float
    """The probability that the newer fact contradicts the older."""
    ruled_out: float
    """The probability that it contradicts the older one's still being true, which tells a change far better."""

    @property
    def delta(self) -> float:
        return max(self.contradiction, self.ruled_out)


def weigh(nli: Nli, pairs: Sequence[tuple[Fact, Fact]]) -> list[Evidence]:
    """Two NLI pairs for each (older, newer), in one batch."""
    texts = [(undated(old.text) if old.category != "plan" else old.text, undated(new.text)) for old, new in pairs]
    verdicts = iter(nli.judge([asked for old, new in texts for asked in ((old, new), (new, still(old)))]))
    return [Evidence(next(verdicts).contradiction, next(verdicts).contradiction) for _ in pairs]


def still(fact: str) -> str:
    first = fact.partition(" ")[0]
    return f"It is still true that {fact[0].lower() + fact[1:] if first in ('My', 'We', 'Our', 'The') else fact}"
