"""What can be had from a clause that is no fact by itself: with the clause before it, or from a part of it."""

import re

from assistant.persona.language.assertions import FIRST_PERSON, PERSONAL, RUN_ON
from assistant.persona.language.clauses import Clause
from assistant.persona.language.dates import MOOD
from assistant.persona.language.filler import MOST_WORDS, dangles, is_context, is_filler, is_unreal
from assistant.persona.language.references import belongings, introductions
from assistant.persona.language.words import content, has_verb


def can_be_leant_on(remark: str) -> bool:
    """Whether a loose "it" or "she" in the next clause could find its meaning here."""
    return is_context(remark) and bool(content(remark)) and not dangles(remark)


def continued(first: str, clause: Clause) -> str | None:
    """A remark and the clause that leans on it, as one statement: "The caravan's gone, we sold it"."""
    if clause.joint == "because" and MOOD.match(first):
        return _mood_with_cause(first, clause.text)
    text = f"{first}{f' {clause.joint}' if clause.joint.isalpha() else ','} {clause.text}"
    personal = FIRST_PERSON.match(first) or PERSONAL.search(clause.text)
    adds = (
        len(content(clause.text)) > 1
        or PERSONAL.search(clause.text)
        or re.search(r"\b(?:now|any ?more|no longer)\b", clause.text)
    )
    leans = (
        dangles(clause.text) or re.search(r"\b(?:s?he|it|they)(?:'s|'re| is| are)\b", clause.text)
    ) and not re.match(r"(?i)that|this|there", clause.text)
    return text if personal and adds and leans and is_context(clause.text) and len(text.split()) <= MOST_WORDS else None


def salvaged(remark: str) -> list[tuple[str, str]]:
    """The quote and text of a statement that the remark runs on into, or of what it takes for granted."""
    found = RUN_ON.search(remark)
    if found and not is_unreal(remark) and not is_filler(found[1]) and has_verb(found[1]):
        return [(found[1], found[1])]
    if re.search(r"(?i)\b(?:future|dream|imaginary|some ?day|one day)\b", remark):
        return []
    return [(remark, text) for text in introductions(remark) or belongings(remark)]


def _mood_with_cause(mood: str, cause: str) -> str:
    """The mood passes but its cause is worth knowing, so both are kept, as something that happened."""
    was = re.sub(r"^I(?:'m| am)\b", "I was", re.sub(r"^I feel\b", "I felt", mood))
    tenses = {"is": "was", "are": "were", "has": "had", "have": "had"}
    cause = re.sub(r"\b(?:is|are|has|have)\b", lambda verb: tenses[verb[0]], cause, count=1)
    return f"{was}{'' if 'today' in was else ' today'} because {cause}"
