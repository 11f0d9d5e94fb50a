"""The user's view of the facts, and their say over them: explain, edit, pin, settle, undo."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal, TypeVar

from assistant.core.errors import InputError
from assistant.core.records import READ_AGAIN, Fact, Record, Refinement, Turn, new_id, starting_with
from assistant.core.text import storable
from assistant.memory.home import Home
from assistant.persona.history import retire, revive
from assistant.persona.readers import DICTATION
from assistant.persona.secrets import holds_secret

R = TypeVar("R", bound=Record)


@dataclass(frozen=True)
class Explanation:
    fact: Fact
    dialogue: tuple[Turn, ...]
    """The turns in which it was said, with those that led up to the first."""
    refinements: tuple[Refinement, ...]
    """Every decision that led to it or was taken about it, oldest first."""
    timeline: tuple[Fact, ...]
    """The fact with those that it came from, replaced or was replaced by, oldest first."""


@dataclass(frozen=True)
class Conflict:
    """Two facts that may not both hold, which Kith was not sure enough to choose between."""

    id: str
    older: Fact
    newer: Fact
    rationale: str


@dataclass(frozen=True)
class Changes:
    learned: tuple[Fact, ...]
    refinements: tuple[Refinement, ...]
    """Those that changed a fact or opened a conflict."""


class Beliefs:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._store = home.store

    def facts(self, history: bool = False) -> list[Fact]:
        now = self._home.now()
        facts = [fact for fact in self._store.all(Fact) if history or fact.holds_at(now)]
        return sorted(facts, key=lambda fact: (fact.said_at, fact.learned_at, fact.id))

    def get(self, ids: Iterable[str]) -> list[Fact]:
        """Those of these facts that have not been forgotten."""
        return list(self._store.get_many(Fact, ids).values())

    def why(self, id: str) -> Explanation:
        fact = self._find(Fact, id)
        decisions = self._store.all(Refinement)
        family, grown = {fact.id, *fact.parents}, True
        while grown:
            linked = [{*r.inputs, *r.outputs} for r in decisions if r.retired and family & {*r.inputs, *r.outputs}]
            grown = not all(ids <= family for ids in linked)
            family = family.union(*linked)
        about = [r for r in decisions if fact.id in r.inputs or (r.retired and family.intersection(r.inputs))]
        turns = self._store.get_many(Turn, [*fact.fragment, *fact.sources]).values()
        return Explanation(
            fact,
            tuple(sorted(turns, key=lambda turn: turn.order)),
            tuple(sorted(about, key=lambda refinement: refinement.made_at)),
            tuple(sorted(self._store.get_many(Fact, family).values(), key=lambda f: (f.said_at, f.learned_at))),
        )

    def changes(self, since: datetime) -> Changes:
        """What Kith has learned and decided by itself after a moment."""
        learned = [fact for fact in self.facts() if fact.learned_at > since and fact.origin == "stated"]
        decided = [r for r in self._noticeable() if r.made_at > since and r.by == "kith"]
        return Changes(tuple(fact for fact in learned if not fact.edited), tuple(decided))

    def conflicts(self) -> list[Conflict]:
        """The open conflicts whose facts both still stand, oldest first."""
        found = []
        for refinement in self._noticeable():
            facts = self._store.get_many(Fact, refinement.inputs).values() if refinement.open else []
            if len(current := [fact for fact in facts if fact.status == "current"]) == 2:
                found.append(Conflict(refinement.id, current[0], current[1], refinement.rationale))
        return found

    def settle(self, id: str, keep: Literal["older", "newer", "both"]) -> Refinement:
        if keep not in ("older", "newer", "both"):
            raise InputError(f"Keep 'older', 'newer' or 'both', not '{keep}'.")
        conflict = next((conflict for conflict in self.conflicts() if conflict.id == id), None)
        if conflict is None:
            raise InputError(f"There is no open conflict {id}.")
        opened = self._find(Refinement, id)
        closed = replace(opened, open=False, updated_at=self._home.stamp())
        pair = (conflict.older, conflict.newer)
        if keep == "both":
            return self._decide(pair, (), "You said that both are true.", also=[closed])
        kept, dropped = pair if keep == "older" else pair[::-1]
        return self._decide(pair, [dropped], f"You settled it: “{kept.text}”", also=[closed])

    def edit(self, id: str, text: str) -> Fact:
        """Supersede a fact with the user's own wording, which is then never rewritten."""
        old, text, now = self._find(Fact, id), storable(text.strip()), self._home.stamp()
        if not text:
            raise InputError("A fact can't be empty. To be rid of it, forget it.")
        if holds_secret(self._home.models, text):
            raise InputError("That looks like a password, PIN or key, so nothing was changed. Use a password manager.")
        new = Fact(
            id=new_id(),
            text=text,
            speaker=old.speaker,
            said_at=now,
            learned_at=now,
            updated_at=now,
            sources=old.sources,
            parents=(old.id,),
            pinned=old.pinned,
            edited=True,
            category=old.category,
            topic=old.topic,
            person=old.person,
            reader=DICTATION,
            pending=("extract", "expand", "refine"),
        )
        self._decide([old], [old], f"You changed it to “{text}”", wrote=[new])
        return new

    def retract(self, id: str) -> Refinement:
        """Stop believing a fact, without erasing it or the turn that it came from."""
        if (fact := self._find(Fact, id)).status != "current":
            raise InputError("That fact has already ended. If a later change built on it, undo that first.")
        return self._decide([fact], [fact], "You said that this is not so.", status="retracted")

    def pin(self, id: str, pinned: bool = True) -> None:
        fact = self._find(Fact, id)
        expires_at = None if pinned else fact.expires_at
        changed = replace(fact, pinned=pinned, expires_at=expires_at, updated_at=self._home.stamp())
        self._store.write([changed], unchanged=[fact])

    def undo(self, id: str | None = None) -> Refinement:
        with self._store.database.locked():
            done = [refinement for refinement in self._noticeable() if refinement.retired]
            latest = [refinement for refinement in done if not self._goes_unannounced(refinement)][-1:]
            if id is None and not latest:
                raise InputError("There is nothing to undo.")
            refinement = self._find(Refinement, id) if id else latest[0]
            if refinement not in done:
                raise InputError(f"Refinement {refinement.id} changed nothing, or is already undone.")
            if later := [r for r in done if set(r.retired) & set(refinement.outputs)]:
                raise InputError(f"A later change builds on that one. Undo it first: `kith undo {later[-1].id[:8]}`.")
            now = self._home.stamp()
            undone = replace(refinement, undone=True, updated_at=now)
            written = self._store.get_many(Fact, refinement.outputs).values()
            withdrawn = retire(self._home, written, "retracted", "You undid the change that wrote this.", now)
            restored = revive(self._home, self._store.get_many(Fact, refinement.retired).values())
            self._store.write([undone, *withdrawn, *restored])
        return undone

    def _goes_unannounced(self, refinement: Refinement) -> bool:
        retired = self._store.get_many(Fact, refinement.retired).values()
        only_guesses = refinement.by == "kith" and all(fact.origin == "inferred" for fact in retired)
        return only_guesses or refinement.rationale == READ_AGAIN

    def _noticeable(self) -> list[Refinement]:
        found = [r for r in self._store.all(Refinement) if (r.retired or r.open) and not r.undone]
        return sorted(found, key=lambda refinement: (refinement.made_at, refinement.id))

    def _decide(
        self,
        inputs: Iterable[Fact],
        retired: Iterable[Fact],
        rationale: str,
        *,
        status: Literal["superseded", "retracted"] = "superseded",
        wrote: Iterable[Fact] = (),
        also: Iterable[Record] = (),
    ) -> Refinement:
        now, inputs, wrote = self._home.stamp(), list(inputs), list(wrote)
        retired = [fact for fact in retired if fact.status == "current"]
        refinement = Refinement(
            id=new_id(),
            strategy="edit" if len(inputs) == 1 else "resolution" if retired else "preservation",
            inputs=tuple(fact.id for fact in inputs),
            retired=tuple(fact.id for fact in retired),
            outputs=tuple(fact.id for fact in wrote),
            rationale=rationale,
            by="user",
            made_at=now,
            updated_at=now,
        )
        ended = retire(self._home, retired, status, rationale, now)
        self._store.write([refinement, *ended, *wrote, *also], unchanged=inputs)
        return refinement

    def _find(self, cls: type[R], id: str) -> R:
        lister = "kith facts --history" if cls is Fact else "kith why"
        return self._store.get(cls, id) or starting_with(id, self._store.all(cls), cls.kind, lister)
