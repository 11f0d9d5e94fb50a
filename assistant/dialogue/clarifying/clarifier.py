"""Asking what a request means when memory holds several things that fit, and then the request with its answers."""

from dataclasses import replace

from assistant.core.records import Turn
from assistant.core.text import listed
from assistant.dialogue.clarifying.answers import read_answer
from assistant.dialogue.clarifying.inquiry import Inquiry, begin, go_on
from assistant.dialogue.clarifying.namesakes import meant_by, namesakes
from assistant.dialogue.clarifying.spread import spread_of
from assistant.dialogue.move import Move
from assistant.dialogue.thread import Thread
from assistant.dialogue.waiting import ForClarity
from assistant.dialogue.wording import cancels, is_question, opens, plain
from assistant.language.terms import spelt_words, stems
from assistant.memory.home import Home

_SETTLED = "settled"
# A subject that was just being talked about needs no question.
_RECENT_TURNS = 6
# After a question of the chat model's, a message of so few words is its answer.
_REPLY_WORDS = 3
_DESCRIBES = r"(?:the one|i meant?|about)\b"


class Clarifier:
    def __init__(self, home: Home) -> None:
        self._home = home

    def question(self, thread: Thread, turn: Turn, move: Move) -> Move | None:
        """Ask what is meant; or, if that was asked earlier in the conversation, carry the answers over."""
        if not self._home.settings.dialogue.clarify:
            return None
        text, recent = plain(turn.text), thread.turns[-_RECENT_TURNS - 1 : -1]
        word, labels = namesakes(self._home, thread, text, recent)
        spread = None if word or _replies(thread, text) else spread_of(self._home, text)
        if not (subject := spread.subject if spread else word):
            return None
        inquiry = Inquiry(request=text, subject=subject, namesakes=labels)
        if held := thread.state.get(_SETTLED, {}).get(_key(inquiry)):
            inquiry = replace(inquiry, **held)
            return (
                _answering(inquiry, move.dialogue, may_tell_facts=True) if inquiry.wanted or inquiry.ruled_out else None
            )
        if spread and any(stems(subject) <= stems(earlier.text) for earlier in recent if earlier.role == "user"):
            return None
        asking = begin(text, spread) if spread else replace(inquiry, question=f"Do you mean {listed(labels, 'or')}?")
        return replace(self._move(thread, asking, move.dialogue), may_tell_facts=True)

    def answer(self, thread: Thread, turn: Turn, waiting: ForClarity) -> Move | None:
        """Another question, or the request again with its answers. None if the user has gone on to something else."""
        text, inquiry = plain(turn.text), waiting.inquiry
        answer = read_answer(text)
        if cancels(text) and (inquiry.namesakes or answer.stance != "unsure"):
            return Move(dialogue="clarify", say="All right.", may_tell_facts=False)
        if inquiry.namesakes:
            if (meant := meant_by(text, inquiry.subject, inquiry.namesakes)) is None:
                return None
            return self._move(thread, replace(inquiry, wanted=(meant,), question=""), waiting.dialogue)
        if not answer.stance:
            # A whole new question stands by itself, even if it is on the same subject, and so does the request again.
            afresh = (is_question(text) and len(stems(text)) > 2) or stems(text) <= stems(inquiry.request)
            if afresh or not (inquiry.is_about(text) or opens(_DESCRIBES, text)):
                return None
        return self._move(thread, go_on(self._home, inquiry, answer), waiting.dialogue)

    def _move(self, thread: Thread, inquiry: Inquiry, dialogue: str) -> Move:
        # The questions and answers repeat a vague subject's words, and would be its best matches.
        answers = inquiry.asked - bool(inquiry.question)
        exchange = [turn.id for turn in thread.turns[-2 * answers - 1 :] if not inquiry.namesakes]
        held = {"wanted": list(inquiry.wanted), "ruled_out": [*inquiry.ruled_out, *exchange]}
        thread.state[_SETTLED] = thread.state.get(_SETTLED, {}) | {_key(inquiry): held}
        so_far = _answering(replace(inquiry, ruled_out=held["ruled_out"]), dialogue, may_tell_facts=False)
        if not inquiry.question:
            return so_far
        thread.waiting = ForClarity(inquiry, dialogue)
        return replace(so_far, dialogue="clarify", say=inquiry.question)


def _replies(thread: Thread, text: str) -> bool:
    last = thread.last_reply()
    return last is not None and last.text.rstrip().endswith("?") and len(spelt_words(text)) <= _REPLY_WORDS


def _answering(inquiry: Inquiry, dialogue: str, *, may_tell_facts: bool) -> Move:
    return Move(
        dialogue=dialogue, query=inquiry.query, ruled_out=tuple(inquiry.ruled_out), may_tell_facts=may_tell_facts
    )


def _key(inquiry: Inquiry) -> str:
    return " ".join(sorted(stems(inquiry.subject)))
