"""Gathering the excerpts for a message. Recall always runs, and relevance chooses what is worth its tokens."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import chain, islice, zip_longest

from assistant.chat.excerpt import Evidence, Excerpt, Source
from assistant.chat.limits import limits_for
from assistant.core.models import Message, Sampling
from assistant.core.records import ASSISTANT, USER, Fact, Refinement, Turn
from assistant.core.text import shorten
from assistant.dialogue.request import PERSONAL, Request
from assistant.language.person import THIRD_PERSON, leans_back
from assistant.language.sentences import sentences
from assistant.language.terms import keywords
from assistant.memory.candidates import Candidate
from assistant.memory.home import Home
from assistant.memory.neighbours import said_next_to
from assistant.memory.passages import passages_of
from assistant.memory.query import Query
from assistant.memory.ranking import Ranked
from assistant.memory.recall import KINDS, as_hit, relevance, search, understand
from assistant.persona.people import known_people, mentioned
from assistant.persona.readers import DICTATION
from assistant.persona.reread import READ_AGAIN, facts_by_source

# From this probability up, a message may be about the user's life, and what matches best is shown however weakly.
MAY_BE_PERSONAL = 0.25
# For any other message, the reranker's logit that earns an excerpt a place.
_PLAINLY_RELEVANT = -2.0
# Beside an excerpt that answers, one this far behind it in logits is more likely to mislead a small model.
_FAR_BEHIND = 11.0
# A small model answers better from a few excerpts. A list or a sum needs more.
_FEW, _MORE, _MANY = 5, 8, 40
_TASTES = 6
_RERANKED = 24
_EXCERPT_CHARS, _NEIGHBOUR_CHARS = 240, 120
# An earlier question about the same thing is the best match, and tells nothing.
_ONLY_ASKS = 0.7
_FOLLOW_UP_KEYWORDS = 3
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

    def gather(self, request: Request, *, careful: bool = False) -> Evidence:
        query = self._query(request.text)
        if careful and request.personal >= MAY_BE_PERSONAL:
            asked, sampling = Message("user", f"Request: {query.text}"), Sampling(max_tokens=16, stop=("\n",))
            planned = keywords(self.home.models.chat().complete([*_PLAN, asked], sampling))
            query = replace(query, keywords=(*query.keywords, *planned))
        found = self._search(query)
        excerpts = self._excerpts(found, query)
        if follow_up := self._follow_up(request, query):
            leaning = self._excerpts(self._search(follow_up), follow_up)
            first = THIRD_PERSON.search(request.text) or not query.subject
            excerpts = _interleaved(*((leaning, excerpts) if first else (excerpts, leaning)))
        chosen = self._chosen(request, excerpts)
        if request.kinds["advice"] < MAY_BE_PERSONAL:
            return Evidence(tuple(chosen), dated=bool(query.period))
        tastes = [self._of_fact(one) for one in found if one.candidate.fact and _is_taste(one.candidate.fact, self.now)]
        limits = limits_for(self.home, request.text, self.before, self.now)
        rest = [one for one in _distinct([*chosen, *tastes[: _MANY if self.able else _TASTES]]) if one not in limits]
        return Evidence(tuple(rest), tuple(limits), bool(query.period))

    def best_for(self, text: str, most: int) -> list[Excerpt]:
        """For one of the things that a request names."""
        query = self._query(text)
        return list(islice(self._excerpts(self._search(query), query), most))

    def _query(self, text: str, follows: str = "") -> Query:
        """ "My sister" finds what was said of Ola, and what has ended is found for the sake of what replaced it."""
        query = understand(self.home, text, self.now, follows)
        people = mentioned(known_people(self.home), query.text)
        aliases = keywords(" ".join(word for person in people for word in (*person.names, *person.roles)))
        searched = tuple(sorted({*query.keywords, *aliases}))
        return replace(query, keywords=searched, about_past=True, own_turn=self.own_turn)

    def _follow_up(self, request: Request, query: Query) -> Query | None:
        """A message of a few words is searched for with the one before it, too."""
        said = [shorten(turn.text, _NEIGHBOUR_CHARS) for turn in self.before[-4:] if turn.role == "user"]
        short = len(query.subject) <= _FOLLOW_UP_KEYWORDS and not query.about_user
        return self._query(request.text, " ".join(said)) if said and short else None

    def _search(self, query: Query) -> list[Ranked]:
        facts = 0

        def keep(candidate: Candidate) -> bool:
            nonlocal facts
            passage, fact = candidate.passage, candidate.fact
            if any(id in self.ruled_out for id in (passage.id, *(fact.sources if fact else ()))):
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
        return _distinct(chain.from_iterable([one, *self._other_values(one, former)] for one in best))

    def _excerpts(self, found: Sequence[Ranked], query: Query) -> Iterator[Excerpt]:
        """Best first. A fact leads to the words that it was drawn from, and each of those comes once."""
        matched: dict[str, list[Ranked]] = defaultdict(list)
        for one in found[: _MANY * 2]:
            fact = one.candidate.fact
            matched[fact.sources[-1] if fact and _is_drawn(fact) else one.passage.id].append(one)
        turns = self.home.store.get_many(Turn, matched) | {turn.id: turn for turn in self.before if self.incognito}
        for id, matches in matched.items():
            best = max(relevance(one, query) for one in matches)
            if id not in turns:
                yield replace(self._of_fact(matches[0]), relevance=best)
            elif excerpt := self._of_turn(turns[id], matches, query):
                yield replace(excerpt, relevance=best)

    def _of_fact(self, found: Ranked) -> Excerpt:
        facts = (found.candidate.fact,) if found.candidate.fact else ()
        hit = replace(as_hit(found, self.now), text=found.passage.text)
        return Excerpt(hit, hit.text, _source(found), facts=facts, ended=self._ended(facts))

    def _of_turn(self, turn: Turn, matches: Sequence[Ranked], query: Query) -> Excerpt | None:
        asked = [one.candidate.fact for one in matches if one.candidate.fact]
        drawn = [fact for fact in facts_by_source(self.home).get(turn.id, ()) if fact.reason != READ_AGAIN]
        facts = tuple(fact for fact in dict.fromkeys([*asked, *drawn]) if fact.status != "retracted")
        own = [one for one in matches if not one.candidate.fact] or [_passage_of(turn, matches[0])]
        found = own[0]
        excerpt = Excerpt(as_hit(found, self.now), found.passage.text, _source(found), facts=facts)
        if any(fact.status == "retracted" or fact.edited for fact in drawn):
            # The user has put its words right, so only what they left standing is shown.
            held = tuple(fact for fact in facts if fact.holds_at(self.now))
            return replace(excerpt, text=" ".join(fact.text for fact in held), facts=held) if held else None
        if excerpt.source == "user" and not facts and len(sentences(turn.text)) == 1:
            (kinds,) = self.home.models.classify("requests", [turn.text])
            if kinds.of(*PERSONAL) >= _ONLY_ASKS:
                return None
        if turn.role != "user" and len(own) > 1 and self.able:
            excerpt = replace(excerpt, text=" … ".join(one.passage.text for one in sorted(own[:3], key=_part)))
        text = self._with_neighbours(turn, self._trimmed(excerpt.text, query), found.asked)
        return replace(excerpt, text=text, ended=self._ended(facts))

    def _trimmed(self, text: str, query: Query) -> str:
        """For a small model, without the sentences that have least to do with the query."""
        said = sentences(text)
        if self.able or len(text) <= _EXCERPT_CHARS or len(said) == 1:
            return " ".join(text.split())
        models = self.home.models
        worth = (
            models.reranker().score(query.point, said) if models.has("reranker") else list(map(query.coverage, said))
        )
        kept: list[int] = []
        for number in sorted(range(len(said)), key=lambda n: (said[n].endswith("?"), -worth[n])):
            if not kept or sum(len(said[n]) for n in (*kept, number)) <= _EXCERPT_CHARS:
                kept.append(number)
        return " ".join(said[number] for number in sorted(kept))

    def _with_neighbours(self, turn: Turn, text: str, asked: str) -> str:
        """People type in bursts: "he's five btw" needs the message before it, and that one is finished by it."""
        if turn.role != "user" or len(turn.text) > _EXCERPT_CHARS:
            return text
        if asked and len(keywords(turn.text)) <= _FOLLOW_UP_KEYWORDS:
            return f"({asked}) {text}"
        before = said_next_to(self.home, turn) if leans_back(turn.text) else None
        after = said_next_to(self.home, turn, after=True)
        after = after if after and leans_back(after.text) else None
        burst = [one for one in (before, turn, after) if one and (one is turn or self._may_be_shown(one))]
        return " / ".join(text if one is turn else shorten(one.text, _NEIGHBOUR_CHARS) for one in burst)

    def _may_be_shown(self, neighbour: Turn) -> bool:
        facts = facts_by_source(self.home).get(neighbour.id, ())
        if neighbour.unread or neighbour.id in (self.own_turn, *self.ruled_out):
            return False
        if any(fact.status in ("retracted", "superseded") and fact.reason != READ_AGAIN for fact in facts):
            return False
        return self.home.models.classify("requests", [neighbour.text])[0].of(*PERSONAL) < _ONLY_ASKS

    def _ended(self, facts: Iterable[Fact]) -> tuple[Fact, ...]:
        later = _changes(self.home)[0]
        return tuple(fact for fact in facts if fact.status == "superseded" and fact.id in later)

    def _other_values(self, excerpt: Excerpt, former: bool) -> Iterator[Excerpt]:
        """What is true now of the matter that an excerpt was found for; and, if that is asked, what was true before."""
        later, earlier = _changes(self.home)
        for fact in excerpt.facts[:2]:
            ids, seen = [earlier[fact.id]] if former and fact.id in earlier else [], {fact.id}
            latest = fact.id
            while latest in later and later[latest] not in seen:
                seen.add(latest := later[latest])
            for other in self.home.store.get_many(Fact, [*ids, *{latest} - {fact.id}]).values():
                yield replace(self._with_its_words(other), relevance=excerpt.relevance)

    def _with_its_words(self, fact: Fact) -> Excerpt:
        found = Ranked(Candidate(passages_of(fact)[0], fact=fact), 0.0)
        turn = self.home.store.get(Turn, fact.sources[-1]) if _is_drawn(fact) else None
        return (turn and self._of_turn(turn, [found], self._query(fact.text))) or self._of_fact(found)


def _changes(home: Home) -> tuple[Mapping[str, str], Mapping[str, str]]:
    """For each fact that was replaced, the id of the one that replaced it; and the other way round."""

    def link() -> tuple[dict[str, str], dict[str, str]]:
        decisions = [one for one in home.store.all(Refinement) if one.strategy == "resolution" and not one.undone]
        pairs = [one.inputs if one.inputs[0] in one.retired else one.inputs[::-1] for one in decisions if one.retired]
        later = {pair[0]: pair[1] for pair in sorted(pairs) if len(pair) == 2}
        return later, {new: old for old, new in later.items()}

    return home.store.derived("changes", (Refinement,), link)


def _is_drawn(fact: Fact) -> bool:
    """Whether a turn's words say it better than its own do."""
    return bool(fact.sources) and not fact.edited and fact.reader != DICTATION


def _is_taste(fact: Fact, now: datetime) -> bool:
    return fact.speaker == USER and fact.holds_at(now) and fact.category == "preference"


def _passage_of(turn: Turn, match: Ranked) -> Ranked:
    """The part of a turn from which a fact was drawn."""
    own = set(keywords(match.passage.text))
    passage = max(passages_of(turn), key=lambda passage: len(own.intersection(keywords(passage.text))))
    return Ranked(Candidate(passage), match.score)


def _part(found: Ranked) -> int:
    return found.passage.part


def _source(found: Ranked) -> Source:
    passage = found.passage
    if passage.role in ("document", "attachment"):
        return "document" if passage.role == "document" else "attachment"
    return "user" if passage.speaker == USER else "reply" if passage.speaker == ASSISTANT else "other"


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
