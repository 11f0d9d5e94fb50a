"""The particulars of a question, each of which memory must have heard of.

To a reranker, a turn about tennis answers a question about squash, if the other words match. Only nouns and their
modifiers are held to this: a question's verbs, and the kind of thing that it asks for, are seldom the teller's words.
"""

import re
from difflib import SequenceMatcher
from itertools import pairwise

from assistant.memory.passages import sentences
from assistant.memory.query import Query
from assistant.memory.terms import STOP_WORDS, keywords, term_set
from assistant.persona.language.words import classes

_TOKEN = re.compile(r"[^\W_]+(?:['’]s\b)?|[,.?!:;]")
# A noun phrase starts after one of these.
_OPENS = frozenset("a an the my our his her their this that many in on at for from of about with".split())  # noqa: SIM905
_SUBJECTS = frozenset(("i", "we", "you"))
_ASKED_FOR = re.compile(
    r"(?i)\b(?:what|which)\b(?: (?:is|was|are|were) the)?"
    r"(?: (?!(?:did|do|does|is|was|are|were|ha[sd]|have|i|of the|of my)\b)[\w-]+)*"
)
# When it happened is often told elsewhere than what happened.
_SETTING = re.compile(r"\b(?:after|during|while)\b[^,]*")
_VAGUE = re.compile(r"\w{3,}(?:ed|ly|est|tions?|ness|ity)|[a-z]")
# Words with which a question sums up what was told in particular.
_GENERAL = frozenset(
    keywords(
        """time day week month year hour minute number amount cost price percentage size name one two three four five
        six seven eight nine ten first second last next new old other different recent favorite specific particular
        main total average event activity item device thing issue problem task project service product place location
        person people member relative family friend role experience way reason part piece pair set life plan goal
        decision status level list example option related use own after during past least best another like"""
    )
)
# Shorter words that differ by a letter are different words.
_LONG_WORD, _SLIP = 5, 0.8


def details(question: str) -> list[str]:
    """The words of the noun phrases, other than the one that says what is asked for."""
    found: list[str] = []
    in_phrase = before_verb = False
    main = _SETTING.sub("", _ASKED_FOR.sub("what", question.lower()))
    for before, word in pairwise(["", *_TOKEN.findall(main)]):
        if word in _SUBJECTS:
            in_phrase, before_verb = False, True
        elif word in _OPENS or word.endswith(("'s", "’s")):
            in_phrase, before_verb = True, False
            found += [word[:-2]] if word not in _OPENS else []
        elif word in STOP_WORDS or not word.isalnum():
            in_phrase = False
        elif before_verb and not word.endswith("ly"):
            in_phrase, before_verb = True, False
        elif in_phrase and word.endswith("ing") and before not in _OPENS:
            continue  # "The woman selling jam" has a verb where "a sailing club" has none.
        elif in_phrase and _names_a_thing(word):
            found.append(word)
    return [word for word in found if not _GENERAL.issuperset(keywords(word))]


def _names_a_thing(word: str) -> bool:
    """Whether it can be a noun, and is no abstraction, for which there is always another word."""
    return "NOUN" in (classes(word) or ["NOUN"]) and not _VAGUE.fullmatch(word)


def unheard(query: Query, told: str) -> list[str]:
    """The question's particulars that `told` has no word for."""
    asking = [sentence for sentence in sentences(query.text) if sentence.endswith("?")] or [query.text]
    absent = lacking(query, told)
    return [word for word in details(asking[-1]) if absent.intersection(keywords(word))]


def lacking(query: Query, told: str) -> set[str]:
    """The query's terms that `told` lacks, even in another form or with a slip in their spelling."""
    present = term_set(told)
    return {term for term in query.missing(told) if not any(_alike(term, other) for other in present)}


def _alike(term: str, other: str) -> bool:
    if min(len(term), len(other)) < _LONG_WORD or term[0] != other[0]:
        return False
    return term.startswith(other) or other.startswith(term) or SequenceMatcher(None, term, other).ratio() >= _SLIP
