"""Conversations. Whatever touches the one in progress runs in one lane, in the order asked."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TypeVar

from assistant import Assistant, ConversationEntry
from assistant.core.cancel import Cancel, Cancelled
from assistant.core.citing import origin
from assistant.core.events import Event, Hit, Source
from assistant.core.records import USER, Turn
from assistant.language.file_mentions import mentioned_files
from assistant.tui.backend.threads import Lane, threaded
from assistant.tui.widgets.entries import Entry, Note, Reply, Said

T = TypeVar("T")

_HISTORY_CONVERSATIONS, _HISTORY_MESSAGES = 10, 200
_ENDING_TURNS = 4
# Long enough for a stopped reply to be stored, and short enough to quit within a second.
_CLOSING_SECONDS = 0.6


def source_of(hit: Hit) -> Source:
    return Source(hit.id, hit.kind, hit.text, origin(hit), hit.said_at)


class ChatBackend:
    def __init__(self, kith: Assistant) -> None:
        self._kith, self._conversations = kith, kith.conversations
        self._lane = Lane()
        self._preparing = Cancel()
        self._draft = ""
        self.replying = False
        kith.new_conversation()

    @property
    def id(self) -> str:
        return self._conversations.current

    @property
    def incognito(self) -> bool:
        return self._conversations.incognito

    async def prepare(self, draft: str) -> None:
        """Load the models and read ahead. The next call to any other method cuts this short."""

        def prepare() -> None:
            with suppress(Cancelled), cancel.active():
                cancel.check()
                self._kith.prepare(draft)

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
        await self.between_turns(lambda: self._conversations.resume(id))

    async def drop(self, turns: Sequence[Turn]) -> None:
        """Take back the last turns of the conversation in progress."""
        await self.between_turns(lambda: self._conversations.take_back([turn.id for turn in turns]))

    @threaded
    def turns(self) -> list[Turn]:
        return self._conversations.turns()

    @threaded
    def unfinished(self) -> str | None:
        """The id of the last turn, if that is a reply that was cut off."""
        return next((turn.id for turn in self._conversations.turns(last=1) if turn.cut_off), None)

    async def last_exchange(self) -> list[Turn]:
        """The user's last message with what followed it, if there is one."""
        turns = await self.turns()
        said = [index for index, turn in enumerate(turns) if turn.speaker == USER]
        return turns[said[-1] :] if said else []

    @threaded
    def entries(self, turns: Sequence[Turn]) -> list[Entry]:
        sources = {one.id: one for one in self._conversations.sources(id for turn in turns for id in turn.recalled)}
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
        stored = {one.id for one in self._conversations.sources(source.id for source in sources)}
        return [source for source in sources if source.id in stored]

    @threaded
    def title(self) -> str:
        return self._conversations.title()

    @threaded
    def rename(self, id: str, title: str) -> None:
        self._conversations.rename(id, title)

    @threaded
    def history(self) -> list[str]:
        """The user's latest messages, oldest first. They come from the log, so forgetting reaches them."""
        chats = [found.id for found in self._conversations.listed() if found.source == "chat"]
        read = self._conversations.turns
        turns = [turn for id in chats[:_HISTORY_CONVERSATIONS] for turn in read(id, _HISTORY_MESSAGES)]
        said = sorted((turn for turn in turns if turn.role == "user" and turn.text), key=lambda turn: turn.order)
        return [turn.text for turn in said[-_HISTORY_MESSAGES:]]

    @threaded
    def ending(self, conversation: str) -> list[Turn]:
        return self._conversations.turns(conversation, last=_ENDING_TURNS)

    @threaded
    def listed(self, query: str = "") -> list[ConversationEntry]:
        return self._conversations.listed(query)

    @threaded
    def around(self, id: str) -> list[Turn]:
        return self._conversations.around(id)

    def close(self) -> None:
        self._preparing.cancel()
        self._lane.close(_CLOSING_SECONDS)
