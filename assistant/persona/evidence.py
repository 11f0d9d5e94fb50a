"""What NLI says about a pair of facts: the weight of their edge in the graph."""

import re
from dataclasses import dataclass

from assistant.core.models import Nli, Verdict
from assistant.core.records import Fact
from assistant.language.dates import undated
from assistant.language.sentences import sentence
from assistant.language.terms import keywords, term_set


@dataclass(frozen=True)
class Verdicts:
    plain: Verdict
    """On the newer fact, given the older."""
    still: Verdict
    """On the older one's still being true, given the newer and its message. This tells a change far better."""
    ongoing: float = 0.0
    """The contradiction of "I still own a harp" by a newer fact that speaks of the harp. This tells an ending."""

    @property
    def delta(self) -> float:
        return max(self.plain.contradiction, self.still.contradiction, self.ongoing)


def weigh(nli: Nli, old: Fact, new: Fact, wording: str) -> Verdicts:
    """`wording` is the message around the newer fact, which may tell of a change where the fact alone does not."""
    claim, news = _claim(old), undated(new.text)
    plain, lasting = nli.judge([(claim, news), (_news(new, wording), still(claim))])
    if not (claim.startswith("I ") and (thing := keywords(claim)[1:]) and term_set(news).issuperset(thing)):
        return Verdicts(plain, lasting)
    return Verdicts(plain, lasting, nli.judge([(news, re.sub(r"^I(?: am)? ", r"\g<0>still ", claim))])[0].contradiction)


def has_ended(nli: Nli, old: Fact, new: Fact, wording: str) -> Verdict:
    """NLI finds a contradiction between any two things that are merely different. Then it finds one here too."""
    return nli.judge([(_news(new, wording), f"It is no longer true that {_lowered(_claim(old))}")])[0]


def still(fact: str) -> str:
    return f"It is still true that {_lowered(fact)}"


def _claim(old: Fact) -> str:
    return old.text if old.category == "plan" else undated(old.text)


def _news(new: Fact, wording: str) -> str:
    return f"{sentence(wording)} " * bool(wording) + undated(new.text)


def _lowered(fact: str) -> str:
    return fact[0].lower() + fact[1:] if fact.partition(" ")[0] in ("My", "We", "Our", "The") else fact
