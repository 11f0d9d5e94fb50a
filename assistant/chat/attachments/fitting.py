"""What the model is shown of an attachment: all of it, the passages that answer a question, or summaries."""

from collections.abc import Generator
from dataclasses import replace

from assistant.chat.allowance import Allowance, allowance
from assistant.chat.attachments.parts import Attachment, joined, passages
from assistant.chat.attachments.searching import best_passages
from assistant.chat.attachments.summarising import batches, summarise
from assistant.chat.standing import standing
from assistant.chat.window import Window
from assistant.core.events import Notice, Progress
from assistant.core.records import Turn
from assistant.language.file_mentions import as_asides
from assistant.memory.home import Home

_SUMMARISE = "Summarise this."
# For what frames a message, and for the line above summaries.
_FRAME_TOKENS = 64
# With less room than a passage or two, there is nothing to choose.
_LEAST_TOKENS = 256
# A small model answers better from three or four passages than from a windowful.
_SEARCHED_TOKENS = 450
# A long book. At a minute each, more would take a laptop hours.
_MOST_PARTS = 100
_SOURCES_NAMED = 6


def as_shown(home: Home, turn: Turn, attachment: Attachment, style: str) -> Generator[Notice | Progress, None, Turn]:
    """The turn as the model is to read it. Where that is not all of it, a notice says what it is."""
    if not (turn.text or any(part.source for part in passages(turn.attachment))):
        # Piped text with no message is itself what is to be answered.
        return replace(turn, text=turn.attachment, attachment="")
    turn = replace(turn, text=as_asides(turn.text, attachment.names) or _SUMMARISE)
    yield from map(Notice, attachment.left_out)
    chat, allowed = home.models.chat(), allowance(home.models, home.settings.chat)
    room, name = _room(home, allowed, turn.text, style), ", ".join(attachment.names) or "the attachment"
    # No token is nearly this long, and counting the tokens of a whole book would take seconds.
    if len(turn.attachment) <= 8 * room and chat.count_tokens(turn.attachment) <= room:
        if attachment.names:
            yield Notice(f"The model saw all of {name}.")
        return turn
    if room < _LEAST_TOKENS:
        return turn
    parts, lead = passages(turn.attachment), f"There is too much in {name} to read at once, so"
    if home.models.classify("scopes", [turn.text])[0].best == "part":
        tokens = min(room, max(_SEARCHED_TOKENS, allowed.evidence_tokens * allowed.able))
        found = best_passages(home.models, parts, turn.text, tokens)
        sources = list(dict.fromkeys(part.source for part in found if part.source))
        named = "; ".join(sources[:_SOURCES_NAMED]) + "; …" * (len(sources) > _SOURCES_NAMED)
        seen = f"the model saw the {len(found)} of its {len(parts):,} passages that best match your message"
        yield Notice(f"{lead} {seen}{f' ({named})' * bool(named)}.")
        return replace(turn, attachment=joined(found))
    runs = batches(chat, parts, room)
    if len(runs) > _MOST_PARTS:
        yield Notice(
            f"{lead} the model reads the first {_MOST_PARTS} of its {len(runs):,} parts, and none of the rest."
        )
    else:
        yield Notice(f"{lead} the model reads it in {len(runs)} parts, and answers from its summaries of them.")
    return replace(turn, attachment=(yield from summarise(chat, runs[:_MOST_PARTS], turn.text, room)))


def _room(home: Home, allowed: Allowance, message: str, style: str) -> int:
    """The tokens that are left for an attachment once the conversation so far has given way."""
    chat, lines = home.models.chat(), standing(home, style, home.now(), able=allowed.able).lines
    opening = Window(chat, lines, (), able=allowed.able, empty=True).tokens
    return allowed.room - opening - allowed.evidence_tokens - chat.count_tokens(message) - _FRAME_TOKENS
