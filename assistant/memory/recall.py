"""Finding the turns, facts and documents that bear on a query."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from datetime import datetime
from typing import get_args

from assistant.core.errors import InputError
from assistant.core.events import Hit, HitKind
from assistant.core.records import ASSISTANT, Fact
from assistant.core.text import storable
from assistant.language.sentences import sentences
from assistant.language.terms import term_set
from assistant.language.when.periods import period_around_event
from assistant.memory.candidates import Candidate, gather
from assistant.memory.home import Home
from assistant.memory.passages import Passage
from assistant.memory.query import Query, read_query
from assistant.memory.ranking import Ranked, in_order, rank

KINDS: tuple[HitKind, ...] = get_args(HitKind)
# The reranker is most of the time that a search takes, and what lies deeper than this seldom rises.
RERANKED = 16
_RERANKER_WEIGHT = 0.8
# Each memory gets a hearing from the reranker, however the first ranking placed it.
_RERANKED_OF_EACH_KIND = 3
_PARTS_OF_ONE_RECORD = 3
# What a passage that holds all of a query's words is taken to be worth, and one that holds none.
_FULL_COVERAGE, _NO_COVERAGE = 2.0, -10.0


def recall(
    home: Home, query: str, *, k: int = 10, kinds: Iterable[HitKind] | None = None, now: datetime | None = None
) -> list[Hit]:
    """The `k` best matches, best first. A long turn or a document appears once, as its best passage."""
    wanted = KINDS if kinds is None else (kinds,) if isinstance(kinds, str) else tuple(kinds)
    if unknown := [kind for kind in wanted if kind not in KINDS]:
        raise InputError(f"There is no kind of memory '{unknown[0]}'. The kinds are {', '.join(KINDS)}.")
    if not query.strip():
        raise InputError("There is nothing to recall: the query is empty.")
    if k < 1:
        raise InputError(f"k is how many matches to return, so it can't be {k}: give 1 or more.")
    now = now or home.now()
    now = now if now.tzinfo else now.astimezone()
    best: dict[str, Ranked] = {}
    for found in search(home, understand(home, storable(query), now), wanted, now, depth=k):  # type: ignore[arg-type]
        best.setdefault(found.passage.id, found)
    return [as_hit(found, now) for found in list(best.values())[:k]]


def understand(home: Home, message: str, now: datetime, follows: str = "") -> Query:
    """Read a query, and look up when the event was if it says something like "before I moved"."""

    def date(event: str) -> datetime | None:
        sought = read_query(event, now)
        found = search(home, sought, ("turn", "fact"), now, reranked=0)
        return next((one.passage.said_at for one in found[:RERANKED] if _tells(one.passage, sought)), None)

    query = read_query(message, now, follows)
    return query if query.period else replace(query, period=period_around_event(query.text, date))


def _tells(passage: Passage, event: Query) -> bool:
    told = (term_set(sentence) for sentence in sentences(passage.text) if not sentence.endswith("?"))
    return bool(event.subject) and passage.speaker != ASSISTANT and any(said.issuperset(event.subject) for said in told)


def search(
    home: Home,
    query: Query,
    kinds: Collection[HitKind],
    now: datetime,
    *,
    depth: int = 0,
    reranked: int = RERANKED,
    keep: Callable[[Candidate], bool] = lambda _: True,
) -> list[Ranked]:
    """Passages, best first. Those that `keep` refuses lend their credit, but take no place."""
    home.index.heal()
    ranked = [one for one in rank(gather(home, query, kinds, now, depth), query) if keep(one.candidate)]
    if not (reranked and ranked and query.subject and home.models.has("reranker")):
        return ranked
    chosen = _shortlist(ranked, reranked)
    logits = home.models.reranker().score(query.point, [ranked[number].in_context for number in chosen])
    # What was not read counts as no better than the worst that was.
    worst = min(logits)
    for number, logit in zip(chosen, logits, strict=True):
        one = ranked[number]
        ranked[number] = replace(one, score=one.score + _RERANKER_WEIGHT * (logit - worst), relevance=logit)
    return in_order(ranked)


def _shortlist(ranked: list[Ranked], size: int) -> list[int]:
    records: Counter[str] = Counter()
    kinds: Counter[str] = Counter()
    conversations: set[str] = set()
    chosen: list[int] = []
    for number, one in enumerate(ranked):
        passage = one.passage
        has_room = len(chosen) < size or kinds[passage.kind] < _RERANKED_OF_EACH_KIND
        # What was said about a thing is often spread over conversations, and the best one would fill the list.
        has_room |= passage.conversation not in conversations and len(conversations) < size // 2
        if has_room and (passage.kind == "document" or records[passage.id] < _PARTS_OF_ONE_RECORD):
            chosen.append(number)
            conversations.add(passage.conversation)
            records[passage.id] += 1
            kinds[passage.kind] += 1
    return chosen


def relevance(found: Ranked, query: Query) -> float:
    """The reranker's logit; without one, an estimate on the same scale from the words that match."""
    if found.relevance is not None:
        return found.relevance
    return _NO_COVERAGE + (_FULL_COVERAGE - _NO_COVERAGE) * query.coverage(found.in_context)


def as_hit(found: Ranked, now: datetime) -> Hit:
    passage, fact = found.passage, found.candidate.fact
    return Hit(
        id=passage.id,
        kind=passage.kind,
        text=passage.text + (caveat(fact, now) if fact else ""),
        said_at=fact.said_at if fact else passage.said_at,
        score=found.score,
        speaker=passage.speaker,
        conversation=None if fact else passage.conversation,
        external_id=passage.external_id,
        external_conversation=passage.external_conversation,
    )


def caveat(fact: Fact, now: datetime) -> str:
    """What must be said with a fact, so that neither a guess nor history passes for the present truth."""
    return " (a guess)" if fact.origin == "inferred" else "" if fact.holds_at(now) else " (no longer current)"
