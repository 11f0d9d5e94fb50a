"""What this machine knows of each file that it has read.

A card is a marker, so it is written in the same commit as its passages and stays out of the memory file. Forgetting
does not look into markers, and need not: a card holds hashes and numbers, and no word of a file or of its path.
"""

import json
from dataclasses import dataclass
from functools import lru_cache

from assistant.core.records import Marker, derived_id
from assistant.memory.store import Store

_PREFIX = "marker:file:"


@dataclass(frozen=True, kw_only=True)
class Card:
    place: str
    """The hash of the file's path."""
    within: str
    """The hashes of the folders and the zip that it is in."""
    followed: bool = False
    """Whether a sync has seen it, so that its absence from a later one means that it is gone."""
    packed: bool = False
    """Whether it came in a zip or an export, whose next download will lie elsewhere."""
    stamp: str = ""
    fault: str = ""
    passing: bool = False
    """Why it could not be read when it had that stamp, and whether to try again all the same."""
    document: str = ""
    """The id of its conversation. Empty if it has never been read, or is gone."""
    digest: str = ""
    passages: str = ""
    replaced: str = ""
    """The ids of its passages, and of those that it had lately."""
    sentences: str = ""
    forgotten: str = ""
    """The prints of the sentences that were stored, and of those that must never be again."""

    @property
    def id(self) -> str:
        return _PREFIX + self.place

    @property
    def marker(self) -> Marker:
        return Marker(id=self.id, value=json.dumps(vars(self)))

    def is_at(self, place: str) -> bool:
        """Whether it is the file with that hash, or lies inside that folder."""
        return place == self.place or place in self.within


def place_of(path: str) -> str:
    return derived_id("place", path.rstrip("/"))


def blank_card(path: str) -> Card:
    return Card(place=place_of(path), within=_within(path.rpartition("/")[0]))


@lru_cache(maxsize=1024)
def _within(folder: str) -> str:
    above, slash, _ = folder.rpartition("/")
    return f"{_within(above)} {place_of(folder)}" if slash else place_of(folder)


def read_cards(store: Store) -> dict[str, Card]:
    """By place. Callers share the result."""

    def parse() -> dict[str, Card]:
        cards = (Card(**json.loads(marker.value)) for marker in store.all(Marker) if marker.id.startswith(_PREFIX))
        return {card.place: card for card in cards}

    return store.derived("cards", (Marker,), parse)


def replaced_passages(store: Store) -> set[str]:
    """The ids of wordings that an edit of their file has replaced."""
    return {id for card in read_cards(store).values() for id in card.replaced.split()}
