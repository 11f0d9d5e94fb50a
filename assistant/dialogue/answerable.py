"""Deciding from the evidence whether memory holds an answer. Asked to decide, a small model denies everything."""

import re
from collections.abc import Sequence
from dataclasses import replace

from assistant.core.models import Models
from assistant.core.records import USER
from assistant.dialogue.asked import SHORT_QUESTION, gives_the_fact
from assistant.dialogue.excerpts import relevance
from assistant.memory.query import Query
from assistant.memory.ranking import Ranked, named_speakers
from assistant.memory.terms import keywords
from assistant.persona.language.words import BEING

_READ = 8
# The reranker's logit, plus this much for all of the question's words in one passage and again for all in the best
# few, has to reach the mark. A short question's words are matched by chance more easily, so its mark is higher.
_COVERAGE_WORTH = 8.0
_ENOUGH, _ENOUGH_IF_SHORT = 3.0, 5.0
# From this logit up, a passage answers even in other words: "my manager" for "my boss".
_PARAPHRASE = -2.5
# Below that, down to here, NLI is asked whether a ThinkPad is a laptop.
_WORTH_ASKING, _ENTAILS = -7.5, 0.6
_WHICH_THING = re.compile(
    r"(?i)^(?:what|which) (?:kind of |type of )?(?P<thing>\w+(?: \w+)?) (?P<do>do|did|am) I (?P<verb>[\w ]+)\W*$"
)
# By how much someone else's words must fit better for the question to have mixed two people up.
_MIXED_UP = 1.0


def concerns_an_acquaintance(query: Query, found: Sequence[Ranked]) -> bool:
    """Whether the query names someone whom Kith knows only through the user, such as "my sister Ana"."""
    if _speakers(query, found):
        return True
    told = " ".join(one.passage.text for one in found[:_READ] if one.passage.speaker == USER)
    return any(
        re.search(
            rf"(?i:\b(?:my|our) (?:\w+ )?{BEING})(?:,|'s name is| is| is called| is named)? {name}\b"
            rf"|\b{name} is (?:my|our)\b",
            told,
        )
        for name in re.findall(r"(?<=\s)[A-Z]\w+", query.text)
    )


def is_answerable(models: Models, query: Query, found: Sequence[Ranked]) -> bool:
    best = found[:_READ]
    if not best or _names_a_stranger(query, found) or _mixes_up_speakers(models, query, found):
        return False
    forms = [gives_the_fact(query, one.in_context) for one in best]
    logit = max(relevance(one, query) for one in found[: _READ * 2])
    if forms[0] is not None:
        return any(forms)
    in_one = max(query.coverage(one.in_context) for one in best)
    in_all = query.coverage(" ".join(one.in_context for one in best[:5]))
    enough = _ENOUGH_IF_SHORT if len(query.subject) <= SHORT_QUESTION else _ENOUGH
    if logit >= _PARAPHRASE or in_one == 1 or logit + _COVERAGE_WORTH * (in_one + in_all) >= enough:
        return True
    return logit >= _WORTH_ASKING and _is_entailed(models, query, best[0])


def _speakers(query: Query, found: Sequence[Ranked]) -> set[str]:
    return named_speakers(query, {one.passage.speaker for one in found if one.passage.kind != "document"})


def _names_a_stranger(query: Query, found: Sequence[Ranked]) -> bool:
    """A name in the question that memory has never heard. The search for so rare a word would have found it."""
    names = re.findall(r"(?:(?<=[a-z,] )|(?<=[DM]r\. )|(?<=Mrs\. ))[A-Z][a-z]+(?: [A-Z][a-z]+)*", query.text)
    if not names or query.follows:
        return False
    missing = set(query.missing(" ".join(one.passage.labelled for one in found)))
    return any(missing.issuperset(terms) for name in names if (terms := keywords(name)))


def _mixes_up_speakers(models: Models, query: Query, found: Sequence[Ranked]) -> bool:
    """Whether it asks about one speaker what was true of another, told by giving the others' words that name."""
    named, read = _speakers(query, found), [one for one in found if one.relevance is not None]
    others = [
        one
        for one in read
        if one.passage.speaker not in named and re.search(r"(?i)\b(?:I|my|we|our)\b", one.passage.text)
    ]
    if len(named) != 1 or not others:
        return False
    renamed = [replace(one.passage, speaker=min(named)).labelled for one in others[:3]]
    logits = models.reranker().score(
        query.text, [f"{one.asked} {text}".strip() for one, text in zip(others, renamed, strict=False)]
    )
    own = [relevance(one, query) for one in read if one.passage.speaker in named]
    return bool(own) and max(logits) > max(own) + _MIXED_UP


def _is_entailed(models: Models, query: Query, found: Ranked) -> bool:
    asked = _WHICH_THING.match(query.text)
    if not (asked and models.has("nli")):
        return False
    claim = f"I {'' if asked['do'] == 'do' else asked['do'] + ' '}{asked['verb']} some {asked['thing']}."
    return models.nli().judge([(found.passage.text, claim)])[0].entailment >= _ENTAILS
