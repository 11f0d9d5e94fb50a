"""What NLI and the words themselves say about a pair of facts."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from assistant.core.models import Nli
from assistant.persona.language.change import ENDS, HINTS, REPLACES, TOPIC_HOLDS, no_longer, still
from assistant.persona.language.claim import Claim
from assistant.persona.language.dates import is_past_tense
from assistant.persona.language.words import classes, lemma, numbers, tokens

# Three in four real changes entailed "Something has changed." this much, and one in eight additions.
_ANNOUNCED = 0.45
_LIKELY = 0.5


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
    def delta(self) -> float:
        """The weight of their edge. Direction matters: selling a bike contradicts owning it only one way round."""
        # NLI is unreliable on numbers and on "from X to Y", and code is not.
        renumbered = self.old.attribute == self.new.attribute != "" and self._other_numbers
        certain = renumbered or self.recounts or self.names_what_it_replaces
        return 1.0 if certain else max(self.forward, self.backward, self.ceased)

    @property
    def mutual(self) -> float:
        return min(self.forward, self.backward)

    @property
    def shared(self) -> frozenset[str]:
        """The things that both name. A shared verb is not one: "I play chess", "I play golf"."""
        return (self.old.matter & self.new.matter) - ({self.old.verb} & {self.new.verb})

    @property
    def same_matter(self) -> bool:
        """Whether the newer is about the older one's object, with nothing that narrows it."""
        return bool(self.new.matter) and self.new.matter <= self.old.matter

    @property
    def narrows(self) -> bool:
        """Whether the newer is about one kind of the older one's object: white chocolate, after chocolate."""
        pairs = pairwise(lemma(word) for word in tokens(self.new.predicate)[1:])
        added = self.new.matter - self.old.words - {self.new.verb}
        kinds = [(before, word) for before, word in pairs if before in added and word in self.shared]
        return (
            bool(kinds)
            and self.old.matter - {self.old.verb} <= self.new.matter
            and classes(kinds[0][0]).keys() != {"VERB"}
        )

    @property
    def recounts(self) -> bool:
        """Whether they differ in little but a number, and are states: two races run are both true."""
        old, new = self.old, self.new
        alike = (
            old.matter == new.matter
            and bool(old.matter)
            and old.verb == new.verb
            and old.circumstance == new.circumstance
        )
        return alike and self._other_numbers and not (old.event or new.event)

    @property
    def names_what_it_replaces(self) -> bool:
        return bool(self.new.left) and self.new.left <= self.old.words and not self.old.negative

    @property
    def _other_numbers(self) -> bool:
        ours, theirs = numbers(self.old.state), numbers(self.new.state)
        return bool(ours - theirs and theirs - ours)


def weigh(nli: Nli, pairs: Sequence[tuple[Claim, Claim]]) -> list[Evidence]:
    """At most three NLI pairs for each (older, newer), in one batch."""
    questions = [((old.state, new.state), (new.state, old.state), _probe(old, new)) for old, new in pairs]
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


class Inquiry:
    """Further questions to NLI, put only about the few pairs that need them."""

    def __init__(self, nli: Nli) -> None:
        self._nli = nli

    def rules_out(self, old: Claim, new: Claim) -> float:
        """The probability that the newer fact contradicts "I still ..." of the older."""
        return self._nli.judge([(new.told, still(old))])[0].contradiction

    def announces_change(self, wording: str) -> bool:
        return self._nli.judge([(wording, "Something has changed.")])[0].entailment >= _ANNOUNCED

    def within(self, claim: Claim, topic: str) -> bool:
        """Whether a fact belongs to a part of life that can end: a nurse has a job, and a dad need not."""
        if topic == "work" and claim.attribute in ("employer", "role"):
            return True
        return self._nli.judge([(claim.state, claim.about(TOPIC_HOLDS[topic]))])[0].entailment >= _LIKELY


def _probe(old: Claim, new: Claim) -> tuple[str, str] | None:
    changes = any(regex.search(new.text) for regex in (ENDS, REPLACES, HINTS)) or new.state != new.text
    worth_asking = not old.event and (changes or (is_past_tense(new.text) and old.matter & new.matter))
    return (new.told, over) if worth_asking and (over := no_longer(old)) else None
