"""Where a time is expected, a bare number is an hour and a bare length is a wait."""

import re
from datetime import datetime, timedelta

from assistant.language.numbers import NUMBER, number
from assistant.language.when.clocks import HOUR_AND_MINUTE, LENGTH, length
from assistant.language.when.finding import combined, latest, mentions
from assistant.language.when.parts import When

_DAYS = rf"\b(?P<count>{NUMBER}|a couple of|an?) (?P<unit>day|week|fortnight)s?\b"
_HALVES = {"a": 6, "p": 18}


def loose_length(text: str) -> timedelta | None:
    text = re.sub(r"(?i)\banother (?=hour|day|week)", "an ", re.sub(r"(?i) more\b", "", text))
    if found := re.search(_DAYS, text, re.IGNORECASE):
        return timedelta(number(found["count"]) * {"d": 1, "w": 7, "f": 14}[found["unit"][0].lower()])
    found = re.search(rf"(?<![\w:.]){LENGTH}", text, re.IGNORECASE)
    return length(found[0]) if found else None


def loose_time(text: str, now: datetime) -> When:
    """What follows "not" is the time that is being corrected, and is left out."""
    text = re.sub(r"(?i)\bnot (?:at |on )?[\w:.]+(?: ?[ap]m)?", " ", text)
    found = mentions(text, now)
    when = latest(text, found)
    if when.clock or when.after or when.impossible:
        return when
    if not found and (wait := loose_length(text)):
        return When(after=wait)
    for bare in reversed(list(re.finditer(rf"(?i)(?<![\w:.])(?!one\b){HOUR_AND_MINUTE}(?!\w)", text))):
        if not any(mention.start <= bare.start() < mention.end for mention in found):
            return when.filled_from(combined(mentions(f"at {bare[0]}", now)))
    half = re.search(r"(?i)(?<!\bi )\b([ap])\.?m\W*$", text)
    return when.filled_from(When(part=_HALVES[half[1].lower()])) if half else when
