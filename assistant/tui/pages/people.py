"""The people and pets in the user's life."""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from assistant import Person
from assistant.core.errors import InputError
from assistant.core.records import Fact
from assistant.language.terms import fold
from assistant.tui.attempts import attempted, toast
from assistant.tui.forgetting import forget
from assistant.tui.ink import FAINT, MUTED, count, heading, ink, line, stack
from assistant.tui.pages.page import Page
from assistant.tui.pages.stories import timeline
from assistant.tui.widgets.dialogs import Choose, Tick
from assistant.tui.widgets.picker import Row

_NAME_WIDTH = 20


class PeoplePage(Page[Person]):
    NAME, NOUN, SEARCHABLE = "People", "person", True
    EMPTY = "Nobody yet. Tell Kith of the people and pets in your life, and it finds them while you are idle."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("m", "merge", "merge"),
        Binding("s", "split", "split"),
        Binding("f", "forget", "forget"),
    ]

    async def load(self, query: str) -> Sequence[Person]:
        return await self.memory.people(query)

    def row(self, person: Person) -> Row:
        name = line(_name(person))
        padding = " " * max(2, _NAME_WIDTH - name.cell_length)
        return name + padding + line(_known_as(person), MUTED), ink(count(len(_current(person)), "fact"), FAINT)

    async def detail(self, person: Person) -> Content:
        parts = [ink(_name(person), "bold"), *[ink(_known_as(person), MUTED)] * bool(_known_as(person))]
        ended = [fact for fact in person.facts if fact.status != "current"]
        for title, facts in (("Facts", _current(person)), ("No longer so", ended)):
            parts += [heading(title), timeline(facts[::-1], self.now)] if facts else []
        return stack(*parts)

    @attempted
    async def action_merge(self) -> None:
        if not (person := self.current):
            return
        others = [other for other in await self.memory.people() if other.id != person.id]
        if not others:
            raise InputError("Kith knows nobody else to merge them with.")
        # Two may share a name and a relation, and then only a fact tells them apart.
        options = [" · ".join(filter(None, (_name(one), _known_as(one), one.facts[-1].text))) for one in others]
        if (index := await self.app.ask(Choose(f"{_name(person)} is the same person as", options))) is not None:
            merged = await self.memory.merge_people(person.id, others[index].id)
            toast(self.app, "Merged. Press s to split them again.")
            self.reload(merged.id)

    @attempted
    async def action_split(self) -> None:
        if not (person := self.current):
            return
        if len(person.facts) < 2:
            raise InputError("It takes two facts to make two people, and there is only one.")
        parts = _parts(person)
        if ticked := await self.app.ask(Tick("Which of these are about someone else?", [text for text, _ in parts])):
            ids = [fact.id for index in ticked for fact in parts[index][1]]
            self.reload((await self.memory.split_person(person.id, ids)).id)

    @attempted
    async def action_forget(self) -> None:
        if person := self.current:
            await forget(self.app, person=person.id)


def _name(person: Person) -> str:
    return person.name or (f"Your {person.relation}" if person.relation else "Someone")


def _known_as(person: Person) -> str:
    relation = [f"your {person.relation}"] if person.name and person.relation else []
    return ", ".join([*relation, *(f"also called {name}" for name in person.other_names)])


def _current(person: Person) -> list[Fact]:
    return [fact for fact in person.facts if fact.status == "current"]


def _parts(person: Person) -> list[tuple[str, list[Fact]]]:
    """What can be split off: all that goes by one name or relation, or any one fact."""
    parts = []
    for word in (*person.names, *sorted(person.roles)):
        facts = [fact for fact in person.facts if fold(word) in (fold(fact.person_name), fold(fact.person_role))]
        if 1 < len(facts) < len(person.facts):
            parts.append((f"All {len(facts)} facts that say “{word}”", facts))
    return [*parts, *((fact.text, [fact]) for fact in reversed(person.facts))]
