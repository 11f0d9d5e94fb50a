"""Holding an inquiry in a conversation: when one begins, what counts as an answer, and what it leaves behind."""

from dataclasses import asdict, replace
from typing import Any

from assistant.core.records import Turn
from assistant.dialogue.clarifying.answers import read_answer
from assistant.dialogue.clarifying.inquiry import Inquiry, begin, go_on
from assistant.dialogue.clarifying.vague import vague_subject
from assistant.dialogue.move import Move
from assistant.dialogue.thread import Thread
from assistant.dialogue.wording import cancels, is_question, opens, plain, stems
from assistant.memory.home import Home

_PENDING, _HELD = "inquiring", "inquired"
# A subject that was just being talked about needs no question.
_RECENT_TURNS = 6
_DESCRIBES = r"(?:the one|i meant?|about|(?:i'?m |i am )?looking for|i (?:want|need|would like) (?:the|to know))\b"


class Inquirer:
    def __init__(self, home: Home) -> None:
        self._home = home

    def question(self, thread: Thread, turn: Turn, move: Move) -> Move | None:
        """Ask what is meant; or, if that was asked earlier in the conversation, carry the answers over."""
        text = plain(turn.text)
        if not (self._home.settings.dialogue.clarify and (subject := vague_subject(text, self._home.now()))):
            return None
        if held := thread.state.get(_HELD, {}).get(_key(subject)):
            return _answering(Inquiry(request=text, subject=subject, **held), move.dialogue, mine=True)
        recent = thread.turns[-_RECENT_TURNS - 1 : -1]
        if any(stems(subject) <= stems(earlier.text) for earlier in recent if earlier.role == "user"):
            return None
        inquiry = begin(self._home, text, subject)
        return self._move(thread, inquiry, move.dialogue) if inquiry else None

    def take_pending(self, thread: Thread) -> dict[str, Any] | None:
        pending: dict[str, Any] | None = thread.state.pop(_PENDING, None)
        return pending

    def answer(self, thread: Thread, turn: Turn, pending: dict[str, Any]) -> Move | None:
        """Another question, or the request again with its answers. None if the user has gone on to something else."""
        text, inquiry = plain(turn.text), Inquiry(**pending["inquiry"])
        answer = read_answer(text)
        if cancels(text) and answer.stance != "unsure":
            return Move(dialogue="clarify", say="All right.", mine=False)
        if not answer.stance:
            # A whole new question stands by itself, even if it is on the same subject.
            afresh = (is_question(text) and len(stems(text)) > 2) or vague_subject(text, self._home.now())
            if afresh or not (inquiry.is_about(text) or opens(_DESCRIBES, text)):
                return None
        return self._move(thread, go_on(self._home, inquiry, answer), pending["dialogue"])

    def _move(self, thread: Thread, inquiry: Inquiry, dialogue: str) -> Move:
        # The questions and answers repeat the subject's words, and would be its best matches.
        answers = inquiry.asked - bool(inquiry.question)
        exchange = [turn.id for turn in thread.turns[-2 * answers - 1 :]]
        held = {"wanted": list(inquiry.wanted), "ruled_out": [*inquiry.ruled_out, *exchange]}
        thread.state[_HELD] = thread.state.get(_HELD, {}) | {_key(inquiry.subject): held}
        so_far = _answering(replace(inquiry, ruled_out=held["ruled_out"]), dialogue, mine=False)
        if not inquiry.question:
            return so_far
        thread.state[_PENDING] = {"inquiry": asdict(inquiry), "dialogue": dialogue}
        return replace(so_far, dialogue="clarify", say=inquiry.question)


def _answering(inquiry: Inquiry, dialogue: str, *, mine: bool) -> Move:
    return Move(dialogue=dialogue, query=inquiry.query, ruled_out=tuple(inquiry.ruled_out), mine=mine)


def _key(subject: str) -> str:
    return " ".join(sorted(stems(subject)))
