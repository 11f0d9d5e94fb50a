"""From what a search found to excerpts: the user's own words, with what they lean on and what has since changed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from assistant.chat.excerpt import Excerpt, Provenance
from assistant.core.records import ASSISTANT, READ_AGAIN, USER, Fact, Refinement, Turn
from assistant.core.text import shorten
from assistant.dialogue.request import PERSONAL
from assistant.language.person import leans_back
from assistant.language.sentences import sentences
from assistant.language.terms import keywords
from assistant.memory.candidates import Candidate
from assistant.memory.home import Home
from assistant.memory.neighbours import said_next_to
from assistant.memory.passages import passages_of
from assistant.memory.query import Query
from assistant.memory.ranking import Ranked
from assistant.memory.recall import as_hit, relevance
from assistant.persona.readers import DICTATION
from assistant.persona.reread import drawn_from

_EXCERPT_CHARS, _NEIGHBOUR_CHARS = 240, 120
# An earlier question about the same thing is the best match, and tells nothing.
_ONLY_ASKS = 0.7
_BARE_ANSWER_KEYWORDS = 3
_MATCHES_READ = 80


@dataclass(frozen=True)
class Quoter:
    home: Home
    now: datetime
    able: bool
    hidden: Sequence[str]
    """The ids of records that are not to be shown."""
    unstored: Sequence[Turn]
    """The turns of an incognito conversation."""

    @cached_property
    def _neighbours(self) -> dict[tuple[str, bool], Turn | None]:
        """Those found since a turn was last written: each word that is typed brings up much the same ones."""
        return self.home.store.derived("neighbours", (Turn,), dict)

    @cached_property
    def _replaced(self) -> Mapping[str, str]:
        return replacements(self.home)[0]

    def excerpts(self, found: Sequence[Ranked], query: Query) -> Iterator[Excerpt]:
        """Best first. A fact leads to the words that it was drawn from, and each of those comes once."""
        matched: dict[str, list[Ranked]] = defaultdict(list)
        for one in found[:_MATCHES_READ]:
            fact = one.candidate.fact
            matched[fact.sources[-1] if fact and is_drawn(fact) else one.passage.id].append(one)
        turns = self.home.store.get_many(Turn, matched) | {turn.id: turn for turn in self.unstored}
        for id, matches in matched.items():
            best = max(relevance(one, query) for one in matches)
            if id not in turns:
                yield replace(self.of_fact(matches[0]), relevance=best)
            elif excerpt := self.of_turn(turns[id], matches, query):
                yield replace(excerpt, relevance=best)

    def of_fact(self, found: Ranked) -> Excerpt:
        facts = (found.candidate.fact,) if found.candidate.fact else ()
        hit = replace(as_hit(found, self.now), text=found.passage.text)
        return Excerpt(hit, hit.text, _source(found), facts=facts, ended=self._ended(facts))

    def of_turn(self, turn: Turn, matches: Sequence[Ranked], query: Query) -> Excerpt | None:
        asked = [one.candidate.fact for one in matches if one.candidate.fact]
        drawn = [fact for fact in drawn_from(self.home, turn.id) if fact.reason != READ_AGAIN]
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
        # Its circumstances were said in another turn.
        text += "".join(f" ({fact.text})" for fact in facts if fact.origin == "refined" and fact.holds_at(self.now))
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
        if asked and len(keywords(turn.text)) <= _BARE_ANSWER_KEYWORDS:
            return f"({asked}) {text}"
        before = self._next_to(turn, after=False) if leans_back(turn.text) else None
        after = self._next_to(turn, after=True)
        after = after if after and leans_back(after.text) else None
        burst = [one for one in (before, turn, after) if one and (one is turn or self._may_be_shown(one))]
        return " / ".join(text if one is turn else shorten(one.text, _NEIGHBOUR_CHARS) for one in burst)

    def _next_to(self, turn: Turn, *, after: bool) -> Turn | None:
        if (turn.id, after) not in self._neighbours:
            self._neighbours[turn.id, after] = said_next_to(self.home, turn, after=after)
        return self._neighbours[turn.id, after]

    def _may_be_shown(self, neighbour: Turn) -> bool:
        facts = drawn_from(self.home, neighbour.id)
        if neighbour.unread or neighbour.id in self.hidden:
            return False
        if any(fact.status in ("retracted", "superseded") and fact.reason != READ_AGAIN for fact in facts):
            return False
        return self.home.models.classify("requests", [neighbour.text])[0].of(*PERSONAL) < _ONLY_ASKS

    def _ended(self, facts: Iterable[Fact]) -> tuple[Fact, ...]:
        return tuple(fact for fact in facts if fact.status == "superseded" and fact.id in self._replaced)


def replacements(home: Home) -> tuple[Mapping[str, str], Mapping[str, str]]:
    """For each fact that was replaced, the id of the one that replaced it; and the other way round."""

    def link() -> tuple[dict[str, str], dict[str, str]]:
        decisions = [one for one in home.store.all(Refinement) if one.strategy == "resolution" and not one.undone]
        pairs = [one.inputs if one.inputs[0] in one.retired else one.inputs[::-1] for one in decisions if one.retired]
        later = {pair[0]: pair[1] for pair in sorted(pairs) if len(pair) == 2}
        return later, {new: old for old, new in later.items()}

    return home.store.derived("changes", (Refinement,), link)


def is_drawn(fact: Fact) -> bool:
    """Whether a turn's words say it better than its own do."""
    return bool(fact.sources) and not fact.edited and fact.reader != DICTATION


def _passage_of(turn: Turn, match: Ranked) -> Ranked:
    """The part of a turn from which a fact was drawn."""
    own = set(keywords(match.passage.text))
    passage = max(passages_of(turn), key=lambda passage: len(own.intersection(keywords(passage.text))))
    return Ranked(Candidate(passage), match.score)


def _part(found: Ranked) -> int:
    return found.passage.part


def _source(found: Ranked) -> Provenance:
    passage = found.passage
    if passage.role in ("document", "attachment"):
        return "document" if passage.role == "document" else "attachment"
    return "user" if passage.speaker == USER else "reply" if passage.speaker == ASSISTANT else "other"
