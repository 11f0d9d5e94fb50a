"""Making one record of two versions. The order of the two never matters, and doing it again changes nothing."""

from dataclasses import replace
from datetime import datetime
from typing import TypeVar

from assistant.core.records import Fact, Record, Turn
from assistant.transfer.memory_file import encode

R = TypeVar("R", bound=Record)


def reconcile(one: R, other: R) -> R:
    """The latest edit wins. A fact keeps the sources of both, and work that either side has done stays done."""
    loser, winner = sorted((one, other), key=_rank)
    changes: dict[str, object] = {"pending": tuple(job for job in winner.pending if job in loser.pending)}
    if isinstance(winner, Fact) and isinstance(loser, Fact):
        changes["sources"] = tuple(dict.fromkeys((*winner.sources, *loser.sources)))
        changes["said_at"] = max(winner.said_at, loser.said_at)
    if isinstance(winner, Turn) and isinstance(loser, Turn):
        changes["recalled"] = tuple(id for id in winner.recalled if id in loser.recalled)
    return replace(winner, **changes)  # type: ignore[arg-type]


def _rank(record: Record) -> tuple[float, str, int, str]:
    """By time, then by the content that is not combined, so that a combined record ranks as its winner did."""
    if isinstance(record, Turn):
        # Only forgetting changes a turn's words, so the shorter is the later.
        size = sum(
            map(len, (record.text, record.attachment, record.external_id or "", record.external_conversation or ""))
        )
        return -size, encode(replace(record, pending=(), recalled=())), 0, encode(record)
    edited: datetime | None = getattr(record, "updated_at", getattr(record, "forgotten_at", None))
    core, sources = replace(record, pending=()), 0
    if isinstance(core, Fact):
        core, sources = replace(core, sources=(), said_at=core.learned_at), len(core.sources)
    return edited.timestamp() if edited else 0, encode(core), sources, encode(record)
