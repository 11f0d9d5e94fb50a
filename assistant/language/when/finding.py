"""Finding the words of a sentence that say when, and telling them from words that only mention a time."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import reduce

from assistant.language.terms import written_words
from assistant.language.when import clocks, days, repeats
from assistant.language.when.parts import When

_LINK = r"(?:\b(?:on|at|by|for|around|about|starting|beginning|from|come|over|due|and|of|sometime|until|till)\s+|@\s*)"
_LEADING = re.compile(rf"{_LINK}{{1,3}}$", re.IGNORECASE)
_BETWEEN = re.compile(rf"[\s,(-]*(?:(?:sharp|the|in)\s+|{_LINK})*", re.IGNORECASE)
# "The 3pm meeting", "my morning pills", "Friday's report": a time that describes a thing.
_DESCRIBING = re.compile(r"\b(?:the|my|our|your|his|her|their|an?|last|good|\w+['’]s)\s+$", re.IGNORECASE)


@dataclass(frozen=True)
class Mention:
    """A run of words about time, with the prepositions that lead into it."""

    start: int
    end: int
    when: When
    describing: bool = False


def mentions(text: str, now: datetime) -> list[Mention]:
    """From left to right. Neighbours that complete each other, as in "Friday at six", are one mention."""
    joined: list[Mention] = []
    for found in _phrases(text, now):
        last = joined[-1] if joined else None
        if last and found.when.clock and text[last.start :].lower().startswith(("after", "before")) and last.when.part:
            # Beside an exact time, "after dinner" is part of what to do.
            joined.append(found)
        elif last and _BETWEEN.fullmatch(text, last.end, found.start) and not _clash(last.when, found.when):
            joined[-1] = replace(last, end=found.end, when=last.when.filled_from(found.when))
        else:
            joined.append(found)
    return [_in_place(text, mention) for mention in joined]


def combined(found: Iterable[Mention]) -> When:
    """What the mentions say together. The earlier wins."""
    return reduce(When.filled_from, (mention.when for mention in found), When())


def latest(text: str, found: Iterable[Mention]) -> When:
    """People correct themselves as they go, so the later wins. One that follows "not" is what they correct."""
    meant = [mention for mention in found if not text[: mention.start].lower().endswith("not ")]
    return combined(sorted(meant, key=lambda mention: -mention.start))


def without(text: str, found: Iterable[Mention]) -> str:
    for mention in sorted(found, key=lambda mention: -mention.start):
        text = text[: mention.start] + " " + re.sub(r"^\s*(?:sharp\b|\))", "", text[mention.end :])
    return " ".join(text.split())


def _phrases(text: str, now: datetime) -> list[Mention]:
    found = []
    for phrase in (*repeats.PHRASES, *days.PHRASES, *clocks.PHRASES):
        for match in phrase.pattern.finditer(text):
            try:
                when = phrase.read(match, now)
            except (ValueError, OverflowError):
                when = When(impossible=match[0])
            if when and when.day and f" {text[: match.start()]}".lower().endswith((" until ", " till ")):
                when = When(until=when.day)
            if when:
                found.append(Mention(match.start(), match.end(), when))
    kept: list[Mention] = []
    for mention in sorted(found, key=lambda mention: mention.start - mention.end):
        if all(mention.end <= other.start or other.end <= mention.start for other in kept):
            kept.append(mention)
    return sorted(kept, key=lambda mention: mention.start)


def _clash(one: When, other: When) -> bool:
    return bool((one.day and other.day and one.day != other.day) or (one.clock and other.clock))


def _in_place(text: str, mention: Mention) -> Mention:
    before, after = text[: mention.start], text[mention.end :]
    bare_part = text[mention.start : mention.end].lower() in clocks.PARTS
    describing = bool(
        re.match(r"['’]s\b", after)
        or (_DESCRIBING.search(before) and re.match(r"\s+(?!reminder|alarm|nudge|alert|to\b)[a-z]", after, re.I))
        or (bare_part and written_words(after) and not re.match(r"\W+(?:please|is|would|works)\b", after))
    )
    leading = None if describing else _LEADING.search(before)
    return replace(mention, start=leading.start() if leading else mention.start, describing=describing)
