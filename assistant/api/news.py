"""What has happened to the memory that the user has not been told of."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from assistant.core.records import READ_AGAIN, USER, Fact, Refinement, Tombstone
from assistant.memory.home import Home
from assistant.persona.beliefs import Beliefs

_LAST_SEEN = "tui-last-seen"
_DIGEST_SPAN = timedelta(days=30)


@dataclass(frozen=True)
class Change:
    id: str
    """The fact's id if it was learned, else the refinement's."""
    kind: Literal["learned", "changed", "conflict"]
    text: str
    at: datetime
    fact: str
    """The fact whose story tells more."""
    reread: bool = False
    """Whether it is only a better reading of an old message, which is no news to the user."""


@dataclass(frozen=True)
class News:
    changes: tuple[Change, ...]
    erased: bool
    """Whether anything was forgotten since the last look, here or in another process."""
    conflicts: int


class NewsFeed:
    """Tells each change once, starting from those since the user was last told of any."""

    def __init__(self, home: Home) -> None:
        self._now, self._store, self._beliefs = home.now, home.store, Beliefs(home)
        self.opened_at = home.now()
        seen = self._store.marker(_LAST_SEEN)
        self.away_since = datetime.fromisoformat(seen) if seen else self.opened_at - _DIGEST_SPAN
        # By id, since a job stamps a fact some time before it stores it.
        self._told: set[str] = set()
        self._tombstones = self._store.count(Tombstone)
        self._version = -1
        self._conflicts = 0

    def look(self, *, changes: bool = True) -> News:
        """Costs next to nothing while the store is unchanged. Without `changes`, they are left untold."""
        if (version := self._store.version) == self._version:
            return News((), False, self._conflicts)
        self._version, now = version, self._now()
        untold = [one for one in self._since(self.away_since) if one.id not in self._told] if changes else []
        if untold:
            self._told.update(change.id for change in untold)
            self._store.mark(_LAST_SEEN, now.isoformat())
        before, self._tombstones = self._tombstones, self._store.count(Tombstone)
        self._conflicts = len(self._beliefs.conflicts())
        return News(tuple(untold), before != self._tombstones, self._conflicts)

    def pass_over_erasures(self) -> None:
        """The next look does not report what has been forgotten so far."""
        self._tombstones = self._store.count(Tombstone)

    def digest(self) -> list[Change]:
        """The last month's changes, or all since the user was last here if that is longer. Newest first."""
        return self._since(min(self.away_since, self._now() - _DIGEST_SPAN))[::-1]

    def _since(self, moment: datetime) -> list[Change]:
        found = self._beliefs.changes(moment)
        facts = self._store.get_many(Fact, [id for r in found.refinements for id in (*r.inputs, *r.outputs)])
        withdrawn = [facts[id] for r in found.refinements if _from_rereading(r) for id in r.retired if id in facts]
        read_again = {turn for fact in withdrawn for turn in fact.sources}
        learned = [
            Change(fact.id, "learned", fact.text, fact.learned_at, fact.id, not read_again.isdisjoint(fact.sources))
            for fact in found.learned
            if fact.speaker == USER
        ]
        decided = [change for refinement in found.refinements if (change := _change(refinement, facts))]
        return sorted(learned + decided, key=lambda change: change.at)


def _from_rereading(refinement: Refinement) -> bool:
    return refinement.strategy == "removal" and refinement.rationale == READ_AGAIN


def _change(refinement: Refinement, facts: dict[str, Fact]) -> Change | None:
    """None for what is not worth a line: a dropped guess, or a matter of someone else's facts."""

    def own(ids: tuple[str, ...]) -> list[Fact]:
        return [facts[id] for id in ids if id in facts and facts[id].speaker == USER and facts[id].origin != "inferred"]

    judged, retired = own(refinement.inputs), own(refinement.retired)
    if refinement.open and len(judged) == 2:
        text = f"“{judged[0].text}” or “{judged[1].text}”?"
        return Change(refinement.id, "conflict", text, refinement.made_at, judged[1].id)
    if not retired:
        return None
    if _from_rereading(refinement):
        text = f"{' '.join(fact.text for fact in retired)} → withdrawn"
        return Change(refinement.id, "changed", text, refinement.made_at, retired[0].id, reread=True)
    standing = own(refinement.outputs) or [fact for fact in judged if fact not in retired]
    text = f"{retired[0].text} → {' '.join(fact.text for fact in standing) or 'no longer believed'}"
    return Change(refinement.id, "changed", text, refinement.made_at, (standing or retired)[0].id)
