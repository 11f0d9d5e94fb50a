"""Ordering candidates. The weights are in log odds: a point more makes a passage about three times as likely."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass

from assistant.core.records import ASSISTANT, USER
from assistant.language.person import OF_ONESELF
from assistant.language.sentences import sentences
from assistant.language.terms import fold, words
from assistant.memory.candidates import Candidate
from assistant.memory.passages import Passage
from assistant.memory.query import Query

_WORDS, _MEANING = 1.0, 3.0
# An answer seldom repeats its question's words, and a speaker's point runs on into their next turn.
_NEIGHBOURS = {-2: 1.0, -1: 1.0, 1: 0.75, 2: 0.25}
_ANSWER_TO_A_MATCH = 1.5
# A conversation that is about the query lends weight to all its turns: by its best match, and by its next three.
_CONVERSATION_BEST, _CONVERSATION_REST = 2.0, 0.5
# One that keeps to the query's subject in other words ("my cello" for "instruments") shows in people's nearest turns.
_CONVERSATION_MEANING, _NEAREST_TURNS = 3.0, 2
_NAMED_SPEAKER = 2.0
# Being said at the right time counts for a little, and for much more when the passage also matches.
_IN_PERIOD, _MATCH_IN_PERIOD = 1.0, 3.0
# A note from Monday that has all of the subject is worth as much as the only one that says "Monday".
_DOCUMENT_OF_THE_TIME = 6.0
_COVERAGE = 1.0
# When a query names only a time, nothing else should matter.
_NOTHING_ELSE = 5.0
_EXACT_PHRASE = 4.0
# Of a follow-up's keywords, its own count for more than those of the dialogue before it.
_FOLLOW_UP = 3.0
# What the user did is in their own turns; what Kith said is in its replies.
_REPLY_ABOUT_USER, _REPLY_ASKED_FOR = -3.0, 1.0
# People bring their news at the start of a conversation, in the first person, at some length, and say when it was.
_OPENING, _FIRST_PERSON, _LENGTH, _DATED, _DATED_WHEN_ASKED = 1.0, 0.5, 1.0, 0.5, 0.5
_USUAL_CHARS, _AMPLE_CHARS = 150, 320
# Facts and documents have no neighbours to gain from.
_STANDS_ALONE = 1.5
_GUESS, _HISTORY = -4.0, -1.0

_TIME = re.compile(r"\b(?:ago|last|next|recently|just|week|weekend|month|year|since|\w+day|tonight|tomorrow)\b", re.I)
_QUESTION_CHARS = 120

_ByTurn = dict[str, dict[int, float]]
"""By conversation, and then by position in it."""


@dataclass(frozen=True)
class Ranked:
    candidate: Candidate
    score: float
    asked: str = ""
    """The question that a fact answers, or that the turn before ended on. For a document, that its date fits."""
    relevance: float | None = None
    """The reranker's logit, for those that it read."""

    @property
    def passage(self) -> Passage:
        return self.candidate.passage

    @property
    def in_context(self) -> str:
        return f"{self.asked} {self.passage.labelled}".strip()


def rank(candidates: Sequence[Candidate], query: Query) -> list[Ranked]:
    """Best first. Ties go to the newest, and then by text, so that ids never have a say."""
    matches = _best_of_each_turn(candidates, lambda c: c.match)
    meanings = _best_of_each_turn(candidates, lambda c: c.meaning * (c.passage.speaker != ASSISTANT))
    lent = {id: _lent_by_conversation(matches[id].values(), meanings[id].values()) for id in matches}
    in_parts = sorted((c.passage for c in candidates), key=lambda passage: passage.part)
    questions = {passage.place(1): _closing_question(passage.text) for passage in in_parts}
    named = named_speakers(query, {c.passage.speaker for c in candidates})
    ranked = []
    for candidate in candidates:
        passage = candidate.passage
        asked = questions.get(passage.place(), "") if passage.part == 0 else ""
        asked = candidate.fact.question if candidate.fact else _of_the_time(passage, query) or asked
        score = _WORDS * candidate.words + _MEANING * candidate.meaning + lent[passage.conversation]
        if passage.kind == "turn":
            around = {by: min(1, matches[passage.conversation].get(passage.position + by, 0)) for by in _NEIGHBOURS}
            score += sum(weight * around[by] for by, weight in _NEIGHBOURS.items())
            score += _ANSWER_TO_A_MATCH * around[-1] if asked else 0
            score += _newsworthiness(passage, query)
        else:
            score += _STANDS_ALONE * (1 + min(1, candidate.match))
        score += _NAMED_SPEAKER * (named == {passage.speaker}) + _fit(candidate, query)
        ranked.append(Ranked(candidate, score, asked))
    return in_order(ranked)


def _best_of_each_turn(candidates: Sequence[Candidate], measure: Callable[[Candidate], float]) -> _ByTurn:
    best: _ByTurn = defaultdict(dict)
    for candidate in candidates:
        turns, position = best[candidate.passage.conversation], candidate.passage.position
        turns[position] = max(turns.get(position, 0), measure(candidate))
    return best


def _lent_by_conversation(matches: Iterable[float], meanings: Iterable[float]) -> float:
    best, *rest = sorted(matches, reverse=True)
    nearest = sorted(meanings, reverse=True)[:_NEAREST_TURNS]
    return (
        _CONVERSATION_BEST * best
        + _CONVERSATION_REST * sum(rest[:3]) / 3
        + _CONVERSATION_MEANING * sum(nearest) / _NEAREST_TURNS
    )


def in_order(ranked: Sequence[Ranked]) -> list[Ranked]:
    return sorted(ranked, key=lambda one: (-round(one.score, 4), -one.passage.said_at.timestamp(), one.passage.text))


def named_speakers(query: Query, speakers: Collection[str]) -> set[str]:
    """The imported speakers and the files that the query names, by their first word."""
    said = set(words(query.text))
    return {name for name in speakers if name not in (USER, ASSISTANT) and said.intersection(words(name)[:1])}


def _of_the_time(passage: Passage, query: Query) -> str:
    """The reranker can't tell that a note is from last Monday, and would prefer any that has the word."""
    period = query.period if passage.kind == "document" else None
    fits = period and period.nearness(passage.said_at) == 1 and query.coverage(passage.labelled)
    return f"Notes from {period.phrase}:" if period and fits else ""


def _closing_question(text: str) -> str:
    if "?" not in text[-_QUESTION_CHARS:]:
        return ""
    return [sentence for sentence in sentences(text) if "?" in sentence][-1][-_QUESTION_CHARS:]


def _newsworthiness(passage: Passage, query: Query) -> float:
    dated = bool(_TIME.search(passage.text))
    return (
        _OPENING * (passage.position < 2)
        + _FIRST_PERSON * bool(OF_ONESELF.search(passage.text))
        + _LENGTH * math.log(min(len(passage.text) + 20, _AMPLE_CHARS) / _USUAL_CHARS)
        + (_DATED + _DATED_WHEN_ASKED * query.asks_when) * dated
    )


def _fit(candidate: Candidate, query: Query) -> float:
    passage, fact = candidate.passage, candidate.fact
    score = (_COVERAGE + _FOLLOW_UP * query.follows) * query.coverage(passage.labelled)
    if query.period:
        weight = _IN_PERIOD + _MATCH_IN_PERIOD * (min(1, 2 * candidate.match) if query.subject else _NOTHING_ELSE)
        weight += _DOCUMENT_OF_THE_TIME * query.coverage(passage.labelled) if _of_the_time(passage, query) else 0
        score += weight * query.period.nearness(passage.said_at)
    if query.phrases:
        text = fold(" ".join(passage.text.split()))
        score += _EXACT_PHRASE * sum(phrase in text for phrase in query.phrases) / len(query.phrases)
    if passage.speaker == ASSISTANT:
        score += _REPLY_ABOUT_USER * query.about_user + _REPLY_ASKED_FOR * query.about_replies
    if fact:
        score += _GUESS * (fact.origin == "inferred") + _HISTORY * (fact.status != "current")
    return score
