"""Keeping the profile in step with the facts. Its lines are the facts' own words, so it can claim nothing more."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import TypeVar, cast, get_args

from assistant.core.errors import InputError
from assistant.core.profile import Heading, Profile, ProfileLine
from assistant.core.records import USER, Category, Fact, Record, derived_id
from assistant.core.text import storable
from assistant.language.terms import words
from assistant.memory.home import Home

R = TypeVar("R", bound=Record)

HEADINGS: tuple[Heading, ...] = get_args(Heading)
# What a friend would say first, and how many lines of each. What is left out is still found by recall.
_BIOGRAPHY = {
    "name": 1,
    "age": 1,
    "job": 2,
    "study": 1,
    "home": 2,
    "origin": 1,
    "relationship": 1,
    "pet": 3,
    "family": 6,
}
_BIOGRAPHY_PLACES = {topic: place for place, topic in enumerate(_BIOGRAPHY)}
_BY_CATEGORY: dict[Category, Heading] = {"limit": "constraints", "instruction": "instructions", "plan": "now"}
_BY_TOPIC: dict[str, Heading] = {"likes": "likes", "favourite": "likes", "dislikes": "dislikes", "routine": "routines"}
_BY_TOPIC |= {"preference": "preferences", "interest": "interests"}
_LONGEST_LINE = 500


def read_profile(home: Home, *headings: Heading) -> Profile:
    """The visible lines, of all headings or of some. One whose facts have all ended is left out at once."""
    lines = [line for line in home.store.grouped(ProfileLine, _keys_of_line, headings or HEADINGS) if not line.hidden]
    now = home.now()
    facts = home.store.get_many(Fact, [id for line in lines for id in line.facts])
    held = {id: fact.said_at for id, fact in facts.items() if fact.holds_at(now)}
    lines = [line for line in lines if line.edited or not held.keys().isdisjoint(line.facts)]

    def place(line: ProfileLine) -> tuple[object, ...]:
        topics = (_BIOGRAPHY_PLACES.get(facts[id].topic, len(_BIOGRAPHY)) for id in line.facts if id in facts)
        return HEADINGS.index(line.heading), min(topics, default=len(_BIOGRAPHY)), line.updated_at, line.text

    return Profile(tuple(sorted(lines, key=place)))


def waiting(home: Home) -> int:
    put, delete = _changes(home)
    return len(put) + len(delete)


def step(home: Home) -> int:
    """Write only the lines that changed, and return how many."""
    with home.store.database.locked():
        put, delete = _changes(home)
        home.store.write(put, delete=delete)
    return len(put) + len(delete)


def heading_of(fact: Fact) -> Heading | None:
    """None for what is no part of a profile, such as a passing event or a friend's taste in films."""
    if fact.speaker != USER or fact.origin == "inferred" or fact.status != "current":
        return None
    if heading := _BY_CATEGORY.get(fact.category):
        return heading
    if fact.category not in ("lasting", "preference"):
        return None
    if fact.person:
        return "biography" if fact.person_name and fact.person_role else None
    return "biography" if fact.topic in _BIOGRAPHY else _BY_TOPIC.get(fact.topic)


def under_heading(home: Home, heading: Heading) -> list[Fact]:
    return home.store.grouped(Fact, _keys_of_fact, [heading])


def lines_of(home: Home, facts: Iterable[Fact]) -> list[ProfileLine]:
    """The lines that stand for any of some facts, hidden ones included."""
    return home.store.grouped(ProfileLine, _keys_of_line, [("fact", fact.id) for fact in facts])


def _keys_of_fact(fact: Fact) -> list[Hashable]:
    return [heading, ("line", _line_id(fact.text))] if (heading := heading_of(fact)) else []


def _keys_of_line(line: ProfileLine) -> list[Hashable]:
    return [line.heading, *(("fact", id) for id in line.facts)]


@lru_cache(maxsize=50_000)
def _line_id(text: str) -> str:
    return derived_id("profile", *(words(text) or [text]))


@dataclass
class _InStep:
    """The records as they were when the profile was last found to need no change."""

    facts: Mapping[str, Fact] = field(default_factory=dict)
    lines: Mapping[str, ProfileLine] = field(default_factory=dict)


def _changes(home: Home) -> tuple[list[ProfileLine], list[str]]:
    return home.store.derived("profile changes", (Fact, ProfileLine), lambda: _lines_out_of_step(home))


def _lines_out_of_step(home: Home) -> tuple[list[ProfileLine], list[str]]:
    """Only the biography, whose lines compete for room, and the lines whose records have been written since."""
    store = home.store
    before, facts, stored = store.derived("profile in step", (), _InStep), store.by_id(Fact), store.by_id(ProfileLine)
    written = _differing(before.facts, facts)
    ids = {_line_id(fact.text) for fact in written if heading_of(fact)}
    ids |= {line.id for line in (*lines_of(home, written), *_differing(before.lines, stored))}
    biography = _biography(under_heading(home, "biography"))
    ids |= {_line_id(fact.text) for fact in biography}
    ids |= {line.id for line in store.grouped(ProfileLine, _keys_of_line, ["biography"])}
    others = [
        f for f in store.grouped(Fact, _keys_of_fact, [("line", id) for id in ids]) if heading_of(f) != "biography"
    ]
    groups: dict[tuple[Heading, str], list[Fact]] = defaultdict(list)
    for fact in sorted((*biography, *others), key=_prominence, reverse=True):
        groups[cast(Heading, heading_of(fact)), _line_id(fact.text)].append(fact)
    left, put = {id: stored[id] for id in ids if id in stored}, []
    for (heading, id), group in groups.items():
        first = min(group, key=lambda fact: (fact.learned_at, fact.id))
        own, old = tuple(sorted(fact.id for fact in group)), left.pop(id, None)
        if old is None or not (old.edited or (old.heading, old.facts) == (heading, own)):
            # Dated by its facts, so that two laptops write the same line and any edit is newer.
            put.append(ProfileLine(id=id, heading=heading, text=first.text, facts=own, updated_at=first.learned_at))
    delete = [
        id for id, line in left.items() if not (line.edited or any(_is_unread(facts.get(id)) for id in line.facts))
    ]
    if not (put or delete):
        before.facts, before.lines = facts, stored
    return put, delete


def _differing(before: Mapping[str, R], now: Mapping[str, R]) -> list[R]:
    """Both forms of each record that was written. The store hands out the same object until then."""
    return [
        record
        for one, other in ((before, now), (now, before))
        for id, record in one.items()
        if other.get(id) is not record
    ]


def _is_unread(fact: Fact | None) -> bool:
    """A line of an earlier version stays until its facts have been read again."""
    return fact is not None and fact.status == "current" and not fact.category


def _biography(facts: Iterable[Fact]) -> list[Fact]:
    """Those that there is room for."""
    chosen: dict[str, list[Fact]] = {}
    room, introduced = dict(_BIOGRAPHY), set[str]()
    for fact in sorted(facts, key=_prominence, reverse=True):
        if (id := _line_id(fact.text)) not in chosen:
            topic = fact.topic if not fact.person or fact.topic == "pet" else "family"
            if not room[topic] or fact.person in introduced:
                continue
            room[topic] -= 1
            introduced.update(filter(None, [fact.person]))
        chosen.setdefault(id, []).append(fact)
    return [fact for group in chosen.values() for fact in group]


def _prominence(fact: Fact) -> tuple[bool, int, float, str]:
    """Pinned facts first, then what was said most often, then the latest."""
    return fact.pinned, len(fact.sources), fact.said_at.timestamp(), fact.id


class ProfileEditor:
    """The user's own changes, which no refresh touches. The start of a line's id is enough."""

    def __init__(self, home: Home) -> None:
        self._home = home

    def edit(self, line_id: str, text: str) -> ProfileLine:
        old = self._find(line_id)
        return self._save(replace(old, text=_checked(text), hidden=False), old)

    def hide(self, line_id: str) -> ProfileLine:
        old = self._find(line_id)
        return self._save(replace(old, hidden=True), old)

    def add(self, heading: str, text: str) -> ProfileLine:
        for known in HEADINGS:
            if known == heading:
                text = _checked(text)
                id = _line_id(text)
                facts = old.facts if (old := self._home.store.get(ProfileLine, id)) else ()
                return self._save(
                    ProfileLine(id=id, heading=known, text=text, facts=facts, updated_at=self._home.stamp())
                )
        raise InputError(f"The profile has no heading '{heading}'. The headings are {', '.join(HEADINGS)}.")

    def _save(self, line: ProfileLine, *unchanged: ProfileLine) -> ProfileLine:
        line = replace(line, edited=True, updated_at=self._home.stamp())
        self._home.store.write([line], unchanged=unchanged)
        return line

    def _find(self, line_id: str) -> ProfileLine:
        found = [line for line in self._home.store.all(ProfileLine) if line_id and line.id.startswith(line_id.lower())]
        if len(found) != 1:
            problem = "More than one line" if found else "No line"
            raise InputError(f"{problem} of the profile has an id that starts with '{line_id}'. See `kith profile`.")
        return found[0]


def _checked(text: str) -> str:
    line = " ".join(storable(text).split())
    if not 0 < len(line) <= _LONGEST_LINE:
        raise InputError(f"A line of the profile takes 1 to {_LONGEST_LINE} characters. To remove one, hide it.")
    return line
