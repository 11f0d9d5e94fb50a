"""Telling from its wording alone that a request names a subject, and not what is wanted about it."""

from datetime import datetime

from assistant.dialogue.wording import LEAD, holds, is_all
from assistant.memory.query import read_query

# With more words than this, a request says what it wants.
_MOST_KEYWORDS = 4
_LONGEST = 120
_MORE = r"(?:(?:some|any|more|an?|the|my|bit|little) )*"
_MATERIAL = r"(?:information|info|details|notes?|documents?|files?)"
_ABOUT = r"(?:about|on|regarding|for)"
_OPEN = (
    rf"tell me {_MORE}(?:{_MATERIAL} )?(?:about|on)"
    rf"|i(?:'d| would)? (?:like|want|need) to (?:know|learn|hear) {_MORE}about"
    rf"|(?:(?:give|get) me |i(?:'d| would)? (?:like|want|need) |(?:i'?m |i am )?looking for )?"
    rf"{_MORE}{_MATERIAL} {_ABOUT}"
    rf"|where (?:is|are|can i find) {_MORE}{_MATERIAL} {_ABOUT}"
    rf"|(?:find(?: me)?|show me|look up|(?:pull|bring|dig) up|search for)(?: {_MORE}{_MATERIAL} {_ABOUT})?"
    rf"|what (?:do you (?:know|remember|have)|do i have|(?:do|does) (?:my|the) {_MATERIAL} say) (?:about|on)"
    rf"|give me(?= .* {_MATERIAL}\W*$)"
    r"|what (?:did|have) i (?:say|said|write|written|tell you|told you|note|noted|mention|mentioned) about"
)
# These ask for all there is, lean on the conversation, or go on to say what is wanted.
_NOT_A_SUBJECT = (
    r"\b(?:all|every\w*|both|each|it|its|this|these|those|he|she|they|him|her|his|them|their|me|myself|you|your\w*"
    r"|i|we|what|when|where|which|who|why|how|whether|if|latest|newest|last|first)\b|\bthat$"
)


def vague_subject(text: str, now: datetime) -> str:
    """The subject of a short, open request such as "Tell me about the lease". Empty for any other."""
    found = is_all(rf"{LEAD}(?:{_OPEN}) ([^,;:?!]+?)(?: {_MATERIAL})?", text) if len(text) <= _LONGEST else None
    if not found or holds(_NOT_A_SUBJECT, found[1]):
        return ""
    query = read_query(found[1], now)
    return found[1] if 0 < len(query.subject) <= _MOST_KEYWORDS and not (query.period or query.phrases) else ""
