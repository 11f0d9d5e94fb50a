"""Gathering the excerpts for a message. Recall always runs, and relevance chooses what is worth its tokens."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property, partial
from itertools import chain, islice, zip_longest

from assistant.chat.excerpt import Evidence, Excerpt
from assistant.chat.limits import asks_advice, limits_for
from assistant.chat.quoting import Quoter, is_drawn, replacements
from assistant.core.models import Message, Sampling
from assistant.core.records import ASSISTANT, USER, Fact, Refinement, Turn
from assistant.core.text import shorten
from assistant.dialogue.request import Request
from assistant.language.person import THIRD_PERSON
from assistant.language.terms import keywords
from assistant.memory.candidates import Candidate
from assistant.memory.home import Home
from assistant.memory.passages import passages_of
from assistant.memory.query import Query
from assistant.memory.ranking import Ranked
from assistant.memory.recall import KINDS, search, understand
from assistant.persona.people import known_people, mentioned

# From this probability up, a message may be about the user's life, and what matches best is shown however weakly.
MAY_BE_PERSONAL = 0.25
# For any other message, the reranker's logit that earns an excerpt a place.
_PLAINLY_RELEVANT = -3.0
# Beside an excerpt that answers, one this far behind it in logits is more likely to mislead a small model.
_FAR_BEHIND = 11.0
# A small model answers better from a few excerpts. A list or a sum needs more.
_FEW, _MORE, _MANY = 5, 8, 40
_TASTES = 4
_SEQUELS, _SAME_MATTER, _EVER = 2, -5.0, 1e11
_RERANKED = 24
_FOLLOW_UP_KEYWORDS, _FOLLOWED_TURNS, _FOLLOWED_CHARS = 3, 4, 120
_PLAN = (
    Message("user", "List a few words to search my diary for.\nRequest: Which museums did I go to in Rome?"),
    Message("assistant", "museum gallery exhibition Rome visited"),
)


@dataclass(frozen=True)
class Gatherer:
    home: Home
    now: datetime
    before: Sequence[Turn]
    """The conversation so far, without the message."""
    able: bool
    own_turn: str = ""
    incognito: bool = False
    ruled_out: Sequence[str] = ()

    @cached_property
    def _quoter(self) -> Quoter:
        unstored = self.before if self.incognito else ()
        return Quoter(self.home, self.now, self.able, (self.own_turn, *self.ruled_out), unstored)

    def gather(self, request: Request, *, careful: bool = False) -> Evidence:
        query = self._query(request.text)
        if careful and request.personal >= MAY_BE_PERSONAL:
            asked, sampling = Message("user", f"Request: {query.text}"), Sampling(max_tokens=16, stop=("\n",))
            planned = keywords(self.home.models.chat().complete([*_PLAN, asked], sampling))
            query = replace(query, keywords=(*query.keywords, *planned))
        found = self._search(query)
        excerpts = self._quoter.excerpts(found, query)
        if follow_up := self._follow_up(request, query):
            # The messages that it follows are its best match, and are in view already.
            followed = {turn.id for turn in self.before[-_FOLLOWED_TURNS:]}
            leaning = self._quoter.excerpts(
                [one for one in self._search(follow_up) if one.passage.id not in followed], follow_up
            )
            first = THIRD_PERSON.search(request.text) or not query.subject
            excerpts = _interleaved(*((leaning, excerpts) if first else (excerpts, leaning)))
        chosen = self._chosen(request, excerpts)
        if not asks_advice(request):
            return Evidence(tuple(chosen), dated=bool(query.period))
        tastes = [
            self._quoter.of_fact(one) for one in found if one.candidate.fact and _is_taste(one.candidate.fact, self.now)
        ]
        limits = limits_for(self.home, request.text, self.before, self.now)
        rest = [one for one in _distinct([*chosen, *tastes[: _MANY if self.able else _TASTES]]) if one not in limits]
        return Evidence(tuple(rest), tuple(limits), bool(query.period))

    def best_for(self, text: str, most: int) -> list[Excerpt]:
        """For one of the things that a request names."""
        query = self._query(text)
        return list(islice(self._quoter.excerpts(self._search(query), query), most))

    def _query(self, text: str, follows: str = "") -> Query:
        """ "My sister" finds what was said of Ola, and what has ended is found for the sake of what replaced it."""
        query = understand(self.home, text, self.now, follows)
        people = mentioned(known_people(self.home), query.text)
        aliases = keywords(" ".join(word for person in people for word in (*person.names, *person.roles)))
        searched = tuple(sorted({*query.keywords, *aliases}))
        return replace(query, keywords=searched, about_past=True, own_turn=self.own_turn)

    def _follow_up(self, request: Request, query: Query) -> Query | None:
        """A message of a few words is searched for with the one before it, too."""
        said = [shorten(turn.text, _FOLLOWED_CHARS) for turn in self.before[-_FOLLOWED_TURNS:] if turn.role == "user"]
        short = len(query.subject) <= _FOLLOW_UP_KEYWORDS and not query.about_user
        return self._query(request.text, " ".join(said)) if said and short else None

    def _search(self, query: Query) -> list[Ranked]:
        facts = 0

        def keep(candidate: Candidate) -> bool:
            nonlocal facts
            passage, fact = candidate.passage, candidate.fact
            if any(id in (self.own_turn, *self.ruled_out) for id in (passage.id, *(fact.sources if fact else ()))):
                return False
            if fact:
                facts += fact.origin != "inferred"
                return fact.origin != "inferred" and fact.speaker != ASSISTANT and facts <= self.home.settings.facts.k
            # An old reply is no evidence of anything but what Kith said.
            return passage.speaker != ASSISTANT or query.about_replies

        depth = self.home.settings.facts.k
        found = search(self.home, query, KINDS, self.now, depth=depth, reranked=_RERANKED, keep=keep)
        unstored = [Candidate(p) for turn in reversed(self.before) if self.incognito for p in passages_of(turn)]
        matching = [one for one in unstored if query.coverage(one.passage.text) and keep(one)]
        return [*(Ranked(one, found[0].score if found else 0.0) for one in matching[:_FEW]), *found]

    def _chosen(self, request: Request, excerpts: Iterable[Excerpt]) -> list[Excerpt]:
        several = request.kinds.of("several", "count", "sum") >= MAY_BE_PERSONAL
        best = list(islice(excerpts, _MANY if self.able else _MORE if several else _FEW))
        if request.personal < MAY_BE_PERSONAL:
            best = [one for one in best if one.relevance >= _PLAINLY_RELEVANT]
        elif best and not (self.able or several):
            least = max(one.relevance for one in best) - _FAR_BEHIND
            best = [one for one in best if one.relevance >= least]
        former = request.kinds["former"] >= MAY_BE_PERSONAL
        if best and request.personal >= MAY_BE_PERSONAL:
            # Most drafts of a message have the same best match.
            key = ("sequels", best[0].hit.id, best[0].mark, self.able, self.own_turn, self.now.date(), *self.ruled_out)
            best[1:1] = self.home.store.derived(key, (Turn, Fact, Refinement), partial(self._sequels, best[0]))
        return _distinct(chain.from_iterable([one, *self._other_values(one, former)] for one in best))

    def _other_values(self, excerpt: Excerpt, former: bool) -> Iterator[Excerpt]:
        """What is true now of the matter that an excerpt was found for; and, if that is asked, what was true before."""
        for fact in excerpt.facts[:2]:
            later, earlier = replacements(self.home)
            ids, seen = [earlier[fact.id]] if former and fact.id in earlier else [], {fact.id}
            latest = fact.id
            while latest in later and later[latest] not in seen:
                seen.add(latest := later[latest])
            for other in self.home.store.get_many(Fact, [*ids, *{latest} - {fact.id}]).values():
                if self.own_turn not in other.sources:
                    yield replace(self._with_its_words(other), relevance=excerpt.relevance)

    def _sequels(self, excerpt: Excerpt) -> list[Excerpt]:
        """Later messages on an excerpt's matter, which may share no word with the question."""
        if excerpt.source != "user":
            return []
        query, tables = self._query(excerpt.text), self.home.index.by_kind["turn"]
        later = tables.matching(query.subject, _MORE, (excerpt.hit.said_at.timestamp() + 1, _EVER))
        own = [
            p
            for p, _ in later
            if p.role == "user" and p.speaker == USER and p.id not in (self.own_turn, *self.ruled_out)
        ]
        if not (own and self.home.models.has("reranker")):
            return []
        logits = self.home.models.reranker().score(excerpt.text, [passage.text for passage in own])
        near = [
            Ranked(Candidate(p), 0.0, relevance=-_FAR_BEHIND)
            for p, logit in zip(own, logits, strict=True)
            if logit >= _SAME_MATTER
        ]
        return list(
            islice(
                self._quoter.excerpts(sorted(near, key=lambda one: one.passage.said_at, reverse=True), query), _SEQUELS
            )
        )

    def _with_its_words(self, fact: Fact) -> Excerpt:
        found = Ranked(Candidate(passages_of(fact)[0], fact=fact), 0.0)
        turn = self.home.store.get(Turn, fact.sources[-1]) if is_drawn(fact) else None
        return (turn and self._quoter.of_turn(turn, [found], self._query(fact.text))) or self._quoter.of_fact(found)


def _is_taste(fact: Fact, now: datetime) -> bool:
    return fact.speaker == USER and fact.holds_at(now) and fact.category == "preference"


def _interleaved(first: Iterable[Excerpt], second: Iterable[Excerpt]) -> Iterator[Excerpt]:
    return filter(None, chain.from_iterable(zip_longest(first, second)))


def _distinct(excerpts: Iterable[Excerpt]) -> list[Excerpt]:
    """Without one that is in another already: a fact beside its words, a turn beside its burst, a thing said twice."""
    kept: list[Excerpt] = []
    for one in excerpts:
        own = set(keywords(one.text))
        same = (other for other in kept if other.hit.speaker == one.hit.speaker)
        if not any(
            other.hit.id == one.hit.id
            or (one.hit.kind == "fact" and set(one.facts) & set(other.facts))
            or (own == set(keywords(other.text)) and abs(other.hit.said_at - one.hit.said_at).days < 2)
            for other in same
        ):
            kept.append(one)
    return kept
