"""Gathering the passages that might answer a query, by every route."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from datetime import datetime

from assistant.core.events import HitKind
from assistant.core.records import Fact
from assistant.memory.home import Home
from assistant.memory.passages import Passage, passages_of
from assistant.memory.query import Query
from assistant.memory.search_tables import SearchTables, Span

# How far down each list of matches is read. More finds nothing more.
_DEPTH = 80
_DEPTH_IN_PERIOD = 30
# The best turns bring in their neighbours, which often hold the answer in other words.
_SEEDS = 12
NEIGHBOURS = (-2, -1, 1, 2)
# A match is measured against the list's best few, so a lone match stands out, though not without limit.
_BEST_FEW, _STRONGEST = 3, 2.0
# A fact stands in for its source turn, for a little less than the turn's own words would.
_KEY_SHARE = 0.8


@dataclass(frozen=True)
class Candidate:
    passage: Passage
    words: float = 0.0
    meaning: float = 0.0
    """Each is 0 at the end of its list of matches and about 1 at the head, whatever the scale of the scores."""
    fact: Fact | None = None

    @property
    def match(self) -> float:
        return (self.words + self.meaning) / 2


def gather(home: Home, query: Query, kinds: Collection[HitKind], now: datetime, depth: int = 0) -> list[Candidate]:
    """Facts are searched for turns too, as further keys to them."""
    depth = max(depth, _DEPTH)
    by_kind = {
        kind: tables
        for kind, tables in home.index.by_kind.items()
        if kind in kinds or (kind == "fact" and "turn" in kinds)
    }
    passages, words = _by_words(by_kind, query, depth)
    meaning = _by_meaning(home, by_kind, query, depth, kinds)
    for kind, tables in by_kind.items():
        passages |= {p.key: p for p in tables.fetch("key", meaning[kind].keys() - passages.keys())}
    facts = home.store.get_many(Fact, [p.id for p in passages.values() if p.kind == "fact"])
    found = {
        key: Candidate(p, words.get(key, 0), meaning[p.kind].get(key, 0), facts.get(p.id))
        for key, p in passages.items()
        if p.kind != "fact" or (p.id in facts and _may_appear(facts[p.id], query, now))
    }
    _credit_answers(found)
    if "turn" in kinds:
        _credit_sources(by_kind["turn"], found)
        turns = sorted((c for c in found.values() if c.passage.kind == "turn"), key=lambda c: (-c.match, c.passage.key))
        extra = by_kind["turn"].fetch("place", [c.passage.place(by) for c in turns[:_SEEDS] for by in NEIGHBOURS])
        found = {p.key: Candidate(p) for p in extra} | found
    if query.period:
        span = (query.period.start, query.period.end)
        dated = [p for kind in kinds if kind != "fact" for p in by_kind[kind].during(span, _DEPTH_IN_PERIOD)]
        found = {p.key: Candidate(p) for p in dated} | found
    return [c for c in found.values() if c.passage.kind in kinds and c.passage.text and c.passage.id != query.own_turn]


def _may_appear(fact: Fact, query: Query, now: datetime) -> bool:
    """An ended fact is history, and only a question about the past wants it."""
    return fact.holds_at(now) or (query.about_past and fact.status != "retracted" and fact.origin != "inferred")


def _by_words(
    by_kind: Mapping[HitKind, SearchTables], query: Query, depth: int
) -> tuple[dict[str, Passage], dict[str, float]]:
    passages: dict[str, Passage] = {}
    lists = []
    for tables in by_kind.values():
        if matches := _matches(tables, query, depth):
            floor = matches[-1][1] if len(matches) == depth else 0.0
            scale = _Scale([score for _, score in matches], floor)
            reach = max(query.coverage(passage.labelled) for passage, _ in matches[:_BEST_FEW])
            if query.period and floor:
                matches += _matches(tables, query, _DEPTH_IN_PERIOD, query.period.surroundings)
            passages |= {passage.key: passage for passage, _ in matches}
            lists.append((reach, {passage.key: scale(score) for passage, score in matches}))
    # BM25's scores mean nothing from one table to another, but how much of the query their best matches hold does.
    best = max((reach for reach, _ in lists), default=0)
    return passages, {
        key: score * (reach / best if best else 1) for reach, scores in lists for key, score in scores.items()
    }


def _matches(tables: SearchTables, query: Query, depth: int, span: Span | None = None) -> list[tuple[Passage, float]]:
    return [match for match in tables.matching(query.keywords, depth + 1, span) if match[0].id != query.own_turn][
        :depth
    ]


def _by_meaning(
    home: Home, by_kind: Mapping[HitKind, SearchTables], query: Query, depth: int, wanted: Collection[HitKind]
) -> dict[HitKind, dict[str, float]]:
    embedder = home.index.embedder(home.models)
    if embedder is None:
        return {kind: {} for kind in by_kind}
    vector = embedder.embed_queries([query.text])[0]
    lists = {kind: tables.nearest(vector, depth) for kind, tables in by_kind.items()}
    scores = sorted((score for kind in wanted for score in lists[kind].values()), reverse=True)[:depth]
    scale = _Scale(scores, scores[-1] if scores else 0.0)
    for kind, tables in by_kind.items():
        if query.period and len(lists[kind]) == depth:
            lists[kind] |= tables.nearest(vector, _DEPTH_IN_PERIOD, query.period.surroundings)
    return {kind: {key: scale(score) for key, score in found.items()} for kind, found in lists.items()}


class _Scale:
    def __init__(self, scores: list[float], floor: float) -> None:
        self._floor = floor
        self._unit = sum(score - floor for score in scores[:_BEST_FEW]) / _BEST_FEW

    def __call__(self, score: float) -> float:
        return min(_STRONGEST, max(0.0, score - self._floor) / self._unit) if self._unit > 0 else 0.0


def _credit_answers(found: dict[str, Candidate]) -> None:
    """A question is only a key: its match goes to the fact that answers it."""
    for key in [found.pop(key) for key, one in list(found.items()) if one.passage.role == "question"]:
        if key.fact:
            passage = passages_of(key.fact)[0]
            own = found.get(passage.key, Candidate(passage, fact=key.fact))
            found[passage.key] = replace(own, words=max(own.words, key.words), meaning=max(own.meaning, key.meaning))


def _credit_sources(turns: SearchTables, found: dict[str, Candidate]) -> None:
    facts = sorted((c for c in found.values() if c.fact and c.fact.origin != "inferred"), key=lambda c: -c.match)
    keys = {id: key for key in reversed(facts[:_SEEDS]) if key.fact for id in key.fact.sources[-_BEST_FEW:]}
    for passage in turns.fetch("id", keys):
        key, own = keys[passage.id], found.get(passage.key, Candidate(passage))
        if key.fact and (passage.part == 0 or key.fact.quote[:40] in passage.text):
            words, meaning = (_KEY_SHARE * min(1, score) for score in (key.words, key.meaning))
            found[passage.key] = replace(own, words=max(own.words, words), meaning=max(own.meaning, meaning))
