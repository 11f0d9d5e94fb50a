"""Whether a text mentions a phrase, or repeats a statement in other words."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from assistant.core.errors import InputError
from assistant.core.records import ASSISTANT, USER, Holds, Record, fields_holding
from assistant.language.person import is_common_word
from assistant.language.sentences import sentences
from assistant.language.terms import fold, keywords, terms, written_words

# Scripts from Thai onwards either put no space between words, or attach their endings.
_LETTER = r"[^\W\d_\u0e00-\U0010ffff]"
_JOINERS = r"[\s*_`\-‐–]"
# Stems that most statements about oneself share, and so identify none.
_COMMONPLACE = frozenset(
    keywords("like love enjoy prefer live work want need get go make take know think feel use now really called named")
)
_ADDRESSES_USER = re.compile(r"\byou(?:rs?)?\b", re.IGNORECASE)


class Phrase:
    """Whole words in order, in any case, and with or without accents.

    A last word in lower case may be singular or plural. A name is only ever itself: Ana is not Anas.
    """

    def __init__(self, text: str) -> None:
        folded = fold(text).strip().strip("\"'“”").rstrip(".!?,;")
        parts = [part for part in re.split(f"{_JOINERS}+", folded) if part]
        if not any(character.isalnum() or not character.isascii() for part in parts for character in part):
            raise InputError("Give a word or a phrase to forget.")
        *first, last = parts
        self._others: list[str] = []
        if len(last) > 2 and last[-1].isalpha() and text.split()[-1].islower():
            self._others = [f"{last}s", *[f"{last}es"] * (last[-1] in "sxzho")]
            self._others += [last[:-1]] * bool(len(last) > 4 and re.search(r"[a-rt-z]s$", last))
        before = _edge(parts[0][0], "<") + "".join(f"{re.escape(part)}{_JOINERS}+" for part in first)
        self._patterns = {
            form: re.compile(f"{before}{re.escape(form)}{_edge(form[-1], '')}") for form in (last, *self._others)
        }
        self._longest = max((*first, min(self._patterns, key=len)), key=len)
        self.length = len(parts)
        self.clue = sorted(re.findall("[a-z0-9]+", self._longest), key=len)[-1:]
        """Any text that holds the phrase has this in it, once folded."""
        self.statement = Telltale.of(text)

    def found_in(self, text: str) -> bool:
        folded = fold(text)
        return self._longest in folded and any(
            pattern.search(folded) and (form not in self._others or not _only_a_name(form, text))
            for form, pattern in self._patterns.items()
        )


def _only_a_name(form: str, text: str) -> bool:
    """Whether a word always has a capital in a text, and is not one that any sentence might start with."""
    spellings = [word for word in written_words(text) if fold(word) == form]
    return bool(spellings) and all(map(str.istitle, spellings)) and not is_common_word(form)


def holds(text: str | None, phrases: Sequence[Phrase]) -> bool:
    return bool(text) and any(phrase.found_in(text or "") for phrase in phrases)


def erasable_by(record: Record, phrases: Sequence[Phrase]) -> bool:
    return bool(phrases) and any(holds(text, phrases) for text in prose(record))


def _edge(character: str, direction: str) -> str:
    """Letters must not run on into letters, nor digits into digits: "4417" is in "PIN4417", and not in "44170"."""
    same = r"\d" if character.isdigit() else _LETTER if re.match(_LETTER, character) else None
    return f"(?{direction}!{same})" if same else ""


def prose(record: Record) -> Iterator[str]:
    """The words that a record is made of, its text first."""
    for name in sorted(fields_holding(record.kind, Holds.WORDS), key=lambda name: (name != "text", name == "speaker")):
        if (value := getattr(record, name)) and value not in (USER, ASSISTANT):
            yield from _strings(value)


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings(inner)


@dataclass(frozen=True)
class Telltale:
    """The stems that give a sentence away."""

    stems: frozenset[str]
    names: frozenset[str]
    """Those of its names and long numbers, any one of which is telling."""
    capitalised: Mapping[str, str] = field(default_factory=dict)
    """For the stems of words with a capital, how they were spelled."""

    @classmethod
    def of(cls, text: str, known: frozenset[str] = frozenset()) -> "Telltale":
        """`known` are stems that are no secret, because what holds them is kept."""
        stems = frozenset(keywords(text))
        stems = (stems - _COMMONPLACE or stems) - known
        names = " ".join(word for word in re.findall(r"(?<=\S )\w+", text) if word[0].isupper() or word[2:3].isdigit())
        return cls(stems, stems.intersection(keywords(names)), _capitalised(text))

    @classmethod
    def whole(cls, text: str) -> "Telltale":
        """With every stem, for a text in which statements are looked for."""
        return cls(frozenset(keywords(text)), frozenset(), _capitalised(text))

    def shared_with(self, other: "Telltale") -> frozenset[str]:
        """Two names that are spelled differently are two names, though the stemmer makes one of them."""
        both = self.stems & other.stems
        pairs = ((stem, self.capitalised.get(stem), other.capitalised.get(stem)) for stem in both)
        return both - {stem for stem, a, b in pairs if a and b and a != b and not is_common_word(max(a, b, key=len))}

    def echoed_by(self, other: "Telltale") -> bool:
        """The test for a text that is known to have been written with this statement in view."""
        shared = self.shared_with(other)
        return bool(shared) and (2 * len(shared) >= len(self.stems) or not self.names.isdisjoint(shared))

    @property
    def clue(self) -> list[str]:
        """Any text that holds all the stems has these in it, once folded."""
        return sorted({stem[:3] for stem in self.stems if stem.isascii()})

    def told_to_user_in(self, text: str) -> bool:
        """The test for any other reply: one sentence addresses the user and holds the whole statement."""
        folded = fold(text)
        if not self.stems or not all(stem[:3] in folded for stem in self.stems):
            return False
        addressed = filter(_ADDRESSES_USER.search, sentences(text)) if _ADDRESSES_USER.search(text) else ()
        return any(self.shared_with(Telltale.whole(said)) == self.stems for said in addressed)


def _capitalised(text: str) -> dict[str, str]:
    """Leaves out a stem that is spelled in several ways, since it may then be any."""
    spellings = {(terms(word), fold(word)) for word in written_words(text) if word.istitle()}
    stems = Counter(stem for stem, _ in spellings)
    return {stem: word for stem, word in spellings if stems[stem] == 1}
