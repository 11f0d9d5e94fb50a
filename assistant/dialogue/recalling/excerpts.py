"""Choosing the few excerpts that are worth their tokens."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from assistant.core.records import ASSISTANT, USER, Fact, Turn
from assistant.dialogue.recalling.asked import fits_subject, gives_the_fact
from assistant.dialogue.recalling.changes import updates
from assistant.dialogue.recalling.note import Note, Source
from assistant.dialogue.recalling.request import Kind, Request, asks_memory, is_request
from assistant.memory.candidates import Candidate
from assistant.memory.home import Home
from assistant.memory.passages import Passage, passages_of, sentences
from assistant.memory.query import Query
from assistant.memory.ranking import Ranked
from assistant.memory.recall import KINDS, as_hit, search
from assistant.memory.terms import keywords
from assistant.persona import lapse

# For each kind of request: how many passages the reranker reads, the most excerpts shown, and the least logit that
# earns a place. A question about memory gets the benefit of the doubt; anything else gets only what plainly fits.
_SELECTION: dict[Kind, tuple[int, int, float]] = {
    "memory": (16, 4, -12.0),
    "subjective": (6, 2, -4.0),
    "objective": (6, 2, -1.0),
    "remark": (4, 1, -1.0),
}
# An excerpt this far behind the best, in log odds, is more likely to mislead than to help.
_BEHIND_THE_BEST = 5.0
# The same for the reranker's logit alone: within the first it is a rival answer, and beyond the second none.
_AS_GOOD, _NO_ANSWER = 3.0, 9.0
_FORMER = re.compile(
    r"(?i)\b(?:previous|former|original|originally|initial|initially|at first|earlier|used? to|before)\b"
)
_BEST_CHARS, _OTHER_CHARS = 340, 220
_DOCUMENT_CHARS = 480
# What a passage that holds all of a query's words is taken to be worth, and one that holds none.
_FULL_COVERAGE, _NO_COVERAGE = 2.0, -10.0
_RESTATES = 0.8
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|[Oo]ur)\b")
# "Tell me about the wedding" takes the wedding as known, and to a reranker no remark on it is an answer.
_THE_ONE = re.compile(r"(?i)[^.?!]*\b(?:tell me(?: more)?|know|remember) about (?:the|that)(?: [\w'’-]+){1,3}\W*$")
_NAMES_A_FILE = re.compile(r"(?i)\b(?:notes?|files?|documents?|diary|journal|wr[io]te|written)\b")


def find(
    home: Home, request: Request, query: Query, unstored: Sequence[Turn], now: datetime, ruled_out: Sequence[str] = ()
) -> list[Ranked]:
    """Search for a request. `unstored` are the turns of an incognito conversation."""
    facts, ended = 0, {} if query.about_past else _ended_facts(home, now)

    def keep(candidate: Candidate) -> bool:
        nonlocal facts
        passage = candidate.passage
        if any(id in ruled_out for id in (passage.id, *(candidate.fact.sources if candidate.fact else ()))):
            return False
        if request.kind == "memory" and not _fits(query, passage):
            return False
        if passage.id in ended and _only_history(query, passage.text, ended[passage.id]):
            return False
        # An old reply is no evidence of anything but what Kith said.
        if passage.speaker == ASSISTANT and (query.about_user or not (query.about_replies or request.kind == "memory")):
            return False
        if candidate.fact:
            facts += 1
            guessed = candidate.fact.origin == "inferred"
            return facts <= home.settings.facts.k and not (guessed and request.kind != "subjective")
        return passage.role in ("document", "assistant") or not query.subject or bool(_telling(passage.text))

    found = search(
        home, query, KINDS, now, depth=home.settings.facts.k, reranked=_SELECTION[request.kind][0], keep=keep
    )
    best = found[0].score if found else 0.0
    unseen = [Candidate(p) for turn in reversed(unstored) for p in passages_of(turn) if query.coverage(p.text)]
    return [Ranked(candidate, best) for candidate in unseen if keep(candidate)][: _SELECTION[request.kind][1]] + found


def _fits(query: Query, passage: Passage) -> bool:
    if passage.role in ("document", "attachment") and query.about_user:
        # A document's "I" is its author.
        coverage = {sentence: query.coverage(sentence) for sentence in sentences(passage.text)}
        best = [sentence for sentence, share in coverage.items() if share == max(coverage.values())]
        return "?" in passage.text or not all(map(_FIRST_PERSON.search, best)) or bool(_NAMES_A_FILE.search(query.text))
    # A bare "Biscuit" has no form of its own: the question that it answers is what matched.
    return passage.speaker != USER or len(keywords(passage.text)) <= 1 or fits_subject(query, passage.text)


def _ended_facts(home: Home, now: datetime) -> Mapping[str, Sequence[Fact]]:
    """By their own ids, and by those of the turns in which they were stated."""
    return home.store.derived(("ended", lapse.due(home, now)), (Fact,), lambda: _ended(home.store.all(Fact), now))


def _ended(facts: Sequence[Fact], now: datetime) -> dict[str, list[Fact]]:
    ended = defaultdict(list)
    # The newer of two facts that were merged is superseded in form only.
    merged = {id for fact in facts if fact.origin == "refined" and fact.holds_at(now) for id in fact.parents[-1:]}
    for fact in facts:
        if not (fact.holds_at(now) or fact.id in merged):
            for id in (fact.id, *(fact.sources if fact.origin == "stated" else ())):
                ended[id].append(fact)
    return dict(ended)


def _only_history(query: Query, text: str, ended: Sequence[Fact]) -> bool:
    """Whether the part of a turn that matches is the part that no longer holds."""
    current = _still_true(text, ended)
    return not current or query.coverage(current) < query.coverage(text)


def _still_true(text: str, ended: Sequence[Fact]) -> str:
    return " ".join(s for s in sentences(text) if not any(_holds(s, f.text) or _holds(s, f.quote) for f in ended))


def relevance(found: Ranked, query: Query) -> float:
    """The reranker's logit; without one, an estimate on the same scale from the words that match."""
    if found.relevance is not None:
        return found.relevance
    return _NO_COVERAGE + (_FULL_COVERAGE - _NO_COVERAGE) * query.coverage(found.in_context)


def excerpts(
    home: Home, kind: Kind, query: Query, found: Sequence[Ranked], recent: Sequence[Turn], now: datetime
) -> list[Note]:
    """The best first. What is no longer true is left out, unless the question is about the past."""
    read, most, least = _SELECTION[kind]
    if not query.subject:
        found = [one for one in found if query.period and query.period.nearness(one.passage.said_at) == 1]
    elif kind == "memory":
        found = [one for one in found[:read] if gives_the_fact(query, one.in_context)] or found
    ended = _ended_facts(home, now)
    notes: list[Note] = []
    for one in found[: read * 2]:
        if len(notes) == most or (notes and one.score < notes[0].hit.score - _BEHIND_THE_BEST):
            break
        if not _earns_a_place(one, query, least, notes):
            continue
        note = _note(one, query, ended.get(one.passage.id, ()), now, best=not notes)
        if note and not any(_restates(note, other) for other in notes):
            notes.append(note)
    for old, new in updates(home, notes, recent):
        place = notes.index(old)
        notes[place : place + 1] = [replace(old, outdated=True)] if query.about_past else []
        if not any(_restates(new, other) and not other.outdated for other in notes):
            notes.insert(place, new)
    # The message itself may be what replaces a note, and the model is about to read it anyway.
    notes = [note for note in notes if note.hit.id != query.own_turn]
    return _likeliest_first(notes, query) if kind == "memory" and query.subject else notes


def _likeliest_first(notes: Sequence[Note], query: Query) -> list[Note]:
    """Of the excerpts that answer about equally well, the newest; or the oldest, if a former state is asked for."""
    best = max((note.relevance for note in notes), default=0.0)
    ranked = sorted((note for note in notes if note.relevance >= best - _NO_ANSWER), key=lambda note: -note.relevance)
    rivals = [note for note in ranked if note.relevance >= best - _AS_GOOD]
    if _FORMER.search(query.text):
        rivals.sort(key=lambda note: (not note.outdated, note.hit.said_at.date()))
    elif not query.about_past:
        rivals.sort(key=lambda note: note.hit.said_at.date(), reverse=True)
    return [*rivals, *ranked[len(rivals) :]]


def _earns_a_place(found: Ranked, query: Query, least: float, chosen: Sequence[Note]) -> bool:
    logit, coverage = relevance(found, query), query.coverage(found.in_context)
    # Sharing a conversation with the best match is enough to rank well, but not to be shown.
    if chosen and not coverage and logit < chosen[0].relevance - _BEHIND_THE_BEST:
        return False
    pointed_at = query.follows or (found.passage.speaker == USER and _THE_ONE.match(query.text))
    return logit >= least or bool(pointed_at and coverage == 1)


def _note(found: Ranked, query: Query, ended: Sequence[Fact], now: datetime, *, best: bool) -> Note | None:
    passage, fact = found.passage, found.candidate.fact
    text, source = passage.text, _source(found)
    outdated = bool(fact and ended)
    if source in ("user", "other") and not fact:
        text = _telling(text) if query.subject else text
        outdated = len(keywords(_still_true(text, ended))) < len(keywords(text))
        text = _still_true(text, [old for old in ended if old.status == "retracted" or not query.about_past])
        outdated &= query.about_past
    if not text:
        return None
    whole = best and source in ("document", "attachment", "reply")
    note = Note(as_hit(found, now), text, source, relevance(found, query), outdated)
    note = note.trimmed(query, _DOCUMENT_CHARS if whole else _BEST_CHARS if best else _OTHER_CHARS)
    # "Biscuit" means nothing without the question that it answered.
    if found.asked and query.coverage(found.asked) > query.coverage(note.text) and source != "reply":
        note = replace(note, text=f"({found.asked}) {note.text}")
    return note


def _source(found: Ranked) -> Source:
    passage, fact = found.passage, found.candidate.fact
    if fact and fact.origin == "inferred":
        return "guess"
    if passage.role in ("document", "attachment"):
        return "document" if passage.role == "document" else "attachment"
    return "user" if passage.speaker == USER else "reply" if passage.speaker == ASSISTANT else "other"


def _telling(text: str) -> str:
    """A turn without its questions about memory, and without the others too unless they tell something on the way."""
    told = (s for s in sentences(text) if not asks_memory(s))
    return " ".join(s for s in told if not is_request(s) or _FIRST_PERSON.search(s))


def _holds(text: str, part: str) -> bool:
    sought = keywords(part)
    return bool(sought) and len(set(keywords(text)).intersection(sought)) >= _RESTATES * len(sought)


def _restates(note: Note, other: Note) -> bool:
    """Whether a note adds nothing to another: a fact beside its source, or a thing said twice."""
    return set(keywords(other.text)).issuperset(keywords(note.text)) and note.hit.speaker == other.hit.speaker
