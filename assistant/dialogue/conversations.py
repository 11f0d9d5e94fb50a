"""The list of conversations, and which of them is in progress."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from assistant.core.errors import InputError
from assistant.core.records import Conversation, Turn
from assistant.core.text import storable
from assistant.dialogue.thread import Thread
from assistant.memory.home import Home
from assistant.persona.secrets import masked


class Conversations:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._thread: Thread | None = None

    @property
    def current(self) -> Thread:
        """The conversation in progress: until another is chosen, the latest that was held with Kith."""
        if self._thread is None:
            latest = next((found.id for found, _ in self.listed() if found.source == "chat"), None)
            self._thread = Thread(self._home, latest)
        return self._thread

    @property
    def incognito(self) -> bool:
        return self._thread is not None and self._thread.incognito

    def start(self, *, incognito: bool = False) -> None:
        self._thread = Thread(self._home, incognito=incognito)

    def resume(self, id: str) -> None:
        self._thread = Thread(self._home, self._get(id).id)

    def listed(self) -> list[tuple[Conversation, datetime]]:
        """Each conversation that has turns, with the time of its latest; the most recent first."""
        activity, zone = self._home.store.activity(), self._home.now().tzinfo
        found = self._home.store.get_many(Conversation, sorted(activity, key=activity.__getitem__, reverse=True))
        # Windows can't convert a timestamp from before 1970, which an imported turn may have.
        epoch = datetime.fromtimestamp(0, UTC)
        return [(one, (epoch + timedelta(seconds=activity[id])).astimezone(zone)) for id, one in found.items()]

    def turns(self, id: str) -> list[Turn]:
        return self._home.store.turns(id)

    def rename(self, id: str, title: str) -> None:
        old, title = self._get(id), masked(self._home.models, title)
        self._home.store.write(
            [replace(old, title=storable(title.strip()), updated_at=self._home.stamp())], unchanged=[old]
        )

    def _get(self, id: str) -> Conversation:
        if found := self._home.store.get(Conversation, id):
            return found
        raise InputError(f"There is no conversation {id}.")
