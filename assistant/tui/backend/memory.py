"""Facts, people, the profile, reminders, jobs and files."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from assistant import Assistant, Conflict, Erasure, Explanation, ImportSummary, JobStatus, Person, TraitEstimate
from assistant.core.agenda import MOST_DAYS, AgendaEntry
from assistant.core.cancel import Cancel
from assistant.core.errors import InputError
from assistant.core.profile import Profile
from assistant.core.records import USER, Fact, Refinement
from assistant.core.tasks import ListItem
from assistant.tui.backend.threads import threaded

if TYPE_CHECKING:
    from assistant.transfer.exporting import ExportSummary

_YEAR = 366


class MemoryBackend:
    def __init__(self, kith: Assistant) -> None:
        self._kith = kith

    @threaded
    def facts(self, query: str = "", *, history: bool = False) -> list[Fact]:
        """Those with every word of the query, and no guesses: pinned, the user's own, then others'; newest first."""
        words = query.casefold().split()
        found = [
            fact
            for fact in reversed(self._kith.facts(history))
            if fact.origin != "inferred"
            and all(word in f"{fact.speaker * (fact.speaker != USER)} {fact.text}".casefold() for word in words)
        ]
        return sorted(found, key=lambda fact: (not fact.pinned, fact.speaker != USER))

    @threaded
    def guesses(self, id: str) -> list[Fact]:
        """Those drawn from a fact that still stand."""
        return [fact for fact in self._kith.facts() if fact.origin == "inferred" and id in fact.parents]

    @threaded
    def facts_by_id(self, ids: Sequence[str]) -> list[Fact]:
        return self._kith.beliefs.get(ids)

    @threaded
    def why(self, id: str) -> Explanation:
        return self._kith.why(id)

    @threaded
    def remember(self, text: str) -> list[Fact]:
        return self._kith.remember(text)

    @threaded
    def edit(self, id: str, text: str) -> Fact:
        return self._kith.beliefs.edit(id, text)

    @threaded
    def pin(self, id: str, pinned: bool) -> None:
        self._kith.beliefs.pin(id, pinned)

    @threaded
    def retract(self, id: str) -> Refinement:
        return self._kith.beliefs.retract(id)

    @threaded
    def undo(self, id: str | None = None) -> list[Fact]:
        """Reverse a refinement, by default the latest, and return the facts that hold again."""
        return self._kith.beliefs.get(self._kith.undo(id).retired)

    async def undo_about(self, id: str) -> list[Fact]:
        """Reverse the latest change in a fact's timeline."""
        changes = [r for r in (await self.why(id)).refinements if r.retired and not r.undone]
        if not changes:
            raise InputError("That fact has no change to undo. To be rid of it, mark it wrong or forget it.")
        return await self.undo(changes[-1].id)

    @threaded
    def conflicts(self) -> list[Conflict]:
        return self._kith.beliefs.conflicts()

    @threaded
    def settle(self, id: str, keep: Literal["older", "newer", "both"]) -> Refinement:
        return self._kith.beliefs.settle(id, keep)

    @threaded
    def forget(
        self,
        ids: Sequence[str],
        matching: str | None,
        conversation: str | None,
        person: str | None,
        *,
        keep: Sequence[str] = (),
        dry_run: bool,
    ) -> Erasure:
        return self._kith.forget(
            ids, matching=matching, conversation=conversation, person=person, keep=keep, dry_run=dry_run
        )

    @threaded
    def people(self, query: str = "") -> list[Person]:
        """Those whose names and relations have every word of the query."""
        words = query.casefold().split()
        called = [(person, " ".join((*person.names, *person.roles)).casefold()) for person in self._kith.people()]
        return [person for person, names in called if all(word in names for word in words)]

    @threaded
    def merge_people(self, id: str, other: str) -> Person:
        return self._kith.merge_people(id, other)

    @threaded
    def split_person(self, id: str, facts: Sequence[str]) -> Person:
        return self._kith.split_person(id, facts)

    @threaded
    def profile(self) -> tuple[Profile, list[TraitEstimate]]:
        return self._kith.profile(), self._kith.traits.estimates()

    @threaded
    def edit_line(self, id: str, text: str) -> None:
        self._kith.profile_lines.edit(id, text)

    @threaded
    def hide_line(self, id: str) -> None:
        self._kith.profile_lines.hide(id)

    @threaded
    def add_line(self, heading: str, text: str) -> None:
        self._kith.profile_lines.add(heading, text)

    @threaded
    def set_trait(self, trait: str, choice: str) -> None:
        self._kith.traits.set(trait, choice)

    @threaded
    def agenda(self) -> list[AgendaEntry | ListItem]:
        """The next time of each thing, however far off a reminder is, and then the lists."""
        planner, coming = self._kith.planner, dict[str, AgendaEntry]()
        last = max((one.due_at.date() for one in planner.reminders()), default=date.min)
        for entry in self._kith.agenda(days=min(MOST_DAYS, max(_YEAR, (last - planner.now().date()).days + 2))):
            if entry.day:
                coming.setdefault(entry.id + entry.text, entry)
        return [*coming.values(), *planner.items()]

    @threaded
    def dismiss(self, item: AgendaEntry | ListItem) -> None:
        (self._kith.planner.tick if isinstance(item, ListItem) else self._kith.planner.cancel)(item.id)

    @threaded
    def jobs(self) -> list[JobStatus]:
        return self._kith.jobs.status()

    @threaded
    def retry_failures(self) -> int:
        return self._kith.jobs.retry_failures()

    @threaded
    def import_file(self, path: Path, stop: Cancel, **options: Any) -> ImportSummary:
        with stop.active():
            return self._kith.import_file(path, **options)

    @threaded
    def export_file(self, path: Path, passphrase: str | None, *, markdown: bool) -> "ExportSummary":
        return self._kith.export_file(path, markdown=markdown, passphrase=passphrase)
