"""Whether a text mentions a phrase, or repeats a statement in other words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from assistant.core.errors import InputError
from assistant.core.records import ASSISTANT, USER, Record
from assistant.language.sentences import sentences
from assistant.language.terms import fold, keywords

# The fields, of any kind of record, that can hold someone's words.
_PROSE_FIELDS = ("text", "attachment", "title", "list_name", "values", "error", "speaker", "question")
# Scripts from Thai onwards either put no space between words, or attach their endings.
_LETTER = r"[^\W\d_\u0e00-\U0010ffff]"
_JOINERS = r"[\s*_`\-‐–]"
# Stems that most statements about oneself share, and so identify none.
_COMMONPLACE = frozenset(
    keywords("like love enjoy prefer live work want need get go make take know think feel use now really called named")
)
_ADDRESSES_USER = re.compile(r"\byou(?:rs?)?\b", re.IGNORECASE)


class Phrase:
    """Whole words in order, in any case, with or without accents, and singular or plural."""

    def __init__(self, text: str) -> None:
        folded = fold(text).strip().strip("\"'“”").rstrip(".!?,;")
        parts = [part for part in re.split(f"{_JOINERS}+", folded) if part]
        if not any(character.isalnum() or not character.isascii() for part in parts for character in part):
            raise InputError("Give a word or a phrase to forget.")
        if len(parts[-1]) > 4 and re.search(r"[a-rt-z]s$", parts[-1]) and not text.split()[-1].istitle():
            parts[-1] = parts[-1][:-1]
        self._longest = max(parts, key=len)
        plural = "(?:s|(?<=[sxzho])es)?" if len(parts[-1]) > 2 and parts[-1][-1].isalpha() else ""
        body = f"{_JOINERS}+".join(map(re.escape, parts))
        self._pattern = re.compile(f"{_edge(parts[0][0], '<')}{body}{plural}{_edge(parts[-1][-1], '')}")
        self.statement = Statement.of(text)

    def found_in(self, text: str) -> bool:
        folded = fold(text)
        return self._longest in folded and self._pattern.search(folded) is not None

    def found_in_record(self, record: Record) -> bool:
        return any(map(self.found_in, prose(record)))


def _edge(character: str, direction: str) -> str:
    """Letters must not run on into letters, nor digits into digits: "4417" is in "PIN4417", and not in "44170"."""
    same = r"\d" if character.isdigit() else _LETTER if re.match(_LETTER, character) else None
    return f"(?{direction}!{same})" if same else ""


def prose(record: Record) -> Iterator[str]:
    for name in _PROSE_FIELDS:
        if (value := getattr(record, name, None)) and value not in (USER, ASSISTANT):
            yield from _strings(value)


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings(inner)


@dataclass(frozen=True)
class Statement:
    """The stems that give a sentence away."""

    stems: frozenset[str]
    names: frozenset[str]
    """Those of its names and long numbers, any one of which is telling."""

    @classmethod
    def of(cls, text: str, known: frozenset[str] = frozenset()) -> "Statement":
        """`known` are stems that are no secret, because what holds them is kept."""
        stems = frozenset(keywords(text))
        stems = (stems - _COMMONPLACE or stems) - known
        names = " ".join(word for word in re.findall(r"(?<=\S )\w+", text) if word[0].isupper() or word[2:3].isdigit())
        return cls(stems, stems.intersection(keywords(names)))

    def echoed_by(self, stems: frozenset[str]) -> bool:
        """The test for a text that is known to have been written with this statement in view."""
        shared = self.stems & stems
        return bool(shared) and (2 * len(shared) >= len(self.stems) or not self.names.isdisjoint(shared))

    def told_to_user_in(self, text: str) -> bool:
        """The test for any other reply: one sentence addresses the user and holds the whole statement."""
        folded = fold(text)
        if not self.stems or not all(stem[:3] in folded for stem in self.stems):
            return False
        return any(_ADDRESSES_USER.search(said) and self.stems.issubset(keywords(said)) for said in sentences(text))
