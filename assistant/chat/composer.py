"""Fitting a message and its evidence into the window and the token budget."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from assistant.chat import prompt
from assistant.chat.allowance import Allowance
from assistant.chat.excerpt import Evidence, Excerpt
from assistant.chat.window import MESSAGE_OVERHEAD, Window
from assistant.core.models import ChatModel
from assistant.core.records import Turn
from assistant.dialogue.request import Request


@dataclass(frozen=True)
class Composed:
    content: str
    """The message as the model will read it."""
    window: Window
    """The window that it fits into: a shorter one than was offered, if need be."""
    evidence: Evidence
    """With only the excerpts that the model will have in view."""
    shown: tuple[str, ...]
    cut: str
    """If the model can't be shown all of the message, a sentence that says so."""


@dataclass(frozen=True)
class Composer:
    chat: ChatModel
    allowance: Allowance
    before: Sequence[Turn]
    standing: Sequence[str]
    now: datetime

    def compose(
        self, offered: Window, request: Request, evidence: Evidence, attachment: str = "", after: Sequence[str] = ()
    ) -> Composed:
        """A long message may take the whole window, but never the room for memories."""
        whole, able = f"{attachment}\n\n{request.text}".strip(), self.allowance.able
        after = [prompt.respecting(evidence), *after]
        for window in self._windows(offered):
            # A small model answers from what is next to the question, so that is shown again though it is in view.
            kept, fresh = self._within_budget(evidence, None if request.asks_memory and not able else window)
            news = [line for line in self.standing if line not in window.shown]
            before = [*news, prompt.notes(fresh, self.now, dated=evidence.dated or able)]
            question = bool(fresh) and request.asks_memory and not (able or attachment)
            frame = self.chat.count_tokens(prompt.user_message("", before, after, question=question))
            free = self.allowance.room - window.tokens - frame - MESSAGE_OVERHEAD
            if (text := prompt.fitted(whole, max(0, free), self.chat.count_tokens)) == whole:
                break
        cut = (
            f"That is too long for the model, which saw only the start and the end: about {len(text):,} of "
            f"{len(whole):,} characters. Raising `models.context_tokens` lets it read more."
        )
        return Composed(
            prompt.user_message(text, before, after, question=question),
            window,
            replace(evidence, excerpts=tuple(kept)),
            (*news, *(excerpt.mark for excerpt in fresh)),
            cut if text != whole else "",
        )

    def _windows(self, offered: Window) -> Iterator[Window]:
        yield offered
        yield Window(self.chat, self.standing, self.before, able=self.allowance.able)
        yield Window(self.chat, self.standing, self.before, able=self.allowance.able, empty=True)

    def _within_budget(self, evidence: Evidence, window: Window | None) -> tuple[list[Excerpt], list[Excerpt]]:
        """The excerpts that the model will have in view, and those of them that are not in the window already."""
        budget = self.allowance.evidence_tokens - self.chat.count_tokens(f"{prompt.NOTES}{prompt.respecting(evidence)}")
        shown, dated = window.shown if window else frozenset(), evidence.dated or self.allowance.able
        kept: list[Excerpt] = []
        fresh: list[Excerpt] = []
        for excerpt in evidence.excerpts:
            if excerpt.mark not in shown and not (window and window.has_said(excerpt.hit.id, excerpt.text)):
                if (tokens := self.chat.count_tokens(prompt.line(excerpt, self.now, dated=dated)) + 1) > budget:
                    continue
                budget -= tokens
                fresh.append(excerpt)
            kept.append(excerpt)
        return kept, fresh
