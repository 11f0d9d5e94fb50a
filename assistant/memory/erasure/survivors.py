"""Taking every trace of what is forgotten out of the records that stay."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import TypeVar

from assistant.core.records import Conversation, Fact, Holds, Record, Refinement, Turn, derived_id, fields_holding
from assistant.language.terms import keywords
from assistant.memory.erasure.mentions import Phrase, holds
from assistant.memory.erasure.reach import Reach, StoreView
from assistant.memory.erasure.tombstones import tombstone
from assistant.memory.erasure.trimming import quotes

R = TypeVar("R", Fact, Refinement, Conversation, Turn)

KEPT = derived_id("conversation", "kept")
REASON_FORGOTTEN = "The reason has been forgotten."
_INSTANT = timedelta(microseconds=1)


def survivors(
    memory: StoreView, reach: Reach, now: datetime, phrases: Sequence[Phrase] = (), taken_back: bool = False
) -> list[Record]:
    """The records to write. With `taken_back`, whatever the forgotten facts had superseded holds again."""
    # Once the conversation of kept facts has been deleted, its tombstone covers every earlier date.
    afresh = KEPT in reach.dead or tombstone(KEPT, now).id in memory.records
    notes = {fact.id: _note(fact, now + _INSTANT if afresh else fact.said_at) for fact in reach.spared}
    living = {fact.id: fact for fact in memory.facts if fact.id not in reach.dead}
    decisions = [record for record in memory.records.values() if isinstance(record, Refinement)]
    lost = {turn.id: (turn, " ".join(parts)) for turn, parts in reach.lost() if parts}
    muted = [
        decision
        for decision in decisions
        if decision.id not in reach.dead
        and (_quotes_erased(decision, living, lost) or holds(decision.rationale, phrases))
    ]
    standing = {id for d in decisions if d.id not in reach.dead and not d.undone for id in d.retired}
    fallen = [decision for decision in decisions if decision.id in reach.dead and not decision.undone]
    unexplained = {id for d in muted for id in d.retired} | ({id for d in fallen for id in d.retired} - standing)
    restored = {id for decision in fallen for id in _restored(decision, memory, taken_back)} - standing

    changed: list[Record] = [_reworded(decision, rationale=REASON_FORGOTTEN) for decision in muted]
    touched = reach.dead | reach.trimmed.keys()
    for fact in living.values():
        if _was_ended_with(fact, restored, living):
            pending = tuple(dict.fromkeys((*fact.pending, "refine")))
            fact = replace(fact, status="current", reason="", ended_at=None, updated_at=now, pending=pending)
        if fact.reason and (fact.id in unexplained or holds(fact.reason, phrases)):
            fact = _reworded(fact, reason=REASON_FORGOTTEN)
        if not touched.isdisjoint((*fact.sources, *fact.fragment, *fact.parents)):
            fact = _reworded(fact, quote=fact.quote * _still_quotes(fact, reach))
            fragment, parents = _without(fact.fragment, reach.dead), _without(fact.parents, reach.dead)
            fact = replace(fact, sources=_sources(fact, living, reach, notes), fragment=fragment, parents=parents)
        changed.append(_unquoted(fact, phrases))
    changed += _untitled(memory, reach, lost.values(), phrases)
    changed = [record for record in changed if record is not (old := memory.records[record.id]) and record != old]
    for id, old in ({turn.id: turn for turn in reach.citing} | reach.turns).items():
        if id not in reach.dead:
            turn = _unquoted(reach.trimmed.get(id, old), phrases)
            turn = replace(turn, recalled=_without(turn.recalled, reach.dead))
            changed += [turn] * (turn != old)
    if notes and (KEPT not in memory.records or KEPT in reach.dead):
        changed.append(
            Conversation(id=KEPT, started_at=now + _INSTANT, updated_at=now, title="Kept facts", source="notes")
        )
    return [*changed, *notes.values()]


def _unquoted(record: R, phrases: Sequence[Phrase]) -> R:
    """With every field blank that only describes the record, and holds a phrase."""
    quoted = fields_holding(record.kind, Holds.QUOTED) if phrases else ()
    blank = {name: "" for name in quoted if holds(getattr(record, name), phrases)}
    return _reworded(record, **blank) if blank else record


def _still_quotes(fact: Fact, reach: Reach) -> bool:
    rests = [reach.trimmed[id] for id in fact.sources if id in reach.trimmed]
    return reach.dead.isdisjoint(fact.sources) and all(quotes(fact, rest) for rest in rests)


def _quotes_erased(decision: Refinement, living: dict[str, Fact], lost: dict[str, tuple[Turn, str]]) -> bool:
    """A rationale is written from the dialogue around its facts, and may repeat more of it than they do."""
    facts = [living[id] for id in decision.inputs if id in living]
    erased = [lost[id][1] for fact in facts for id in (*fact.sources, *fact.fragment) if id in lost]
    if not erased:
        return False
    own = set(keywords(decision.rationale)).difference(*(keywords(fact.text) for fact in facts))
    return any(own.intersection(keywords(text)) for text in erased)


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


def _sources(fact: Fact, living: dict[str, Fact], reach: Reach, notes: dict[str, Turn]) -> tuple[str, ...]:
    if fact.id in notes:
        return (notes[fact.id].id,)
    if (kept := tuple(id for id in fact.sources if reach.backs(id, fact))) or not fact.sources:
        return kept
    parents = [living[id] for id in fact.parents if id in living]
    others = {id: other for id, other in living.items() if id != fact.id}
    return tuple(dict.fromkeys(id for parent in parents for id in _sources(parent, others, reach, notes)))


def _restored(decision: Refinement, memory: StoreView, taken_back: bool) -> tuple[str, ...]:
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


def _untitled(
    memory: StoreView, reach: Reach, lost: Iterable[tuple[Turn, str]], phrases: Sequence[Phrase]
) -> Iterator[Conversation]:
    """A title is often the first message, or a summary of it."""
    losses: dict[str, list[tuple[Turn, str]]] = {}
    for turn, text in lost:
        losses.setdefault(turn.conversation, []).append((turn, text))
    for conversation in memory.records.values():
        if isinstance(conversation, Conversation) and conversation.id not in reach.dead:
            own = losses.get(conversation.id, []) if conversation.source != "document" else []
            drawn = any(_names(conversation.title, turn, reach.trimmed.get(turn.id), text) for turn, text in own)
            yield _reworded(conversation, title="") if drawn else _unquoted(conversation, phrases)


def _names(title: str, turn: Turn, rest: Turn | None, lost: str) -> bool:
    def opens(one: Turn | None) -> bool:
        return one is not None and " ".join((one.text or one.attachment).split()).startswith(title.rstrip("…"))

    return not opens(rest) and (opens(turn) or not set(keywords(title)).isdisjoint(keywords(lost)))


def _reworded(record: R, **fields: str) -> R:
    """Just newer than its former self, so that in a merge it beats that, and never a real edit made elsewhere."""
    if all(getattr(record, name) == value for name, value in fields.items()):
        return record
    later: dict[str, datetime] = {} if isinstance(record, Turn) else {"updated_at": record.updated_at + _INSTANT}
    return replace(record, **later, **fields)  # type: ignore[arg-type]


def _without(ids: Iterable[str], dead: set[str]) -> tuple[str, ...]:
    return tuple(id for id in ids if id not in dead)
