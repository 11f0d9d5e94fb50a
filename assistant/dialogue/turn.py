"""One turn, from the user's message to the stored reply."""

from collections.abc import Iterator
from contextlib import suppress

from assistant.core.cancel import Cancelled
from assistant.core.errors import InputError, KithError
from assistant.core.events import Corrected, Event, Heard, Notice, Recalled, Replied, Token
from assistant.core.records import Turn
from assistant.dialogue.move import Move
from assistant.dialogue.reply import Replier
from assistant.dialogue.selector import Selector
from assistant.dialogue.thread import Thread
from assistant.memory.home import Home


def take_turn(
    home: Home, thread: Thread, selector: Selector, replier: Replier, text: str, attachment: str = ""
) -> Iterator[Event]:
    """Store the message, choose a dialogue, stream the reply, and store that too, even if it was cut short."""
    if not (text.strip() or attachment.strip()):
        raise InputError("There is nothing to send: the message is empty.")
    thread.refresh()
    if text.strip():
        turn = thread.append("user", text, attachment=attachment, pending=("extract", "traits"))
    else:
        turn = thread.append("user", attachment)
    yield Heard(turn.id)
    reply, stopped = "", False
    recalled: tuple[str, ...] = ()
    try:
        move = selector.choose(thread, turn)
        yield from (Notice(text) for text in move.notices)
        if not move.mine and not thread.incognito:
            home.store.excuse("extract", [turn.id])
        for event in _speak(thread, turn, move, replier):
            match event:
                case Token(piece):
                    reply += piece
                case Corrected(corrected, _):
                    reply = corrected
                case Recalled(hits):
                    recalled = tuple(hit.id for hit in hits)
            yield event
    except Cancelled:
        stopped = True
    except (KithError, GeneratorExit, KeyboardInterrupt):
        # The user has read this much, so it belongs in the log.
        if reply.strip():
            thread.append("assistant", reply.strip(), recalled=recalled)
        raise
    if reply.strip():
        pending = () if stopped or move.say is not None else ("extract",)
        stored = thread.append("assistant", reply.strip(), recalled=recalled, pending=pending)
        yield Replied(stored.id, stored.text, stopped)
        if pending:
            with suppress(Cancelled):
                replier.tidy(thread, move.style)
    else:
        yield Replied("", "", stopped)


def _speak(thread: Thread, turn: Turn, move: Move, replier: Replier) -> Iterator[Event]:
    if move.say is not None:
        yield Token(move.say)
        return
    yield from replier.reply(thread, turn, move)
    if move.follow_up:
        yield Token(f"\n\n{move.follow_up}")
