"""The conversations: listing and reading them, and choosing the one in progress."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from assistant.core.citing import origin
from assistant.core.errors import InputError
from assistant.core.events import Source
from assistant.core.profile import ProfileLine
from assistant.core.records import Conversation, Fact, Record, Turn
from assistant.core.text import storable
from assistant.dialogue.thread import Thread
from assistant.memory import erasure
from assistant.memory.home import Home
from assistant.memory.recall import recall
from assistant.persona.secrets import masked

_SEARCH_HITS = 30


@dataclass(frozen=True)
class ConversationEntry:
    id: str
    title: str
    source: str
    active_at: datetime
    found: str = ""
    """The id of the turn that matched a search."""


class Conversations:
    def __init__(self, home: Home) -> None:
        self._home, self._store = home, home.store
        self._chosen: Thread | None = None

    @property
    def _thread(self) -> Thread:
        """Until another is chosen, the latest conversation that was held with Kith."""
        if self._chosen is None:
            self._chosen = Thread(self._home, next((one.id for one in self.listed() if one.source == "chat"), None))
        return self._chosen

    @property
    def current(self) -> str:
        """The id of the conversation in progress."""
        return self._thread.id

    @property
    def incognito(self) -> bool:
        return self._chosen is not None and self._chosen.incognito

    def start(self, *, incognito: bool = False) -> None:
        self._chosen = Thread(self._home, incognito=incognito)

    def resume(self, id: str) -> None:
        self._chosen = Thread(self._home, self._get(id).id)

    def listed(self, query: str = "") -> list[ConversationEntry]:
        """Those that have turns, the most recent first. With a query, its words must be in the title or one turn."""
        words = query.casefold().split()

        def has_words(text: str) -> bool:
            return all(word in text.casefold() for word in words)

        hits = recall(self._home, query, k=_SEARCH_HITS, kinds=["turn", "document"]) if words else []
        found = {hit.conversation: hit.id for hit in reversed(hits) if has_words(hit.text)}
        activity, zone = self._store.activity(), self._home.now().tzinfo
        stored = self._store.get_many(Conversation, sorted(activity, key=activity.__getitem__, reverse=True))
        # Windows can't convert a timestamp from before 1970, which an imported turn may have.
        epoch = datetime.fromtimestamp(0, UTC)
        return [
            ConversationEntry(
                id, one.title, one.source, (epoch + timedelta(seconds=activity[id])).astimezone(zone), found.get(id, "")
            )
            for id, one in stored.items()
            if id in found or has_words(one.title)
        ]

    def turns(self, id: str | None = None, last: int | None = None) -> list[Turn]:
        """In order, of a conversation or a document; by default, of the conversation in progress."""
        if id is None and self.incognito:
            return list(self._thread.turns[-last if last else 0 :])
        return self._store.turns(id or self.current, last)

    def around(self, turn_id: str, each_side: int = 2) -> list[Turn]:
        """A turn among its neighbours; nothing if it has been forgotten."""
        turn = self._store.get(Turn, turn_id)
        turns = self._store.turns(turn.conversation) if turn else []
        index = next((index for index, other in enumerate(turns) if other.id == turn_id), 0)
        return turns[max(0, index - each_side) : index + each_side + 1]

    def sources(self, ids: Iterable[str]) -> list[Source]:
        """The memories that a reply's `recalled` names, without those that have since been forgotten."""
        sources = []
        for id, record in self._store.get_many(Record, ids).items():
            match record:
                case Fact():
                    sources.append(Source(id, record.kind, record.text, record.speaker, record.said_at))
                case Turn():
                    text = record.text or record.attachment
                    sources.append(Source(id, record.kind, text, origin(record), record.said_at))
                case ProfileLine():
                    sources.append(Source(id, record.kind, record.text, "profile", record.updated_at))
        return sources

    def title(self) -> str:
        """That of the conversation in progress."""
        return found.title if (found := self._store.get(Conversation, self.current)) else ""

    def rename(self, id: str, title: str) -> None:
        old, title = self._get(id), masked(self._home.models, title)
        self._store.write([replace(old, title=storable(title.strip()), updated_at=self._home.stamp())], unchanged=[old])

    def take_back(self, ids: Sequence[str]) -> None:
        """Erase the last turns of the conversation in progress, so that the message can be sent again."""
        if self.incognito:
            self._thread.turns = [turn for turn in self._thread.turns if turn.id not in ids]
        else:
            erasure.take_back(self._home, erasure.plan(self._home, ids=ids))

    def _get(self, id: str) -> Conversation:
        if found := self._store.get(Conversation, id):
            return found
        raise InputError(f"There is no conversation {id}.")
