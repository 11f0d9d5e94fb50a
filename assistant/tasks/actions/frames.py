"""The labelled requests in `frames.tsv`, and the frame of a text: its words for asking, with all others made alike.

In the table, [square brackets] mark a request's subject and {braces} the name of a list. Two small models are fitted to
the frames, so that what they learn holds for any subject.
"""

import re
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from assistant.core.durable import replacing
from assistant.core.paths import model_folder
from assistant.core.records import derived_id
from assistant.language.terms import STOP_WORDS, terms
from assistant.tasks.actions.kinds import NOTHING

WORD = re.compile(r"\w+(?:['./:&@-]\w+)*|[^\w\s\"“”]")
BEFORE, NAME_BEFORE, SUBJECT, AFTER, NAME_AFTER = TAGS = range(5)
OTHER = "*"
# A word for asking is seen this often. Rarer ones teach the models what to do with slang and slips.
_OFTEN = 4
# Shorter words are one slip away from too many others.
_SHORTEST_RESPELT = 5
_VERSION = 2

Arrays = dict[str, Any]
_fitted: dict[str, Arrays] = {}
_fitting = threading.RLock()


@dataclass(frozen=True)
class Example:
    label: str
    words: list[str]
    tags: list[int]


def examples() -> list[Example]:
    return [
        Example(label, *_unmarked(text)) for label, _, text in (row.partition("\t") for row in _table().splitlines())
    ]


def frame(words: Iterable[str]) -> list[str]:
    return [_in_frame(word.lower().replace("'", "")) for word in words]


def fitted(name: str, fit: Callable[[], Arrays]) -> Arrays:
    """Fitting takes some seconds, so its result is kept beside the models."""
    with _fitting:
        if name not in _fitted:
            path = model_folder() / ".cache" / f"{name}-{derived_id(_VERSION, _table())}.npz"
            # The file only saves time: one that can't be read is made again, and one that can't be written is left out.
            with suppress(OSError, ValueError, EOFError, BadZipFile), np.load(path) as saved:
                _fitted[name] = dict(saved)
            if name not in _fitted:
                _fitted[name] = {key: np.asarray(value) for key, value in fit().items()}
                with suppress(OSError):
                    path.parent.mkdir(exist_ok=True)
                    with replacing(path) as out:
                        np.savez(out, **_fitted[name])
        return _fitted[name]


def numbered(features: Sequence[str], first: int) -> dict[str, int]:
    return {feature: row for row, feature in enumerate(features, first)}


@cache
def _table() -> str:
    return Path(__file__).with_name("frames.tsv").read_text(encoding="utf-8")


def _in_frame(word: str) -> str:
    known, respelt, seen = _vocabulary()
    if word in known:
        return word
    if word[:1].isdigit():
        return "0"
    slips = () if word in seen else _slips(word)
    return next((respelt[slip] for slip in slips if slip in respelt), OTHER)


@cache
def _vocabulary() -> tuple[set[str], dict[str, str], set[str]]:
    """The words that frames keep; the same by their misspellings; and other words, which are no misspellings."""
    found = fitted("words", _count_words)
    asking = found["asking"].tolist()
    respelt = {slip: word for word in asking[::-1] if len(word) >= _SHORTEST_RESPELT for slip in _slips(word)}
    return {*asking, *found["kindred"].tolist(), *STOP_WORDS}, respelt, set(found["seen"].tolist())


def _count_words() -> Arrays:
    asking, seen = Counter[str](), set()
    for example in examples():
        for word, tag in zip((word.lower().replace("'", "") for word in example.words), example.tags, strict=True):
            if example.label == NOTHING or tag == SUBJECT:
                seen.add(word)
            elif not word[:1].isdigit():
                asking[word] += 1
    often = [word for word, count in asking.most_common() if count >= _OFTEN]
    # "Reminds" and "cancelled" tell talk from a request.
    stems = set(map(terms, often))
    return {"asking": often, "kindred": sorted(word for word in seen if terms(word) in stems), "seen": sorted(seen)}


def _slips(word: str) -> list[str]:
    """Two words that are one slip apart have one of these in common."""
    return [
        word,
        *(word[:place] + word[place + 1 :] for place in range(1, len(word)) if len(word) >= _SHORTEST_RESPELT),
    ]


def _unmarked(example: str) -> tuple[list[str], list[int]]:
    words, tags, tag = [], [], BEFORE
    first, last = example.find("["), example.rfind("]")
    for found in WORD.finditer(example):
        if found[0] in "[]{}":
            after = 0 <= last <= found.start()
            outside = AFTER if after else SUBJECT if 0 <= first <= found.start() else BEFORE
            tag = (NAME_AFTER if after else NAME_BEFORE) if found[0] == "{" else outside
        else:
            words.append(found[0])
            tags.append(tag)
    return words, tags
