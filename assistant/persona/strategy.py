"""Choosing what to do about two stated facts that NLI has joined with an edge.

NLI can't decide this: it scores a dog against a cat as high as a real change of address. So the wording, the kind
of attribute and the dates are weighed with it, strongest evidence first.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from assistant.persona.evidence import Evidence
from assistant.persona.language.claim import ADDS, CORRECTS, ENDS, REPLACES, Claim
from assistant.persona.language.words import NEGATION, content, numbers
from assistant.persona.nominate import departs

Choice = Literal["resolution", "disambiguation", "preservation"]

_LIKELY = 0.5
# Few things change within the hour. Two values given that close together are more often both true.
_ONE_SITTING = timedelta(hours=1)
_OF_CHANGE = content("quit stop give sell cancel leave drop lose finish end switch change replace trade swap move become now")


@dataclass(frozen=True)
class Decision:
    strategy: Choice
    rationale: str
    sure: bool = True
    """When not, the chat model may be asked, and failing that the user."""
    corrects: bool = False
    """Whether the older fact was never true, so that nothing of it is worth merging."""


@dataclass(frozen=True)
class Circumstances:
    old_at: datetime
    new_at: datetime
    wording: str
    """The sentences around the newer fact, where words of change often stand."""
    passing: bool
    """Whether either fact is a mood, a trip or a plan."""


def decide(evidence: Evidence, around: Circumstances) -> Decision:
    old, new = evidence.old, evidence.new
    change = ENDS.search(new.text) or REPLACES.search(new.text) or REPLACES.search(around.wording)
    correction = CORRECTS.search(around.wording)
    mutual = min(evidence.forward, evidence.backward) >= _LIKELY
    shared = (old.words & new.words) - _OF_CHANGE

    def resolved(why: str) -> Decision:
        return Decision("resolution", why, corrects=bool(correction and not change))

    if around.passing:
        return Decision("disambiguation", "One of them is only true for a while, so both can hold.")
    if departs(new, old) and not old.event and not old.shares_subject(new):
        return resolved("The newer one says that who or what the older one is about is gone.")
    if not old.shares_subject(new):
        return Decision("preservation", "They are about different people.")
    if old.event and not (correction and mutual and shared):
        return Decision("preservation", "The older one tells of something that happened, which stays true.")
    if ADDS.search(around.wording) and not (ENDS.search(new.text) or NEGATION.search(new.text) or _fixed(new)):
        return Decision("preservation", "The newer one was said as an addition.")
    if old.attribute and old.attribute == new.attribute:
        if change or correction or new.state != new.text or around.new_at - around.old_at > _ONE_SITTING:
            return resolved(f"{_named(new.attribute)} has one value at a time, and the newer one gives another.")
        return Decision("preservation", "They give two values for one thing, said in one sitting.", sure=False)
    if new.ends_topic in old.topics and (evidence.ceased >= _LIKELY or evidence.forward >= _LIKELY):
        return resolved("The newer one tells of an ending that the older one can't outlast.")
    if old.ends_topic in new.topics and not new.event and not new.negative:
        return resolved("The newer one tells of a new start, after the ending in the older one.")
    if (ending := ENDS.search(new.text)) and (shared or evidence.ceased >= _LIKELY):
        return resolved(f"“{ending[0]}” says that the older one has ended.")
    if new.circumstantial != old.circumstantial and not change and not correction:
        return Decision("disambiguation", "One of them is about particular circumstances, so both can hold.")
    if _same_matter(old, new) and (old.negative != new.negative or ENDS.search(old.text)):
        return resolved("The newer one says the opposite about the same thing.")
    if _same_matter(old, new) and numbers(old.text) and numbers(new.text) - numbers(old.text) and not new.event:
        return resolved("The newer one gives another number for the same thing.")
    if (word := change or correction) and (evidence.ceased >= _LIKELY or mutual) and _replaceable(old, new, word[0]):
        return resolved(f"“{word[0]}” marks a change, and the two can't both hold.")
    if old.many_valued or new.many_valued or new.event or not mutual or not (shared or old.topics & new.topics):
        return Decision("preservation", "Both can be true of one person at once.")
    return Decision("preservation", "They seem to conflict, but nothing says that one replaced the other.", sure=False)


def _fixed(claim: Claim) -> bool:
    return claim.attribute in ("home", "age", "weight", "partner")


def _same_matter(old: Claim, new: Claim) -> bool:
    """Whether the newer is about the older one's object, with nothing that narrows it."""
    ours, theirs = ({word for word in claim.words if not numbers(word)} - _OF_CHANGE - _FEELINGS for claim in (old, new))
    return bool(ours & theirs) and theirs <= ours


_FEELINGS = content("hate dislike stand bear detest loathe adore prefer fan big huge mind")


def _replaceable(old: Claim, new: Claim, word: str) -> bool:
    """ "Now" alone does not make a cat replace a dog; "instead" does."""
    return word.lower() not in ("now", "again", "these days", "nowadays", "actually") or not (old.many_valued and new.many_valued)


def _named(attribute: str) -> str:
    names = {"partner": "A relationship", "born": "A date of birth", "role": "A job", "dwelling": "A home", "pay": "Pay"}
    if attribute.startswith("my "):
        return "What they name"
    return names.get(attribute) or f"{'An' if attribute[0] in 'aeiou' else 'A'} {attribute}"
