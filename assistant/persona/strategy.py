"""Choosing what to do about two stated facts that NLI has joined with an edge.

A contradiction score can't decide this: a dog against a cat scores as high as a real change of address. So the
wording, the kind of attribute, the dates and a few sharper questions to NLI are weighed, strongest evidence first.
"""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from assistant.persona.evidence import Evidence, Inquiry
from assistant.persona.language.change import ACQUIRES, ADDS, CORRECTS, DEPARTS, ENDS, HINTS, PILES_UP, REPLACES, SWAPS
from assistant.persona.language.claim import Claim
from assistant.persona.language.dates import is_past_tense
from assistant.persona.language.words import content, names

Choice = Literal["resolution", "disambiguation", "preservation"]

_LIKELY = 0.5
_SURE = 0.9
# "I still ..." was contradicted this firmly by four in five real changes, and by none of 69 unrelated ones.
_RULED_OUT = 0.99
# Few things change within the hour. Two values given that close together are more often both true.
_ONE_SITTING = timedelta(hours=1)
_NEVER_TWO = ("home", "age", "weight", "partner", "diet")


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
    """The words around the newer fact, where a change is often announced."""


def decide(evidence: Evidence, around: Circumstances, ask: Inquiry) -> Decision:
    old, new = evidence.old, evidence.new
    corrects = bool(CORRECTS.search(around.wording))
    if not old.shares_subject(new):
        return _across_subjects(evidence, corrects)
    if old.event and not (corrects and evidence.mutual >= _LIKELY and evidence.shared):
        return Decision("preservation", "The older one tells of something that happened, which stays true.")
    if why := _ended(evidence, ask):
        return Decision("resolution", why)
    if ADDS.search(around.wording) and old.negative == new.negative and new.attribute not in _NEVER_TWO:
        return Decision("preservation", "The newer one was said as an addition.")
    marked = corrects or bool(REPLACES.search(around.wording) or HINTS.search(around.wording))
    if old.attribute and old.attribute == new.attribute:
        if marked or is_past_tense(new.text) or around.new_at - around.old_at > _ONE_SITTING:
            why = f"{_named(new.attribute)} has one value at a time, and the newer one gives another."
            return Decision("resolution", why, corrects=corrects)
        return Decision("preservation", "They give two values for one thing, in one sitting.", sure=False)
    if new.circumstance and new.circumstance != old.circumstance and not (marked or is_past_tense(new.text)):
        return Decision("disambiguation", "The newer one is about particular circumstances, so both can hold.")
    if evidence.narrows and old.negative != new.negative and not marked:
        return Decision("disambiguation", "The newer one is an exception to the older, so both can hold.")
    if why := _reversed(evidence) or _replaced(evidence, around.wording, marked, ask):
        return Decision("resolution", why, corrects=corrects)
    if old.circumstance != new.circumstance:
        return Decision("disambiguation", "One of them is about particular circumstances, so both can hold.")
    if _in_doubt(evidence, ask):
        return Decision("preservation", "They seem to conflict, but nothing says which one holds.", sure=False)
    return Decision("preservation", "Both can be true of one person at once.")


def _across_subjects(evidence: Evidence, corrects: bool) -> Decision:
    """ "My dog died" ends "I have a dog"; "my dog lost a tooth" does not."""
    old, new = evidence.old, evidence.new
    gone = (old.mentions(new) and DEPARTS.match(new.predicate)) or (new.mentions(old) and _parts_with(new, old))
    if not old.event and (gone or evidence.names_what_it_replaces):
        return Decision(
            "resolution", "The newer one says that whom the older one is about is gone, or is that no more."
        )
    if corrects and evidence.mutual >= _LIKELY:
        return Decision("resolution", "The newer one corrects it.", corrects=True)
    return Decision("preservation", "They are about different people.")


def _parts_with(new: Claim, old: Claim) -> bool:
    ending = ENDS.search(new.text)
    return bool(ending and _ended_thing(new) <= content(f"{old.kind} {old.name}") and DEPARTS.search(new.text))


def _ended(evidence: Evidence, ask: Inquiry) -> str | None:
    """Why the newer fact ends the older, or starts afresh after the ending that the older tells of."""
    old, new = evidence.old, evidence.new
    if new.ends_topic in old.topics and not old.ends_topic and ask.within(old, new.ends_topic):
        return "The newer one tells of an ending that the older one can't outlast."
    if old.ends_topic in new.topics and not new.ends_topic and ask.within(new, old.ends_topic):
        return "The newer one tells of a new start, after the ending in the older one."
    if evidence.names_what_it_replaces and (evidence.mutual >= _LIKELY or old.verb not in ("like", "love", "enjoy")):
        return "The newer one names what it replaces."
    ending = ENDS.search(new.text)
    if not ending or ENDS.search(old.text) or (new.circumstance and not evidence.same_matter):
        return None
    # What ended must be what the older fact names: selling the red bike leaves the blue one.
    if evidence.shared:
        over = evidence.same_matter or old.matter <= new.matter or evidence.ceased >= _SURE
        over = over or (not _rivals(old, new) and (evidence.forward >= _RULED_OUT or ask.rules_out(old, new) >= _SURE))
    else:
        over = bool(old.topics & new.topics or evidence.ceased >= _SURE) and not _rivals(old, new)
        over = over and ask.rules_out(old, new) >= _RULED_OUT
    return f"“{ending[0]}” says that the older one has ended." if over else None


def _reversed(evidence: Evidence) -> str | None:
    old, new = evidence.old, evidence.new
    resumed = ENDS.search(old.text) and not ENDS.search(new.text) and not new.event
    if evidence.same_matter and (old.negative != new.negative or resumed):
        return "The newer one says the opposite about the same thing."
    if evidence.recounts:
        return "The newer one gives another number for the same thing."
    return None


def _replaced(evidence: Evidence, wording: str, marked: bool, ask: Inquiry) -> str | None:
    """A change must be announced, and must rule the older fact out: people change one thing at a time."""
    old, new = evidence.old, evidence.new
    outright = REPLACES.search(wording) or CORRECTS.search(wording)
    related = bool(evidence.shared or old.topics & new.topics)
    # In "I moved to Porto and got a cat", the move is no reason to think that the cat replaces anything.
    in_place = REPLACES.search(new.text) or SWAPS.search(wording) or CORRECTS.search(wording)
    if not in_place and not old.negative and not new.negative:
        # Getting a cat does not replace a dog, and taking up the drums does not end the cello.
        if PILES_UP.match(old.predicate) and (new.many_valued or ACQUIRES.match(new.predicate)):
            return None
        if ACQUIRES.match(new.predicate) and (not related or old.verb in new.words):
            return None
    if (
        old.attribute.startswith("my ")
        and new.attribute.startswith("my ")
        and not set(old.attribute.split()[1:]) & set(new.attribute.split())
    ):
        return None
    # A change announced nearby may be of something else, unless the two facts are visibly of one matter.
    tells_of_change = is_past_tense(new.text) or any(words.search(new.text) for words in (ENDS, REPLACES, HINTS))
    if not (related or tells_of_change or old.verb == new.verb or old.negative):
        return None
    if not evidence.shared and not _alike(evidence, ask):
        return None
    if not (marked or _implies_change(evidence, wording, ask)):
        return None
    needed = (
        _SURE
        if evidence.shared or (related and evidence.ceased >= _SURE) or (outright and old.verb == new.verb)
        else _RULED_OUT
    )
    return (
        "The newer one tells of a change, and the two can't both hold." if ask.rules_out(old, new) >= needed else None
    )


def _implies_change(evidence: Evidence, wording: str, ask: Inquiry) -> bool:
    """Whether a change is told of, though with none of the usual words."""
    old, new = evidence.old, evidence.new
    if (old.negative and ACQUIRES.match(new.predicate)) or (evidence.shared and _answers(evidence)):
        return True
    return bool(evidence.shared or is_past_tense(new.text) or is_past_tense(wording)) and ask.announces_change(wording)


def _answers(evidence: Evidence) -> bool:
    """Whether the newer is an event, or a plain denial, that NLI is sure puts an end to the older."""
    old, new = evidence.old, evidence.new
    overtakes = is_past_tense(new.text) and evidence.ceased >= _SURE and not PILES_UP.match(old.predicate)
    denies = (
        old.negative != new.negative
        and evidence.mutual >= _RULED_OUT
        and len(old.matter - new.matter) <= (new.negative)
    )
    return overtakes or (denies and (new.negative or old.verb == "don"))


def _alike(evidence: Evidence, ask: Inquiry) -> bool:
    """Whether facts with no word in common could be two answers to one question."""
    old, new = evidence.old, evidence.new
    if old.attribute and new.attribute:
        return evidence.ceased >= _LIKELY and (old.attribute, new.attribute) != ("employer", "role")
    if "work" in old.topics & new.topics and not old.attribute.startswith("my "):
        same_side = (old.attribute == "employer") == (new.attribute == "employer")
        studies = "study" in old.topics - new.topics
        return (
            not studies
            and (same_side or evidence.ceased >= _LIKELY)
            and ask.within(old, "work") == ask.within(new, "work")
        )
    return not (old.topics and new.topics) or bool(old.topics & new.topics)


def _ended_thing(new: Claim) -> frozenset[str]:
    """The words for what was sold, left or given up."""
    ending = ENDS.search(new.text)
    thing = (
        re.split(r"[,;.]| (?:to|because|after|for|and|so|but|in|on|at|last|when)\b", new.text[ending.end() :])[0]
        if ending
        else ""
    )
    return content(thing) & new.matter


def _rivals(old: Claim, new: Claim) -> bool:
    """Whether what ended is another thing of the older one's kind, as a red bike is to a blue bike."""
    same_name = names(old.text) & names(new.text)
    return bool(PILES_UP.match(old.predicate) and _ended_thing(new) - old.words and not same_name)


def _in_doubt(evidence: Evidence, ask: Inquiry) -> bool:
    old, new = evidence.old, evidence.new
    if evidence.mutual < _SURE or new.event or (old.many_valued and new.many_valued and old.negative == new.negative):
        return False
    if "work" in old.topics & new.topics:
        same_side = (old.attribute == "employer") == (new.attribute == "employer")
        return same_side and old.verb == new.verb and ask.within(old, "work") and ask.within(new, "work")
    return bool(old.topics & new.topics or evidence.same_matter) and ask.rules_out(old, new) >= _RULED_OUT


def _named(attribute: str) -> str:
    names = {"partner": "relationship", "born": "date of birth", "role": "job", "dwelling": "home", "pay": "salary"}
    name = names.get(attribute, attribute)
    return "What they both name" if name.startswith("my ") else f"{'An' if name[0] in 'aeiou' else 'A'} {name}"
