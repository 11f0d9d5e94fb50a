"""What NLI says about a pair of facts: the weight of their edge in the graph."""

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


def weigh(nli: Nli, old: Fact, new: Fact, announcement: str = "") -> Evidence:
    """`announcement` is the newer fact's message, if that tells of a change: the fact alone may not."""
    older, newer = old.text if old.category == "plan" else undated(old.text), undated(new.text)
    premises = [newer, *[f"{announcement} {newer}"] * bool(announcement)]
    forward, *ruled_out = nli.judge([(older, newer), *((premise, still(older)) for premise in premises)])
    return Evidence(forward.contradiction, max(verdict.contradiction for verdict in ruled_out))


def still(fact: str) -> str:
    first = fact.partition(" ")[0]
    return f"It is still true that {fact[0].lower() + fact[1:] if first in ('My', 'We', 'Our', 'The') else fact}"
