"""Settling two facts that may not both hold."""

from typing import Literal

from assistant.core.records import USER, Turn
from assistant.dialogue.library.dialogue import Dialogue, Opening
from assistant.dialogue.move import Move
from assistant.dialogue.thread import Thread
from assistant.dialogue.waiting import ForDialogue
from assistant.dialogue.wording import LEAD, holds, is_all, is_question, opens, plain
from assistant.language.terms import stems
from assistant.memory.home import Home
from assistant.persona.beliefs import Beliefs, Conflict

Keep = Literal["older", "newer", "both"]
_OVER = r"\b(?:not|no longer|used to|left|quit|sold|any ?more|was|wrong|old)\b|n't"


class Conflicts(Dialogue):
    name = "conflict"
    description = "Ask which of two things that the user said still holds"
    writes = True

    def __init__(self, home: Home) -> None:
        self._beliefs = Beliefs(home)

    def requested(self, text: str) -> bool:
        return bool(
            opens(
                rf"{LEAD}(?:(?:let'?s )?(?:settle|resolve|sort out|clear up|go through)|"
                r"(?:are there|do you have|have you found|is there)(?= any)|any)"
                r"(?: (?:any|the|my|those|your|some|open))* (?:conflicts?|contradictions?|conflicting \w+)"
                r"(?: (?:in|about|with) (?:your memory|what .+|me|my facts))?\W*$",
                text,
            )
        )

    def openings(self) -> list[Opening]:
        return [
            Opening(c.id, f"You told me “{c.older.text}”, then “{c.newer.text}” Which holds now, or do both?")
            for c in reversed(self._beliefs.conflicts())
            if c.newer.speaker == USER and "inferred" not in (c.older.origin, c.newer.origin)
        ]

    def start(self, thread: Thread, turn: Turn) -> Move:
        if not (found := self.openings()):
            return Move(dialogue=self.name, say="Nothing that you've told me is in conflict.", may_tell_facts=False)
        self.await_answer(thread, found[0].subject)
        return Move(dialogue=self.name, say=found[0].question, may_tell_facts=False)

    def resume(self, thread: Thread, turn: Turn, waiting: ForDialogue) -> Move | None:
        conflict = next((found for found in self._beliefs.conflicts() if found.id == waiting.subject), None)
        if conflict is None or (keep := _kept(plain(turn.text), conflict)) is None:
            return None
        self._beliefs.settle(conflict.id, keep)
        kept = conflict.older if keep == "older" else conflict.newer
        said = "I'll keep both." if keep == "both" else f"I'll go by “{kept.text}” `kith undo` takes that back."
        return Move(dialogue=self.name, say=f"Thanks. {said}", may_tell_facts=False)


def _kept(text: str, conflict: Conflict) -> Keep | None:
    """None unless the answer is plain: a wrong guess would retire a true fact."""
    if is_question(text) or holds(r"\b(?:neither|not sure|don'?t know|not both)\b", text):
        return None
    if holds(r"\bboth\b", text):
        return "both"
    pick = r"(?:(?:it'?s |keep )?the )?(?:{})(?: one)?(?: (?:is|holds)(?: right| true| correct)?)?"
    if is_all(pick.format("first|former|older|earlier|1st|1"), text):
        return "older"
    if is_all(pick.format("second|latter|newer|later|latest|last|2nd|2"), text):
        return "newer"
    older, newer = stems(conflict.older.text), stems(conflict.newer.text)
    votes: set[Keep] = set()
    for clause in text.replace(" not ", ", not ").replace(" but ", ",").replace(".", ",").split(","):
        names_older, names_newer = bool(stems(clause) & (older - newer)), bool(stems(clause) & (newer - older))
        if names_older != names_newer:
            votes.add("older" if names_older != bool(holds(_OVER, clause)) else "newer")
    return votes.pop() if len(votes) == 1 else None
