"""Reading a correction. "Turku, not Tartu" states nothing by itself: it says how to amend a fact that is known."""

from collections.abc import Sequence
from dataclasses import dataclass

from assistant.core.models import Message, Sampling
from assistant.core.records import Fact, Turn
from assistant.language.sentences import sentence
from assistant.language.terms import keywords, term_set
from assistant.memory.home import Home

CORRECTS = 0.3
"""How likely a message must be to be a correction. Low, since taking a remark for one costs only a moment."""

_PROMPT = (
    Message("system", "Rewrite the fact as the correction says. Change nothing else."),
    Message("user", "Fact: My cousin Petra lives in Tartu.\nCorrection: Turku, not Tartu, sorry"),
    Message("assistant", "My cousin Petra lives in Turku."),
    Message("user", "Fact: My locker is number 14.\nCorrection: pls update my locker to 31"),
    Message("assistant", "My locker is number 31."),
    Message("user", "Fact: I have vertigo.\nCorrection: no its Bruno whos got vertigo, not me"),
    Message("assistant", "Bruno has vertigo."),
)
_ONE_SENTENCE = Sampling(max_tokens=40, stop=("\n",), grammar='root ::= [A-Z] [^\\n?]{3,160} "."')
_CONTRADICTS = 0.5


@dataclass(frozen=True)
class Amendment:
    was: str
    text: str

    def covers(self, fact: str) -> bool:
        """Whether a fact only goes over the same words again, as "Turku is not Tartu" does."""
        return term_set(f"{self.was} {self.text}").issuperset(keywords(fact))


def amended(home: Home, turn: Turn, known: Sequence[Fact]) -> Amendment | None:
    """The known fact that a message corrects, as corrected. It may only swap words for some of the message's."""
    models, said = home.models, term_set(turn.text)
    if models.classify("requests", [turn.text])[0]["correction"] < CORRECTS:
        return None
    earlier = [fact for fact in known if fact.status == "current" and fact.said_at < turn.said_at]
    old = max(earlier, key=lambda fact: (len(said.intersection(keywords(fact.text))), fact.said_at), default=None)
    if old is None or said.isdisjoint(keywords(old.text)):
        return None
    asked = Message("user", f"Fact: {old.text}\nCorrection: {turn.text}")
    text = sentence(models.chat().complete([*_PROMPT, asked], _ONE_SENTENCE))
    added = set(keywords(text)) - term_set(old.text)
    if not (added and added <= said and added != set(keywords(text))):
        return None
    differs = models.nli().judge([(old.text, text)])[0].contradiction >= _CONTRADICTS
    return Amendment(old.text, text) if differs else None
