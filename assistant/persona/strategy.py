"""Choosing what to do about two stated facts that NLI has joined with an edge.

A contradiction score can't decide this: a dog against a cat scores as high as a real change of address. A chat model
that has passed its trials decides. Otherwise NLI is weighed with the slot, the wording and whom the facts are about.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from assistant.core.models import Labels, Models
from assistant.core.records import Fact
from assistant.language.terms import keywords, term_set
from assistant.persona.arbiter import JUDGING, RATIONALES, Choice, scored_choice
from assistant.persona.evidence import Evidence

# Log odds of a change. The first six are a logistic regression on `benchmarks/change_pairs.tsv`.
_RULED_OUT, _REPLACES, _ADDS, _ONE_VALUED_TOPIC, _RELATED, _BASE = 1.2, 0.24, -0.22, 1.8, 0.25, -3.1
_SAME_SLOT, _EVENT, _OTHER_PERSON = 1.5, -1.6, -3.0
# Losing a true fact is the worst outcome, so even odds are not enough; and least of all for an allergy.
_CHANGED, _LIMIT_CHANGED, _IN_DOUBT = 1.2, 2.0, 0.2
_CONFIDENT, _LIKELY = 0.8, 0.5
ONE_AT_A_TIME = ("name", "age", "home", "job", "study", "relationship", "vehicle", "device")
# Facts that share no word, question or topic are of one matter only from this logit of the reranker's up.
_ONE_MATTER = -4.0


@dataclass(frozen=True)
class Decision:
    strategy: Choice
    rationale: str
    sure: bool = True
    """When not, both facts stay and the user is asked."""


def decide(models: Models, old: Fact, new: Fact, evidence: Evidence, wording: str) -> Decision:
    """`wording` is the message around the newer fact, where a change is often announced."""
    topics = models.classify("facts", [old.text, new.text])
    related = models.reranker().score(old.text, [new.text])[0] if models.has("reranker") else _ONE_MATTER
    shared = set(keywords(old.text)).intersection(keywords(new.text))
    slot = _same_slot(models, old, new)
    if not (shared or slot or related > _ONE_MATTER or _overlap(topics, topics[0]) >= _LIKELY):
        return Decision("preservation", "They are about different matters.")
    if models.calibration(JUDGING).passed:
        choice, probability = scored_choice(models.chat(), old.text, new.text)
        if probability >= _CONFIDENT or choice != "resolution":
            return Decision(choice, RATIONALES[choice])
        return Decision("preservation", "The chat model could not tell whether both hold.", sure=False)
    (said,) = models.classify("wordings", [wording])
    if said["exception"] >= _LIKELY:
        return Decision("disambiguation", "The newer one is about particular circumstances, so both can hold.")
    # "Tom has it, not me" and "Priya left, it's Kofi now" are about two people, and say so.
    across = old.person != new.person and not (said["replaces"] >= _CONFIDENT and _speaks_of(wording, old))
    odds = (
        _BASE
        + _RULED_OUT * _logit(evidence.ruled_out)
        + _REPLACES * _logit(said["replaces"])
        + _ADDS * _logit(said["adds"])
        + _ONE_VALUED_TOPIC * _overlap(topics, ONE_AT_A_TIME)
        + _RELATED * related
        + _SAME_SLOT * slot
        + _EVENT * topics[0]["event"]
        + _OTHER_PERSON * (across and not slot)
    )
    if odds >= (_LIMIT_CHANGED if old.category == "limit" else _CHANGED) and (shared or old.category != "limit"):
        why = "Both answer one question, which has one answer at a time." if slot else "The two can't both hold now."
        return Decision("resolution", why)
    if odds >= _IN_DOUBT and old.category != "event":
        return Decision("preservation", "They seem to conflict, but nothing says which one holds.", sure=False)
    return Decision("preservation", "Both can be true at once.")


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


def _logit(probability: float) -> float:
    """Bounded, since no one sign should settle it."""
    bounded = min(max(probability, 0.007), 0.993)
    return math.log(bounded / (1 - bounded))
