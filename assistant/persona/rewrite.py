"""The chat model's rewording of refined facts, and the checks that it must pass. Failing them, their own words stay."""

import re

from assistant.core.models import Message, Models, Sampling
from assistant.persona.language.claim import Claim, read_claim
from assistant.persona.language.filler import is_filler
from assistant.persona.language.words import content, names, numbers, tokens
from assistant.persona.learn import ENTAILED

_SENTENCE = Sampling(max_tokens=56, stop=("\n",), grammar='root ::= ("I" | "My" | "We") [^\\n]+')
_GLUE = content("used now previously before")
_PAST = re.compile(r"\b(?:used to|previously|from)\b")

_MERGE = (
    Message(
        "system", "Merge the two sentences into one that says what used to be true and what is true now. Add nothing."
    ),
    Message("user", "Before: I rent a room in Graz.\nNow: I bought a flat in Linz in May 2021."),
    Message("assistant", "I bought a flat in Linz in May 2021, and I used to rent a room in Graz."),
    Message("user", "Before: My bike is a Brompton.\nNow: My bike is a Dawes now."),
    Message("assistant", "My bike is a Dawes now, and it used to be a Brompton."),
    Message("user", "Before: My uncle Per works at a mill.\nNow: My uncle Per joined Volvo."),
    Message("assistant", "My uncle Per joined Volvo, and he used to work at a mill."),
    Message("user", "Before: I am a cashier.\nNow: I work as a florist."),
    Message("assistant", "I work as a florist, and I used to be a cashier."),
)
_QUALIFY = (
    Message("system", "Rewrite the fact as one sentence that says when or where it is true. Use only the words given."),
    Message("user", "Said: Exam weeks are hard. I sleep badly.\nFact: I sleep badly."),
    Message("assistant", "I sleep badly in exam weeks."),
    Message("user", "Said: How are you around new people? I am quiet.\nFact: I am quiet."),
    Message("assistant", "I am quiet around new people."),
)


def merged(models: Models, old: Claim, new: Claim, newer: str) -> str | None:
    """One sentence for a matter that changed. `newer` is the newer fact with its dates."""
    # "I sold my bike" already tells of both; a date of birth has no "used to".
    if not models.has("chat") or old.words <= new.words or old.negative or new.negative or not new.attribute:
        return None
    if new.attribute in ("age", "born", "birthplace", "name"):
        return None
    text = models.chat().complete([*_MERGE, Message("user", f"Before: {old.state}\nNow: {newer}")], _SENTENCE).strip()
    sources = f"{old.state} {newer}"
    if not (_PAST.search(text) and _keeps(text, sources) and content(newer) - _GLUE <= content(text)):
        return None
    if content(text) - content(sources) - _GLUE:
        return None
    told = f"In the past: {old.state} Now: {newer}"
    faithful, tells_new, tells_old = models.nli().judge([(told, text), (text, newer), (text, old.state)])
    sound = min(faithful.entailment, tells_new.entailment) >= ENTAILED and tells_old.entailment < 1 - ENTAILED / 2
    return text if sound else None


def qualified(models: Models, fact: str, dialogue: str) -> str | None:
    """The fact with the circumstances in which it was said, if its dialogue gives any."""
    if not models.has("chat") or not content(dialogue) - content(fact):
        return None
    text = models.chat().complete([*_QUALIFY, Message("user", f"Said: {dialogue}\nFact: {fact}")], _SENTENCE).strip()
    if (
        not (content(fact) < content(text) <= content(f"{dialogue} {fact}"))
        or not _keeps(text, fact)
        or is_filler(text)
    ):
        return None
    if not read_claim(text).circumstance:
        return None
    return text if models.nli().judge([(dialogue, text)])[0].entailment >= ENTAILED else None


def _keeps(text: str, sources: str) -> bool:
    sentences = [part for part in sources.split(". ") if part]
    wanted = {detail for part in sentences for detail in names(part) | numbers(part)}
    return wanted <= {*tokens(text), *numbers(text), *names(text)} and text.endswith(".")
