"""One specific question about an ambiguous request, and then the request again with its answer."""

import re
from collections.abc import Sequence
from typing import Any

from assistant.core.records import USER, Fact, Turn
from assistant.core.text import listed
from assistant.dialogue.clarifying.referents import Referent, is_incidental, kinds_of, referents, same_word, signs_of
from assistant.dialogue.move import Move
from assistant.dialogue.thread import Thread
from assistant.dialogue.wording import (
    LEAD,
    SMALL_WORDS,
    cancels,
    holds,
    is_all,
    is_question,
    opens,
    plain,
    sentences,
    stems,
    words,
)
from assistant.language.person import second_person
from assistant.language.terms import terms
from assistant.memory.home import Home

_ASKED, _SETTLED = "clarifying", "clarified"
_LONGEST_REQUEST = 300
_TURNS_SEARCHED = 60
# A thing that was just being talked about is the one that is meant.
_RECENT_TURNS = 6
_MOST_NAMED = 4
_REQUESTS = (
    r"(?:tell|remind|suggest|recommend|give|help|write|draft|plan|find|list|describe|make|think|summari[sz]e|pick"
    r"|i need|i want|ideas?)\b"
)
# Verbs that nearly any statement could share with a question, so that sharing one settles nothing.
_WEAK = stems(
    "love enjoy go going say said tell told know think make take good best new next last time day help plan"
    " idea give buy"
)
_AHEAD = r"\b(?:will|going|planning|plan|next|upcoming|booked|tomorrow|soon)\b|'ll\b"
_BEHIND = r"\b(?:was|were|went|last|ago|back from|took|loved|enjoyed|had)\b"


class Clarifier:
    def __init__(self, home: Home) -> None:
        self._home = home

    def question(self, thread: Thread, turn: Turn, move: Move) -> Move | None:
        """Ask which one is meant; or, if that was settled earlier in the conversation, carry the answer over."""
        text = plain(turn.text)
        requests = any(
            is_question(part) or opens(LEAD + _REQUESTS, part) for part in sentences(text[:_LONGEST_REQUEST])
        )
        if not (self._home.settings.dialogue.clarify and requests and len(text) <= _LONGEST_REQUEST) or turn.attachment:
            return None
        if not (candidates := _candidates(text)):
            return None
        statements = self._statements(thread, candidates)
        for word in candidates:
            about = [s for s in statements if any(sign in s.lower() for sign in signs_of(word))]
            found = referents(word, about)
            if not found or len(fitting := _fitting(text, word, found, thread.turns[-_RECENT_TURNS - 1 : -1])) < 2:
                continue
            if word in (settled := thread.state.get(_SETTLED, {})):
                return Move(dialogue=move.dialogue, query=_expanded(text, settled[word])) if settled[word] else None
            labels = [referent.label for referent in fitting[:_MOST_NAMED]]
            asked = f"Do you mean {listed(labels, 'or')}?"
            thread.state[_SETTLED] = settled | {word: ""}
            thread.state[_ASKED] = {"request": text, "word": word, "labels": labels, "dialogue": move.dialogue}
            return Move(dialogue="clarify", say=asked)
        return None

    def take_pending(self, thread: Thread) -> dict[str, Any] | None:
        pending: dict[str, Any] | None = thread.state.pop(_ASKED, None)
        return pending

    def answer(self, thread: Thread, turn: Turn, asked: dict[str, Any]) -> Move | None:
        """The request again, with the answer. None if the user has gone on to something else."""
        text, labels, word = plain(turn.text), asked["labels"], asked["word"]
        if cancels(text):
            return Move(dialogue="clarify", say="All right.", mine=False)
        wanted = re.sub(r"\bnot (?:my |the )?\w+", "", text, flags=re.IGNORECASE)
        said = _meanings(wanted) - _meanings(" ".join(kinds_of(word)))
        chosen = [label for label in labels if said & _meanings(label)]
        if place := is_all(r"(?:the )?(?:(first|former|1st|1)|(second|2nd|2)|last|latter)(?: one)?", text):
            chosen = labels[:1] if place[1] else labels[1:2] if place[2] else labels[-1:]
        if holds(r"\b(?:both|either|all)\b", text):
            chosen = labels
        if not chosen and wanted != text:
            chosen = [label for label in labels if not (_meanings(text) - _meanings(word)) & _meanings(label)]
        if (is_question(text) and (not chosen or len(words(text)) > 4)) or (not chosen and len(words(text)) > 8):
            return None
        # In the user's own voice, since the query stands for their message.
        meant = listed([re.sub(r"\byour\b", "my", label) for label in chosen]) or text.rstrip(".!")
        thread.state[_SETTLED] = thread.state.get(_SETTLED, {}) | {word: meant}
        instruction = f"The user means {second_person(meant)}." if not chosen else ""
        return Move(
            dialogue=asked["dialogue"], query=_expanded(asked["request"], meant), instruction=instruction, mine=False
        )

    def _statements(self, thread: Thread, candidates: Sequence[str]) -> list[str]:
        """Current facts, and the user's own words unless a fact that came from them has ended. No model is needed."""
        now, facts = self._home.now(), [f for f in self._home.store.all(Fact) if f.speaker == USER]
        stated = sorted((fact for fact in facts if fact.origin != "inferred"), key=lambda fact: fact.said_at)
        ended = {source for fact in stated if fact.status in ("superseded", "retracted") for source in fact.sources}
        sought = [terms(sign.split()[0]) for word in candidates for sign in (*signs_of(word), f"{word}s")]
        passages = [found for found, _ in self._home.index.shelves["turn"].matching(sought, _TURNS_SEARCHED)]
        said = [
            p.text
            for p in sorted(passages, key=lambda p: p.said_at)
            if p.speaker == USER and p.role != "attachment" and p.id not in ended and p.id != thread.turns[-1].id
        ]
        said += [turn.text for turn in thread.turns[:-1] if thread.incognito and turn.role == "user"]
        return [plain(text) for text in (*said, *(fact.text for fact in stated if fact.holds_at(now)))]


def _expanded(request: str, meant: str) -> str:
    return f"{request} I mean {meant}."


def _meanings(text: str) -> set[str]:
    return {same_word(word) for word in words(text) if word not in SMALL_WORDS}


def _candidates(text: str) -> list[str]:
    """Names, and nouns that stand bare after "my" or "the". In a message without capitals, any word may be a name."""
    capitalised = r"(?<=\w )[A-Z][^\W\d]+|^[A-Z][^\W\d]+(?='s)"
    names = re.findall(r"(?<!\ba )(?<!\ban )(?<!\bthe )\b[^\W\d]+" if text.islower() else capitalised, text)
    nouns = re.findall(
        r"\b(?:my|our|the) ([a-z]+)\b(?! (?:to|in|at|with|of) (?-i:[A-Z])| (?-i:[A-Z]\w))", text, re.IGNORECASE
    )
    return [word for word in dict.fromkeys(word.lower() for word in (*names, *nouns)) if word not in SMALL_WORDS]


def _fitting(text: str, word: str, found: list[Referent], recent: Sequence[Turn]) -> list[Referent]:
    """Those that the request could mean, after everything that memory and the conversation can settle."""
    said = _meanings(text) - _meanings(" ".join(kinds_of(word)))
    described = holds(
        rf"\b(?:my|our) \w+ {re.escape(word)}\b|\b{re.escape(word)},? (?:from )?(?-i:[A-Z]\w)|\b(?:both|each|all)\b",
        text,
    )
    # "My birthday" is nobody else's.
    own = found[0].way == "owner" and holds(rf"\b(?:my|our) {re.escape(word)}\b", text)
    # "The bill" is not Bill, "anything new" is not New York, and "the wedding ring" is no wedding.
    common = found[0].way in ("role", "town", "surname") and holds(rf"\b(?:the|my|our) (?-i:{re.escape(word)})\b", text)
    adjective = found[0].way == "surname" and is_incidental(word) and word.title() not in text
    compound = holds(rf"\b(?:of|about) the {re.escape(word)} (\w+)", text)
    if common or adjective or (compound and compound[1] not in SMALL_WORDS):
        return []
    if described or own or any(referent.key in said for referent in found):
        return []
    if holds(r"\b(?:he|him|his)\b", text):
        found = [referent for referent in found if referent.gender != "she"]
    elif holds(r"\b(?:she|her)\b", text):
        found = [referent for referent in found if referent.gender != "he"]
    if found and found[0].way in ("place", "owner"):
        looks_back = holds(r"\b(?:was|did|were)\b(?! i (?:say|tell|mention))", text)
        other = _AHEAD if looks_back else _BEHIND
        timely = [
            r
            for r in found
            if not all(holds(other, s) and not holds(_BEHIND if looks_back else _AHEAD, s) for s in r.statements)
        ]
        found = timely or found
    content = stems(text) - _WEAK - stems(" ".join(kinds_of(word)))
    shared = [content & stems(" ".join(referent.statements)) for referent in found]
    # A word that is true of only one of them picks it out. If each is picked out, the request is about all.
    if any(own - set().union(*shared[:place], *shared[place + 1 :]) for place, own in enumerate(shared)):
        return []
    lately = _meanings(
        " ".join(
            turn.text
            for turn in recent
            if turn.role == "user" and any(kind in turn.text.lower() for kind in kinds_of(word))
        )
    )
    current = [referent for referent in found if referent.key in lately]
    return current if len(current) == 1 else found
