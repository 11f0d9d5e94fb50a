"""Forgetting: a plan that can be shown first, one commit, and then the removal of every old copy."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from assistant.core.errors import InputError, StoreError
from assistant.core.records import KINDS, Conversation, DialogueState, Fact, Marker, Record, Turn, new_id
from assistant.core.text import shorten
from assistant.memory.erasure_reach import Memory, reach_of_request
from assistant.memory.erasure_survivors import KEPT, survivors
from assistant.memory.home import Home
from assistant.memory.mentions import Phrase, prose
from assistant.memory.store import TABLE, Store
from assistant.memory.tombstones import tombstone

_UNFINISHED = "marker:erasing"
_SHORTEST_ID = 4
_NAMEABLE = [kind for kind, cls in KINDS.items() if cls.portable and kind not in ("tombstone", "refinement")]
_PREVIEW_WIDTH = 100


@dataclass(frozen=True)
class Erasure:
    """What a forgetting destroys. It is false if that is nothing."""

    records: tuple[Record, ...]
    kept: tuple[Fact, ...] = ()
    """Unrelated facts that stay, though the turns in which they were said go."""
    restored: tuple[Fact, ...] = ()
    """Facts that hold again."""
    _rewritten: tuple[Record, ...] = field(default=(), repr=False)
    _request: tuple[tuple[str, ...], str | None] = field(default=((), None), repr=False)
    _version: int = field(default=-1, repr=False)

    def __bool__(self) -> bool:
        return bool(self.records or self._rewritten)

    @property
    def counts(self) -> dict[str, int]:
        """By kind, leaving out Kith's own bookkeeping."""
        return dict(Counter(_label(record) for record in self._shown()))

    def describe(self) -> str:
        """Such as "2 turns, 1 fact"."""
        return ", ".join(f"{n:,} {kind}{'s' * (n != 1)}" for kind, n in self.counts.items()) or "a title or a quotation"

    def preview(self, limit: int = 20) -> list[str]:
        """A line of plain text for each record, facts first, and then what happens to others."""
        shown = [record for record in self._shown() if _text(record)]
        lines = [f"{_label(record)} {record.id[:8]}: {_text(record)}" for record in shown[:limit]]
        lines += [f"… and {len(shown) - limit:,} more"] * (len(shown) > limit)
        lines += [f"stays: {_text(fact)}" for fact in self.kept[:limit]]
        return lines + [f"holds again: {_text(fact)}" for fact in self.restored[:limit]]

    def _shown(self) -> list[Record]:
        shown = [record for record in self.records if record.portable and record.kind not in ("cues", "topic")]
        return sorted(shown, key=lambda r: (_label(r) != "fact", _label(r) != "turn", _label(r), _posix(r), r.id))


def _label(record: Record) -> str:
    if getattr(record, "origin", "") == "inferred":
        return "inference"
    if getattr(record, "role", "") == "document":
        return "passage"
    return {"profile": "profile line", "item": "list item"}.get(record.kind, record.kind)


def _text(record: Record) -> str:
    return shorten(next(prose(record), ""), _PREVIEW_WIDTH)


def _posix(record: Record) -> float:
    return record.moment.timestamp() if record.moment else 0


def all_but_turns(store: Store) -> dict[str, Record]:
    return {record.id: record for cls in KINDS.values() if cls is not Turn for record in store.all(cls)}


def plan(home: Home, ids: Sequence[str] = (), matching: str | None = None, conversation: str | None = None) -> Erasure:
    """Work out what would go. The start of an id is enough. Nothing is written."""
    if not ids and matching is None and conversation is None:
        raise InputError("Say what to forget: ids, matching text or a conversation.")
    version, named = home.store.version, _find(home.store, [ids] if isinstance(ids, str) else list(ids))
    if conversation is not None:
        named += _conversations(home.store, conversation)
    return _plan(home, named, matching, version)


def _conversations(store: Store, name: str) -> list[Record]:
    """By its id, by the id under which it was imported, or by the id of one of its turns."""
    if exact := store.get(Conversation, name):
        return [exact]
    ids = {turn.conversation for turn in store.stream(Turn) if turn.external_conversation == name}
    if not ids:
        [found] = _find(store, [name])
        if not isinstance(found, Conversation | Turn):
            raise InputError(f"{name} is a {found.kind}, not a conversation or one of its turns.")
        ids = {found.parent or found.id}
    return list(store.get_many(Conversation, ids).values())


def _plan(home: Home, named: list[Record], matching: str | None, version: int) -> Erasure:
    store, phrase = home.store, None if matching is None else Phrase(matching)
    memory = Memory(all_but_turns(store), lambda: store.stream(Turn))
    within = [turn for record in named if isinstance(record, Conversation) for turn in store.turns(record.id)]
    reach = reach_of_request(memory, [*named, *within], phrase, lambda ids: store.get_many(Turn, ids).values())
    taken_back = phrase is None and all(isinstance(record, Turn) for record in named)
    rewritten = survivors(memory, reach, home.now(), phrase, taken_back)
    if reach.gone:
        # A task half done, or a question asked, may repeat anything that was recalled for it.
        reach.add(record for record in memory.records.values() if isinstance(record, DialogueState))
    ended = {fact.id for fact in memory.facts() if fact.status != "current"}
    current = [record for record in rewritten if isinstance(record, Fact) and record.status == "current"]
    notes = {record.id for record in rewritten if isinstance(record, Turn) and record.conversation == KEPT}
    return Erasure(
        tuple(reach.gone.values()),
        tuple(fact for fact in current if fact.origin != "inferred" and notes.intersection(fact.sources)),
        tuple(fact for fact in current if fact.id in ended),
        tuple(rewritten),
        (tuple(record.id for record in named), matching),
        version,
    )


def _find(store: Store, ids: list[str]) -> list[Record]:
    exact = {id: record for id, record in store.get_many(Record, ids).items() if record.kind in _NAMEABLE}
    known = [] if exact.keys() == set(ids) else [id for kind in _NAMEABLE for id in store.ids(KINDS[kind])]
    for start in set(ids) - exact.keys():
        found = [id for id in known if len(start) >= _SHORTEST_ID and id.startswith(start.lower())]
        if len(found) > 1:
            raise InputError(f"{len(found)} records have an id that starts with {start}. Give more of it.")
        if not found:
            raise InputError(f"Nothing that can be forgotten has the id {start}. To forget by words, use --matching.")
        exact[start] = store.get_many(Record, found)[found[0]]
    return [exact[id] for id in ids]


def erase(home: Home, planned: Erasure) -> None:
    """Carry out a plan, along with whatever has been derived from its records since it was made."""
    with home.store.database.locked():
        if (version := home.store.version) != planned._version:
            ids, matching = planned._request
            planned = _plan(home, list(home.store.get_many(Record, ids).values()), matching, version)
        if planned:
            stones = [tombstone(record.id, home.now()) for record in planned.records if record.portable]
            commit(home, [*stones, *planned._rewritten], [record.id for record in planned.records])
    if planned:
        home.models.unload("chat")


def commit(home: Home, put: Iterable[Record], delete: Sequence[str]) -> None:
    """Write and delete at once, and then leave no file that holds what was there before."""
    with home.store.database.locked():
        marks = [Marker(id=_UNFINISHED, value=""), Marker(id="marker:erased", value=new_id())]
        home.store.write([*put, *marks], delete=delete)
        try:
            finish(home)
        except StoreError as error:
            raise StoreError(
                f"It is forgotten, but old files still hold it until Kith can next rewrite them. {error}"
            ) from error


def unfinished(home: Home) -> bool:
    return home.store.get(Marker, _UNFINISHED) is not None


def resume(home: Home) -> None:
    """At start-up, finish an erasure that was cut short.

    A full disk or a damaged search table must not keep the store from opening. Then the next start tries again, and
    `kith doctor` reports it meanwhile.
    """
    with suppress(StoreError):
        if unfinished(home):
            finish(home)


def finish(home: Home) -> None:
    """The records of an erasure go in one commit, so only their old copies are left to remove."""
    store = home.store
    with store.database.locked():
        if not unfinished(home):
            return
        # The backups go first, which frees the space that rewriting the tables needs.
        store.database.remove_copies()
        with store.database.writing(TABLE) as table:
            table.delete("kind = ''")
        store.database.scrub(TABLE)
        home.index.purge()
        for name in home.index.tables:
            store.database.remove_strays(name)
        store.write([Marker(id="marker:erased", value=new_id())], delete=[_UNFINISHED])
