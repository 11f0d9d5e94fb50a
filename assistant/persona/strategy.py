"""Choosing what to do about two stated facts that NLI has joined with an edge.

A contradiction score can't decide this: a dog against a cat scores as high as a real change of address. A chat model
that has passed its trials decides. Otherwise NLI is weighed with the slot, the wording and whom the facts are about.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from assistant.core.models import Labels, Models, Verdict
from assistant.core.records import Fact
from assistant.language.terms import keywords, term_set
from assistant.persona.arbiter import JUDGING, RATIONALES, Choice, scored_choice
from assistant.persona.evidence import Verdicts, has_ended
from assistant.persona.rewrite import qualified

# Log odds of a change. The first two lines are a logistic regression on `benchmarks/change_pairs.tsv`.
_CONTRADICTS, _RULES_OUT, _BEARS_ON, _HAS_NOT_ENDED = 0.26, 0.16, 0.87, -0.64
_REPLACES, _ADDS, _ONE_VALUED_TOPIC, _RELATED, _BASE = 0.25, -0.19, 0.86, 0.06, -1.62
_SAME_SLOT, _EVENT, _OTHER_PERSON = 1.5, -1.6, -3.0
# Losing a true fact is the worst outcome, so even odds are not enough; and least of all for an allergy.
_CHANGED, _LIMIT_CHANGED, _IN_DOUBT = 1.2, 2.0, 0.2
_SURELY, _CONFIDENT, _ENDED, _LIKELY = 0.97, 0.8, 0.7, 0.5
ONE_AT_A_TIME = ("name", "age", "home", "job", "study", "relationship", "vehicle", "device")
# Facts that share no word, question or topic are of one matter only from this logit of the reranker's up.
_ONE_MATTER = -4.0
_FLOOR = 1e-4


@dataclass(frozen=True)
class Decision:
    strategy: Choice
    rationale: str
    sure: bool = True
    """When not, both facts stay and the user is asked."""
    wordings: tuple[str, str] = ("", "")
    """For a disambiguation, the older and the newer fact with their circumstances, where those could be added."""


def of_one_matter(models: Models, old: Fact, new: Fact) -> bool:
    """Facts about unrelated matters are never compared, so they can't retire each other whatever a model says."""
    if not set(keywords(f"{old.text} {old.question}")).isdisjoint(keywords(f"{new.text} {new.question}")):
        return True
    topics = models.classify("facts", [old.text, new.text])
    return _overlap(topics, topics[0]) >= _LIKELY or _relatedness(models, old, new) > _ONE_MATTER


def decide(
    models: Models, old: Fact, new: Fact, evidence: Verdicts, wording: str, scenes: tuple[str, str] = ("", "")
) -> Decision:
    """`wording` is the message around the newer fact, where a change is often announced.

    `scenes` are the circumstances of each fact that only its dialogue gives.
    """
    able = models.calibration(JUDGING).passed
    decision = _asked(models, old, new, scenes) if able else _weighed(models, old, new, evidence, wording)
    if decision.strategy == "disambiguation":
        return replace(decision, wordings=_told_apart(models, old, new, scenes))
    at_odds = decision.strategy == "resolution" or not decision.sure
    # A change that nobody announced may be none, if the two were said of different circumstances.
    may_depend = at_odds and not able and models.classify("wordings", [wording])[0]["replaces"] < _LIKELY
    if may_depend and any(wordings := _told_apart(models, old, new, scenes)):
        return Decision("disambiguation", "They were said of different circumstances.", wordings=wordings)
    if decision.strategy == "resolution" and _only_partly_concerns(old, f"{wording} {new.text}"):
        return Decision("preservation", "The newer one seems to replace only a part of the older.", sure=False)
    return decision


def _told_apart(models: Models, old: Fact, new: Fact, scenes: tuple[str, str]) -> tuple[str, str]:
    """Each fact with its circumstances; or nothing, if it has none that the other lacks."""

    def apart(fact: Fact, scene: str, other: str) -> str:
        text = qualified(models, fact.text, scene)
        return "" if term_set(f"{fact.text} {other}").issuperset(keywords(text)) else text

    return apart(old, scenes[0], f"{new.text} {scenes[1]}"), apart(new, scenes[1], f"{old.text} {scenes[0]}")


def _asked(models: Models, old: Fact, new: Fact, scenes: tuple[str, str]) -> Decision:
    older, newer = (f"{scene} {fact.text}".strip() for fact, scene in zip((old, new), scenes, strict=True))
    choice, probability = scored_choice(models.chat(), older, newer)
    if probability >= _CONFIDENT or choice != "resolution":
        return Decision(choice, RATIONALES[choice])
    return Decision("preservation", "The chat model could not tell whether both hold.", sure=False)


def _weighed(models: Models, old: Fact, new: Fact, evidence: Verdicts, wording: str) -> Decision:
    (said,) = models.classify("wordings", [wording])
    if said["exception"] >= _LIKELY:
        return Decision("disambiguation", "The newer one is about particular circumstances, so both can hold.")
    # "Tom has it, not me" and "Priya left, it's Kofi now" are about two people, and say so.
    across = old.person != new.person and not (said["replaces"] >= _CONFIDENT and _speaks_of(wording, old))
    topics, slot = models.classify("facts", [old.text, new.text]), _same_slot(models, old, new)
    shared = not set(keywords(old.text)).isdisjoint(keywords(f"{new.text} {wording}"))
    over = has_ended(models.nli(), old, new, wording)
    ended = evidence.ongoing >= _SURELY and over.entailment >= _ENDED
    odds = (
        _BASE
        + _CONTRADICTS * _against_neutral(evidence.plain, evidence.plain.contradiction)
        + _RULES_OUT * _against_neutral(evidence.still, evidence.still.contradiction)
        + _BEARS_ON * _against_neutral(evidence.still, evidence.still.entailment)
        + _HAS_NOT_ENDED * _logit(over.contradiction)
        + _REPLACES * _logit(said["replaces"])
        + _ADDS * _logit(said["adds"])
        + _ONE_VALUED_TOPIC * _overlap(topics, ONE_AT_A_TIME)
        + _RELATED * _relatedness(models, old, new)
        + _SAME_SLOT * slot
        + _EVENT * topics[0]["event"]
        + _OTHER_PERSON * (across and not slot)
    )
    # "I'm a welder in Leeds" is more than an address, and a name changes only when its bearer says so.
    barred = (not slot and _of_two_topics(topics)) or (old.topic == "name" and said["replaces"] < _LIKELY)
    least = _LIMIT_CHANGED if old.category == "limit" else _CHANGED
    if (odds >= least or (ended and not across)) and not barred and (shared or old.category != "limit"):
        why = "Both answer one question, which has one answer at a time." if slot else "The two can't both hold now."
        return Decision("resolution", why)
    if odds >= _IN_DOUBT and old.category != "event":
        return Decision("preservation", "They seem to conflict, but nothing says which one holds.", sure=False)
    return Decision("preservation", "Both can be true at once.")


def _of_two_topics(pair: Sequence[Labels]) -> bool:
    """Whether one fact is of a home and the other of a job, which change apart from each other."""
    return {labels.best for labels in pair if labels[labels.best] >= _LIKELY} == {"home", "job"}


def _only_partly_concerns(old: Fact, news: str) -> bool:
    """Whether a fact says two things, and the news is silent on one."""
    touched = [not term_set(news).isdisjoint(own) for part in old.text.split(" and ") if (own := keywords(part))]
    return any(touched) and not all(touched)


def _relatedness(models: Models, old: Fact, new: Fact) -> float:
    return models.reranker().score(old.text, [new.text])[0] if models.has("reranker") else _ONE_MATTER


def _same_slot(models: Models, old: Fact, new: Fact) -> bool:
    """Whether they answer one question, of the kind that has one answer. Two allergies share a question too."""
    if not (old.question and set(keywords(old.question)) == set(keywords(new.question)) != set()):
        return False
    return models.classify("slots", [old.question])[0]["one"] >= _CONFIDENT


def _speaks_of(wording: str, fact: Fact) -> bool:
    return not term_set(wording).isdisjoint(keywords(fact.person_name or fact.person_role or fact.text))


def _overlap(pair: Sequence[Labels], topics: Iterable[str]) -> float:
    """How likely two facts are to share one of the topics."""
    return sum(math.sqrt(pair[0][topic] * pair[1][topic]) for topic in topics)


def _against_neutral(verdict: Verdict, probability: float) -> float:
    return math.log(max(probability, _FLOOR) / max(verdict.neutral, _FLOOR))


def _logit(probability: float) -> float:
    """Bounded, since no one sign should settle it."""
    bounded = min(max(probability, 0.007), 0.993)
    return math.log(bounded / (1 - bounded))
