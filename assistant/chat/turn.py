"""One turn, from the user's message to the stored reply: route, gather evidence, prompt, stream, verify."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from assistant.chat.attachments.fitting import as_shown
from assistant.chat.attachments.parts import Attachment
from assistant.chat.citing import with_citation
from assistant.chat.correction import correct
from assistant.chat.masking import without_secrets
from assistant.chat.reply import Replier, Step
from assistant.chat.verify import NOT_TOLD, Mend
from assistant.core.cancel import Cancelled
from assistant.core.errors import InputError, KithError
from assistant.core.events import Corrected, Event, Heard, Notice, Recalled, Replied, Token
from assistant.core.models import CUT_OFF
from assistant.core.records import Turn
from assistant.dialogue.move import Move
from assistant.dialogue.selector import Selector
from assistant.dialogue.thread import Thread
from assistant.memory.home import Home
from assistant.persona.secrets import MASKED


def take_turn(
    home: Home,
    thread: Thread,
    selector: Selector,
    replier: Replier,
    text: str,
    attachment: Attachment,
    keep_secret: bool = False,
) -> Iterator[Event]:
    """Store the message, choose a dialogue, stream the reply, and store that too, even if it was cut short."""
    if not (text.strip() or attachment.text):
        raise InputError("There is nothing to send: the message is empty.")
    thread.refresh()
    given = text, attachment
    text, attachment = given if keep_secret else without_secrets(home.models, thread, *given)
    if text.strip():
        jobs = ("extract", "plans", "traits")
        turn = thread.append("user", text, attachment=attachment.text, pending=jobs, secret_kept=keep_secret)
    else:
        turn = thread.append("user", "", attachment=attachment.text)
    yield Heard(turn.id, masked=text * (text != given[0]))
    yield from [Notice(MASKED)] * ((text, attachment) != given)

    def steps() -> Iterator[Step | Move]:
        move = selector.choose(thread, turn)
        yield from map(Notice, move.notices)
        if not (move.may_tell_facts and text.strip()):
            thread.leave_unread(turn)
        if move.say is None:
            if move.may_tell_facts and text.strip():
                yield from correct(home, thread, turn)
            shown = (yield from as_shown(home, turn, attachment, move.style)) if turn.attachment else turn
            yield from with_citation(replier.reply(thread, shown, move), shown)
        yield move

    yield from _speak(thread, replier, steps(), _Reply())


def continue_reply(thread: Thread, selector: Selector, replier: Replier) -> Iterator[Event]:
    """Carry on with a reply that ran into its limit. The rest is stored as a reply of its own."""
    thread.refresh()
    if not (thread.turns and thread.turns[-1].cut_off):
        raise InputError("There is nothing to continue: the last reply was not cut off.")
    yield from _speak(thread, replier, replier.carry_on(thread, selector.style()), _Reply(continues=True))


@dataclass
class _Reply:
    """A reply as it stands. What code wrote is kept apart from the model's words."""

    words: str = ""
    notice: str = ""
    recalled: tuple[str, ...] = ()
    cut_off: bool = False
    continues: bool = False
    """Whether it is the rest of another, and so keeps the space that it starts with."""

    @property
    def text(self) -> str:
        words = self.words.rstrip() if self.continues else self.words.strip()
        return "\n\n".join(filter(None, (words, self.notice)))

    def take(self, step: Step | Move) -> Iterator[Event]:
        """Note a step, and yield what the user is to see of it."""
        match step:
            case Token(piece) if piece == CUT_OFF:
                self.cut_off = True
            case Token(piece):
                self.words += piece
                yield step
            case Mend(kept, notice, reason) if kept != self.words:
                self.words, self.notice, self.cut_off = kept, notice, False
                yield Corrected(self.text, reason)
                if self.text == NOT_TOLD:
                    yield from self.take(Recalled(()))  # None of it was an answer, so none is shown as a source.
            case Mend():
                yield from self._add(step.notice)
            case Move():
                yield from self._add(step.follow_up if step.say is None else step.say)
            case _:
                self.recalled = tuple(hit.id for hit in step.hits) if isinstance(step, Recalled) else self.recalled
                yield step

    def _add(self, notice: str) -> Iterator[Token]:
        if notice:
            gap, self.notice = "\n\n" * bool(self.text), f"{self.notice}\n\n{notice}".strip()
            yield Token(f"{gap}{notice}")

    def store(self, thread: Thread) -> Turn:
        return thread.append(
            "assistant", self.text, recalled=self.recalled, notice_length=len(self.notice), cut_off=self.cut_off
        )


def _speak(thread: Thread, replier: Replier, steps: Iterator[Step | Move], reply: _Reply) -> Iterator[Event]:
    stopped, style = False, None
    try:
        for step in steps:
            style = step.style if isinstance(step, Move) and step.say is None else style
            yield from reply.take(step)
    except Cancelled:
        stopped = True
    except (KithError, GeneratorExit, KeyboardInterrupt):
        # The user has read this much, so it belongs in the log.
        if reply.text:
            reply.store(thread)
        raise
    if not reply.text:
        yield Replied("", "", stopped)
        return
    stored = reply.store(thread)
    yield Replied(stored.id, stored.text, stopped, stored.cut_off)
    if style is not None:
        with suppress(Cancelled):
            replier.tidy(thread, style)
