"""Times given by something on the agenda: "two days before Ana's birthday"."""

import re
from dataclasses import replace
from datetime import timedelta
from itertools import takewhile

from assistant.core.agenda import AgendaEntry
from assistant.language.numbers import NUMBER
from assistant.language.terms import keywords, term_set
from assistant.language.when.clocks import LENGTH, PARTS
from assistant.language.when.finding import Mention, combined
from assistant.language.when.loose import loose_length
from assistant.language.when.parts import When
from assistant.memory.home import Home
from assistant.tasks.actions.clauses import Clause
from assistant.tasks.agenda.gathering import agenda
from assistant.tasks.agenda.told import told

_OFFSET = re.compile(
    rf"(?i)\b(?:(?:on )?the (?P<part>{'|'.join(PARTS)}|day|week)|(?P<length>{LENGTH}|(?:{NUMBER}|a couple of|an?)"
    r" (?:day|week|fortnight)s?)) (?P<side>before(?:hand)?|ahead of|after|of)\b ?|on "
)
# The name of a thing runs from its article or owner to the next small word, mark or request.
_THING = re.compile(r"(?i)(?:(?:my|our|the) )?(?:\w[\w']* ?){1,5}")
_POINTING = re.compile(r"(?i)(?:the|his|her|their) \w+$")
_DAYS_SEARCHED, _JUST_NOW = 400, timedelta(minutes=15)


def anchored(home: Home, clause: Clause) -> tuple[Clause, str]:
    """The clause with such a phrase as one of its times, and the words that name the thing, if there are any.

    If the thing's day is unknown, the time holds only how far from it the reminder is to be.
    """
    for offset in _OFFSET.finditer(clause.text):
        named = _thing(clause, offset.end())
        pointing = offset["side"] and (_POINTING.match(named) if named else offset["side"] != "of")
        start, end = offset.start(), offset.start() + len((offset[0] + named).rstrip())
        # With no name, the phrase may have been read as one with the time that follows it.
        others = [
            replace(m, start=end, when=replace(m.when, before=None)) if m.start < end < m.end else m
            for m in clause.times
            if m.end <= start or m.start >= end or (m.end > end and not named) or (m.when.day and not named)
        ]
        given, apart = combined(others), _apart(offset)
        if not (named or pointing) or given.day or given.repeat or given.after:
            continue
        # In the middle of a request, "on" mostly means something else: "check on the cake".
        any_kind = offset["side"] or not start or clause.text[:start].endswith("me ")
        entries = [e for e in agenda(home, days=_DAYS_SEARCHED) if e.day and (any_kind or e.kind == "occasion")]
        if entry := (named and _fitting(named, entries)) or (pointing and _just_told(home, entries)):
            when = _when(entry, apart)
        elif named and apart and not (given.clock and apart % timedelta(1)):
            when = When(before=-apart)
        else:
            continue
        when = replace(when, part=given.part or PARTS.get((offset["part"] or "").lower()))
        return replace(clause, times=sorted([*others, Mention(start, end, when)], key=lambda m: m.start)), named
    return clause, ""


def _thing(clause: Clause, start: int) -> str:
    if any(m.start <= start + len("the ") and m.end > start for m in clause.times if not m.when.before) or not (
        found := _THING.match(clause.text, start, min([m.start for m in clause.times if m.start >= start] or [999]))
    ):
        return ""
    first, *others = found[0].split()
    if not (keywords(first) or _POINTING.match(f"{first} thing") or first.lower() in ("my", "our")):
        return ""
    named = " ".join([first, *takewhile(lambda word: keywords(word) and not word.lower().startswith("remind"), others)])
    return named if keywords(named) else ""


def _fitting(named: str, entries: list[AgendaEntry]) -> AgendaEntry | None:
    """A thing may have been told in other words: "Ana was born on 3 May", "my thesis is due on 3 May"."""
    wanted, kind = keywords(named), {"birthday", "bday"}
    if kind.intersection(wanted[-1:]):
        whose = set(wanted) - kind
        occasions = [entry for entry in entries if entry.kind == "occasion" and "anniversary" not in entry.text.lower()]
        mine = [entry for entry in occasions if re.match(r"(?i)\W*(?:i |my (?:birthday|bday|date))", entry.text)]
        return next((entry for entry in occasions if whose <= term_set(entry.text)) if whose else iter(mine), None)
    # The last word may only say what kind of thing it is. What is on the calendar comes before a reminder about it.
    for needed in (wanted, wanted[:-1]):
        if fits := [entry for entry in entries if needed and term_set(entry.text).issuperset(needed)]:
            return min(fits, key=lambda entry: entry.kind == "reminder")
    return None


def _just_told(home: Home, entries: list[AgendaEntry]) -> AgendaEntry | None:
    """What "the day before" or "his birthday" goes by: the last dated thing spoken of, if that was just now."""
    lately = {one.id: one.said_at for one in told(home) if home.now() - one.said_at < _JUST_NOW}
    return max((entry for entry in entries if entry.id in lately), key=lambda entry: lately[entry.id], default=None)


def _apart(offset: re.Match[str]) -> timedelta:
    length = loose_length(offset["length"] or "") or timedelta(7 if (offset["part"] or "").lower() == "week" else 1)
    return length * {"of": 0, "after": 1}.get((offset["side"] or "of").lower(), -1)


def _when(entry: AgendaEntry, apart: timedelta) -> When:
    assert entry.day
    if entry.at and apart % timedelta(1):
        at = entry.at + apart
        return When(day=at.date(), clock=(at.hour, at.minute), exact=True)
    return When(day=entry.day + timedelta(int(apart / timedelta(1))))
