"""Whom a short question is about, and which everyday fact it asks for.

To a reranker, "My brother lives in Rome" answers "Where do I live?" very well.
"""

import re

from assistant.memory.passages import sentences
from assistant.memory.query import Query, related
from assistant.memory.terms import keywords, term_set
from assistant.persona.language.words import BEING, NAME, NUMBER, pattern

# A longer question has enough words to find its own evidence, in which people may go by their names.
SHORT_QUESTION = 3

_RELATION = pattern(rf"\b(?:my|our) (?:\w+ )?({BEING})\b")
_OF_ANOTHER = pattern(
    rf"^(?:\w+,? )?(?:my|our) (?:\w+ )?{BEING}\b(?!.*\b(?:I|we|me|us)\b)"
    rf"|^{NAME}(?:'s {BEING}\S*)?(?: {NAME})? (?:is|lives|works)\b(?!.*\b(?:my|I|me)\b)"
)
_SEEKS_SOMEONE = pattern(rf"\b(?:who|whom|married|family|{BEING})\b")
# How each fact is asked for, and what a sentence that gives it looks like.
_FACTS = [
    (pattern(asks), pattern(tells))
    for asks, tells in (
        (
            r"\bname\W*$|\bcalled\W*$",
            rf"\b(?:name|named|called|call (?:me|him|her)|go by)\b|(?:\b{BEING},?(?: is)?|\bI'm|\bI am) {NAME}"
            rf"|{NAME},? (?:is )?(?:my|our)\b",
        ),
        (
            r"^where .*\b(?:live|living|based)(?: now| these days)?\W*$",
            r"\b(?:live[sd]?|living|moved|based|relocated|settled|home|resides?|flat|apartment|house)\b",
        ),
        (
            r"\b(?:job|profession|occupation|for a living|for work)(?: now)?\W*$|^what do(?:es)? .* do\W*$"
            r"|^where .* work(?: now)?\W*$",
            r"\b(?:work\w*|job|employ\w+|hired|career|retired|teach(?:es)?|joined|promoted|role"
            r"|(?:'m|am|is|as) an? (?!bit|big|huge|little|lot|fan|veg))",
        ),
        (
            r"^how old (?:am|is)\b|\b(?:age|birthday)\W*$",
            rf"\b(?:born|birthday|old|aged?|turn(?:ed|s|ing)|(?:'m|am|is) {NUMBER})\b",
        ),
    )
]


def fits_subject(query: Query, text: str) -> bool:
    """False if the question is short and the text is plainly about someone else."""
    if len(query.subject) > SHORT_QUESTION or query.follows or not query.about_user:
        return True
    if relations := _RELATION.findall(query.text):
        # "Biscuit is a beagle" may well be about the dog, and "He is ten" about the son.
        unnamed = re.match(rf"(?:[Hh]e|[Ss]he|[Hh]is|[Hh]er)\b|(?!My |Our |We ){NAME}(?:'s| is)\b", text)
        return bool(unnamed) or any(term_set(text) & related(term) for term in keywords(" ".join(relations)))
    return bool(_SEEKS_SOMEONE.search(query.text)) or not all(map(_OF_ANOTHER.search, sentences(text)))


def gives_the_fact(query: Query, text: str) -> bool | None:
    """Whether a text has the form of an answer. None unless the question asks for one of the everyday facts."""
    if len(query.subject) <= SHORT_QUESTION and not query.follows:
        for asks, tells in _FACTS:
            if asks.search(query.text):
                return bool(tells.search(text))
    return None
