"""Everything that memory has to say about one message."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from assistant.core.records import Turn
from assistant.dialogue.recalling import tastes
from assistant.dialogue.recalling.answerable import is_answerable
from assistant.dialogue.recalling.excerpts import excerpts, find
from assistant.dialogue.recalling.note import Note
from assistant.dialogue.recalling.request import Request, is_request, read_request
from assistant.dialogue.recalling.speakers import concerns_an_acquaintance
from assistant.memory.home import Home
from assistant.memory.passages import sentences
from assistant.memory.query import Query
from assistant.memory.recall import understand
from assistant.persona.language.claim import read_claim

# From this logit up, an excerpt answers a question even if the question did not sound like one about memory.
_PLAINLY_ANSWERS = 3.0
_OVERVIEW_LINES = 10
# With more than half of a question's words, an excerpt that doesn't answer it may still be what was meant.
_NEAR_MISS = 0.6
_NEARBY = re.compile(
    r"(?i)\b(?:near me|nearby|around (?:here|me)|in (?:my (?:area|city|town)|town)|day trip|where I live"
    r"|this weekend)\b"
)


@dataclass(frozen=True)
class Briefing:
    request: Request
    query: Query
    notes: tuple[Note, ...] = ()
    """In order of importance, since the budget cuts from the end."""
    unknown: bool = False
    """Whether the user asks about something that they never said."""


def brief(
    home: Home,
    text: str,
    before: Sequence[Turn],
    now: datetime,
    *,
    own_turn: str,
    incognito: bool,
    ruled_out: Sequence[str] = (),
) -> Briefing:
    """`before` is the conversation so far, without the message."""
    request = read_request(text, before)
    if ruled_out:
        # Kith has asked which of the things in its memory is meant, so the answer is to come from there.
        request = Request(text, "memory", request.only_memory)
    query = replace(understand(home, text, now, request.follows), own_turn=own_turn)
    if not home.settings.chat.recall_tokens:
        return Briefing(request, query)
    if request.kind == "memory" and not (query.subject or query.period or request.follows):
        return _overview(home, request, query, before, now)
    found = find(home, request, query, before if incognito else (), now, ruled_out)
    if request.kind == "objective" and any(map(is_request, sentences(text))) and concerns_an_acquaintance(query, found):
        request = replace(request, kind="memory", only_memory=not request.follows)
    notes = excerpts(home, request.kind, query, found, before, now)
    if request.kind == "subjective":
        known = [*tastes.profiled(home, now), *tastes.unmined(home, found, before)]
        lines = tastes.pertinent(home, query.text, known, before)
        if _NEARBY.search(text):
            homes = [t.note for t in known if t.heading == "biography" and read_claim(t.note.text).attribute == "home"]
            lines = [*tastes.still_held(home, [n for n in homes if not read_claim(n.text).kind], before)[-1:], *lines]
        notes = [note for note in notes if all(line.text.rstrip(".") not in note.text for line in lines)]
        # The best lines come before any excerpt, and the best excerpt before the other lines.
        notes = [*lines[:-2], *notes[:1], *lines[-2:], *notes[1:]] if len(lines) > 4 else [*lines, *notes]
    elif request.kind == "memory" and not (notes and (not query.subject or is_answerable(home.models, query, found))):
        if request.only_memory:
            near = [note for note in notes[:1] if query.coverage(note.text) >= _NEAR_MISS and "?" not in note.text]
            return Briefing(request, query, tuple(near), unknown=True)
        request, notes = replace(request, kind="objective"), []
    elif request.kind == "objective" and notes and (notes[0].source == "document" or query.about_past):
        request = replace(request, kind="memory") if notes[0].relevance >= _PLAINLY_ANSWERS else request
    return Briefing(request, query, tuple(notes))


def _overview(home: Home, request: Request, query: Query, before: Sequence[Turn], now: datetime) -> Briefing:
    """For "What do you know about me?", which has no word to search for; "What did I just say?" has the window."""
    if not re.search(r"(?i)\babout (?:me|myself)\b|\bwho am I\b|\bremember me\b", request.text):
        return Briefing(replace(request, kind="objective"), query)
    known = [*tastes.profiled(home, now), *tastes.unmined(home, (), before)]
    lines = tastes.still_held(home, [taste.note for taste in known[:_OVERVIEW_LINES]], before)
    return Briefing(request, query, tuple(lines), unknown=not lines)
