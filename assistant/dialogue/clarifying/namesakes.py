"""Two of one name: telling that a request could mean either, and which an answer means."""

import re
from collections.abc import Sequence

from assistant.core.records import USER, Fact, Turn
from assistant.core.text import listed
from assistant.dialogue.clarifying.referents import Referent, is_incidental, kinds_of, referents, same_word, signs_of
from assistant.dialogue.thread import Thread
from assistant.dialogue.wording import LEAD, holds, is_all, is_question, opens, plain
from assistant.language.sentences import request_sentences
from assistant.language.terms import SMALL_WORDS, spelt_words, stems, terms
from assistant.memory.home import Home

_LONGEST_REQUEST = 300
_TURNS_SEARCHED = 60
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


def namesakes(home: Home, thread: Thread, text: str, recent: Sequence[Turn]) -> tuple[str, tuple[str, ...]]:
    """The ambiguous word of a request, if it has one, and a label for each thing that it could mean."""
    requests = any(
        is_question(part) or opens(LEAD + _REQUESTS, part) for part in request_sentences(text[:_LONGEST_REQUEST])
    )
    candidates = _candidates(text) if requests and len(text) <= _LONGEST_REQUEST else []
    statements = _statements(home, thread, candidates) if candidates else []
    for word in candidates:
        found = referents(word, [s for s in statements if any(sign in s.lower() for sign in signs_of(word))])
        if found and len(fitting := _fitting(text, word, found, recent)) > 1:
            return word, tuple(referent.label for referent in fitting[:_MOST_NAMED])
    return "", ()


def meant_by(text: str, word: str, labels: Sequence[str]) -> str | None:
    """In the user's own voice, since it joins their request. None if the message is no answer."""
    wanted = re.sub(r"\bnot (?:my |the )?\w+", "", text, flags=re.IGNORECASE)
    said = _meanings(wanted) - _meanings(" ".join(kinds_of(word)))
    chosen: Sequence[str] = [label for label in labels if said & _meanings(label)]
    if place := is_all(r"(?:the )?(?:(first|former|1st|1)|(second|2nd|2)|last|latter)(?: one)?", text):
        chosen = labels[:1] if place[1] else labels[1:2] if place[2] else labels[-1:]
    if holds(r"\b(?:both|either|all)\b", text):
        chosen = labels
    if not chosen and wanted != text:
        chosen = [label for label in labels if not (_meanings(text) - _meanings(word)) & _meanings(label)]
    if (is_question(text) and (not chosen or len(spelt_words(text)) > 4)) or (
        not chosen and len(spelt_words(text)) > 8
    ):
        return None
    return listed([re.sub(r"\byour\b", "my", label) for label in chosen]) or text.rstrip(".!")


def _statements(home: Home, thread: Thread, candidates: Sequence[str]) -> list[str]:
    """Current facts, and the user's own words unless a fact that came from them has ended. No model is needed."""
    now, facts = home.now(), [f for f in home.store.all(Fact) if f.speaker == USER]
    stated = sorted((fact for fact in facts if fact.origin != "inferred"), key=lambda fact: fact.said_at)
    ended = {source for fact in stated if fact.status in ("superseded", "retracted") for source in fact.sources}
    sought = [terms(sign.split()[0]) for word in candidates for sign in (*signs_of(word), f"{word}s")]
    passages = [found for found, _ in home.index.by_kind["turn"].matching(sought, _TURNS_SEARCHED)]
    said = [
        p.text
        for p in sorted(passages, key=lambda p: p.said_at)
        if p.speaker == USER and p.role != "attachment" and p.id not in ended and p.id != thread.turns[-1].id
    ]
    said += [turn.text for turn in thread.turns[:-1] if thread.incognito and turn.role == "user"]
    return [plain(text) for text in (*said, *(fact.text for fact in stated if fact.holds_at(now)))]


def _meanings(text: str) -> set[str]:
    return {same_word(word) for word in spelt_words(text) if word not in SMALL_WORDS}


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
