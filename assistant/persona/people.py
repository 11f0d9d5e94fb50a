"""The people and pets in the user's life. Each is the facts about them, so they are forgotten with those facts."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from assistant.core.errors import InputError
from assistant.core.records import USER, Fact, derived_id, new_id
from assistant.language.terms import fold, term_set
from assistant.memory.home import Home


@dataclass(frozen=True)
class Person:
    id: str
    name: str
    """Empty for someone who has only been called "my sister"."""
    other_names: tuple[str, ...]
    relation: str
    """What they are to the user, as last said. May be empty."""
    facts: tuple[Fact, ...]
    """Oldest first, the ended ones included."""

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.other_names) if self.name else ()

    @property
    def roles(self) -> set[str]:
        return {fact.person_role for fact in self.facts if fact.person_role}

    @property
    def label(self) -> str:
        return self.name or (f"your {self.relation}" if self.relation else "someone")

    @property
    def introduction(self) -> str:
        return f"{self.name} is my {self.relation}." if self.name and self.relation else ""


def gathered(facts: Iterable[Fact]) -> list[Person]:
    """The people whom some facts are about, the most spoken of first."""
    groups: dict[str, list[Fact]] = defaultdict(list)
    for fact in sorted((f for f in facts if f.person and f.status != "retracted"), key=lambda f: (f.said_at, f.id)):
        groups[fact.person].append(fact)
    people = []
    for id, own in groups.items():
        name, *others = list({fold(f.person_name): f.person_name for f in own if f.person_name}.values()) or [""]
        roles = [fact.person_role for fact in own if fact.person_role]
        people.append(Person(id, name, tuple(others), roles[-1] if roles else "", tuple(own)))
    return sorted(people, key=lambda person: (-len(person.facts), person.label, person.id))


def known_people(home: Home) -> Sequence[Person]:
    return home.store.derived("people", (Fact,), lambda: gathered(home.store.having(Fact, _is_of_another)))


def _is_of_another(fact: Fact) -> bool:
    return fact.speaker == USER and bool(fact.person)


def mentioned(people: Iterable[Person], text: str) -> list[Person]:
    """Those whom a text calls by a name, or by what they are to the speaker."""
    said = term_set(text)
    return [person for person in people if any(term_set(word) <= said for word in (*person.names, *person.roles))]


def identify(people: Sequence[Person], name: str, role: str, fact_id: str) -> str:
    """The id of the person meant, which is new if they are. Only an only sister is "my sister"."""
    named = [person for person in people if name and any(_same_name(name, other) for other in person.names)]
    alike = [person for person in people if role and term_set(role) in map(term_set, person.roles)]
    # "My brother Sam" and "my colleague Sam" are two people. They can be merged if they are not.
    fitting = [person for person in named if person in alike or not (role and person.roles)]
    fitting = fitting or [person for person in alike if not (name and person.name)]
    if fitting and (named or len(fitting) == 1):
        return fitting[0].id
    return next((person.id for person in fitting if not person.name), derived_id("person", fact_id))


def _same_name(one: str, other: str) -> bool:
    return term_set(one) <= term_set(other) or term_set(other) <= term_set(one)


def own_names(facts: Iterable[Fact]) -> list[str]:
    """What a speaker is called, from their facts."""
    told = (fact.text for fact in facts if fact.topic == "name" and not fact.person and fact.status == "current")
    return [word.strip(".,") for text in told for word in text.split()[1:] if word.istitle() and word != "I"]


class People:
    """A person is named by a name, a relation, or the start of their id."""

    def __init__(self, home: Home) -> None:
        self._home = home

    def find(self, who: str) -> Person:
        people, sought = known_people(self._home), fold(who.strip()).removeprefix("my ")
        found = [person for person in people if sought in map(fold, (*person.names, *person.roles))]
        found = found or [person for person in people if sought and person.id.startswith(sought)]
        if len(found) > 1:
            listed = ", ".join(f"{person.id[:8]} ({person.relation or person.label})" for person in found)
            raise InputError(f"'{who}' could be {len(found)} people. Give one of their ids: {listed}.")
        if not found:
            raise InputError(f"Kith knows nobody as '{who}'. `kith people` lists those whom it does.")
        return found[0]

    def merge(self, one: str, other: str) -> Person:
        kept, joining = self.find(one), self.find(other)
        if kept.id == joining.id:
            raise InputError(f"'{one}' and '{other}' are the same person already.")
        return self._move(joining.facts, kept.id)

    def split(self, who: str, parts: Sequence[str]) -> Person:
        """Make another person of some of their facts. A part is one of their names or relations, or a fact's id."""
        person, moving = self.find(who), list[Fact]()
        for part in map(fold, parts):
            found = [f for f in person.facts if part and part in (fold(f.person_name), fold(f.person_role))]
            if not (found := found or [fact for fact in person.facts if part and fact.id.startswith(part)]):
                raise InputError(f"'{part}' is no name, relation or fact id of {person.label}'s.")
            moving += found
        if not 0 < len(set(moving)) < len(person.facts):
            raise InputError(f"To split {person.label} in two, choose some of their facts, but not all.")
        return self._move(moving, new_id())

    def _move(self, facts: Sequence[Fact], id: str) -> Person:
        now = self._home.stamp()
        self._home.store.write([replace(fact, person=id, updated_at=now) for fact in facts], unchanged=facts)
        return self.find(id)
