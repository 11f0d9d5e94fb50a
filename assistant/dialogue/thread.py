"""The conversation in progress."""

from copy import deepcopy
from dataclasses import replace
from functools import cache
from typing import Any, Literal

from pydantic import TypeAdapter, ValidationError

from assistant.core.records import ASSISTANT, Conversation, DialogueState, Record, Turn, derived_id, new_id
from assistant.core.text import shorten, storable
from assistant.dialogue.waiting import Acted, Carried, Waiting
from assistant.memory.home import Home

_TITLE_WIDTH = 60
# More than any prompt can hold.
_TURNS_KEPT = 200
_CARRIED = "carried"


@cache
def _codec() -> TypeAdapter[Carried]:
    return TypeAdapter(Carried)


class Thread:
    """A conversation's latest turns and its dialogue state. In incognito they never leave this object."""

    def __init__(self, home: Home, id: str | None = None, *, incognito: bool = False) -> None:
        self._home = home
        self.id = id or new_id()
        self.incognito = incognito
        self.turns: list[Turn] = []
        self.state: dict[str, Any] = {}
        """What the selector has noted, as JSON values. It is saved with each turn, as are the next two."""
        self.waiting: Waiting | None = None
        self.acted: Acted | None = None
        self._saved_state: dict[str, Any] = {}
        self._version = -1
        self._own_writes = 0

    @property
    def outside_state(self) -> int:
        """Changes with every write to the store but those of this conversation's own turns."""
        return self._home.store.version - self._own_writes

    @property
    def _state_id(self) -> str:
        return derived_id("dialogue", self.id)

    def refresh(self) -> None:
        """Catch up with whatever another terminal, or a forgetting, did to this conversation."""
        store = self._home.store
        if self.incognito or (version := store.version) == self._version:
            return
        self.turns = store.turns(self.id, last=_TURNS_KEPT)
        saved = store.get(DialogueState, self._state_id)
        self._saved_state = saved.values if saved else {}
        self.state = deepcopy(self._saved_state)
        try:
            carried = _codec().validate_python(self.state.pop(_CARRIED)) if _CARRIED in self.state else Carried()
        except ValidationError:
            carried = Carried()  # Another version of Kith asked the question.
        self.waiting, self.acted = carried.waiting, carried.acted
        self._version = version

    def append(
        self,
        role: Literal["user", "assistant"],
        text: str,
        *,
        attachment: str = "",
        recalled: tuple[str, ...] = (),
        pending: tuple[str, ...] = (),
        notice_length: int = 0,
        cut_off: bool = False,
        secret_kept: bool = False,
    ) -> Turn:
        """Add a turn. Outside incognito, it is on disk when this returns."""
        now, last = self._home.stamp_turn(), self.turns[-1] if self.turns else None
        turn = Turn(
            id=new_id(),
            conversation=self.id,
            role=role,
            speaker=role,
            text=storable(text),
            # A clock that was set back must not reorder the conversation.
            said_at=max(now, last.said_at) if last else now,
            position=last.position + 1 if last else 0,
            attachment=storable(attachment),
            recalled=recalled,
            pending=pending,
            notice_length=notice_length,
            cut_off=cut_off,
            secret_kept=secret_kept,
        )
        if not self.incognito:
            self._save(turn)
        self.turns = [*self.turns[1 - _TURNS_KEPT :], turn]
        return turn

    def leave_unread(self, turn: Turn) -> None:
        """Have no fact drawn from a turn, now or by a later reader."""
        store = self._home.store
        with store.database.locked():
            if not self.incognito and (stored := store.get(Turn, turn.id)):
                store.write(
                    [replace(stored, unread=True, pending=tuple(job for job in stored.pending if job != "extract"))]
                )

    def last_reply(self) -> Turn | None:
        return next((turn for turn in reversed(self.turns) if turn.speaker == ASSISTANT), None)

    def _save(self, turn: Turn) -> None:
        store = self._home.store
        records: list[Record] = [turn]
        conversation = store.get(Conversation, self.id)
        title = shorten(turn.text, _TITLE_WIDTH) if turn.role == "user" else ""
        if conversation and not conversation.title and turn.role == "user":
            # Forgetting the first message took the title with it.
            records.append(replace(conversation, title=title, updated_at=turn.said_at))
        elif conversation is None:
            records.append(Conversation(id=self.id, started_at=turn.said_at, updated_at=turn.said_at, title=title))
        state = deepcopy(self.state)
        if self.waiting or self.acted:
            state[_CARRIED] = _codec().dump_python(Carried(self.waiting, self.acted), mode="json")
        if state != self._saved_state:
            records.append(DialogueState(id=self._state_id, conversation=self.id, values=state))
        with store.database.locked():
            before = store.version
            store.write(records)
            self._own_writes += store.version - before
            if before == self._version:
                self._version = store.version
        self._saved_state = state
