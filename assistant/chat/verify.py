"""Checking a finished reply: its claims about the user against the evidence, and its advice against their limits."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from assistant.chat import prompt
from assistant.chat.excerpt import Evidence, Excerpt
from assistant.chat.limits import Breach, breaches
from assistant.chat.quoting import replacements
from assistant.chat.reckoning import Reckoning
from assistant.core.errors import UnusableAnswerError
from assistant.core.models import Labels, Message
from assistant.core.text import shorten
from assistant.dialogue.request import Request
from assistant.language.numbers import digit_runs, figures
from assistant.language.person import first_person
from assistant.language.sentences import sentences
from assistant.language.terms import keywords, names_in, term_set
from assistant.memory.home import Home
from assistant.persona.evidence import still
from assistant.persona.people import known_people, mentioned
from assistant.persona.strategy import ONE_AT_A_TIME

NOT_TOLD = "I don't know. You haven't told me that, as far as I can find."
# Right answers in other words often get no more than this from NLI, and inventions seldom get as much.
_SUPPORTED = 0.4
_SURELY, _RULED_OUT = 0.9, 0.7
# How likely a request must be to be about the user for a reply to be held to the evidence: whatever it says, or only
# if it makes a claim about them.
_SURELY_PERSONAL, _LIKELY_PERSONAL = 0.97, 0.7
_MAY_BE_GENERAL = 0.2
_IS_SUCH_A_SENTENCE = 0.7
# From this logit of the reranker's up, what was said is near enough to a question to be worth quoting.
_REALLY_NEAR = 1.0
# Under this one, it is about something else.
_UNRELATED = -9.0
_MOSTLY = 0.7
_SENTENCES_CHECKED, _PREMISES_TRIED, _PREMISE_CHARS = 5, 3, 1200
_RETRIES = 2
_NEWER = "You've told me something newer."
_NO_ACTION = (
    "I haven't done that. For a reminder, a list or forgetting, tell me outright, as in “remind me to call Jo at 6pm”."
)
_ITEM = re.compile(r"\n(?=\s?(?:\d+[.)]|[-*•]) )")


@dataclass(frozen=True)
class Mend:
    """What a reply is to be in place of what the model wrote."""

    kept: str
    """The model's words that stand."""
    notice: str = ""
    """What code has to say after them."""
    reason: str = ""


@dataclass(frozen=True)
class Verifier:
    home: Home
    request: Request
    evidence: Evidence
    in_view: Sequence[str]
    """What else the user has said that the model could see: the conversation, the profile, an attachment."""
    now: datetime
    able: bool
    retry: Callable[[str], str]
    """Has the model answer again, under one more instruction."""
    reckoning: Reckoning | None = None
    least: float = _SUPPORTED
    """The entailment that counts as support."""

    def verify(self, reply: str) -> Mend | None:
        if (own := prompt.unechoed(reply)).split() == reply.split():
            return self._check(reply)
        own = own or prompt.unechoed(self.retry("Answer in your own words."))
        if not own:
            return Mend("", "I couldn't come up with an answer.", "The model only repeated its instructions.")
        return self._check(own) or Mend(own, reason="The model repeated its instructions.")

    def _check(self, reply: str) -> Mend | None:
        if self.reckoning:
            return None if self._agrees(reply, self.reckoning) else Mend("", self.reckoning.result, "I worked it out.")
        return self._check_claims(reply) or self._check_limits(reply)

    def _agrees(self, reply: str, reckoning: Reckoning) -> bool:
        if reckoning.figure:
            return reckoning.figure in figures(reply)
        if not self.home.models.has("nli"):
            return self.able
        right, wrong = self.home.models.nli().judge([(reckoning.result, reply), (reckoning.otherwise, reply)])
        return right.entailment >= _SURELY and wrong.entailment < 1 / 2

    def _check_claims(self, reply: str) -> Mend | None:
        """General knowledge, arithmetic, code and drafts are left alone, whatever they say."""
        personal = self.request.personal
        general = self.request.kinds["general"]
        if general >= _SURELY:
            return None
        said = [one for one in sentences(reply) if keywords(one) or len(sentences(reply)) == 1][:_SENTENCES_CHECKED]
        kinds = dict(zip(said, self.home.models.classify("replies", said), strict=True))
        # Further on, a draft may well say "I've cancelled", and an answer from memory "it was moved".
        plain = general < _MAY_BE_GENERAL and personal < _LIKELY_PERSONAL
        acts = [one for one in said[: None if plain else 1] if kinds[one]["action"] >= _IS_SUCH_A_SENTENCE]
        if any(personal < _LIKELY_PERSONAL or not self._supported(one) for one in acts):
            return Mend("", _NO_ACTION, "The reply claimed something that Kith didn't do.")
        if personal < _LIKELY_PERSONAL and general >= _MAY_BE_GENERAL:
            return None
        if personal >= _LIKELY_PERSONAL and (answer := _answer_in(kinds)):
            about_user = kinds[answer].of("claim", "decline") >= 1 / 2 or mentioned(known_people(self.home), answer)
            held = about_user or personal >= (
                _IS_SUCH_A_SENTENCE if first_person(answer) != answer else _SURELY_PERSONAL
            )
            if held and not self._supported(answer) and self._needs_memory():
                return self._from_its_note(answer) or self._declined()
            if held and (mend := self._check_age(answer)):
                return mend
            kinds.pop(answer)
        claims = [one for one, kind in kinds.items() if kind["claim"] >= _IS_SUCH_A_SENTENCE and not one.endswith("?")]
        if not (invented := [claim for claim in claims if not self._supported(claim)]):
            return None
        kept = re.sub("|".join(rf"{re.escape(claim)} *" for claim in invented), "", reply).strip()
        reason = f"Nothing that you've told me supports “{shorten(invented[0], 80)}”"
        return self._check_limits(kept) or Mend(kept, "" if kept else "Noted." if self._is_news else NOT_TOLD, reason)

    def _from_its_note(self, answer: str) -> Mend | None:
        """A small model embroiders. If most of its answer is from one excerpt, it tries again from that alone."""
        asked = set(keywords(self.request.text))
        own = set(keywords(answer)) - asked
        drawn = {one: len(own & term_set(one.text)) for one in self.evidence.excerpts if not one.ended}
        best = max(drawn, key=drawn.__getitem__, default=None)
        if self.able or best is None or drawn[best] < max(2, _MOSTLY * len(own)):
            return None
        again = "".join(sentences(self.retry(f'(Add nothing to this note: "{best.text}")'))[:1])
        alone = replace(self, evidence=Evidence((best,)), in_view=(), least=_SURELY)
        # Retelling the note is no answer to a question that it does not answer.
        if 2 * len(asked & term_set(again)) >= len(asked) > 0 and alone._supported(again):
            return Mend(again, reason="The first answer went beyond what you told me.")
        return None

    def _check_age(self, answer: str) -> Mend | None:
        """A small model may give the older of two values. If a later excerpt rules its answer out, it is shown that."""
        excerpts, kinds = self.evidence.excerpts, self.request.kinds
        if self.able or kinds["recall"] < _LIKELY_PERSONAL or not (excerpts and self.home.models.has("nli")):
            return None
        claim, asked = first_person(answer), term_set(self.request.text)
        own = set(keywords(claim)) - asked
        source = max(excerpts, key=lambda one: (len(own & term_set(one.premise)), one.hit.said_at))
        topics = {fact.topic for fact in source.facts if own & term_set(fact.text)}
        replaced_by = replacements(self.home)[0]
        successors = {replaced_by[fact.id] for fact in source.ended if own and own <= term_set(fact.text)}
        later = [one for one in excerpts if one.hit.said_at > source.hit.said_at]
        for one in sorted(later, key=lambda one: one.hit.said_at, reverse=True):
            alternatives = [fact.text for fact in one.facts if fact.topic in topics and fact.topic in ONE_AT_A_TIME]
            verdicts = self.home.models.nli().judge([(alternative, still(claim)) for alternative in alternatives])
            replaces = not successors.isdisjoint(fact.id for fact in one.facts)
            if replaces or any(verdict.contradiction >= _RULED_OUT for verdict in verdicts):
                again = self.retry(
                    f'(That has changed. Answer from the newer note: "{one.text}" {" ".join(alternatives)})'
                )
                if again and replace(self, evidence=Evidence((one,)), in_view=())._supported(again):
                    return Mend(again, reason=_NEWER)
                told = f"The latest that I have on this is from {prompt.age(one, self.now)}: “{one.text}”"
                return Mend("", told, _NEWER) if replaces else None
        return None

    @property
    def _is_news(self) -> bool:
        return self.request.kinds.best in ("remark", "correction")

    def _needs_memory(self) -> bool:
        """A question may bring its own facts, as a sum in words does. Its figures then show that it is no memory's."""
        return self.request.personal >= _SURELY_PERSONAL or len(figures(self.request.text)) < 2

    def _supported(self, sentence: str) -> bool:
        claim = first_person(sentence)
        own = set(keywords(claim))
        premises = [*(self._premise(one) for one in (*self.evidence.excerpts, *self.evidence.limits)), *self.in_view]
        premises.sort(key=lambda premise: -len(own & term_set(premise)))
        if not premises:
            return False
        known = term_set(" ".join([*premises, self.request.text])).union(figures(" ".join(premises)))
        # NLI makes nothing of a bare "Leeds."
        if len(sentence.split()) <= 2 and own <= known:
            return True
        if not self.home.models.has("nli"):
            return known.issuperset(keywords(" ".join([*names_in(claim), *digit_runs(claim)])))
        asked = set(keywords(self.request.text))
        far = all(one.relevance < _UNRELATED for one in self.evidence.excerpts)
        # NLI lets "my blood group is 35" pass on any stray 35, so a matter that nothing mentions needs more.
        least = (
            _SURELY if far and asked and asked <= own and asked.isdisjoint(term_set(" ".join(premises))) else self.least
        )
        joined = shorten(" ".join(premises[: 2 * _PREMISES_TRIED]), _PREMISE_CHARS)
        for premise in dict.fromkeys([*premises[:_PREMISES_TRIED], joined]):
            if self.home.models.nli().judge([(premise, claim)])[0].entailment >= least:
                return True
        return self.able and self._follows(" ".join(premises), claim)

    def _premise(self, excerpt: Excerpt) -> str:
        return f"{prompt.age(excerpt, self.now).capitalize()} I wrote: {excerpt.premise}"

    def _follows(self, notes: str, claim: str) -> bool:
        """An able model may see what NLI can't: that two names are two children."""
        asked = f"Notes: {shorten(notes, 4 * _PREMISE_CHARS)}\nClaim: {claim}\nDoes the claim follow from the notes?"
        try:
            yes, no = self.home.models.chat().score([Message("user", asked)], ["Yes", "No"])
        except UnusableAnswerError:
            return False
        return yes > no

    def _declined(self) -> Mend:
        near = [one for one in self.evidence.excerpts if one.relevance >= _REALLY_NEAR and not one.ended]
        nearest = ""
        if best := max(near, key=lambda one: one.relevance, default=None):
            whose = "" if best.source in ("user", "attachment") else f", from {best.hit.speaker}"
            nearest = f" The nearest thing I have is this{whose}, {prompt.age(best, self.now)}: “{best.text}”"
        return Mend("", f"{NOT_TOLD}{nearest}", "Nothing that you've told me supports the model's answer.")

    def _check_limits(self, reply: str) -> Mend | None:
        """Cut what is ruled out from a list; or else have the model try again; or else say so."""
        if not (found := breaches(self.home, reply, self.evidence.limits)):
            return None
        told = f"you told me: “{found[0].limit.text}”"
        reason, avoided = f"The reply offered {found[0].thing}, but {told}", list[str]()
        for attempt in range(_RETRIES + 1):
            if kept := _without(reply, found):
                return Mend(kept, reason=reason)
            avoided += [breach.thing for breach in found]
            if attempt < _RETRIES:
                reply = self.retry(f"Suggest something else, with no {' and no '.join(dict.fromkeys(avoided))}.")
                found = breaches(self.home, reply, self.evidence.limits)
        return Mend("", f"I couldn't come up with something that I'm sure is suitable, since {told}", reason)


def _answer_in(kinds: dict[str, Labels]) -> str:
    """The sentence that answers: the first that claims or declines, or else the first of all."""
    return next((one for one, kind in kinds.items() if kind.of("claim", "decline") >= 1 / 2), next(iter(kinds), ""))


def _without(reply: str, found: Sequence[Breach]) -> str:
    """A list of suggestions without the forbidden ones. Empty if it can't be mended by cutting."""
    if not found:
        return reply
    lead, *items = _ITEM.split(reply)
    kept = [item for item in items if not any(breach.sentence in item for breach in found)]
    # A recipe has two lists, and without one ingredient its steps still name it.
    one_list = "\n\n" not in "\n".join(items[:-1]) or all(re.match(r"\s?\d", item) for item in items)
    if len(kept) < 2 or not one_list or any(breach.sentence in lead for breach in found):
        return ""
    numbers = iter(range(1, len(kept) + 1))
    return "\n".join([lead, *(re.sub(r"^\d+(?=[.)] )", lambda _: str(next(numbers)), item) for item in kept)]).strip()
