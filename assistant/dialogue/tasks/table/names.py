"""Spotting the values of a table's columns in a message, whole, shortened or misspelt."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from assistant.dialogue.tasks.table.synonyms import other_words_for
from assistant.dialogue.tasks.table.table import Table, is_place
from assistant.language.terms import SMALL_WORDS, stem, stems, written_words

# One wrong letter in seven. Shorter words are too easily one letter from another word.
_SPELLING, _SHORTEST_MISSPELT = 0.85, 6
# How many of its first letters a place shares with its pet name.
_NICKNAME = 4
_INTRODUCES = ("at", "try", "called", "named", "to", "for", "in", "is")


@dataclass(frozen=True)
class Spotted:
    slot: str
    value: str
    start: int
    end: int
    """In words."""
    whole: bool


def tokens(text: str) -> list[str]:
    """The words of a name, however it is punctuated or accented. Capitals stay, since they mark one."""
    folded = unicodedata.normalize("NFKD", text.replace("&", " and ").replace("'", ""))
    return written_words("".join(char for char in folded if not unicodedata.combining(char)))


def spot(text: str, table: Table, slots: Sequence[str], known: Mapping[str, str], asked: str) -> dict[str, str]:
    """The longest match takes its words, and a value that comes after "not" is not wanted."""
    said = tokens(text)
    lower = [word.lower() for word in said]
    schema = table.schema
    ordinary = stems(" ".join([schema.description, *(part.description for part in (*schema.slots, *schema.intents))]))
    found = [
        match
        for slot in slots
        for value in table.values(slot)
        for match in _matches(said, lower, slot, value, slot == table.title, slot == asked, ordinary)
    ]

    def fit(match: Spotted) -> tuple[int, bool, bool, bool, bool]:
        before = lower[match.start - 1] if match.start else ""
        origin = bool(re.search(r"from|origin|source|departure", match.slot))
        here = table.constraints(known, tuple(slot for slot in known if is_place(slot) and slot != match.slot))
        nearby = bool(table.matching(here | {match.slot: match.value}))
        right_end = origin == (before == "from") and (before in ("from", "to") or match.slot == asked)
        return match.end - match.start, match.whole, right_end, match.slot != table.title or match.slot == asked, nearby

    values: dict[str, str] = {}
    taken: set[int] = set()
    for match in sorted(found, key=fit, reverse=True):
        span = set(range(match.start, match.end))
        refused = {"not", "than", "except"} & set(lower[max(0, match.start - 2) : match.start])
        if not (span & taken or refused or match.slot in values):
            values[match.slot] = match.value
            taken |= span
    for slot in set(slots) - set(values):
        for value in table.schema.slot(slot).possible_values:
            if (pattern := other_words_for(value)) and re.search(rf"\b(?:{pattern})\b", text, re.IGNORECASE):
                values.setdefault(slot, value)
    return values


def _matches(
    said: list[str], lower: list[str], slot: str, value: str, title: bool, asked: bool, ordinary: set[str]
) -> list[Spotted]:
    own = [word.lower() for word in tokens(value)]
    found = []
    for start, word in enumerate(lower):
        if is_place(slot) and _abbreviates(said[start], own, asked):
            found.append(Spotted(slot, value, start, start + 1, False))
        for offset in (place for place, other in enumerate(own) if _same(word, other)):
            length = 1
            while start + length < len(lower) and offset + length < len(own):
                following, other = lower[start + length], own[offset + length]
                if not (_same(following, other) or (len(following) > 3 and other.startswith(following))):
                    break
                length += 1
            telling = [w for w in own[offset : offset + length] if w not in SMALL_WORDS and stem(w) not in ordinary]
            marked = (start > 0 and said[start][0].isupper()) or (
                asked and (not start or lower[start - 1] in _INTRODUCES)
            )
            # "Uncle Yu" is not a short form of "Yu Raku", nor "Latin American" a way of saying "American".
            runs_on = start > 1 and said[start - 1].istitle() and lower[start - 1] not in SMALL_WORDS
            if length == len(own):
                enough = (length > 1 or marked or asked) if title else is_place(slot) or not runs_on
            elif title:
                # A name is shortened from its end.
                opening = all(w in SMALL_WORDS or stem(w) in ordinary for w in own[:offset])
                enough = (
                    opening and not runs_on and (len(telling) > 1 or (bool(telling) and marked and not word.isdigit()))
                )
            else:
                enough = bool(telling) and (length > 1 or (marked and len(word) > 3))
            if enough:
                found.append(Spotted(slot, value, start, start + length, length == len(own)))
    return found


def _same(word: str, other: str) -> bool:
    if word == other or (len(other) > 3 and other in (f"{word}s", word.removesuffix("s"))):
        return True
    close = min(len(word), len(other)) >= _SHORTEST_MISSPELT and word[0] == other[0] and abs(len(word) - len(other)) < 2
    return close and SequenceMatcher(None, word, other).ratio() >= _SPELLING


def _abbreviates(word: str, own: list[str], asked: bool) -> bool:
    """Initials, perhaps with one letter more (SF, NYC), the start of a name (ATL), or a pet name (Philly)."""
    if asked and word.istitle() and len(word) > _NICKNAME and len(own) == 1 and word.endswith(("y", "ie")):
        return own[0].startswith(word[:_NICKNAME].lower())
    if not (word.isupper() or (asked and word.lower() not in SMALL_WORDS)) or not 2 <= len(word) <= 3:
        return False
    initials = "".join(part[0] for part in own)
    return (
        word.lower()[: max(2, len(own))] == initials
        if len(own) > 1
        else len(word) == 3 and word.isupper() and own[0].startswith(word.lower())
    )
