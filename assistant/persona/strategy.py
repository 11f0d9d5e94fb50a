"""Choosing what to do about two stated facts that NLI has joined with an edge.

NLI can't decide this: it scores a dog against a cat as high as a real change of address. So the wording, the kind
of attribute and the dates are weighed with it, strongest evidence first.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from assistant.persona.evidence import Evidence
from assistant.persona.language.claim import ADDS, CORRECTS, ENDS, REPLACES, TOPIC_HOLDS, Claim, topics_of
from assistant.persona.language.dates import is_past_tense
from assistant.persona.language.words import content, numbers, pattern
from assistant.persona.nominate import departs

Choice = Literal["resolution", "disambiguation", "preservation"]

_LIKELY = 0.5
_SURE = 0.9
# Few things change within the hour. Two values given that close together are more often both true.
_ONE_SITTING = timedelta(hours=1)
_OF_CHANGE = content(
    "quit stop give sell cancel leave drop lose finish end switch change replace trade swap move become now altogether"
)
_FEELINGS = content("hate dislike stand bear detest loathe adore prefer fan big huge mind")
_WEAK_WORDS = ("now", "again", "these days", "nowadays", "actually", "turns out", "wrong")
_NEVER_TWO = ("home", "age", "weight", "partner", "diet")
_PILES_UP = pattern(
    r"(?:have|has|own|keep|collect|speak|know|can|like|love|enjoy|hate|am (?:allergic|into|interested|learning)|is allergic|grow)s?\b"
)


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


Entails = Callable[[str, str], float]


def decide(evidence: Evidence, around: Circumstances, entails: Entails) -> Decision:
    """`entails` puts a further question to NLI; few pairs need one."""
    old, new = evidence.old, evidence.new
    corrects = bool(CORRECTS.search(around.wording))
    if around.passing:
        return Decision("disambiguation", "One of them is only true for a while, so both can hold.")
    if not old.shares_subject(new):
        if departs(new, old) and not old.event:
            return Decision("resolution", "The newer one says that who or what the older one is about is gone.")
        return Decision("preservation", "They are about different people.")
    if old.event and not (corrects and _mutual(evidence) and _shared(old, new)):
        return Decision("preservation", "The older one tells of something that happened, which stays true.")
    if why := _ended(evidence, entails):
        return Decision("resolution", why)
    if ADDS.search(around.wording) and not new.negative and new.attribute not in _NEVER_TWO:
        return Decision("preservation", "The newer one was said as an addition.")
    marked = REPLACES.search(new.text) or REPLACES.search(around.wording) or CORRECTS.search(around.wording)
    if old.attribute and old.attribute == new.attribute:
        if marked or is_past_tense(new.text) or around.new_at - around.old_at > _ONE_SITTING:
            why = f"{_named(new.attribute)} one value at a time, and the newer one gives another."
            return Decision("resolution", why, corrects=corrects)
        return Decision("preservation", "They give two values for one thing, in one sitting.", sure=False)
    if new.circumstantial and not old.circumstantial and not marked:
        return Decision("disambiguation", "The newer one is about particular circumstances, so both can hold.")
    if why := _reversed(evidence) or (marked and _replaced(evidence, marked[0].lower(), entails)):
        return Decision("resolution", why, corrects=corrects)
    if old.circumstantial != new.circumstantial:
        return Decision("disambiguation", "One of them is about particular circumstances, so both can hold.")
    if _in_doubt(evidence, entails):
        return Decision("preservation", "They seem to conflict, but nothing says which one holds.", sure=False)
    return Decision("preservation", "Both can be true of one person at once.")


def _ended(evidence: Evidence, entails: Entails) -> str | None:
    """Why the newer fact ends the older, or starts afresh after the ending that the older tells of."""
    old, new = evidence.old, evidence.new
    if new.ends_topic in old.topics and not old.ends_topic and _within(old, new.ends_topic, entails):
        return "The newer one tells of an ending that the older one can't outlast."
    if old.ends_topic and not new.ends_topic and old.ends_topic in new.topics and _within(new, old.ends_topic, entails):
        return "The newer one tells of a new start, after the ending in the older one."
    if evidence.names_what_it_replaces and (
        _mutual(evidence) or not _PILES_UP.match(old.predicate) or old.verb == "have"
    ):
        return "The newer one names what it replaces."
    ending = ENDS.search(new.text)
    if not ending or ENDS.search(old.text) or (new.circumstantial and not _same_matter(old, new)):
        return None
    ours, theirs = _matter(old), _matter(new)
    # What ended must be what the older fact names: selling the red bike leaves the blue one.
    named = bool(ours & theirs) and (
        theirs <= ours or ours <= theirs or evidence.ceased >= _LIKELY or evidence.forward >= _SURE
    )
    implied = evidence.ceased >= _SURE or (
        old.topics & new.topics
        and (evidence.ceased >= _LIKELY or _mutual(evidence, _SURE))
        and not theirs - _vocabulary(new)
    )
    return f"“{ending[0]}” says that the older one has ended." if named or implied else None


def _reversed(evidence: Evidence) -> str | None:
    old, new = evidence.old, evidence.new
    if not _same_matter(old, new):
        return None
    if old.negative != new.negative or (ENDS.search(old.text) and not ENDS.search(new.text) and not new.event):
        return "The newer one says the opposite about the same thing."
    if numbers(old.text) and numbers(new.text) - numbers(old.text) and not new.event and old.verb == new.verb:
        return "The newer one gives another number for the same thing."
    return None


def _replaced(evidence: Evidence, word: str, entails: Entails) -> str | None:
    """A word of change counts only where the two facts are about the same matter: people change one thing at a time."""
    old, new = evidence.old, evidence.new
    weak, ceased = word in _WEAK_WORDS, evidence.ceased
    if new.event and weak:
        return None
    if weak and old.many_valued and (new.many_valued or old.verb == new.verb) and _PILES_UP.match(old.predicate):
        # "Now" alone does not make a cat replace a dog, though it makes five hens replace three.
        counted = _shared(old, new) and numbers(old.text) and numbers(new.text)
        fits = bool(counted or (_shared(old, new) and (ceased >= _SURE or old.negative != new.negative)))
    elif _shared(old, new) or (old.verb == new.verb and old.verb not in ("be", "have", "")):
        fits = ceased >= _LIKELY or _mutual(evidence, _SURE)
    elif "work" in old.topics & new.topics and old.attribute != "employer" and new.attribute != "employer":
        fits = _mutual(evidence) and _within(old, "work", entails) and _within(new, "work", entails)
    elif old.topics & new.topics:
        fits = ceased >= _LIKELY and word != "promoted"
    else:
        fits = max(ceased, evidence.forward if not weak else 0) >= _LIKELY and _is_about(new, old, entails)
    return f"“{word}” marks a change, and the two can't both hold." if fits else None


def _in_doubt(evidence: Evidence, entails: Entails) -> bool:
    old, new = evidence.old, evidence.new
    if not _mutual(evidence, _SURE) or new.event or (old.many_valued and new.many_valued):
        return False
    if "work" in old.topics & new.topics:
        alike = (old.attribute == "employer") == (new.attribute == "employer")
        return alike and old.verb == new.verb and _within(old, "work", entails) and _within(new, "work", entails)
    return bool(old.topics & new.topics or (_shared(old, new) and _same_matter(old, new)))


def _within(claim: Claim, topic: str, entails: Entails) -> bool:
    by_attribute = topic == "work" and claim.attribute in ("employer", "role")
    return by_attribute or entails(claim.state, claim.about(TOPIC_HOLDS[topic])) >= _LIKELY


def _is_about(new: Claim, old: Claim, entails: Entails) -> bool:
    """Whether "I switched to an iPhone" concerns "my phone", with which it shares no word."""
    return old.attribute.startswith("my ") and entails(new.text, f"This is about a {old.attribute[3:]}.") >= _LIKELY


def _mutual(evidence: Evidence, least: float = _LIKELY) -> bool:
    return min(evidence.forward, evidence.backward) >= least


def _matter(claim: Claim) -> frozenset[str]:
    """What it is about, without the words for change, feeling or amount."""
    return frozenset(word for word in claim.words if not numbers(word)) - _OF_CHANGE - _FEELINGS


def _shared(old: Claim, new: Claim) -> frozenset[str]:
    return _matter(old) & _matter(new)


def _same_matter(old: Claim, new: Claim) -> bool:
    """Whether the newer is about the older one's object, with nothing that narrows it."""
    return bool(_matter(new)) and _matter(new) <= _matter(old)


def _vocabulary(claim: Claim) -> frozenset[str]:
    return frozenset(word for word in claim.words if topics_of(word))


def _named(attribute: str) -> str:
    names = {"partner": "relationship", "born": "date of birth", "role": "job", "dwelling": "home", "pay": "salary"}
    name = names.get(attribute, attribute)
    return "What they both name has" if name.startswith("my ") else f"{'An' if name[0] in 'aeiou' else 'A'} {name} has"
