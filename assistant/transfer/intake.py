"""Turning foreign messages into conversations and turns, and storing those that are new."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from assistant.core.records import ASSISTANT, USER, Conversation, Record, Tombstone, Turn, derived_id
from assistant.core.text import shorten, storable
from assistant.memory.erasure.tombstones import buried, title_target, unforgotten
from assistant.memory.home import Home
from assistant.transfer.incoming import IncomingMessage, Origin, Skip
from assistant.transfer.summary import Tally, label

# Each commit scans the table's ids, so batches are large; the bound on text keeps their memory small.
BATCH_TURNS = 4000
BATCH_CHARACTERS = 2**20
_TITLE_WIDTH = 60
FORGOTTEN = Skip("forgotten earlier, so not brought back", fault=False)


@dataclass
class _Progress:
    conversation: Conversation
    said_at: datetime
    position: int = 0


class Intake:
    """Ids come from content, so a second import adds nothing, and files that reuse an id don't collide."""

    def __init__(self, home: Home, tally: Tally, dry_run: bool) -> None:
        self._home, self._tally, self._dry_run = home, tally, dry_run
        self._undated = home.now()
        self._open: dict[Origin, _Progress] = {}
        self._repeats: Counter[str] = Counter()
        self._batch: list[tuple[Turn, Conversation, bool]] = []
        self._characters = 0
        self._counted: set[str] = set()
        self._untitled: set[str] = set()
        """The conversations whose first message, which a title repeats, held something forgotten."""

    def next_file(self) -> None:
        self._open.clear()
        self._repeats.clear()

    def add(self, message: IncomingMessage) -> None:
        origin, text = message.origin, storable(message.text.replace("\r\n", "\n").strip())
        speaker = storable(message.speaker) or (ASSISTANT if message.role == ASSISTANT else USER)
        # The date of a note is often only that of its export.
        stamp = _stamp(None if message.role == "note" else message.at)
        content = derived_id(origin.source, origin.key, message.id, message.role, speaker, stamp, text)
        at = _aware(message.at)
        place = self._open.get(origin) or self._begin(message, text, content)
        # Without a time, only its conversation tells one "yes" from another.
        identity = content if stamp or message.role == "note" else derived_id(place.conversation.id, content)
        self._repeats[identity] += 1
        if message.role == "note" and self._repeats[identity] > 1:
            return
        place.said_at = at or place.said_at
        turn = Turn(
            id=derived_id("turn", identity, self._repeats[identity]),
            conversation=place.conversation.id,
            role=message.role,
            speaker=speaker,
            text=text,
            said_at=place.said_at,
            position=place.position,
            external_id=message.id and storable(message.id),
            external_conversation=origin.key and storable(origin.key),
            pending=_work(message.role, speaker),
        )
        place.position += 1
        self._batch.append((turn, place.conversation, bool(stamp)))
        self._characters += len(text)
        if len(self._batch) >= BATCH_TURNS or self._characters >= BATCH_CHARACTERS:
            self.flush()

    def _begin(self, first: IncomingMessage, text: str, content: str) -> _Progress:
        origin = first.origin
        # Undated conversations keep the order of the file.
        self._undated += timedelta(microseconds=1)
        started_at = _aware(origin.started_at or first.at) or self._undated
        conversation = Conversation(
            id=derived_id("conversation", content),
            started_at=started_at,
            updated_at=started_at,
            title=storable(origin.title) or shorten(text, _TITLE_WIDTH),
            source=origin.source,
        )
        self._open[origin] = _Progress(conversation, started_at)
        return self._open[origin]

    def flush(self) -> None:
        batch, self._batch, self._characters = self._batch, [], 0
        store, new = self._home.store, list[Record]()
        with store.database.locked():
            stones = {stone.target: stone for stone in store.all(Tombstone)}
            stored = store.get_many(Record, [id for turn, _, _ in batch for id in (turn.id, turn.conversation)])
            for whole, conversation, dated in batch:
                known = whole.id in stored or whole.id in self._counted
                turn = whole if known and not buried(whole, stones) else unforgotten(whole, stones, dated=dated)
                if turn != whole:
                    self._tally.skip(FORGOTTEN)
                    self._untitled.update([conversation.id] * (whole.position == 0))
                if turn and known:
                    self._tally.already_there[label(turn)] += 1
                elif turn:
                    if conversation.id not in stored and conversation.id not in self._counted:
                        self._note(self._revived(conversation, turn, stones), new)
                    self._note(turn, new)
            if not self._dry_run:
                store.write(new)
                self._counted.clear()

    def _note(self, record: Record, new: list[Record]) -> None:
        new.append(record)
        self._counted.add(record.id)
        self._tally.added[label(record)] += 1
        if isinstance(record, Turn) and record.role == "note" and record.speaker == USER:
            self._tally.took(record.text)

    def _revived(self, conversation: Conversation, turn: Turn, stones: dict[str, Tombstone]) -> Conversation:
        """A forgotten conversation that went on afterwards starts again there, without its old title."""
        if buried(conversation, stones):
            return replace(conversation, started_at=turn.said_at, updated_at=turn.said_at, title="")
        forgotten = conversation.id in self._untitled or title_target(conversation.title) in stones
        return replace(conversation, title="") if forgotten else conversation


def _work(role: str, speaker: str) -> tuple[str, ...]:
    # What an assistant says of itself is no fact, and what it noted for itself is often an order.
    if speaker == ASSISTANT:
        return ()
    return ("extract", "traits") if role == speaker == USER else ("extract",)


def _aware(at: datetime | None) -> datetime | None:
    return at.astimezone() if at and not at.tzinfo else at


def _stamp(at: datetime | None) -> str:
    """The same on every machine, whatever its time zone."""
    return "" if at is None else (at.astimezone(UTC) if at.tzinfo else at).isoformat()
