"""Letting the newest statement win, before any job has had time to refine the facts."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from functools import lru_cache

from assistant.core.events import Hit
from assistant.core.records import USER, Turn
from assistant.dialogue.recalling.note import Note
from assistant.memory.home import Home
from assistant.memory.query import related
from assistant.memory.terms import keywords
from assistant.persona.language.change import ADDS, ENDS
from assistant.persona.language.claim import Claim, read_claim
from assistant.persona.language.statements import statements

_LATER_TURNS = 12
_RECENT_TURNS = 20
_READ_CHARS = 2000
_ENDING_WORDS = keywords("quit stopped sold longer anymore died left switched changed")


@lru_cache(maxsize=2000)
def asserted(text: str) -> tuple[str, ...]:
    """What a message of the user's states about them, one plain sentence each."""
    return tuple(statement.text for statement in statements(text[:_READ_CHARS]))


def replaces(new: Claim, old: Claim) -> bool:
    """Whether the wording alone shows that the newer claim ends the older."""
    if not new.shares_subject(old) or ADDS.search(new.text):
        return False
    if new.attribute and new.attribute == old.attribute:
        return not set(keywords(old.state)) >= set(keywords(new.state))
    if old.event or ENDS.search(old.text):
        return False
    if new.ends_topic in old.topics:
        return True
    same_matter = bool(old.words) and len(new.words & old.words) * 2 > len(old.words)
    return same_matter and (new.negative != old.negative or (bool(ENDS.search(new.text)) and not old.negative))


def updates(home: Home, notes: Sequence[Note], recent: Sequence[Turn]) -> list[tuple[Note, Note]]:
    """Each of the notes that something said later replaces, with a note of that later statement."""
    own = [note for note in notes if note.source in ("user", "profile") and not note.outdated]
    if not own:
        return []
    later = [Note(note.hit, note.text, "user", note.relevance) for note in own]
    later += [*_stored_since(home, own), *(said_in(turn) for turn in recent[-_RECENT_TURNS:] if turn.speaker == USER)]
    later.sort(key=lambda note: note.hit.said_at, reverse=True)
    found = []
    for note in own:
        claims = [read_claim(text) for text in asserted(note.text) or (note.text,)]
        newer = (one for one in later if one.hit.said_at > note.hit.said_at)
        changes = (
            replace(one, text=text, relevance=note.relevance)
            for one in newer
            for text in asserted(one.text)
            if any(replaces(read_claim(text), claim) for claim in claims)
        )
        if change := next(changes, None):
            found.append((note, change))
    return found


def said_in(turn: Turn) -> Note:
    return said(turn.id, turn.text, turn.said_at, turn.conversation)


def said(id: str, text: str, at: datetime, conversation: str) -> Note:
    """A note of the user's own words."""
    return Note(
        Hit(id=id, kind="turn", text=text, said_at=at, score=0, speaker=USER, conversation=conversation), text, "user"
    )


def _stored_since(home: Home, notes: Sequence[Note]) -> Iterable[Note]:
    sought = {
        near for note in notes for term in keywords(re.sub(r"[^.!?]*\?", "", note.text)) for near in related(term)
    }
    span = min(note.hit.said_at for note in notes).timestamp(), float(2**40)
    matches = home.index.shelves["turn"].matching(sorted(sought.union(_ENDING_WORDS)), _LATER_TURNS * 3, span)
    own = [p for p, _ in matches if p.speaker == USER and p.role != "attachment"]
    latest = sorted(own[_LATER_TURNS:], key=lambda p: p.said_at)[-_LATER_TURNS // 2 :]
    return (said(p.id, p.text, p.said_at, p.conversation) for p in own[:_LATER_TURNS] + latest)
