"""From ids, words or a conversation to an `Erasure`. Nothing here writes."""

from collections.abc import Sequence

from assistant.core.errors import InputError
from assistant.core.records import KINDS, Conversation, DialogueState, Fact, Record, Turn
from assistant.memory.erasure.mentions import Phrase
from assistant.memory.erasure.outcome import Erasure
from assistant.memory.erasure.reach import Memory, reach_of_request
from assistant.memory.erasure.survivors import KEPT, survivors
from assistant.memory.home import Home
from assistant.memory.store import Store

_SHORTEST_ID = 4
_NAMEABLE = [kind for kind, cls in KINDS.items() if cls.portable and kind not in ("tombstone", "refinement")]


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


def up_to_date(home: Home, planned: Erasure) -> Erasure:
    """The plan, along with whatever has been derived from its records since it was made."""
    if (version := home.store.version) == planned._version:
        return planned
    ids, matching = planned._request
    return _plan(home, list(home.store.get_many(Record, ids).values()), matching, version)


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
