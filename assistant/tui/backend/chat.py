"""Conversations. Whatever touches the one in progress runs in one lane, in the order asked."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar

from assistant.api import Assistant
from assistant.chat.attachments.mentions import mentioned_files
from assistant.core.cancel import Cancel, Cancelled
from assistant.core.events import Event, Hit
from assistant.core.profile import ProfileLine
from assistant.core.records import USER, Conversation, Fact, Record, Turn
from assistant.memory.passages import origin
from assistant.tui.backend.threads import Lane, threaded
from assistant.tui.widgets.entries import Entry, Note, Reply, Said, Source

T = TypeVar("T")

_HISTORY_CONVERSATIONS, _HISTORY_MESSAGES = 10, 200
_SEARCH_HITS = 30
_TURNS_AROUND = 2
# Long enough for a stopped reply to be stored, and short enough to quit within a second.
_CLOSING_SECONDS = 0.6


@dataclass(frozen=True)
class Listed:
    id: str
    title: str
    source: str
    active_at: datetime
    found: str = ""
    """The id of the turn that matched a search."""


def source_of(hit: Hit) -> Source:
    return Source(hit.id, hit.kind, hit.text, origin(hit), hit.said_at)


class ChatBackend:
    def __init__(self, kith: Assistant) -> None:
        self._kith, self._store = kith, kith._home.store
        self._lane = Lane()
        self._preparing = Cancel()
        self._draft = ""
        self.replying = False
        kith.new_conversation()

    @property
    def id(self) -> str:
        return self._kith._thread.id

    @property
    def incognito(self) -> bool:
        return self._kith._conversations.incognito

    async def prepare(self, draft: str) -> None:
        """Load the models and read ahead. The next call to any other method cuts this short."""

        def prepare() -> None:
            with suppress(Cancelled):
                cancel.check()
                self._kith._prepare(draft, cancel)

        self._preparing.cancel()
        self._preparing = cancel = Cancel()
        self._draft = draft.strip()
        await self._lane.run(prepare)

    async def send(
        self, text: str, replaced: Turn | None, hear: Callable[[Event], None], stop: Cancel, keep_secret: bool
    ) -> None:
        """Take a turn, perhaps in place of another. `hear` is called on the lane's thread."""
        # What is being read for this very text is work that the reply would have to do again.
        if self._draft != text.strip():
            self._preparing.cancel()
        attachment, files = "", mentioned_files(text)
        if replaced and replaced.attachment and mentioned_files(replaced.text) == files:
            attachment, files = replaced.attachment, []
        await self._speak(
            lambda: self._kith.chat(text, attachment=attachment, files=files, keep_secret=keep_secret), hear, stop
        )

    async def continue_reply(self, hear: Callable[[Event], None], stop: Cancel) -> None:
        self._preparing.cancel()
        await self._speak(self._kith.continue_reply, hear, stop)

    async def _speak(self, begin: Callable[[], Iterator[Event]], hear: Callable[[Event], None], stop: Cancel) -> None:
        def take() -> None:
            with suppress(Cancelled):
                with stop.active():
                    events = begin()  # It reads the attached files.
                with stop.interrupting(self._kith.stop):
                    for event in events:
                        hear(event)

        with suppress(Cancelled), stop.interrupting(self._preparing.cancel):
            await self._lane.run(take)

    async def between_turns(self, call: Callable[[], T]) -> T:
        self._preparing.cancel()
        return await self._lane.run(call)

    async def start(self, *, incognito: bool = False) -> None:
        await self.between_turns(lambda: self._kith.new_conversation(incognito=incognito))

    async def resume(self, id: str) -> None:
        await self.between_turns(lambda: self._kith._conversations.resume(id))

    async def drop(self, turns: Sequence[Turn]) -> None:
        """Take back the last turns of the conversation in progress."""
        await self.between_turns(lambda: self._kith._take_back([turn.id for turn in turns]))

    @threaded
    def turns(self) -> list[Turn]:
        return list(self._kith._thread.turns) if self.incognito else self._store.turns(self.id)

    @threaded
    def unfinished(self) -> str | None:
        """The id of the last turn, if that is a reply that was cut off."""
        last = self._kith._thread.turns[-1:] if self.incognito else self._store.turns(self.id, last=1)
        return next((turn.id for turn in last if turn.cut_off), None)

    async def last_exchange(self) -> list[Turn]:
        """The user's last message with what followed it, if there is one."""
        turns = await self.turns()
        said = [index for index, turn in enumerate(turns) if turn.speaker == USER]
        return turns[said[-1] :] if said else []

    @threaded
    def entries(self, turns: Sequence[Turn]) -> list[Entry]:
        sources = self._sources(id for turn in turns for id in turn.recalled)
        entries: list[Entry] = []
        for turn in turns:
            if turn.role == "assistant":
                recalled = tuple(sources[id] for id in turn.recalled if id in sources)
                fence = entries[-1].open_fence if entries and isinstance(entries[-1], Reply) else ""
                entries.append(Reply(turn.text, turn.id, recalled, cut_off=turn.cut_off, fence=fence))
                continue
            text = turn.text or turn.attachment
            entries.append(Said(text if turn.speaker == USER else f"{origin(turn)}: {text}", turn.id))
            if turn.text and turn.attachment:
                entries.append(Note(f"With {len(turn.attachment.split()):,} words attached."))
        return entries

    @threaded
    def still_stored(self, sources: Sequence[Source]) -> list[Source]:
        stored = self._store.get_many(Record, [source.id for source in sources])
        return [source for source in sources if source.id in stored]

    @threaded
    def title(self) -> str:
        return found.title if (found := self._store.get(Conversation, self.id)) else ""

    @threaded
    def rename(self, id: str, title: str) -> None:
        self._kith._conversations.rename(id, title)

    @threaded
    def history(self) -> list[str]:
        """The user's latest messages, oldest first. They come from the log, so forgetting reaches them."""
        chats = [found.id for found, _ in self._kith._conversations.listed() if found.source == "chat"]
        turns = [turn for id in chats[:_HISTORY_CONVERSATIONS] for turn in self._store.turns(id, _HISTORY_MESSAGES)]
        said = sorted((turn for turn in turns if turn.role == "user" and turn.text), key=lambda turn: turn.order)
        return [turn.text for turn in said[-_HISTORY_MESSAGES:]]

    @threaded
    def listed(self, query: str = "") -> list[Listed]:
        """All conversations, or those whose title or turns have every word of the query."""
        words = query.casefold().split()

        def has_words(text: str) -> bool:
            return all(word in text.casefold() for word in words)

        hits = self._kith.recall(query, k=_SEARCH_HITS, kinds=["turn", "document"]) if words else []
        found = {hit.conversation: hit.id for hit in reversed(hits) if has_words(hit.text)}
        return [
            Listed(conversation.id, conversation.title, conversation.source, at, found.get(conversation.id, ""))
            for conversation, at in self._kith._conversations.listed()
            if conversation.id in found or has_words(conversation.title)
        ]

    @threaded
    def ending(self, conversation: str) -> list[Turn]:
        return self._store.turns(conversation, last=2 * _TURNS_AROUND)

    @threaded
    def around(self, id: str) -> list[Turn]:
        """A turn among its neighbours; nothing if it has been forgotten."""
        turn = self._store.get(Turn, id)
        turns = self._store.turns(turn.conversation) if turn else []
        index = next((index for index, other in enumerate(turns) if other.id == id), 0)
        return turns[max(0, index - _TURNS_AROUND) : index + _TURNS_AROUND + 1]

    def close(self) -> None:
        self._preparing.cancel()
        self._lane.close(_CLOSING_SECONDS)

    def _sources(self, ids: Iterable[str]) -> dict[str, Source]:
        sources = {}
        for id, record in self._store.get_many(Record, ids).items():
            match record:
                case Fact():
                    sources[id] = Source(id, record.kind, record.text, record.speaker, record.said_at)
                case Turn():
                    text = record.text or record.attachment
                    sources[id] = Source(id, record.kind, text, origin(record), record.said_at)
                case ProfileLine():
                    sources[id] = Source(id, record.kind, record.text, "profile", record.updated_at)
        return sources
