"""What NLI makes of a pair of facts."""

from collections.abc import Sequence
from dataclasses import dataclass

from assistant.core.models import Nli
from assistant.persona.language.claim import ENDS, REPLACES, Claim, ceased
from assistant.persona.language.words import numbers


@dataclass(frozen=True)
class Evidence:
    old: Claim
    new: Claim
    forward: float
    """The probability that the newer fact contradicts the older, with the older as premise."""
    backward: float
    ceased: float
    """The probability that the newer fact entails "I no longer ..." of the older."""

    @property
    def names_what_it_replaces(self) -> bool:
        return bool(self.new.left) and self.new.left <= self.old.words and not self.old.negative

    @property
    def delta(self) -> float:
        """The weight of their edge. Direction matters: selling a bike contradicts owning it only one way round."""
        if (
            self.old.attribute == self.new.attribute != ""
            and numbers(self.old.state)
            and numbers(self.new.state) - numbers(self.old.state)
        ):
            return 1.0  # NLI is unreliable on numbers, and code is not.
        if self.names_what_it_replaces:
            return 1.0
        return max(self.forward, self.backward, self.ceased)


def weigh(nli: Nli, pairs: Sequence[tuple[Claim, Claim]]) -> list[Evidence]:
    """At most three NLI pairs for each (older, newer), in one batch."""
    questions = [_questions(old, new) for old, new in pairs]
    asked = list(dict.fromkeys(question for three in questions for question in three if question))
    verdicts = dict(zip(asked, nli.judge(asked), strict=True))
    return [
        Evidence(
            old,
            new,
            verdicts[forward].contradiction,
            verdicts[backward].contradiction,
            verdicts[probe].entailment if probe else 0.0,
        )
        for (old, new), (forward, backward, probe) in zip(pairs, questions, strict=True)
    ]


def _questions(old: Claim, new: Claim) -> tuple[tuple[str, str], tuple[str, str], tuple[str, str] | None]:
    changes = ENDS.search(new.text) or REPLACES.search(new.text) or new.ends_topic or new.state != new.text
    over = ceased(old) if changes else None
    premise = new.text if new.state == new.text else f"{new.text} {new.state}"
    return (old.state, new.state), (new.state, old.state), (premise, over) if over else None
