"""The user's tastes and constraints: the profile, and whatever has been said since it was last refreshed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from assistant.core.events import Hit
from assistant.core.models import Embedder
from assistant.core.profile import Heading, ProfileLine
from assistant.core.records import USER, Fact, Turn
from assistant.dialogue.recalling.changes import asserted, said, said_in, updates
from assistant.dialogue.recalling.note import Note
from assistant.memory.home import Home
from assistant.memory.passages import passages_of, sentences
from assistant.memory.ranking import Ranked
from assistant.memory.terms import keywords
from assistant.persona import lapse
from assistant.persona.profile import filed, read_profile
from assistant.persona.profile_match import in_varied_order, pertinence
from assistant.persona.profile_topics import topic_words

_MOST_LINES = 24
_BEHIND_THE_BEST = 0.5
# Missing a constraint does more harm than missing a liking.
_CONSTRAINT_BONUS = 0.06
_TASTE_WORDS = keywords(
    "allergic intolerant vegan vegetarian coeliac celiac halal kosher diet hate dislike prefer avoid"
)
_UNMINED_TURNS = 30
# Vectors that the index lacks are made on the spot, while the user waits.
_EMBEDDED_AT_ONCE = 16


@dataclass(frozen=True)
class Taste:
    heading: Heading
    note: Note
    key: str = ""
    """The passage whose vector stands for it."""


def profiled(home: Home, now: datetime) -> Sequence[Taste]:
    """The profile's lines, and those that it will gain at its next refresh."""
    return home.store.derived(("tastes", lapse.due(home, now)), (Fact, ProfileLine), lambda: _read_tastes(home, now))


def _read_tastes(home: Home, now: datetime) -> list[Taste]:
    facts = {fact.id: fact for fact in home.store.all(Fact) if fact.speaker == USER and fact.holds_at(now)}
    tastes = []
    for line in read_profile(home).lines:
        fact = max((facts[id] for id in line.facts if id in facts), key=lambda fact: fact.said_at, default=None)
        at = line.updated_at if fact is None or line.edited else fact.said_at
        tastes.append(_taste(line.heading, line.text, fact.id if fact else line.id, at, fact))
    known = {line.id for line in home.store.all(ProfileLine)}
    for fact in facts.values():
        if fact.origin != "inferred" and (place := filed(fact.text)) and place[1] not in known:
            tastes.append(_taste(place[0], fact.text, fact.id, fact.said_at, fact))
    return tastes


def _taste(heading: Heading, text: str, id: str, at: datetime, fact: Fact | None) -> Taste:
    note = Note(Hit(id=id, kind="fact", text=text, said_at=at, score=0, speaker=USER), text, "profile")
    return Taste(heading, note, passages_of(fact)[0].key if fact and fact.text == text else "")


def unmined(home: Home, found: Sequence[Ranked], recent: Sequence[Turn]) -> list[Taste]:
    """Tastes in turns from which no fact has been taken yet."""
    mined = home.store.derived("mined", (Fact,), lambda: {id for fact in home.store.all(Fact) for id in fact.sources})
    passages = [p for p, _ in home.index.shelves["turn"].matching(_TASTE_WORDS, _UNMINED_TURNS)]
    passages += [one.passage for one in found[:_UNMINED_TURNS]]
    notes = {
        p.id: (said(p.id, p.text, p.said_at, p.conversation), p.key)
        for p in passages
        if p.role == "user" and p.speaker == USER
    }
    notes = {turn.id: (said_in(turn), "") for turn in recent if turn.speaker == USER} | notes
    return [
        Taste(place[0], Note(note.hit, text, "profile"), key if len(asserted(note.text)) <= 1 else "")
        for id, (note, key) in notes.items()
        if id not in mined and filed(note.text)
        for text in asserted(note.text) or _plainly_told(note.text)
        if (place := filed(text))
    ]


def _plainly_told(text: str) -> list[str]:
    """Sentences too involved to be cut into statements, which the model can still read as they are."""
    return [
        s for s in sentences(text) if re.fullmatch(r"(?:(?:Due to|Because of) [^,]+, )?I\b[^?]*", s) and " if " not in s
    ]


def pertinent(home: Home, request: str, tastes: Sequence[Taste], recent: Sequence[Turn]) -> list[Note]:
    """The lines that bear on a request, best first."""
    tastes = list({taste.note.text: taste for taste in tastes if _may_bear_on(request, taste)}.values())
    embedder = home.models.embedder() if tastes and home.models.has("embedder") else None
    vectors = None
    if embedder:
        tastes, vectors = _with_vectors(home, embedder, request, tastes)
    if not tastes:
        return []
    scores = pertinence(request, [taste.note.text for taste in tastes], embedder, vectors)
    least = max(0, max(scores) - _BEHIND_THE_BEST)
    worth = {
        number: score + _CONSTRAINT_BONUS * (taste.heading == "constraints")
        for number, (score, taste) in enumerate(zip(scores, tastes, strict=True))
        if score > least or (score and taste.heading == "constraints")
    }
    chosen = islice(in_varied_order(worth, embedder, vectors), _MOST_LINES)
    return still_held(home, [tastes[number].note for number in chosen], recent)


def _may_bear_on(request: str, taste: Taste) -> bool:
    """Instructions are always in view. Most of a biography has nothing to do with a choice."""
    if taste.heading == "biography":
        return bool(np.dot(topic_words(request), topic_words(taste.note.text)))
    return taste.heading != "instructions"


def still_held(home: Home, notes: Sequence[Note], recent: Sequence[Turn]) -> list[Note]:
    replaced = [old for old, _ in updates(home, notes, recent)]
    return [note for note in notes if note not in replaced]


def _with_vectors(
    home: Home, embedder: Embedder, request: str, tastes: Sequence[Taste]
) -> tuple[list[Taste], NDArray[np.float32]]:
    stored: dict[str, NDArray[np.float32]] = {}
    for kind in ("fact", "turn") if home.index.embedder(home.models) else ():
        stored |= home.index.shelves[kind].vectors_of(t.key for t in tastes if t.key and t.note.hit.kind == kind)
    asked = np.array(topic_words(request))
    lacking = [taste for taste in tastes if taste.key not in stored]
    lacking.sort(key=lambda taste: (asked @ topic_words(taste.note.text), taste.note.hit.said_at), reverse=True)
    lacking = lacking[:_EMBEDDED_AT_ONCE]
    ready = [taste for taste in tastes if taste.key in stored]
    fresh = embedder.embed_passages([taste.note.text for taste in lacking]) if lacking else ()
    return ready + lacking, np.array([*(stored[taste.key] for taste in ready), *fresh], np.float32)
