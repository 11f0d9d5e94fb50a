"""The distinct things in memory that a request could mean, each with words by which the user would know it."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import PurePosixPath

from assistant.core.events import HitKind
from assistant.core.records import USER
from assistant.core.text import shorten
from assistant.dialogue.clarifying.referents import is_incidental
from assistant.dialogue.wording import plain
from assistant.language.sentences import sentences
from assistant.language.terms import SMALL_WORDS, spelt_words, stem, stems
from assistant.memory.home import Home
from assistant.memory.passages import Passage
from assistant.memory.query import Query, read_query
from assistant.memory.recall import relevance, search

_LOOKED_UP, _RERANKED = 20, 10
# The reranker gives about -11 to what is beside the point, and little more than that to a wordy request's true matches.
LEAST_RELEVANCE = -9.5
# Two passages that share this much of their words are copies, or drafts, of one thing.
_SAME_THING = 0.8
_LABEL_CHARS = 80
_NO_NAME = stems("note doc document file untitled scan page copy draft new final readme index img")


@dataclass(frozen=True)
class Alternative:
    label: str
    quoted: bool
    """Whether the label is an excerpt, for want of a name."""
    ids: tuple[str, ...]
    """Its records that matched."""
    text: str
    """Its best passage."""
    relevance: float
    coverage: float
    """The share of the request's keywords that it holds."""


def coverages(home: Home, query: Query) -> list[float]:
    """The share of the query's words that each matching thing holds, the largest first. No model is needed."""
    held: dict[str, float] = {}
    for kind in _kinds(query):
        for passage, _ in home.index.by_kind[kind].matching(query.subject, _LOOKED_UP):
            if thing := _thing(passage, query):
                held[thing] = max(held.get(thing, 0), query.coverage(passage.labelled))
    return sorted(held.values(), reverse=True)


def alternatives(
    home: Home, request: str, wanted: Iterable[str] = (), ruled_out: Collection[str] = ()
) -> list[Alternative]:
    """The things that have words of the request, the best match for it and for what is `wanted` first."""
    about, query = (read_query(text, home.now()) for text in (request, " ".join((request, *wanted))))
    found = search(
        home,
        query,
        _kinds(about),
        home.now(),
        reranked=_RERANKED,
        keep=lambda c: c.passage.id not in ruled_out and bool(_thing(c.passage, about)),
    )
    groups = _grouped([one.passage for one in found], about)
    leaders = [found[group[0]] for group in groups]
    return [
        Alternative(
            *_label(one.passage, [other.passage for other in leaders if other is not one], about),
            tuple(dict.fromkeys(found[number].passage.id for number in group)),
            one.passage.labelled,
            relevance(one, query),
            max(about.coverage(found[number].passage.labelled) for number in group),
        )
        for one, group in zip(leaders, groups, strict=True)
        if relevance(one, query) >= LEAST_RELEVANCE
    ]


def _kinds(about: Query) -> tuple[HitKind, ...]:
    return ("document", "turn") if _noun(about) else ("document",)


def _noun(about: Query) -> str:
    """Of a request that ends in such words as "the meeting"."""
    said = spelt_words(about.text)
    return said[-1] if said[-2:-1] in (["the"], ["that"]) else ""


def _thing(passage: Passage, about: Query) -> str:
    """A file is a thing. What the user said is one only if it names a sort: all else on a subject belongs together."""
    if passage.kind == "document":
        return passage.conversation
    sort = _sort(passage.text, about) if passage.speaker == USER and passage.role != "attachment" else ""
    return " ".join(sorted(stems(sort)))


def _sort(text: str, about: Query) -> str:
    """For a request about "the meeting", words such as "the budget meeting" or "the meeting with the bank"."""
    if not (noun := _noun(about)):
        return ""
    for said in (sentence for sentence in sentences(text) if not sentence.endswith("?")):
        for pattern in (
            rf"\b(?i:the|an?|my|our) (?P<all>(?P<key>[^\W\d]+) {noun})\b",
            rf"\b(?i:the|an?|my|our) (?P<all>{noun} (?:about|with|for) (?:the |my |our |an? )?(?P<key>[^\W\d]+))",
            rf"\b(?i:the|an?) (?P<all>{noun} (?:on|of) (?:my|our) (?P<key>[^\W\d]+))",
        ):
            for found in re.finditer(pattern, said):
                if (key := found["key"].lower()) not in SMALL_WORDS and not is_incidental(key):
                    return f"the {found['all']}"
    return ""


def _grouped(passages: Sequence[Passage], about: Query) -> list[list[int]]:
    """The places of the passages of each leading thing. Two things that share a passage are copies of one."""
    things = [_thing(passage, about) for passage in passages]
    leading = [place for place, passage in enumerate(passages[:_RERANKED]) if about.coverage(passage.labelled)]
    said = {place: stems(passages[place].text) for place in leading}
    for one, other in combinations(leading, 2):
        if len(said[one] & said[other]) >= _SAME_THING * len(said[one] | said[other]):
            things = [things[one] if thing == things[other] else thing for thing in things]
    chosen = dict.fromkeys(things[place] for place in leading)
    return [[place for place, thing in enumerate(things) if thing == wanted] for wanted in chosen]


def _label(passage: Passage, others: Sequence[Passage], about: Query) -> tuple[str, bool]:
    if passage.kind != "document":
        return _sort(passage.text, about), False
    if _name(passage) and all(_name(passage) != _name(other) for other in others):
        return passage.speaker, False
    common = stems(" ".join(other.text for other in others))
    telling = max(sentences(passage.text), key=lambda said: (bool(stems(said) - common), about.coverage(said)))
    return shorten(plain(telling).strip("#*->.?! "), _LABEL_CHARS), True


def _name(passage: Passage) -> set[str]:
    """The words of a file's name that say something, which those of `scan-0017.txt` don't."""
    return {
        stem(word) for word in spelt_words(str(PurePosixPath(passage.speaker).with_suffix(""))) if word.isalpha()
    } - _NO_NAME
