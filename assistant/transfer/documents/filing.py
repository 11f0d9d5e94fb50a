"""Storing documents, each in the place of its earlier wording."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from assistant.core.errors import UnwritableError
from assistant.core.records import Conversation, Marker, Record, Tombstone, Turn
from assistant.memory.erasure.tombstones import buried
from assistant.memory.home import Home
from assistant.memory.leftovers import LEFTOVERS, clear_leftovers
from assistant.transfer.documents import withholding
from assistant.transfer.documents.cards import Card, blank_card, place_of, read_cards
from assistant.transfer.documents.cutting import document_id, passage_ids
from assistant.transfer.documents.edition import Edition
from assistant.transfer.incoming import Skip, UnreadableFile
from assistant.transfer.intake import BATCH_CHARACTERS, BATCH_TURNS, FORGOTTEN
from assistant.transfer.sources import SourceFile
from assistant.transfer.summary import Tally

EMPTY = Skip("empty file", fault=False)
# Enough for an export that is some weeks of edits old.
_REPLACED_KEPT = 200


class Filing:
    """Files are read without the lock. What becomes of them is decided under it, a batch to a commit.

    A document is never half replaced, and after a kill only the files of the last batch are read again.
    """

    def __init__(self, home: Home, tally: Tally, *, dry_run: bool = False, following: bool = False) -> None:
        self._home, self._store, self._tally = home, home.store, tally
        self._dry_run, self._following = dry_run, following
        self._batch: list[Edition] = []
        self._faults: list[tuple[SourceFile, UnreadableFile]] = []
        self._characters = 0
        self._absent: dict[str, list[str]] = defaultdict(list)
        self._version = -1
        self._put: dict[str, Record] = {}
        self._delete: list[str] = []

    def note_absent(self, cards: Iterable[Card]) -> None:
        """A new file that says the same as one of these is that one under another name."""
        for card in cards:
            self._absent[card.digest].append(card.place)

    def add(self, edition: Edition) -> None:
        self._tally.formats["document"] = None
        for skip in edition.document.left_out:
            self._tally.skip(skip, edition.source.name)
        self._batch.append(edition)
        self._characters += sum(len(passage.body) for passage in edition.passages)
        if len(self._batch) >= BATCH_TURNS or self._characters >= BATCH_CHARACTERS:
            self._flush([], [])

    def note_fault(self, source: SourceFile, error: UnreadableFile) -> None:
        """What was read of it before stays."""
        self._faults.append((source, error))

    def finish(self, gone: Iterable[Card] = (), unknown: Iterable[str] = ()) -> None:
        """The files that are `gone`, and were not renamed, lose their documents. So do the ids `unknown`."""
        self._flush([card.place for card in gone], list(unknown))
        if not self._dry_run:
            # The documents are stored by now, and the `documents` job clears up when there is room.
            with suppress(UnwritableError):
                clear_leftovers(self._home)
            self._home.index.settle()

    def _flush(self, gone: list[str], unknown: list[str]) -> None:
        batch, faults = self._batch, self._faults
        self._batch, self._faults, self._characters = [], [], 0
        if not (batch or faults or gone or unknown):
            return
        with self._store.database.locked():
            self._catch_up()
            places = [*gone, *(place_of(edition.source.path) for edition in batch)]
            places += [place for edition in batch for place in self._absent.get(edition.digest, ())]
            ids = [card.document for place in places if (card := self._cards.get(place))]
            self._turns = self._store.turns_of([*ids, *unknown, *(document_id(one.source.name) for one in batch)])
            for edition in batch:
                self._file(edition)
            for source, error in faults:
                self._keep(replace(self._card(source), fault=error.cause, passing=error.passing))
            for id in (*(self._retire(self._cards[place]) for place in gone if place in self._cards), *unknown):
                self._tally.removed.update(self._drop(id))
            self._commit()

    def _catch_up(self) -> None:
        """Another process, or a forgetting, may have written since the last batch."""
        if self._version == self._store.version:
            return
        self._version = self._store.version
        self._cards = dict(read_cards(self._store))
        self._owners = {card.document: card.place for card in self._cards.values() if card.document}
        self._documents = {one.id: one for one in self._store.all(Conversation)}
        self._stones = {stone.target: stone for stone in self._store.all(Tombstone)}
        self._losses = withholding.losses(self._store, self._cards.values(), self._stones.keys())

    def _commit(self) -> None:
        put, delete, self._put, self._delete = self._put, self._delete, {}, []
        if not self._dry_run:
            marks = [Marker(id=LEFTOVERS, value="")] if delete else []
            self._store.write([*put.values(), *marks], delete=delete)
            self._version = self._store.version

    def _card(self, source: SourceFile) -> Card:
        blank = blank_card(source.path)
        card = self._cards.get(blank.place, blank)
        followed = card.followed or self._following
        return replace(
            card,
            within=blank.within,
            followed=followed,
            packed=source.packed,
            stamp=source.stamp,
            fault="",
            passing=False,
        )

    def _file(self, edition: Edition) -> None:
        card = self._card(edition.source)
        renamed = not card.document and self._drop_former_self(edition)
        name = self._name(edition, card)
        id = document_id(name) if name else card.document
        if not card.document and id in self._owners:
            former = self._cards[self._owners[id]]
            self._discard(former)
            card = replace(former, **{key: getattr(card, key) for key in _OF_THE_FILE})
        known, stored = self._documents.get(id), {turn.id: turn for turn in self._turns[id]}
        withheld = self._withheld(edition, card, list(stored.values()))
        # Forgetting a file's name blanks its title, and every passage would carry the name again.
        turns = self._turns_of(edition, name, withheld, card) if name and not (known and not known.title) else []
        kept = {turn.text for turn in turns}
        for _ in (passage for passage in edition.passages if passage.text not in kept):
            self._tally.skip(FORGOTTEN)
        if not edition.passages:
            self._tally.skip(EMPTY)
        ids = dict.fromkeys(turn.id for turn in turns)
        stale = [old for old in stored if old not in ids]
        changed = [turn for turn in turns if turn != stored.get(turn.id)]
        self._put.update((turn.id, turn) for turn in changed)
        self._delete += stale
        self._turns[id] = turns
        if turns and (changed or stale or not known):
            self._put[id] = self._documents[id] = self._conversation(id, name, turns[0].said_at)
        self._count(turns, stored, len(stale), renamed)
        replaced = [old for old in dict.fromkeys((*stale, *card.replaced.split())) if old not in ids]
        self._keep(
            replace(
                card,
                document=id,
                digest=edition.digest,
                passages=" ".join(ids),
                replaced=" ".join(replaced[: max(_REPLACED_KEPT, len(stale))]),
                sentences=" ".join(
                    sorted(withholding.prints(t.text for t in turns) if self._stones else edition.prints)
                ),
                forgotten=" ".join(sorted(withheld)),
            )
        )

    def _name(self, edition: Edition, card: Card) -> str:
        """The name that it has, or else the shortest that is free. Empty if its name was forgotten."""
        if card.document:
            return next((name for name in edition.names if document_id(name) == card.document), "") or (
                self._documents[card.document].title if card.document in self._documents else ""
            )
        given = edition.source.name
        if self._may_take(edition, document_id(given)):
            return given
        longer = [name for name in edition.names if len(name) > len(given)]
        numbered = (f"{given} ({number})" for number in range(2, len(self._documents) + len(self._owners) + 3))
        return next(name for group in (longer, numbered) for name in group if self._is_free(document_id(name)))

    def _is_free(self, id: str) -> bool:
        return id not in self._owners and id not in self._documents

    def _may_take(self, edition: Edition, id: str) -> bool:
        """Two files of one name are two documents, unless one is a copy or a draft that nothing is following."""
        owner = self._cards[self._owners[id]] if id in self._owners else None
        if owner and owner.followed:
            return False
        if owner and not owner.packed:
            return owner.digest == edition.digest
        return edition.follows(self._turns[id])

    def _withheld(self, edition: Edition, card: Card, stored: list[Turn]) -> set[str]:
        if not self._stones:
            return set()
        found = withholding.lost(card, stored)
        for sentences, lost in self._losses:
            if 2 * len(sentences & edition.prints) > len(sentences):
                found |= lost
        found |= withholding.buried_under(edition.names, edition.passages, edition.document.raw, self._stones)
        return found and found - withholding.prints(turn.text for turn in stored)

    def _turns_of(self, edition: Edition, name: str, withheld: set[str], card: Card) -> list[Turn]:
        id = document_id(name)
        # Saving or copying a file changes its time, and none of its words.
        earlier = self._turns[id][:1] if card.digest == edition.digest and not edition.document.dated else []
        at = earlier[0].said_at if earlier else edition.written_at or self._home.now()
        kept = list(filter(None, (withholding.without(passage, withheld) for passage in edition.passages)))
        turns = [
            Turn(
                id=turn_id,
                conversation=id,
                role="document",
                speaker=name,
                text=passage.text,
                said_at=at,
                position=position,
                external_id=passage.place or None,
                external_conversation=name,
            )
            for position, (passage, turn_id) in enumerate(
                zip(kept, passage_ids(name, (passage.text for passage in kept)), strict=True)
            )
        ]
        return [turn for turn in turns if not buried(turn, self._stones)]

    def _conversation(self, id: str, name: str, at: datetime) -> Conversation:
        known = self._documents.get(id)
        updated_at = known.updated_at if known else at
        if known and known.started_at != at:
            # In a merge, the later record wins.
            updated_at = max(updated_at, self._home.now())
        title = known.title if known else name
        return Conversation(id=id, started_at=at, updated_at=updated_at, title=title, source="document")

    def _count(self, turns: list[Turn], stored: dict[str, Turn], stale: int, renamed: bool) -> None:
        tally, new = self._tally, sum(turn.id not in stored for turn in turns)
        if renamed or (stored and (new or stale)):
            tally.updated["document"] += 1
        elif turns and not stored:
            tally.added["document"] += 1
        if not renamed:
            tally.added["passage"] += new
            tally.already_there["passage"] += len(turns) - new
            tally.removed["passage"] += stale

    def _drop_former_self(self, edition: Edition) -> bool:
        places = self._absent.get(edition.digest) if edition.passages else None
        if not (places and (former := self._cards.get(places.pop()))):
            return False
        self._drop(self._retire(former))
        return True

    def _retire(self, card: Card) -> str:
        """Give up a file's document, whose id is returned. If the file comes back, what was forgotten must not."""
        self._discard(card)
        if self._stones and (lost := withholding.lost(card, self._turns[card.document])):
            # With only forgotten sentences to go by, any file that has most of them is taken for this one.
            self._keep(Card(place=card.place, within="", forgotten=" ".join(sorted(lost))))
        return card.document

    def _drop(self, id: str) -> dict[str, int]:
        turns = self._turns.pop(id, [])
        self._delete += [turn.id for turn in turns]
        if (known := self._documents.get(id)) and known.title:
            self._delete.append(self._documents.pop(id).id)
        return {"document": bool(turns), "passage": len(turns)}

    def _discard(self, card: Card) -> None:
        del self._cards[card.place]
        self._owners.pop(card.document, None)
        self._put.pop(card.id, None)
        self._delete.append(card.id)

    def _keep(self, card: Card) -> None:
        if card != self._cards.get(card.place):
            self._cards[card.place], self._put[card.id] = card, card.marker
        if card.document:
            self._owners[card.document] = card.place


_OF_THE_FILE = ("place", "within", "followed", "packed", "stamp", "fault", "passing")
