"""Filling the gaps in salvaged records: from a backup, from their earlier forms, and from the search tables."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from assistant.core.events import HitKind
from assistant.core.records import ASSISTANT, Conversation, Fact, Marker, Record, Tombstone, Turn
from assistant.memory.erasure.tombstones import buried
from assistant.memory.passages import Passage, kind_of
from assistant.memory.rows import Row, record_in

Indexed = Mapping[HitKind, Sequence[Passage]]
"""All the passages of each search table that can be read."""


@dataclass
class Filled:
    records: dict[str, Record] = field(default_factory=dict)
    """To be written beside, or over, those that were salvaged."""
    origins: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """For each source, how many records of each kind came from it."""
    facts: list[Passage] = field(default_factory=list)
    """The facts of which only the wording is left."""
    blanks: int = 0
    """How many of the rows that were lost only said that a record was deleted."""


SEARCH_TABLES = "search tables"


def fill(sure: Mapping[str, Row], sources: Mapping[str, Iterable[Row]], indexed: Indexed, *, rebuild: bool) -> Filled:
    """The latest form that any source has of each record that `sure` lacks. The first source wins a tie.

    What was forgotten or deleted stays so. With `rebuild`, the search tables make up for what no source has.
    """
    known = {id: record for id, row in sure.items() if (record := record_in(row))}
    latest, deleted = _latest(sure, sources)
    stones = {r.target: r for r in (*known.values(), *(r for r, _ in latest.values())) if isinstance(r, Tombstone)}
    listed = _complete_listings(known, indexed)

    def stands(record: Record) -> bool:
        ids = listed.get(kind_of(record)) if isinstance(record, Turn | Fact) else None
        return not (buried(record, stones) or record.id in deleted) and (ids is None or record.id in ids)

    found = {id: (record, source) for id, (record, source) in latest.items() if stands(record)}
    filled = Filled(blanks=len(deleted))
    for id, passages in _by_record(indexed).items() if rebuild else ():
        if id in sure or id in found or id in stones or id in deleted:
            continue
        if passages[0].kind == "fact":
            filled.facts.append(passages[0])
        elif stands(turn := _turn_of(passages)):
            found[id] = turn, SEARCH_TABLES
    removed = _removed_documents(known, {id: record for id, (record, _) in found.items()})
    for id, (record, source) in found.items():
        if id not in removed:
            filled.records[id] = record
            filled.origins[source][record.kind] += 1
    filled.records |= _to_read_again([*known.values(), *filled.records.values()], filled.facts)
    return filled


def _latest(
    sure: Mapping[str, Row], sources: Mapping[str, Iterable[Row]]
) -> tuple[dict[str, tuple[Record, str]], set[str]]:
    """Each record with its source, and the ids whose last row in some source is a blank."""
    latest: dict[str, tuple[Record, str]] = {}
    deleted: set[str] = set()
    for source, rows in sources.items():
        for id, row in {row["id"]: row for row in rows if row["id"] not in sure}.items():
            if not row["kind"]:
                deleted.update([id] * (id not in latest))
            elif (record := record_in(row)) and (id not in latest or _age(record) > _age(latest[id][0])):
                latest[id] = record, source
    return latest, deleted


def _age(record: Record) -> tuple[float, int]:
    """A record is edited, or has work done on it, and never the reverse."""
    edited = getattr(record, "updated_at", None)
    return edited.timestamp() if edited else 0, -len(record.pending)


def _complete_listings(known: Mapping[str, Record], indexed: Indexed) -> dict[HitKind, set[str]]:
    """The ids in each search table that lacks no salvaged record. What such a table doesn't list was deleted."""
    listed = {kind: {passage.id for passage in passages} for kind, passages in indexed.items()}
    for record in known.values():
        if isinstance(record, Turn | Fact) and record.id not in listed.get(kind_of(record), ()):
            listed.pop(kind_of(record), None)
    return listed


def _by_record(indexed: Indexed) -> dict[str, list[Passage]]:
    found = defaultdict[str, list[Passage]](list)
    for passage in sorted((one for passages in indexed.values() for one in passages), key=lambda one: one.part):
        found[passage.id].append(passage)
    return found


def _turn_of(passages: Sequence[Passage]) -> Turn:
    """Cutting a turn into passages lost only the space between them."""
    first = passages[0]
    role: Any = "user" if first.role == "attachment" else first.role
    return Turn(
        id=first.id,
        conversation=first.conversation,
        role=role,
        speaker=first.speaker,
        text=" ".join(one.text for one in passages if one.role != "attachment"),
        attachment=" ".join(one.text for one in passages if one.role == "attachment"),
        said_at=first.said_at,
        position=first.position,
        external_id=first.external_id,
        external_conversation=first.external_conversation,
        pending=() if role == "document" or first.speaker == ASSISTANT else ("extract",),
    )


def _removed_documents(known: Mapping[str, Record], found: Mapping[str, Record]) -> set[str]:
    """A document that has no passage left was taken out after the backup, and so was the marker of its file."""
    held = {record.conversation for record in (*known.values(), *found.values()) if isinstance(record, Turn)}
    named = (one for one in found.values() if isinstance(one, Conversation) and one.source == "document" and one.title)
    empty = {one.id for one in named} - held
    markers = (one for one in found.values() if isinstance(one, Marker))
    return empty | {marker.id for marker in markers if any(id in marker.value for id in empty)}


def _to_read_again(records: Iterable[Record], facts: Sequence[Passage]) -> dict[str, Record]:
    """A fact bears the time and the speaker of the turn that it came from."""
    said = {(fact.speaker, fact.said_at) for fact in facts}
    turns = (one for one in records if isinstance(one, Turn) and (one.speaker, one.said_at) in said)
    return {
        turn.id: replace(turn, pending=(*turn.pending, "extract"))
        for turn in turns
        if not (turn.unread or "extract" in turn.pending)
    }
