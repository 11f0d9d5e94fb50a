"""Facts in the speaker's own sentences: what they dictate, and what is kept when no model can be trusted to read."""

import re
from collections.abc import Sequence

from assistant.core.models import Models
from assistant.core.text import shorten
from assistant.language.person import THIRD_PERSON, from_note
from assistant.language.sentences import clauses, sentence, sentences, statements
from assistant.language.terms import keywords, written_words
from assistant.persona.notes import MOST_CHARACTERS, MOST_STATEMENTS, may_be_a_fact

_LONGEST = 240
_TELLS, _SURELY_TELLS = 0.6, 0.9
_ALLERGY, _HEALTH = 0.6, 0.6


def dictated(text: str, names: Sequence[str] = ()) -> list[str]:
    """Each statement of a note, in the first person. `names` are the speaker's own."""
    taken = list(filter(may_be_a_fact, sentences(text)))[:MOST_STATEMENTS] if len(text) <= MOST_CHARACTERS else []
    said = (re.sub(r"(?i)^(?:please )?remember(?: that|:)? ", "", one) for one in taken)
    return [sentence(part) for one in said for part in statements(from_note(one, names)) if written_words(part)]


def kept(models: Models, message: str) -> list[str]:
    """The sentences of a message that tell something about its writer. A loose "she" keeps the sentence before it."""
    found: list[str] = []
    for said in sentences(message):
        if said.endswith("?"):
            # What is told on the way to a question comes before its last comma.
            said = said.rpartition(", ")[0]
        if found and THIRD_PERSON.match(said):
            found[-1] += f" {sentence(said)}"
        elif said and not THIRD_PERSON.match(said):
            found += map(sentence, statements(said))
    found = [one for one in found if " " in one and len(one) <= _LONGEST]
    return [one for one, kind in zip(found, models.classify("messages", found), strict=True) if kind["news"] >= _TELLS]


def limits(models: Models, message: str) -> list[str]:
    """The first sentence that tells of an allergy or a condition. A "she" in it keeps what comes before."""
    said = sentences(message)
    for number, one in enumerate(said):
        parts = [one, *clauses(one)]
        topics = models.classify("facts", parts)
        if max(kind["news"] for kind in models.classify("messages", parts)) < _SURELY_TELLS:
            continue
        if max(topic["allergy"] for topic in topics) >= _ALLERGY or (
            max(topic.of("allergy", "health") for topic in topics) >= _HEALTH
            and models.nli().judge([(one, "Someone has a medical condition.")])[0].entailment >= _SURELY_TELLS
        ):
            text = " ".join(said[max(0, number - bool(THIRD_PERSON.search(one))) : number + 1])
            return [sentence(text)] if len(text) <= _LONGEST and not THIRD_PERSON.match(text) else []
    return []


def quote(fact: str, message: str) -> str:
    """The statement of a message that a fact has most in common with."""
    own, said = set(keywords(fact)), statements(message)
    return shorten(max(said, key=lambda part: len(own.intersection(keywords(part)))), _LONGEST).rstrip(".")
