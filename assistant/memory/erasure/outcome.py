"""What a forgetting destroys, in a form that can be shown before it is carried out."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from assistant.core.records import Fact, Record
from assistant.core.text import shorten
from assistant.memory.erasure.mentions import prose
from assistant.memory.erasure.referring import Likely

_PREVIEW_WIDTH = 100


@dataclass(frozen=True)
class ErasureRequest:
    ids: tuple[str, ...] = ()
    matching: str | None = None
    person: str | None = None
    """An id."""
    keep: frozenset[str] = frozenset()
    """The ids of what is likely, and was unticked."""


@dataclass(frozen=True)
class Erasure:
    """What a forgetting destroys. It is false if that is nothing."""

    records: tuple[Record, ...]
    trimmed: tuple[str, ...] = ()
    """The ids of the turns that lose some statements, and keep the rest."""
    likely: tuple[Likely, ...] = ()
    """What may be meant too. Whatever was not unticked is among the above."""
    kept: tuple[Fact, ...] = ()
    """Unrelated facts that stay, though the words in which they were said go."""
    restored: tuple[Fact, ...] = ()
    """Facts that hold again."""
    _certain: tuple[tuple[Record, str], ...] = field(default=(), repr=False)
    """What goes whatever is unticked. For part of a turn, with the words that do."""
    _rewritten: tuple[Record, ...] = field(default=(), repr=False)
    _hashes: tuple[str, ...] = field(default=(), repr=False)
    """The targets of the tombstones for statements."""
    _request: ErasureRequest = field(default=ErasureRequest(), repr=False)
    _version: int = field(default=-1, repr=False)

    def __bool__(self) -> bool:
        return bool(self.records or self._rewritten)

    @property
    def counts(self) -> dict[str, int]:
        """By kind, leaving out Kith's own bookkeeping. A turn counts whether all of it goes or part."""
        return dict(Counter(map(_label, _shown([*self.records, *self._rests()]))))

    def describe(self) -> str:
        """Such as "1 fact, 2 turns, part of 1 turn"."""
        kinds = [("", _shown(self.records)), ("part of ", self._rests())]
        counted = [(lead, *pair) for lead, records in kinds for pair in Counter(map(_label, records)).items()]
        return ", ".join(f"{lead}{n:,} {kind}{'s' * (n != 1)}" for lead, kind, n in counted) or "a title or a quotation"

    def preview(self, limit: int = 20) -> list[str]:
        """A line of plain text for each record that is certain to go, facts first, and then what happens to others."""
        cut = {record.id: text for record, text in self._certain}
        shown = [record for record in _shown([record for record, _ in self._certain]) if _text(record)]
        lines = [
            f"{'part of ' * bool(cut[r.id])}{_label(r)} {r.id[:8]}: {shorten(cut[r.id], _PREVIEW_WIDTH) or _text(r)}"
            for r in shown[:limit]
        ]
        lines += [f"… and {len(shown) - limit:,} more"] * (len(shown) > limit)
        lines += [f"stays: {_text(fact)}" for fact in self.kept[:limit]]
        return lines + [f"holds again: {_text(fact)}" for fact in self.restored[:limit]]

    def _rests(self) -> list[Record]:
        trimmed = set(self.trimmed)
        return [record for record in self._rewritten if record.id in trimmed]


def _shown(records: Iterable[Record]) -> list[Record]:
    shown = [record for record in records if record.portable and record.kind not in ("cues", "topic")]
    return sorted(shown, key=lambda r: (_label(r) != "fact", _label(r) != "turn", _label(r), _posix(r), r.id))


def _label(record: Record) -> str:
    if getattr(record, "origin", "") == "inferred":
        return "inference"
    if getattr(record, "role", "") == "document":
        return "passage"
    return {"profile": "profile line", "item": "list item"}.get(record.kind, record.kind)


def _text(record: Record) -> str:
    return shorten(next(prose(record), getattr(record, "title", "")), _PREVIEW_WIDTH)


def _posix(record: Record) -> float:
    return record.moment.timestamp() if record.moment else 0
