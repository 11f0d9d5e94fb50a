"""Deciding from the evidence whether memory holds an answer. Asked to decide, a small model denies everything."""

import re
from collections.abc import Sequence

from assistant.core.records import USER
from assistant.dialogue.excerpts import relevance
from assistant.memory.query import Query
from assistant.memory.ranking import Ranked, named_speakers
from assistant.persona.language.words import BEING

_READ = 8


def concerns_an_acquaintance(query: Query, found: Sequence[Ranked]) -> bool:
    """Whether the query names someone whom Kith knows only through the user, such as "my sister Ana"."""
    if named_speakers(query, {one.passage.speaker for one in found if one.passage.kind != "document"}):
        return True
    told = " ".join(one.passage.text for one in found[:_READ] if one.passage.speaker == USER)
    return any(
        re.search(
            rf"(?i:\b(?:my|our) (?:\w+ )?{BEING})(?:,|'s name is| is| is called| is named)? {name}\b|\b{name} is (?:my|our)\b",
            told,
        )
        for name in re.findall(r"(?<=\s)[A-Z]\w+", query.text)
    )


def is_answerable(query: Query, found: Sequence[Ranked]) -> bool:
    return any(relevance(one, query) > -3 or query.coverage(one.in_context) == 1 for one in found[:_READ])
