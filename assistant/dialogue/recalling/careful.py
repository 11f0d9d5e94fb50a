"""The `careful` mode: before it answers, the model plans a narrow search and then picks the pertinent excerpts."""

from dataclasses import replace
from datetime import datetime

from assistant.core.models import Message, Sampling
from assistant.dialogue.prompting import prompt
from assistant.dialogue.recalling.briefing import Briefing
from assistant.dialogue.recalling.excerpts import excerpts, find
from assistant.memory.home import Home
from assistant.memory.terms import keywords

_PLAN = (
    Message("user", "List a few words to search my diary for.\nRequest: Which museums did I go to in Rome?"),
    Message("assistant", "museum gallery exhibition Rome visited"),
)
_PLANNED_WORDS = 6
_KEPT_AT_LEAST = 2


def deliberate(home: Home, briefing: Briefing, now: datetime) -> Briefing:
    """The model only proposes: its words widen the search, and its judgement drops the weaker excerpts."""
    request, chat = briefing.request, home.models.chat()
    if request.kind not in ("memory", "subjective") or briefing.unknown or not briefing.query.subject:
        return briefing
    asked = Message("user", f"Request: {briefing.query.text}")
    planned = keywords(chat.complete([*_PLAN, asked], Sampling(max_tokens=16, stop=("\n",))))[:_PLANNED_WORDS]
    query = replace(briefing.query, keywords=(*briefing.query.keywords, *planned))
    more = excerpts(home, request.kind, query, find(home, request, query, (), now), (), now)
    known = {note.hit.id for note in briefing.notes}
    notes = [*briefing.notes, *(note for note in more if note.hit.id not in known)]
    kept = notes[:_KEPT_AT_LEAST]
    for note in notes[_KEPT_AT_LEAST:]:
        question = f"{asked.content}\nMemory: {prompt.line(note, now)}\nDoes the memory help with the request?"
        yes, no = (1, 0) if note.source == "profile" else chat.score([Message("user", question)], ["Yes", "No"])
        if yes >= no:
            kept.append(note)
    return replace(briefing, notes=tuple(kept))
