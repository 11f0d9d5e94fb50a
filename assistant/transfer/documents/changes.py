"""How the files under a path differ from their cards, going by names, sizes and times alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from assistant.core.suffixes import DOCUMENT_SUFFIXES
from assistant.transfer.documents.cards import Card, place_of
from assistant.transfer.sources import SourceFile


@dataclass
class FolderChanges:
    changed: list[SourceFile] = field(default_factory=list)
    unchanged: list[tuple[SourceFile, Card]] = field(default_factory=list)
    others: list[SourceFile] = field(default_factory=list)
    """Those that are no documents, or can't be opened."""
    vanished: list[Card] = field(default_factory=list)


def compare(found: Sequence[SourceFile], root: str, cards: Mapping[str, Card]) -> FolderChanges:
    """What lies in a subfolder or a zip that can't be opened has not vanished."""
    changes, seen, closed = FolderChanges(), set(), []
    for source in found:
        seen.add(place := place_of(source.path))
        card = cards.get(place)
        if source.fault:
            closed.append(place)
        if source.fault or not (source.alone or source.suffix in DOCUMENT_SUFFIXES):
            changes.others.append(source)
        elif card and card.followed and card.stamp == source.stamp:
            changes.unchanged.append((source, card))
        else:
            changes.changed.append(source)
    absent = (card for place, card in cards.items() if place not in seen and card.is_at(root))
    changes.vanished = [card for card in absent if card.within and not any(map(card.is_at, closed))]
    return changes
