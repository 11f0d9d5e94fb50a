"""What has happened to the memory that the user has not been told of."""

from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from assistant.api import Assistant
from assistant.core.errors import KithError
from assistant.core.paths import timer_file
from assistant.core.records import USER, Fact, Refinement, Tombstone
from assistant.core.tasks import Reminder
from assistant.persona.reread import READ_AGAIN
from assistant.timer.notifying import announce
from assistant.tui.backend.threads import in_thread, threaded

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
    due: tuple[Reminder, ...]
    next_due: datetime | None
    changes: tuple[Change, ...]
    erased: bool
    """Whether anything was forgotten since the last look, here or in another terminal."""
    conflicts: int


class NewsBackend:
    def __init__(self, kith: Assistant) -> None:
        home = kith._home
        self._kith, self._store, self._timer = kith, home.store, timer_file(home.folder)
        self.opened_at = home.now()
        seen = self._store.marker(_LAST_SEEN)
        self.away_since = datetime.fromisoformat(seen) if seen else self.opened_at - _DIGEST_SPAN
        # By id, since a job stamps a fact some time before it stores it.
        self._told: set[str] = set()
        self._tombstones = self._store.count(Tombstone)
        self._version = -1
        self._conflicts = 0

    @threaded
    def look(self) -> News:
        """Costs next to nothing while the store is unchanged."""
        planner = self._kith.planner
        due = tuple(planner.take_due(self._notify))
        if (version := self._store.version) == self._version:
            return News(due, planner.next_due(), (), False, self._conflicts)
        self._version = version
        now, changes = self._kith._home.now(), []
        if not self._kith._conversations.incognito:
            changes = [change for change in self._since(self.away_since) if change.id not in self._told]
        if changes:
            self._told.update(change.id for change in changes)
            self._store.mark(_LAST_SEEN, now.isoformat())
        before, self._tombstones = self._tombstones, self._store.count(Tombstone)
        self._conflicts = len(self._kith._ledger.conflicts())
        return News(due, planner.next_due(), tuple(changes), before != self._tombstones, self._conflicts)

    def _notify(self, reminder: Reminder) -> None:
        """The terminal may be behind other windows. The chat shows the reminder whatever the desktop does."""
        if self._timer.exists():
            with suppress(KithError):
                announce(reminder, self._kith.planner.now())

    @threaded
    def open_day(self) -> list[str]:
        return self._kith.open_day()

    async def without_alarm(self, erasing: Awaitable[None]) -> None:
        """Carry out an erasure that the screen already shows, so that the next look does not report it."""
        await erasing
        self._tombstones = await in_thread(lambda: self._store.count(Tombstone))

    @threaded
    def digest(self) -> list[Change]:
        """The last month's changes, or all since the user was last here if that is longer. Newest first."""
        return self._since(min(self.away_since, self._kith._home.now() - _DIGEST_SPAN))[::-1]

    def _since(self, moment: datetime) -> list[Change]:
        found = self._kith._ledger.changes(moment)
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
