"""Fitting a message and its memories into the window and the token budget."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from assistant.core.models import ChatModel
from assistant.core.records import Turn
from assistant.core.settings.recall import ChatSettings
from assistant.dialogue.prompting import prompt
from assistant.dialogue.prompting.window import MESSAGE_OVERHEAD, Window
from assistant.dialogue.recalling.briefing import Briefing
from assistant.dialogue.recalling.note import Note

# Kept free for the instruction of a second attempt at a reply.
SPARE_TOKENS = 64


def reply_tokens(chat: ChatModel, settings: ChatSettings) -> int:
    return min(settings.reply_tokens, chat.context_tokens // 4)


def room(chat: ChatModel, settings: ChatSettings) -> int:
    """The most tokens that a prompt may have."""
    return chat.context_tokens - reply_tokens(chat, settings) - SPARE_TOKENS


@dataclass(frozen=True)
class Composed:
    content: str
    """The message as the model will read it."""
    window: Window
    """The window that it fits into: a shorter one than was offered, if need be."""
    briefing: Briefing
    """With only the notes that the model will have in view."""
    shown: tuple[str, ...]
    cut: str
    """If the model can't be shown all of the message, a sentence that says so."""


@dataclass(frozen=True)
class Composer:
    chat: ChatModel
    settings: ChatSettings
    before: Sequence[Turn]
    standing: Sequence[str]
    now: datetime

    def compose(self, offered: Window, briefing: Briefing, attachment: str = "", guidance: str = "") -> Composed:
        """A long message may take the whole window, but never the room for memories."""
        whole, kind = f"{attachment}\n\n{briefing.request.text}".strip(), briefing.request.kind
        for window in self._windows(offered):
            notes, fresh = self._within_budget(briefing.notes, window)
            news = [line for line in self.standing if line not in window.shown]
            preamble = [*news, prompt.memories(fresh, self.now)]
            frame = self.chat.count_tokens(prompt.user_message("", kind, notes, preamble, guidance))
            free = room(self.chat, self.settings) - window.tokens - frame - MESSAGE_OVERHEAD
            if (text := prompt.fitted(whole, max(0, free), self.chat.count_tokens)) == whole:
                break
        cut = (
            f"That is too long for the model, which saw only the start and the end: about {len(text):,} of "
            f"{len(whole):,} characters. Raising `models.context_tokens` lets it read more."
        )
        return Composed(
            prompt.user_message(text, kind, notes, preamble, guidance),
            window,
            replace(briefing, notes=tuple(notes)),
            (*news, *(note.mark for note in fresh)),
            cut if text != whole else "",
        )

    def _windows(self, offered: Window) -> Iterator[Window]:
        yield offered
        yield Window(self.chat, self.standing, self.before)
        yield Window(self.chat, self.standing, self.before, empty=True)

    def _within_budget(self, notes: Sequence[Note], window: Window) -> tuple[list[Note], list[Note]]:
        """The notes that the model will have in view, and those of them that are not in the window already."""
        budget, shown = min(self.settings.recall_tokens, room(self.chat, self.settings) // 2), window.shown
        kept: list[Note] = []
        fresh: list[Note] = []
        for note in notes:
            if note.mark not in shown and not window.has_said(note.hit.id, note.text):
                if self.chat.count_tokens(prompt.memories([*fresh, note], self.now)) > budget:
                    continue
                fresh.append(note)
            kept.append(note)
        return kept, fresh
