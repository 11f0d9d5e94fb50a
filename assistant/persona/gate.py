"""Sparing the reader the messages that hold nothing, and keeping from it the words that are not the user's life."""

import re
from collections.abc import Sequence
from datetime import timedelta

from assistant.core.models import Models
from assistant.core.records import Turn
from assistant.language.person import OF_ONESELF
from assistant.language.sentences import clauses
from assistant.memory.passages import split

# Low, since a message wrongly let through costs seconds, and one wrongly stopped costs a fact.
_MAY_TELL = 0.05
SURELY_TELLS = 0.4
_BARE_WORDS, _CLAUSES_JUDGED = 3, 10
_BORROWED, _SURELY, _PRETENDS, _LEAVES = 0.5, 0.99, 0.9, 0.4
_GAME_PAUSE = timedelta(minutes=30)
GAME_TURNS = 6
"""A game that is not mentioned again is over after this many of the user's messages."""
_PIECE_CHARS = 500
# Past this, a text is pasted, not typed. Its ends are where its sender speaks.
_MOST_PIECES = 6
_QUOTED = re.compile(r'^ *>.*|["“][^"“”]*["”]', re.MULTILINE)


def worth_reading(models: Models, turn: Turn, earlier: Sequence[Turn]) -> list[str]:
    """The pieces of a message that may hold a fact. The work is bounded, whatever its length."""
    # The "I" of a quotation is someone else, and the words around it may well be the user's.
    text = _QUOTED.sub(lambda quoted: "" if OF_ONESELF.search(quoted[0]) else quoted[0], turn.text).strip()
    if not text or _is_borrowed(models, text) or _in_a_game(models, turn, earlier):
        return []
    pieces = split(text, _PIECE_CHARS)
    pieces = pieces if len(pieces) <= _MOST_PIECES else [pieces[0], pieces[-1]]
    # A bare "Biscuit" tells something only beside the question that it answers.
    asked = bool(earlier) and earlier[-1].speaker != turn.speaker and earlier[-1].text.rstrip().endswith("?")
    return [
        piece
        for piece in pieces
        if (asked and len(piece.split()) <= _BARE_WORDS) or news_in(models, piece) >= _MAY_TELL
    ]


def news_in(models: Models, piece: str) -> float:
    """The probability that a piece, or its likeliest clause, tells something of its writer's life."""
    parts = list(dict.fromkeys([piece, *clauses(piece)[:_CLAUSES_JUDGED]]))
    return max(kind["news"] for kind in models.classify("messages", parts))


def _is_borrowed(models: Models, text: str) -> bool:
    """An introduction reads much like a pasted letter, so one line that cites nothing is seldom taken for one."""
    cited = "\n" in text or OF_ONESELF.search(text.partition(":")[2])
    return models.classify("messages", [text])[0]["borrowed"] >= (_BORROWED if cited else _SURELY)


def _in_a_game(models: Models, turn: Turn, earlier: Sequence[Turn]) -> bool:
    own = [one for one in (*earlier, turn) if one.speaker == turn.speaker][-GAME_TURNS - 1 :]
    playing = began = False
    kinds = models.classify("messages", [one.text for one in own]) if len(own) > 1 else []
    for before, one, kind in zip([own[0], *own], own, kinds, strict=False):
        began = (playing or began) and one.said_at - before.said_at <= _GAME_PAUSE and not _leaves(models, one.text)
        playing = kind["pretend"] >= _PRETENDS
    return began


def _leaves(models: Models, text: str) -> bool:
    """People often leave a game in a few words, and go straight on with something else."""
    return any(kind["leave"] >= _LEAVES for kind in models.classify("messages", [text, *clauses(text)[:1]]))
