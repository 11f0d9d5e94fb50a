"""Why Kith thinks something, in words: the quote in its dialogue, the timeline, and each refinement."""

from collections.abc import Collection, Sequence
from datetime import datetime

from textual.content import Content

from assistant import Explanation
from assistant.core.records import USER, Fact, Refinement, Turn
from assistant.core.text import shorten
from assistant.tui.ink import (
    FAINT,
    GUESS,
    KITH,
    MEMORY,
    MUTED,
    day,
    day_and_time,
    heading,
    ink,
    line,
    speaker_name,
    stack,
)
from assistant.tui.widgets.sheet import labelled

_TURN_WIDTH, _CONTEXT_WIDTH = 600, 160
_NAME_WIDTH = 20
_STRATEGIES = {
    "resolution": "Changed over time",
    "disambiguation": "Two different situations",
    "preservation": "Both kept",
    "removal": "Dropped",
    "edit": "Your correction",
}


def fact_line(fact: Fact) -> Content:
    """Its mark tells what kind of fact it is, with or without colour."""
    text = fact.text if fact.speaker == USER else f"{speaker_name(fact.speaker)}: {fact.text}"
    if fact.status != "current":
        return ink("× ", FAINT) + line(text, f"strike {MUTED}")
    if fact.origin == "inferred":
        return ink("~ ", GUESS) + line(text, f"italic {GUESS}")
    return (ink("★ ", KITH) if fact.pinned else ink("• ", MEMORY)) + line(text)


def dialogue(turns: Sequence[Turn], marked: Collection[str] = (), quote: str = "") -> Content:
    """The marked turns stand out from those around them, and the quote from its turn."""
    lines = []
    for turn in turns:
        text, main = turn.text or turn.attachment, turn.id in marked or not marked
        start = text.find(quote) if main and quote else -1
        if start > _CONTEXT_WIDTH:
            text = "…" + text[start - _CONTEXT_WIDTH :]
        said = line(text, "" if main else MUTED, _TURN_WIDTH if main else _CONTEXT_WIDTH)
        if start >= 0 and (at := said.plain.find(shown := shorten(quote, _TURN_WIDTH))) >= 0:
            said = said.stylize(f"bold {MEMORY}", at, at + len(shown))
        name = line(speaker_name(turn.speaker), f"bold {MUTED}", _NAME_WIDTH)
        lines.append(labelled(name + " " * max(2, 6 - name.cell_length), said))
    return stack(*lines)


def timeline(facts: Sequence[Fact], now: datetime) -> Content:
    dates = [day(fact.said_at, now) for fact in facts]
    width = max(map(len, dates)) + 2
    rows = zip(dates, map(fact_line, facts), strict=True)
    return stack(*(labelled(ink(date.ljust(width), MUTED) + shown[:2], shown[2:]) for date, shown in rows))


def story(found: Explanation, guesses: Sequence[Fact], now: datetime) -> Content:
    fact = found.fact
    parts = [ink(fact.text, f"bold italic {GUESS}" if fact.origin == "inferred" else "bold"), _standing(fact, now)]
    parts += [line(f"Answers: {fact.question}", MUTED)] * bool(fact.question)
    if fact.origin == "inferred":
        parts += [heading("Guessed from"), *(fact_line(other) for other in found.timeline if other.id in fact.parents)]
    elif len(found.timeline) > 1:
        parts += [heading("Timeline"), timeline(found.timeline, now)]
    said = {turn.conversation: turn.said_at for turn in found.dialogue if turn.id in fact.sources}
    for conversation, moment in said.items():
        turns = [turn for turn in found.dialogue if turn.conversation == conversation]
        parts += [heading(f"Said {day_and_time(moment, now)}"), dialogue(turns, fact.sources, fact.quote)]
    if fact.quote and not said:
        parts += [heading("From the words"), ink(f"“{fact.quote}”")]
    if guesses:
        parts += [heading("Guesses"), *map(fact_line, guesses)]
    if found.refinements:
        parts += [heading("Refinements"), *(_refinement(refinement, now) for refinement in found.refinements)]
    return stack(*parts)


def _standing(fact: Fact, now: datetime) -> Content:
    origins = {
        "stated": f"{speaker_name(fact.speaker)} said this",
        "inferred": "A guess, which nobody said",
        "refined": "Put together from what was said",
    }
    marks = ["Your wording" if fact.edited else origins[fact.origin], day(fact.said_at, now)]
    marks += ["pinned"] * fact.pinned
    if fact.status != "current":
        marks.append(f"{fact.status} {day(fact.ended_at or fact.updated_at, now)}\n{fact.reason}")
    elif fact.expires_at:
        marks.append(f"lapses {day(fact.expires_at, now)}")
    return ink(" · ".join(marks), MUTED)


def _refinement(refinement: Refinement, now: datetime) -> Content:
    state = " (undone)" if refinement.undone else " (yours to settle)" if refinement.open else ""
    told = ink(f"{_STRATEGIES[refinement.strategy]}{state}. ") + line(refinement.rationale, MUTED, _TURN_WIDTH)
    return labelled(ink(f"{day(refinement.made_at, now)}  ", MUTED), told)
