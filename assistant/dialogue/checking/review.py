"""What happens to a reply once the model has finished it: the checks, in order, and their mends."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime

from assistant.core.events import Corrected, Event, Token
from assistant.core.records import Turn
from assistant.dialogue.checking import grounding
from assistant.dialogue.checking.constraints import breach, ruled_out
from assistant.dialogue.recalling import tastes
from assistant.dialogue.recalling.briefing import Briefing
from assistant.dialogue.recalling.note import Note
from assistant.memory.home import Home


def review(
    home: Home, reply: str, briefing: Briefing, recent: Sequence[Turn], now: datetime, retry: Callable[[str], str]
) -> Iterator[Event]:
    """`recent` ends with the message answered. `retry` has the model answer again, under one more instruction."""
    if home.settings.chat.check_replies:
        writes_for_user = re.search(
            r"(?i)\b(?:write|draft|translate|rewrite|reword|story|pretend)\b", briefing.request.text
        )
        corrected = grounding.check_answer(reply, briefing, now)
        if not (corrected or writes_for_user):
            corrected = grounding.check_actions(reply) or grounding.check_facts(home, reply, briefing, recent, now)
        if corrected:
            reply = corrected.text
            yield corrected
        if broken := breached(home, reply, briefing, recent, now):
            thing, constraints = broken
            if briefing.request.kind == "subjective":
                yield (corrected := _mended(reply, thing, constraints, retry))
                reply = corrected.text
            else:
                # Nobody asked for a suggestion, so the mention may be just what was wanted.
                yield Token(f"\n\n{warning(thing, constraints[0])}")
    if names := grounding.sources_unnamed(reply, briefing.notes):
        yield Token(f"\n\n(From {', '.join(names)})")


def breached(
    home: Home, reply: str, briefing: Briefing, recent: Sequence[Turn], now: datetime
) -> tuple[str, list[Note]] | None:
    """A forbidden thing that the reply offers, and the constraints, the broken one first."""
    if briefing.request.kind == "memory":
        return None
    known = [*tastes.profiled(home, now), *tastes.unmined(home, (), recent)]
    constraints = [taste.note for taste in known if taste.heading == "constraints" and ruled_out(taste.note.text)]
    if briefing.request.kind != "subjective":
        # Talk of the very thing that the user brought up is no offer of it.
        asked = briefing.request.text
        constraints = [
            note for note in constraints if not (pattern := ruled_out(note.text)) or not pattern.search(asked.lower())
        ]
    held = tastes.still_held(home, [note for note in constraints if breach(reply, [note])], recent)
    if found := breach(reply, held):
        return found[0], [*held, *(note for note in constraints if not breach(reply, [note]))]
    return None


def warning(thing: str, constraint: Note) -> str:
    return f"Take care with the {thing}. You told me: “{constraint.text}”"


def _mended(reply: str, thing: str, constraints: Sequence[Note], retry: Callable[[str], str]) -> Corrected:
    told = f"you told me: “{constraints[0].text}”"
    text = grounding.without_breaches(reply, constraints)
    if not text:
        again = retry(f'Remember: "{constraints[0].text}" Suggest one thing that is safe for me.')
        text = grounding.without_breaches(again, constraints) if breach(again, constraints) else again
    text = (
        text
        or f"I couldn't come up with something that I'm sure suits you, since {told} Tell me what you feel "
        "like, and I'll try again."
    )
    return Corrected(text, f"The reply offered {thing}, but {told}")
