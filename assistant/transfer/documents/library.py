"""`Documents`: adding, listing, removing and syncing."""

import builtins
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from assistant.core.errors import InputError
from assistant.core.events import Progress
from assistant.core.paths import whereabouts
from assistant.core.records import Conversation
from assistant.core.text import storable
from assistant.memory.home import Home
from assistant.memory.leftovers import clear_leftovers, has_leftovers
from assistant.memory.passages import open_todos
from assistant.transfer.documents.cards import Card, place_of, read_cards
from assistant.transfer.documents.changes import FolderChanges
from assistant.transfer.documents.filing import Filing
from assistant.transfer.documents.following import Followed, read_followed, write_followed
from assistant.transfer.documents.syncing import apply, looked_at
from assistant.transfer.incoming import Skip
from assistant.transfer.reading import read_file
from assistant.transfer.sources import sources
from assistant.transfer.summary import ImportSummary, Tally

Report = Callable[[Progress], None] | None
_SHORTEST_ID = 4


@dataclass(frozen=True)
class DocumentEntry:
    id: str
    """Its conversation's, by which it can be forgotten."""
    name: str
    dated: datetime
    passages: int
    followed: bool


@dataclass(frozen=True)
class Folder:
    """A followed folder, or a followed file."""

    path: Path
    documents: int
    missing: bool


@dataclass(frozen=True)
class ToDo:
    text: str
    document: str
    place: str
    """The heading that it stands under, if any."""
    dated: datetime


class Documents:
    """The user's files. Kith only ever reads them."""

    def __init__(self, home: Home) -> None:
        self._home = home

    def add(self, path: str | os.PathLike[str], *, progress: Report = None) -> ImportSummary:
        """Read a folder or a file as documents, and follow it from now on."""
        if not str(path).strip():
            raise InputError("Say what to add: a folder or a file.")
        target = whereabouts(Path(path))
        if storable(str(target)) != str(target):
            raise InputError(f"{storable(str(target))} has a name that is not Unicode text. Rename it.")
        with sources(target) as found:
            if found and found[0].alone:
                read_file(target)
        new = Followed.of(target)
        with self._home.store.database.locked():
            followed = read_followed(self._home.folder)
            # Each file is followed once, through the outermost folder that was added.
            chosen = next((one for one in followed if new.is_at(one.place)), new)
            write_followed(self._home.folder, [*(one for one in followed if not one.is_at(chosen.place)), chosen])
        missing = [one.place for one in followed if not one.present_volume()]
        moved = [card for card in read_cards(self._home.store).values() if any(map(card.is_at, missing))]
        return self._sync([chosen], progress, moved)

    def sync(self, *, progress: Report = None) -> ImportSummary:
        """Read what is new or changed in all that is followed, and let go of what was deleted."""
        return self._sync(read_followed(self._home.folder), progress)

    def remove(self, what: str | os.PathLike[str]) -> ImportSummary:
        """Take out a folder, a file, or a document by its name or id. Adding it again brings it back."""
        home, tally = self._home, Tally()
        if not str(what).strip():
            raise InputError("Say what to remove: a folder, a file, or a document's name or id.")
        with home.store.database.locked():
            place, cards = place_of(whereabouts(Path(what)).as_posix()), read_cards(home.store)
            followed = read_followed(home.folder)
            gone = [card for card in cards.values() if card.is_at(place) and card.within]
            unknown: builtins.list[str] = []
            if not (gone or any(one.place == place for one in followed)):
                id = self._named(str(what)).id
                gone = [card for card in cards.values() if card.document == id]
                place, unknown = (gone[0].place, []) if gone else (place, [id])
            kept = [one for one in followed if not one.is_at(place)]
            for one in kept:
                if any(card.followed and card.is_at(one.place) for card in gone):
                    raise InputError(
                        f"{what} is part of {one.path()}, which is followed, so the next sync would bring it back. "
                        "Move it out, remove the whole folder, or forget it."
                    )
            write_followed(home.folder, kept)
            Filing(home, tally).finish(gone, unknown)
        return tally.summary(dry_run=False)

    def list(self) -> list[DocumentEntry]:
        """Every document, followed or imported, by name."""
        store = self._home.store
        sizes, followed = store.sizes(), {card.document for card in read_cards(store).values() if card.followed}
        stored = (one for one in store.all(Conversation) if one.source == "document" and one.id in sizes)
        listed = [DocumentEntry(one.id, one.title, one.started_at, sizes[one.id], one.id in followed) for one in stored]
        return sorted(listed, key=lambda one: (one.name.casefold(), one.id))

    def folders(self) -> builtins.list[Folder]:
        sizes = self._home.store.sizes()
        cards = [card for card in read_cards(self._home.store).values() if card.document in sizes]
        return [
            Folder(
                one.path() or Path(one.folder), sum(card.is_at(one.place) for card in cards), not one.present_volume()
            )
            for one in read_followed(self._home.folder)
        ]

    def todos(self) -> builtins.list[ToDo]:
        """Every open checkbox, those of the newest document first."""
        stored = self._home.store.turns_of(
            one.id for one in self._home.store.all(Conversation) if one.source == "document"
        )
        turns = sorted(
            (turn for turns in stored.values() for turn in turns),
            key=lambda turn: (-turn.said_at.timestamp(), turn.speaker, turn.position),
        )
        return [
            ToDo(text, turn.speaker, turn.external_id or "", turn.said_at)
            for turn in turns
            for text in open_todos(turn.text)
        ]

    def waiting(self) -> int:
        """How many followed files are new, changed or gone. It reads none of them."""
        count = int(has_leftovers(self._home))
        for one in read_followed(self._home.folder):
            with looked_at(self._home, one) as changes:
                count += len(changes.changed) + len(changes.vanished) if isinstance(changes, FolderChanges) else 0
        return count

    def step(self) -> int:
        """An idle job's step: sync if anything waits, and return how many files that was."""
        if count := self.waiting():
            self.sync()
        return count

    def _sync(self, followed: Iterable[Followed], progress: Report, elsewhere: Iterable[Card] = ()) -> ImportSummary:
        tally = Tally()
        for one in followed:
            with looked_at(self._home, one) as changes:
                if isinstance(changes, Skip):
                    tally.skip(changes)
                    continue
                apply(self._home, changes, tally, progress, elsewhere)
            self._note_synced(one)
        clear_leftovers(self._home)
        return tally.summary(dry_run=False)

    def _note_synced(self, synced: Followed) -> None:
        """A followed file that was deleted is followed no more."""
        now = [replace(synced, volume=volume)] if (volume := synced.present_volume()) and synced.path() else []
        if volume and now != [synced]:
            with self._home.store.database.locked():
                followed = read_followed(self._home.folder)
                if (others := [one for one in followed if one.place != synced.place]) != followed:
                    write_followed(self._home.folder, [*others, *now])

    def _named(self, name: str) -> DocumentEntry:
        listed = self.list()
        found = [one for one in listed if one.name == name] or [
            one for one in listed if len(name) >= _SHORTEST_ID and one.id.startswith(name.lower())
        ]
        if len(found) > 1:
            raise InputError(f"{len(found)} documents have an id that starts with {name}. Give more of it.")
        if not found:
            raise InputError(f"No document or followed folder has the path, name or id {name}.")
        return found[0]
