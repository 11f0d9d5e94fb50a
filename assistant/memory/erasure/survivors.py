"""Taking every trace of what is forgotten out of the records that stay."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from typing import TypeVar

from assistant.core.records import Conversation, Fact, Record, Refinement, Turn, derived_id
from assistant.language.terms import keywords
from assistant.memory.erasure.mentions import Phrase, prose
from assistant.memory.erasure.reach import Memory, Reach
from assistant.memory.erasure.tombstones import tombstone

R = TypeVar("R", Fact, Refinement, Conversation)

KEPT = derived_id("conversation", "kept")
REASON_FORGOTTEN = "The reason has been forgotten."
_INSTANT = timedelta(microseconds=1)


def survivors(
    memory: Memory, reach: Reach, now: datetime, phrase: Phrase | None = None, taken_back: bool = False
) -> list[Record]:
    """The records to write. With `taken_back`, whatever the forgotten facts had superseded holds again."""
    # Once the conversation of kept facts has been deleted, its tombstone covers every earlier date.
    afresh = KEPT in reach.dead or tombstone(KEPT, now).id in memory.records
    notes = {fact.id: _note(fact, now + _INSTANT if afresh else fact.said_at) for fact in reach.spared}
    living = {fact.id: fact for fact in memory.facts() if fact.id not in reach.dead}
    decisions = [record for record in memory.records.values() if isinstance(record, Refinement)]
    muted = [
        decision
        for decision in decisions
        if decision.id not in reach.dead
        and (_quotes_erased(decision, living, reach) or _holds(decision.rationale, phrase))
    ]
    standing = {id for d in decisions if d.id not in reach.dead and not d.undone for id in d.retired}
    fallen = [decision for decision in decisions if decision.id in reach.dead and not decision.undone]
    unexplained = {id for d in muted for id in d.retired} | ({id for d in fallen for id in d.retired} - standing)
    restored = {id for decision in fallen for id in _restored(decision, memory, taken_back)} - standing

    changed: list[Record] = [_reworded(decision, rationale=REASON_FORGOTTEN) for decision in muted]
    for fact in living.values():
        if _was_ended_with(fact, restored, living):
            pending = tuple(dict.fromkeys((*fact.pending, "refine")))
            fact = replace(fact, status="current", reason="", ended_at=None, updated_at=now, pending=pending)
        silent = not reach.dead.isdisjoint(fact.sources) or _holds(fact.quote, phrase)
        baffling = fact.reason and (fact.id in unexplained or _holds(fact.reason, phrase))
        fact = _reworded(fact, quote="" if silent else fact.quote, reason=REASON_FORGOTTEN if baffling else fact.reason)
        sources = _sources(fact, living, reach.dead, notes)
        fragment, parents = _without(fact.fragment, reach.dead), _without(fact.parents, reach.dead)
        changed.append(replace(fact, sources=sources, fragment=fragment, parents=parents))
    changed += _untitled(memory, reach, phrase)
    changed = [record for record in changed if record != memory.records[record.id]]
    citing = [turn for turn in reach.citing if not reach.dead.isdisjoint(turn.recalled)]
    changed += [replace(turn, recalled=_without(turn.recalled, reach.dead)) for turn in citing]
    if notes and (KEPT not in memory.records or KEPT in reach.dead):
        changed.append(
            Conversation(id=KEPT, started_at=now + _INSTANT, updated_at=now, title="Kept facts", source="notes")
        )
    return [*changed, *notes.values()]


def _quotes_erased(decision: Refinement, living: dict[str, Fact], reach: Reach) -> bool:
    """A rationale is written from the dialogue around its facts, and may repeat more of it than they do."""
    facts = [living[id] for id in decision.inputs if id in living]
    erased = [reach.gone[id] for fact in facts for id in (*fact.sources, *fact.fragment) if id in reach.gone]
    if not erased:
        return False
    own = set(keywords(decision.rationale)).difference(*(keywords(fact.text) for fact in facts))
    return any(own.intersection(keywords(text)) for turn in erased for text in prose(turn))


def _note(fact: Fact, said_at: datetime) -> Turn:
    """A source for a fact whose own has gone. It also tells another laptop that this fact was meant to stay."""
    return Turn(
        id=derived_id("kept", fact.id, *fact.sources),
        conversation=KEPT,
        role="note",
        speaker=fact.speaker,
        text=fact.text,
        said_at=said_at,
    )


def _sources(fact: Fact, living: dict[str, Fact], dead: set[str], notes: dict[str, Turn]) -> tuple[str, ...]:
    if fact.id in notes:
        return (notes[fact.id].id,)
    if (kept := _without(fact.sources, dead)) or not fact.sources:
        return kept
    parents = [living[id] for id in fact.parents if id in living]
    others = {id: other for id, other in living.items() if id != fact.id}
    return tuple(dict.fromkeys(id for parent in parents for id in _sources(parent, others, dead, notes)))


def _restored(decision: Refinement, memory: Memory, taken_back: bool) -> tuple[str, ...]:
    """A fact that was only reworded holds again. One that was overtaken stays in the past."""
    successors = decision.outputs or [id for id in decision.inputs if id not in decision.retired]
    if not any(getattr(memory.records.get(id), "status", "") == "current" for id in successors):
        return ()
    if taken_back or decision.strategy == "disambiguation":
        return decision.retired
    reworded = decision.strategy == "resolution" and decision.outputs
    return tuple(id for id in decision.inputs[-1:] if reworded and id in decision.retired)


def _was_ended_with(fact: Fact, restored: set[str], living: dict[str, Fact]) -> bool:
    if fact.status != "superseded":
        return False
    parents = [living[id] for id in fact.parents if id in restored and id in living and fact.origin == "inferred"]
    return fact.id in restored or any(parent.ended_at == fact.ended_at for parent in parents)


def _untitled(memory: Memory, reach: Reach, phrase: Phrase | None) -> Iterator[Conversation]:
    """A title is often the first message, or a summary of it."""
    lost: dict[str, list[Turn]] = {}
    for turn in reach.gone.values():
        if isinstance(turn, Turn):
            lost.setdefault(turn.conversation, []).append(turn)
    for conversation in memory.records.values():
        if isinstance(conversation, Conversation) and conversation.id not in reach.dead:
            turns = lost.get(conversation.id, []) if conversation.source != "document" else []
            if _holds(conversation.title, phrase) or any(_names(conversation.title, turn) for turn in turns):
                yield _reworded(conversation, title="")


def _names(title: str, turn: Turn) -> bool:
    said = " ".join((turn.text or turn.attachment).split())
    return said.startswith(title.rstrip("…")) or not set(keywords(title)).isdisjoint(keywords(said))


def _reworded(record: R, **fields: str) -> R:
    """Just newer than its former self, so that in a merge it beats that, and never a real edit made elsewhere."""
    if all(getattr(record, name) == value for name, value in fields.items()):
        return record
    return replace(record, updated_at=record.updated_at + _INSTANT, **fields)  # type: ignore[arg-type]


def _holds(text: str, phrase: Phrase | None) -> bool:
    return phrase is not None and phrase.found_in(text)


def _without(ids: Iterable[str], dead: set[str]) -> tuple[str, ...]:
    return tuple(id for id in ids if id not in dead)
