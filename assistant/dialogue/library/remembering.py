"""The dialogue for "remember this"."""

import re

from assistant.core.errors import InputError
from assistant.core.records import Turn
from assistant.dialogue.library.dialogue import Dialogue
from assistant.dialogue.move import Move
from assistant.dialogue.thread import Thread
from assistant.dialogue.waiting import ForDialogue
from assistant.dialogue.wording import LEAD, cancels, holds, is_all, is_question, opens, plain, says_no
from assistant.language.terms import stems
from assistant.memory.home import Home
from assistant.persona.remember import remember

_KEEP = (
    r"(?:(?:remember|remeber|rember|memori[sz]e|(?:don'?t|do not|never) (?:ever )?forget)|(?:keep|bear) "
    r"(?:(?:this|that|it) )?in mind"
    r"|(?:make|take) (?:a )?(?:mental )?note(?: of)?|note(?: down)?(?= that\b| this\b|\s*:)|(?:jot|write|note) "
    r"(?:this|that|it) down"
    r"|(?:save|store|keep|add|commit|put) (?:this|that|it)(?: fact)? (?:to|in|into) (?:your )?memory|"
    r"(?:save|store) (?:this|that)(?: fact| about me| for later)?(?=\s*:|\W*$)"
    r"|file (?:this|that) away|(?:hold|hang) on ?to this(?=\s*:)|(?:something|one thing|a fact) "
    r"(?:for you )?to remember)"
)
_FOR_LATER = (
    r"(?:for (?:the record|future reference|your (?:notes|records)|next time|later|the future)|from now on|fyi|"
    r"(?:just )?so you know)"
)
_BEFORE = (
    rf"{LEAD}(?:{_FOR_LATER}\W+{LEAD})*(?:always )?{_KEEP}(?: (?:this|that|something|one thing))?"
    rf"(?: about me| for me| {_FOR_LATER})?\b[\s:,.–—-]*(?:that )?(?P<fact>.*)"
)
_AFTER = (
    rf"(?P<fact>.+?)(?:[,.;!]|\s[–—-])\s*{LEAD}(?:{_KEEP})(?: (?:this|that|it))?(?: {_FOR_LATER})?"
    r"(?:,? (?:ok(?:ay)?|will you))?"
)
# "Remember when we..." and "remember the café?" look back, and "remember me" greets.
_LOOKS_BACK = (
    r"(?:when|what|where|who|how|why|if|me\W*$|(?:the |that )?(?:time|day|night|one)\b|(?:those|these|your)\b"
    r"|[^.]*\? |\w+ing\b|you\b)"
)


def _fact_in(text: str) -> str | None:
    """What is to be remembered: empty if the message only points to it, and None if it is no such request."""
    if match := opens(_BEFORE, text):
        asks = text.endswith("?") and not holds(
            r"\b(?:can|could|will|would) (?:you|u)\b.*\b(?:that|this|note|mind)\b|please", text
        )
        fact = re.sub(r"(?:\W*\b(?:please|thanks|for me))?[\s?]*$", "", match["fact"], flags=re.IGNORECASE)
        # "Keep in mind I'm a beginner, how do I start?" is a question with a premise.
        premise = holds(
            r"[.,!] .*\?$|[,–—-] (?:what|where|why|how|who) "
            r"(?:do|does|did|is|was|can|should)\b",
            match["fact"],
        ) and not holds(r"\b(?:ok(?:ay)?|will you|please)\?$", text)
        return None if asks or premise or opens(_LOOKS_BACK, fact) else fact
    if match := opens(r"for (?:future reference|your (?:notes|records))\W+(?P<fact>(?:i|my)\b[^?]+)$", text):
        return match["fact"]
    match = is_all(_AFTER, text) if holds("remember|forget|mind|note|memory|down", text) else None
    return match["fact"] if match and not holds(r"remember\?$", text) else None


class Remembering(Dialogue):
    name = "remember"
    description = "Store something that the user dictates"
    writes = True

    def __init__(self, home: Home) -> None:
        self._home = home

    def requested(self, text: str) -> bool:
        return _fact_in(text) is not None

    def start(self, thread: Thread, turn: Turn) -> Move:
        if fact := _fact_in(plain(turn.text)):
            return self._stored(
                re.sub(r"^to never ", "Never ", re.sub(r"^to (?:always |(?!never))", "Always ", fact)), turn
            )
        earlier = [other for other in thread.turns[-3:-1] if other.role == "user" and len(stems(other.text)) > 1]
        if earlier and not is_question(earlier[0].text) and not holds(r"something|thing|:$", turn.text):
            return self._stored(_fact_in(plain(earlier[0].text)) or earlier[0].text, earlier[0])
        self.await_answer(thread)
        return Move(dialogue=self.name, say="What should I remember?", may_tell_facts=False)

    def resume(self, thread: Thread, turn: Turn, waiting: ForDialogue) -> Move | None:
        text = plain(turn.text)
        if cancels(text) or (says_no(text) and not stems(text) - {"nope", "nah"}):
            return Move(dialogue=self.name, say="All right.", may_tell_facts=False)
        return None if is_question(text) else self._stored(re.sub("(?i)^that ", "", text), turn)

    def _stored(self, text: str, source: Turn) -> Move:
        try:
            facts = remember(self._home, text, source=source)
        except InputError as error:
            return Move(dialogue=self.name, say=str(error), may_tell_facts=False)
        return Move(
            dialogue=self.name, say="I'll remember: " + " ".join(f"“{f.text}”" for f in facts), may_tell_facts=False
        )
