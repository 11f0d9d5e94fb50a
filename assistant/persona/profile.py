"""Keeping the profile in step with the facts. Its lines are the facts' own words, so it can claim nothing more."""

from collections import defaultdict
from dataclasses import replace
from functools import lru_cache
from typing import get_args

from assistant.core.errors import InputError
from assistant.core.profile import Heading, Profile, ProfileLine
from assistant.core.records import USER, Fact, derived_id
from assistant.core.text import storable
from assistant.memory.home import Home
from assistant.memory.terms import words
from assistant.persona.profile_headings import heading_of

HEADINGS: tuple[Heading, ...] = get_args(Heading)
# A biography is a paragraph. What it leaves out is still found by recall.
_BIOGRAPHY_LINES = 12
_LONGEST_LINE = 500


def read_profile(home: Home) -> Profile:
    """The visible lines. One whose facts have all ended is left out at once, without waiting for a refresh."""
    lines, now = [line for line in home.store.all(ProfileLine) if not line.hidden], home.now()
    facts = home.store.get_many(Fact, [id for line in lines for id in line.facts])
    held = {id: fact.said_at for id, fact in facts.items() if fact.holds_at(now)}
    lines = [line for line in lines if line.edited or not held.keys().isdisjoint(line.facts)]
    return Profile(tuple(sorted(lines, key=lambda line: (HEADINGS.index(line.heading), line.updated_at, line.text))))


def waiting(home: Home) -> int:
    put, delete = _changes(home)
    return len(put) + len(delete)


def step(home: Home) -> int:
    """Write only the lines that changed, and return how many."""
    with home.store.database.locked():
        put, delete = _changes(home)
        home.store.write(put, delete=delete)
    return len(put) + len(delete)


@lru_cache(maxsize=50_000)
def filed(text: str) -> tuple[Heading, str] | None:
    """The heading and the id of the line that a fact makes, if it makes one."""
    heading = heading_of(text)
    return (heading, derived_id("profile", *words(text))) if heading else None


def _changes(home: Home) -> tuple[list[ProfileLine], list[str]]:
    return home.store.derived("profile changes", (Fact, ProfileLine), lambda: _lines_out_of_step(home))


def _lines_out_of_step(home: Home) -> tuple[list[ProfileLine], list[str]]:
    stored = {line.id: line for line in home.store.all(ProfileLine)}
    groups: dict[tuple[Heading, str], list[Fact]] = defaultdict(list)
    for fact in home.store.all(Fact):
        lasting = fact.status == "current" and fact.expires_at is None
        if fact.speaker == USER and fact.origin != "inferred" and lasting and (place := filed(fact.text)):
            groups[place].append(fact)
    biography = [place for place in groups if place[0] == "biography"]
    biography.sort(key=lambda place: (max(map(_prominence, groups[place])), place), reverse=True)
    for place in biography[_BIOGRAPHY_LINES:]:
        del groups[place]
    put = []
    for (heading, id), facts in groups.items():
        first = min(facts, key=lambda fact: (fact.learned_at, fact.id))
        ids, old = tuple(sorted(fact.id for fact in facts)), stored.pop(id, None)
        if old is None or not (old.edited or (old.heading, old.facts) == (heading, ids)):
            # Dated by its facts, so that two laptops write the same line and any edit is newer.
            put.append(ProfileLine(id=id, heading=heading, text=first.text, facts=ids, updated_at=first.learned_at))
    return put, [id for id, line in stored.items() if not line.edited]


def _prominence(fact: Fact) -> tuple[bool, bool, int, float]:
    """Pinned facts first, then who and where the user is, then what was said most often, then the latest."""
    central = not {"name", "live", "moved", "work", "born", "old"}.isdisjoint(words(fact.text))
    return fact.pinned, central and fact.text.startswith(("I", "My name")), len(fact.sources), fact.said_at.timestamp()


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
                id = derived_id("profile", *(words(text) or [text]))
                facts = old.facts if (old := self._home.store.get(ProfileLine, id)) else ()
                return self._save(
                    ProfileLine(id=id, heading=known, text=text, facts=facts, updated_at=self._home.now())
                )
        raise InputError(f"The profile has no heading '{heading}'. The headings are {', '.join(HEADINGS)}.")

    def _save(self, line: ProfileLine, *unchanged: ProfileLine) -> ProfileLine:
        line = replace(line, edited=True, updated_at=self._home.now())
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
