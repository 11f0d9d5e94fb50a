"""From ids, words, a person or a conversation to an `Erasure`. Nothing here writes."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from assistant.core.errors import InputError
from assistant.core.records import KINDS, Conversation, DialogueState, Fact, Record, Turn
from assistant.memory.erasure.mentions import Phrase
from assistant.memory.erasure.outcome import Erasure, ErasureRequest
from assistant.memory.erasure.reach import Reach, StoreView, reach_of_request
from assistant.memory.erasure.referring import Likely, Referring, subject_of
from assistant.memory.erasure.survivors import KEPT, survivors
from assistant.memory.erasure.tombstones import cut_targets, said_targets, title_target
from assistant.memory.erasure.trimming import gist
from assistant.memory.home import Home
from assistant.memory.store import Store

_SHORTEST_ID = 4
_NAMEABLE = [kind for kind, cls in KINDS.items() if cls.portable and kind not in ("tombstone", "refinement")]


def all_but_turns(store: Store) -> dict[str, Record]:
    return {record.id: record for cls in KINDS.values() if cls is not Turn for record in store.all(cls)}


def plan(
    home: Home,
    ids: Sequence[str] = (),
    matching: str | None = None,
    conversation: str | None = None,
    person: str | None = None,
    keep: Collection[str] = (),
) -> Erasure:
    """Work out what would go. The start of an id is enough, except for a person's. Nothing is written."""
    if not ids and matching is None and conversation is None and person is None:
        raise InputError("Say what to forget: ids, matching text, a person or a conversation.")
    version, named = home.store.version, _find(home.store, [ids] if isinstance(ids, str) else list(ids))
    if conversation is not None:
        named += _conversations(home.store, conversation)
    kept = frozenset([keep] if isinstance(keep, str) else keep)
    return _plan(home, ErasureRequest(tuple(record.id for record in named), matching, person, kept), named, version)


def up_to_date(home: Home, planned: Erasure) -> Erasure:
    """The plan, along with whatever has been derived from its records since it was made."""
    if (version := home.store.version) == planned._version:
        return planned
    named = list(home.store.get_many(Record, planned._request.ids).values())
    return _plan(home, planned._request, named, version, planned.likely)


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


def _plan(
    home: Home, request: ErasureRequest, named: list[Record], version: int, offered: Sequence[Likely] = ()
) -> Erasure:
    store, memory = home.store, StoreView(all_but_turns(home.store))
    subject = subject_of(memory, request.matching, request.person)
    phrases = [Phrase(words) for words in subject.certain]
    taken_back = not (phrases or request.person) and all(isinstance(record, Turn) for record in named)
    named = [*named, *(turn for record in named if isinstance(record, Conversation) for turn in store.turns(record.id))]
    named += subject.facts if request.person else ()
    reach = certain = reach_of_request(store, memory, named, phrases)
    referring = Referring(home, memory, certain, subject)
    likely = referring.likely()
    keep = {_likely_id(start, [*offered, *likely]) for start in request.keep}
    if ticked := [one for one in likely if one.id not in keep]:
        reach = reach_of_request(store, memory, named, phrases, [(one.record, one.gist) for one in ticked], keep)
    # A title or a quotation may hold another name, though no statement that is unticked does.
    unticked = [one.text for one in likely if one.id in keep]
    phrases += [name for name in map(Phrase, referring.other_names) if not any(map(name.found_in, unticked))]
    rewritten = survivors(memory, reach, home.now(), phrases, taken_back)
    if reach.gone or reach.trimmed:
        # A task half done, or a question asked, may repeat anything that was recalled for it.
        reach.add(record for record in memory.records.values() if isinstance(record, DialogueState))
    current = [record for record in rewritten if isinstance(record, Fact) and record.status == "current"]
    notes = {record.id for record in rewritten if isinstance(record, Turn) and record.conversation == KEPT}
    parts = [(certain.turns[id], " ".join(certain.parts_cut(certain.turns[id]))) for id in certain.trimmed]
    return Erasure(
        tuple(reach.gone.values()),
        tuple(reach.trimmed),
        tuple(likely),
        tuple(fact for fact in current if fact.origin != "inferred" and notes.intersection(fact.sources)),
        tuple(fact for fact in current if getattr(memory.records[fact.id], "status", "") != "current"),
        (*((record, "") for record in certain.gone.values()), *parts),
        tuple(rewritten),
        tuple(dict.fromkeys(_hashes(memory, reach, rewritten))),
        replace(request, keep=frozenset(keep)),
        version,
    )


def _likely_id(start: str, likely: Sequence[Likely]) -> str:
    found = {one.id for one in likely if one.id == start or (len(start) >= _SHORTEST_ID and one.id.startswith(start))}
    if len(found) != 1:
        raise InputError(f"{start} is not the id of one thing that is only likely to go. A dry run lists those.")
    return found.pop()


def _hashes(memory: StoreView, reach: Reach, rewritten: Sequence[Record]) -> Iterator[str]:
    for id in reach.trimmed:
        yield from cut_targets(id, reach.cuts[id])
    for turn, parts in reach.lost():
        yield from said_targets(turn, map(gist, parts), reach.cuts.get(turn.id, set()))
    for changed in (*reach.gone.values(), *rewritten):
        if isinstance(before := memory.records.get(changed.id), Conversation) and gist(before.title):
            yield title_target(before.title)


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
