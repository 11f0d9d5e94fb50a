"""When a reminder is to fire: which of a request's times say so, and the slots that they fill."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from assistant.language.rrules import step_within_a_day
from assistant.language.terms import keywords
from assistant.language.when.finding import Mention, combined, latest, without
from assistant.language.when.parts import When
from assistant.tasks.actions.clauses import OF_THE_SUBJECT, Clause
from assistant.tasks.moments import slot_values

# Taken when only a day is named. The notice shows it, so it costs one question fewer than asking.
USUAL_TIME = "09:00"
_MORE = re.compile(r"(?i) (?:about|re|with) ([^,.;!?]+)")
_GAP = re.compile(r"[\s,(-]*")


def text_and_time(clause: Clause) -> tuple[str, When]:
    """A time that belongs to the subject ("book the table for Friday") stays in the text."""
    text, (start, end) = clause.text, clause.spans.subject
    usable = [mention for mention in clause.times if not mention.describing]
    for mention in usable if end else ():
        if mention.start >= end and _GAP.fullmatch(text, end, mention.start):
            # What follows the time may still be part of it: "ring Jo at ten about the keys".
            more = _MORE.match(text, mention.end)
            end = more.end() if more and keywords(more[1]) and text[start:end].strip() else mention.end
    inside = [mention for mention in usable if start <= mention.start < end]
    chosen = _scheduling(text, start, [mention for mention in usable if mention not in inside], inside)
    when = latest(text, chosen)
    others = [mention for mention in clause.times if mention not in chosen]
    if when.before or not chosen:
        when = when.filled_from(combined(m for m in others if when.before or m.when.clock))
    elif not (when.day or when.after or when.repeat) and end <= chosen[0].start:
        # "I have physio on Monday at ten, remind me at nine."
        when = replace(when, day=combined(others).day)
    cut = [replace(m, start=m.start - start, end=m.end - start) for m in chosen if m in inside]
    subject = re.sub(r"\s+(?=[,.;!?])", "", without(text[start:end], cut)).strip(" ,;:.!?–—-(")
    if not text[:start].strip() and subject.split()[1:2] == ["me"]:
        subject = subject.replace(" me", "", 1)  # The request's own verb is what to do: "wake me up".
    return subject + '"' * (subject.count('"') % 2), when


def _scheduling(text: str, start: int, beside: Sequence[Mention], inside: Sequence[Mention]) -> list[Mention]:
    """Those outside the subject, and of those inside it, the last ones that add something."""
    # "At five, remind me that the shop shuts at noon": a statement keeps its own times.
    if beside and beside[0].when.clock and text[:start].endswith("that "):
        return list(beside)
    chosen = list(beside)
    latest_first = inside[::-1]
    for mention in sorted(latest_first, key=lambda mention: bool(OF_THE_SUBJECT.match(text, mention.start))):
        have, more = combined(chosen), mention.when
        overlaps = (have.day and more.day) or (have.clock and (more.clock or more.part)) or (have.repeat and more.day)
        complete = have.after or (have.before and not more.before)
        subjects = text[: mention.start].endswith(" to ") or (
            OF_THE_SUBJECT.match(text, mention.start) and not (more.until or more.lasting)
        )
        if not chosen or not (overlaps or complete or subjects):
            chosen.append(mention)
    return chosen


def timing(when: When, now: datetime, known: dict[str, str], about: str) -> dict[str, str]:
    """The slots that `when` changes. An empty value clears one of those `known`, which no longer fits."""
    values = slot_values(when, now, known, about)
    if "time" in values and "date" not in values and known.get("date", "9") < f"{now:%F}":
        values["date"] = ""
    if "repeat" in values and "date" not in values and known.get("date") and "BY" in values["repeat"]:
        values["date"] = ""
    if values.keys() & {"date", "repeat"} and "time" not in values | known:
        if wait := step_within_a_day(values.get("repeat", "")):
            return slot_values(When(after=wait), now, {}) | values
        if values.get("date") != f"{now:%F}" or f"{now:%H:%M}" < USUAL_TIME:
            values["time"] = USUAL_TIME
    return values
