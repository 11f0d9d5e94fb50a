"""The part of a conversation that the model has in view.

It only grows at its end, since llama.cpp must read again everything after the first changed token. When it has to
be shortened, it is cut right down, so that this is seldom.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from assistant.chat import prompt
from assistant.core.models import ChatModel, Message
from assistant.core.records import Turn

# What a template adds around each message, with some to spare.
MESSAGE_OVERHEAD = 8
# A fresh window starts with this much of the conversation: a few seconds' reading. Recall finds the rest.
_FRESH_TOKENS = 320
_FRESH_SHARE = 0.2
# One that was kept on disk may grow to this. Each token takes 40 to 200 kB there.
_RESUMED_TOKENS = 800


@dataclass(frozen=True)
class _Entry:
    turn: Turn
    content: str
    tokens: int
    shown: frozenset[str] = frozenset()
    """The marks of the excerpts, and the standing lines, that came with it."""
    aside: str = ""
    """The part of a reply that code wrote."""


class Window:
    def __init__(
        self,
        chat: ChatModel,
        standing: Sequence[str],
        turns: Sequence[Turn],
        *,
        able: bool,
        empty: bool = False,
        since: str | None = None,
    ) -> None:
        """A fresh window on the end of `turns`; if `empty`, on none of them.

        `since` is the id of a turn from which the model has read already. The window starts there, if there is room.
        """
        self._chat = chat
        self._system = prompt.system_prompt(standing, able=able)
        self._system_tokens = chat.count_tokens(self._system) + MESSAGE_OVERHEAD
        self._standing = frozenset(standing)
        self._entries: list[_Entry] = []
        self._last = turns[-1].id if turns else None
        allowance = 0 if empty else min(_FRESH_TOKENS, int(chat.context_tokens * _FRESH_SHARE))
        most = max(allowance, min(_RESUMED_TOKENS, int(chat.context_tokens * _FRESH_SHARE))) if since else allowance
        entries: list[_Entry] = []
        for turn in reversed(turns if allowance else ()):
            entries.insert(0, self._entry(turn, allowance // 2 - MESSAGE_OVERHEAD))
            if (tokens := sum(entry.tokens for entry in entries)) > most:
                break
            if tokens <= allowance or turn.id == since:
                self._entries = list(entries)
            if turn.id == since:
                break

    @property
    def turns(self) -> list[Turn]:
        return [entry.turn for entry in self._entries]

    @property
    def tokens(self) -> int:
        return self._system_tokens + sum(entry.tokens for entry in self._entries)

    @property
    def shown(self) -> frozenset[str]:
        return self._standing.union(*(entry.shown for entry in self._entries))

    def has_said(self, id: str, text: str) -> bool:
        """Whether these words of a turn are in view in the turn itself."""
        return any(
            entry.turn.id == id and text.rstrip(".") in " ".join(entry.content.split()) for entry in self._entries
        )

    def catch_up(self, turns: Sequence[Turn]) -> bool:
        """Add the turns since the last. False if the conversation is no longer the one that this window shows."""
        ids = [turn.id for turn in turns]
        if self._last is not None and self._last not in ids:
            return False
        for turn in turns[ids.index(self._last) + 1 if self._last else 0 :]:
            self._append(self._entry(turn, self._chat.context_tokens // 2))
        return True

    def add(self, turn: Turn, content: str, shown: Collection[str]) -> None:
        """Keep a message just as the model read it."""
        self._append(_Entry(turn, content, self._chat.count_tokens(content) + MESSAGE_OVERHEAD, frozenset(shown)))

    def messages(self, *more: Message) -> list[Message]:
        """Roles alternate, starting with the user's, as some templates insist."""
        listed = [Message("system", self._system)]
        said = []
        for entry in self._entries:
            said += [Message("assistant" if entry.turn.role == "assistant" else "user", entry.content)]
            said += [Message("user", entry.aside)]
        for message in (message for message in (*said, *more) if message.content):
            if message.role == listed[-1].role:
                joint = "" if message.role == "assistant" else "\n\n"
                listed[-1] = Message(message.role, f"{listed[-1].content}{joint}{message.content}")
            elif message.role == "user" or len(listed) > 1:
                listed.append(message)
        return listed

    def _append(self, entry: _Entry) -> None:
        self._entries.append(entry)
        self._last = entry.turn.id

    def _entry(self, turn: Turn, tokens: int) -> _Entry:
        count, end = self._chat.count_tokens, len(turn.text) - turn.notice_length
        content = prompt.fitted("\n\n".join(filter(None, (turn.attachment, turn.text[:end].rstrip()))), tokens, count)
        aside = prompt.aside(prompt.fitted(turn.text[end:].strip(), tokens, count)) if turn.notice_length else ""
        return _Entry(turn, content, count(f"{content}{aside}") + MESSAGE_OVERHEAD, aside=aside)
