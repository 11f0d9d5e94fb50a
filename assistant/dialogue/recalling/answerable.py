"""Deciding from the evidence whether memory holds an answer. Asked to decide, a small model denies everything."""

import re
from collections.abc import Sequence

from assistant.core.models import Models
from assistant.dialogue.recalling.asked import SHORT_QUESTION, gives_the_fact
from assistant.dialogue.recalling.details import lacking, unheard
from assistant.dialogue.recalling.excerpts import relevance
from assistant.dialogue.recalling.speakers import mixes_up_speakers
from assistant.memory.query import QUOTED, Query
from assistant.memory.ranking import Ranked
from assistant.memory.terms import keywords

_READ, _BEST_FEW = 8, 3
# What is added to the reranker's logit: for all of the question's words in one passage, and in the best five; for
# a passage that stands out by its meaning; and for one said at the very time that is asked about.
_IN_ONE, _IN_ALL, _BY_MEANING, _IN_PERIOD = 4.0, 8.0, 3.0, 5.0
# The mark that the sum has to reach. A short question's words are matched by chance more easily.
_ENOUGH, _ENOUGH_IF_SHORT = 3.5, 4.5
# From this logit up, a passage answers even in other words: "my manager" for "my boss".
_PARAPHRASE = -2.5
# Below that, down to here, NLI is asked whether a ThinkPad is a laptop.
_WORTH_ASKING, _ENTAILS = -7.5, 0.6
# The reranker's logits for a lone word against a passage that lacks it. A word that the search found nowhere at all
# must plainly be meant; any other is missed only if the passage has nothing like it.
_ANOTHER_WORD_FOR_IT, _NOTHING_LIKE_IT = -6.0, -10.4
_DETAILS_CHECKED = 2
_WHICH_THING = re.compile(
    r"(?i)^(?:what|which) (?:kind of |type of )?(?P<thing>\w+(?: \w+)?) (?P<do>do|did|am) I (?P<verb>[\w ]+)\W*$"
)
_NAME = re.compile(r"(?:(?<=[a-z,] )|(?<=[DM]r\. )|(?<=Mrs\. ))[A-Z][a-z]+(?: [A-Z][a-z]+)*")
_TITLE_OR_NAME = re.compile(rf"{QUOTED.pattern}|({_NAME.pattern})")


def is_answerable(models: Models, query: Query, found: Sequence[Ranked]) -> bool:
    if not found or _names_a_stranger(query, found) or mixes_up_speakers(models, query, found):
        return False
    forms = [gives_the_fact(query, one.in_context) for one in found[:_READ]]
    if forms[0] is not None:
        return any(forms)
    return _fits(models, query, found) and not _is_a_near_miss(models, query, found)


def _fits(models: Models, query: Query, found: Sequence[Ranked]) -> bool:
    best, logit = found[:_READ], max(relevance(one, query) for one in found[: _READ * 2])
    in_one = max(query.coverage(one.in_context) for one in best)
    support = (
        logit
        + _IN_ONE * in_one
        + _IN_ALL * query.coverage(_told(best[:5]))
        + _BY_MEANING * min(1, max(one.candidate.meaning for one in best))
        + _IN_PERIOD * bool(query.period and query.period.nearness(best[0].passage.said_at) == 1)
    )
    enough = _ENOUGH_IF_SHORT if len(query.subject) <= SHORT_QUESTION else _ENOUGH
    if logit >= _PARAPHRASE or in_one == 1 or support >= enough:
        return True
    return logit >= _WORTH_ASKING and _is_entailed(models, query, best[0])


def _is_a_near_miss(models: Models, query: Query, found: Sequence[Ranked]) -> bool:
    """Whether the best passages lack one of the question's particulars, by that word or any other."""
    if query.follows or not (missing := unheard(query, _told(found[:5]))):
        return False
    nowhere = unheard(query, _told(found))
    if not models.has("reranker"):
        return len(query.subject) > SHORT_QUESTION and bool(nowhere)
    best = [one.in_context for one in found[:_BEST_FEW]]
    # A question about other people is not in their words, so only what is nowhere at all is missed.
    missing = missing if query.about_user or query.about_replies else nowhere
    return any(
        max(models.reranker().score(word, best)) < (_ANOTHER_WORD_FOR_IT if word in nowhere else _NOTHING_LIKE_IT)
        for word in missing[:_DETAILS_CHECKED]
    )


def _names_a_stranger(query: Query, found: Sequence[Ranked]) -> bool:
    """A name in the question that memory has never heard. The search for so rare a word would have found it."""
    names = ["".join(parts) for parts in _TITLE_OR_NAME.findall(query.text)]
    if not names or query.follows:
        return False
    missing = lacking(query, " ".join(one.passage.labelled for one in found))
    return any(missing.issuperset(terms) for name in names if (terms := keywords(name)))


def _is_entailed(models: Models, query: Query, found: Ranked) -> bool:
    asked = _WHICH_THING.match(query.text)
    if not (asked and models.has("nli")):
        return False
    claim = f"I {'' if asked['do'] == 'do' else asked['do'] + ' '}{asked['verb']} some {asked['thing']}."
    return models.nli().judge([(found.passage.text, claim)])[0].entailment >= _ENTAILS


def _told(found: Sequence[Ranked]) -> str:
    return " ".join(one.in_context for one in found)
