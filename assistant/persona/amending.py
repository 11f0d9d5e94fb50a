"""Reading a correction. "Turku, not Tartu" states nothing by itself: it says how to amend a fact that is known."""

import json
import re
from dataclasses import dataclass

from assistant.core.models import Message, Sampling
from assistant.core.records import Fact, Turn
from assistant.language.numbers import figures
from assistant.language.person import THIRD_PERSON
from assistant.language.sentences import sentence, sentences
from assistant.language.terms import keywords, term_set
from assistant.memory.home import Home
from assistant.persona.known import Known, stems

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
    Message("user", "Fact: I am sailing to Malta on Friday.\nCorrection: Malta fell through, boo"),
    Message("assistant", "I am not sailing to Malta on Friday."),
)
_DENIALS = ("not", "do not", "does not", "no longer")
_SPAN, _LONGEST_FACT, _MESSAGE_WORDS = 3, 30, 60
_CONTRADICTS, _ENTAILED = 0.5, 0.6
_PLAINLY, _WORDS_SWAPPED = 0.8, 2


@dataclass(frozen=True)
class Amendment:
    was: Fact
    text: str
    plain: bool
    """Whether there is no doubt that it replaces the fact."""

    def covers(self, fact: str) -> bool:
        """Whether a fact only goes over the same words again, as "Turku is not Tartu" does."""
        return term_set(f"{self.was.text} {self.text}").issuperset(keywords(fact))


def amended(home: Home, turn: Turn, known: Known) -> Amendment | None:
    """The known fact that a message corrects, as corrected. It may only be denied, or swap words for the message's."""
    models, said = home.models, term_set(turn.text).union(figures(turn.text))
    corrects = models.classify("requests", [turn.text])[0]["correction"]
    (wording,) = models.classify("wordings", [turn.text])
    if corrects < CORRECTS and wording["replaces"] < _PLAINLY:
        return None
    alike = known.like(turn.speaker, "", said)
    earlier = [fact for fact in alike if fact.status == "current" and fact.said_at < turn.said_at]
    shared = {fact: len(said & stems(fact.text)) for fact in earlier}
    old = max(earlier, key=lambda fact: (shared[fact], fact.said_at), default=None)
    if old is None or not shared[old] or len(old.text.split()) > _LONGEST_FACT:
        return None
    asked = Message("user", f"Fact: {old.text}\nCorrection: {turn.text}")
    text = sentence(models.chat().complete([*_PROMPT, asked], _one_edit(old.text, turn.text)))
    own, was = _content(text), _content(old.text)
    swapped = bool(own - was) and own - was <= said and bool(own & was)
    only = sum(count == shared[old] for count in shared.values()) == 1
    plan_changed = old.category == "plan" and min(corrects, wording["replaces"]) >= _PLAINLY
    if text == old.text or not (swapped or own == was):
        # "Malta's off" says it well enough, and a plan would lapse in any case.
        alone = plan_changed and len(sentences(turn.text)) == 1 and not THIRD_PERSON.search(turn.text)
        return Amendment(old, sentence(turn.text), only) if alone else None
    against, borne_out, refuted = models.nli().judge([(old.text, text), (turn.text, text), (turn.text, old.text)])
    if swapped:
        meant = corrects >= CORRECTS or borne_out.entailment >= _ENTAILED
    else:
        meant = refuted.contradiction >= _PLAINLY or plan_changed
    if against.contradiction < _CONTRADICTS or not meant:
        return None
    small = max(len(own - was), len(was - own)) <= _WORDS_SWAPPED
    sure = corrects >= _PLAINLY or borne_out.entailment >= _ENTAILED
    return Amendment(old, text, only and small and sure and wording.of("adds", "exception") < 1 / 2)


def _one_edit(fact: str, message: str) -> Sampling:
    """Left free, a small model retells the message. This lets it swap one run of words for the message's, or deny."""
    old, said = fact.rstrip(".").split(), re.findall(r"\w+(?:['’:.,/-]\w+)*", message)[:_MESSAGE_WORDS]
    units = [word.lstrip("0123456789.") for word in old if word[0].isdigit()]
    new = {*said, *(word[0].upper() + word[1:] for word in said), *_DENIALS}
    new |= {word + unit for word in said if word.isdigit() for unit in units}
    edits = [
        f"{_literal(' '.join([*old[:start], '']))} new {_literal(' '.join(['', *old[end:]]))}"
        for start in range(len(old))
        for end in range(start, min(start + _SPAN, len(old)) + 1)
    ]
    rules = [
        f'root ::= ({" | ".join([_literal(" ".join(old)), *edits])}) "."',
        f'new ::= word (" " word){{0,{_SPAN}}}',
        f"word ::= {' | '.join(map(_literal, sorted(new)))}",
    ]
    return Sampling(max_tokens=60, stop=("\n",), grammar="\n".join(rules))


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _content(text: str) -> set[str]:
    """A figure counts without its unit, so that "40mg" is the message's "40"."""
    return {*(word for word in keywords(text) if not word[0].isdigit()), *figures(text)}
