"""Which words of a request are its subject, and which name a list. An averaged perceptron tags its frame."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from assistant.language.terms import STOP_WORDS
from assistant.language.when.finding import Mention
from assistant.tasks.actions import frames
from assistant.tasks.actions.frames import AFTER, BEFORE, NAME_AFTER, NAME_BEFORE, SUBJECT, TAGS
from assistant.tasks.actions.kinds import KINDS
from assistant.tasks.actions.masking import SOME_TIME

Span = tuple[int, int]
Weights = NDArray[np.float64]

# The tags that each may follow. There is no way back, so a request has one subject.
_FOLLOWS = (
    (BEFORE, NAME_BEFORE),
    (BEFORE, NAME_BEFORE),
    (BEFORE, NAME_BEFORE, SUBJECT),
    (SUBJECT, AFTER, NAME_AFTER),
    (SUBJECT, AFTER, NAME_AFTER),
)
_NAMELESS = ("set", "move", "snooze", "skip")
_AIMED = ("move", "snooze", "skip", "drop", "tick")
# Row 0 of the weights stays empty, for features that no example has. The next ones score a tag after each tag.
_FIRST_ROW = 1 + len(TAGS)
_BEFORE_A_NOUN = ("a", "an", "the", "my", "our", "his", "their")
_PASSES = 6
# Which side of these a word is on says more than its neighbours do.
_LANDMARKS = (",", SOME_TIME, "to", "list", "remind", "add")


@dataclass(frozen=True)
class Spans:
    """Places in the text. An empty one means that it has no such words."""

    subject: Span = (0, 0)
    name: Span = (0, 0)


def find_spans(text: str, label: str, times: Sequence[Mention]) -> Spans:
    """`label` is the kind of request, and `times` are the mentions in it."""
    hidden = [(m.start, m.end) for m in times if not m.describing]
    places = [m.span() for m in frames.WORD.finditer(text) if not any(a <= m.start() < b for a, b in hidden)]
    if not (places := sorted(places + hidden)):
        return Spans()
    rows, weights = _tagger()
    words = [SOME_TIME if place in hidden else text[slice(*place)] for place in places]
    features = _features(words, label)
    tags = _best(weights, np.array([[rows.get(feature, 0) for feature in own] for own in features]), label)
    action, framed = KINDS[label].action, frames.frame(words)
    # To lose a word of what is to be kept is worse than to keep one too many.
    if action in ("set", "add"):
        _take_in_neighbours(words, framed, tags)
    if action == "set":
        _widen(words, framed, tags)
    if action in _AIMED:
        _take_in_modifier(words, framed, tags, action)

    def span(*wanted: int) -> Span:
        first = last = next((n for n, tag in enumerate(tags) if tag in wanted), -1)
        while 0 <= last < len(tags) - 1 and tags[last + 1] in wanted:
            last += 1
        return (places[first][0], places[last][1]) if first >= 0 else (0, 0)

    return Spans(span(SUBJECT), span(NAME_BEFORE, NAME_AFTER))


def _take_in_neighbours(words: Sequence[str], framed: Sequence[str], tags: list[int]) -> None:
    """A word that touches the subject joins it, unless it is one for asking."""
    for step, order in ((1, range(len(framed) - 2, 0, -1)), (-1, range(1, len(framed)))):
        for n in order:
            lacking = framed[n] == frames.OTHER or (step < 0 and framed[n - 1] in _BEFORE_A_NOUN and words[n].isalpha())
            if lacking and tags[n] in (BEFORE, AFTER) and tags[n + step] == SUBJECT and words[n] != SOME_TIME:
                tags[n] = SUBJECT if words[n][0].isalnum() else tags[n]


def _take_in_modifier(words: Sequence[str], framed: Sequence[str], tags: list[int], action: str) -> None:
    """Without its first word, "the phone bill" would fit any bill."""
    n = tags.index(SUBJECT) - 1 if SUBJECT in tags else 0
    if n > 0 and tags[n] == BEFORE and framed[n - 1] in _BEFORE_A_NOUN and _is_plain(words[n]):
        tags[n] = SUBJECT if _is_lost(framed[n], BEFORE, action) else BEFORE


def _widen(words: Sequence[str], framed: Sequence[str], tags: list[int]) -> None:
    """As far as the next time or punctuation mark, a reminder loses only the words that the examples do."""
    plain = list(map(_is_plain, words))
    inside = [n for n, tag in enumerate(tags) if tag == SUBJECT]
    if not (inside := inside or [n for n in range(1, len(words)) if framed[n] == frames.OTHER and plain[n]][:1]):
        return
    before = takewhile(lambda n: plain[n] and _is_lost(framed[n], BEFORE, "set"), range(inside[0] - 1, -1, -1))
    following = takewhile(plain.__getitem__, range(inside[-1] + 1, len(words)))
    after = (n for n in following if _is_lost(framed[n], AFTER, "set"))
    for n in range(min(before, default=inside[0]), max(after, default=inside[-1]) + 1):
        tags[n] = SUBJECT


def _is_plain(word: str) -> bool:
    return word != SOME_TIME and word[0].isalnum()


def _is_lost(framed: str, side: int, action: str) -> bool:
    """Whether something would be lost by leaving this word out of the subject."""
    return f"{action} {side} {framed}" not in _left_out() and framed not in STOP_WORDS


@cache
def _left_out() -> set[str]:
    """The words that an action's examples have on one side of the subject more than once, and more than in it."""

    def count() -> frames.Arrays:
        seen = Counter(
            (KINDS[one.label].action, tag, word)
            for one in frames.examples()
            if one.label in KINDS
            for tag, word in zip(one.tags, frames.frame(one.words), strict=True)
        )
        often = [key for key, times in seen.items() if times > (seen[key[0], SUBJECT, key[2]] or 1)]
        return {"words": [" ".join(map(str, key)) for key in often]}

    return set(frames.fitted("left-out", count)["words"].tolist())


@cache
def _tagger() -> tuple[dict[str, int], Weights]:
    found = frames.fitted("spans", _fit)
    return frames.numbered(found["features"].tolist(), _FIRST_ROW), found["weights"]


def _fit() -> frames.Arrays:
    known: dict[str, int] = {}
    coded = []
    for example in (one for one in frames.examples() if one.label in KINDS):
        features = _features(example.words, example.label)
        rows = [[known.setdefault(feature, len(known) + _FIRST_ROW) for feature in own] for own in features]
        coded.append((np.array(rows), example))
    weights, late = np.zeros((2, len(known) + _FIRST_ROW, len(TAGS)))
    step, order = 0, random.Random(0)
    for _ in range(_PASSES):
        order.shuffle(coded)
        for own, example in coded:
            step += 1
            if (guessed := _best(weights, own, example.label)) != example.tags:
                for tags, sign in ((example.tags, 1), (guessed, -1)):
                    cells = np.column_stack([own, np.add([BEFORE, *tags[:-1]], 1)]), np.array(tags)[:, None]
                    np.add.at(weights, cells, sign)
                    np.add.at(late, cells, sign * step)
    weights -= late / step
    used = np.count_nonzero(weights, axis=1) > 0
    used[:_FIRST_ROW] = True
    return {"features": [feature for feature, row in known.items() if used[row]], "weights": weights[used]}


def _best(weights: Weights, rows: NDArray[np.int_], label: str) -> list[int]:
    """Viterbi's algorithm."""
    moves, totals = weights[1:_FIRST_ROW].tolist(), weights[rows].sum(axis=1)
    if KINDS[label].action in _NAMELESS:
        totals[:, [NAME_BEFORE, NAME_AFTER]] = -np.inf
    paths: list[tuple[float, list[int]]] = [(0 if tag == BEFORE else -np.inf, []) for tag in TAGS]
    for scores in totals.tolist():
        best = [max([(paths[last][0] + moves[last][tag], last) for last in _FOLLOWS[tag]]) for tag in TAGS]
        paths = [(score + scores[tag], [*paths[last][1], tag]) for tag, (score, last) in enumerate(best)]
    return max(paths)[1]


def _features(words: Sequence[str], label: str) -> list[list[str]]:
    seen, kind = ["^", "^", *frames.frame(words), "$", "$"], KINDS[label].action
    places = {mark: [n for n, word in enumerate(seen[2:-2]) if word.startswith(mark)] for mark in _LANDMARKS}
    return [
        [
            *(f"{kind} after {mark} {any(n < place for n in own)}" for mark, own in places.items()),
            *(f"{kind} before {mark} {any(n > place for n in own)}" for mark, own in places.items()),
            *(f"word {word}", f"{kind} word {word}", f"ending {word[-3:]} {c == frames.OTHER}"),
            *(f"0 {c}", f"-1 {b}", f"+1 {d}", f"-2 {a}", f"+2 {e}", f"-10 {b} {c}", f"01 {c} {d}"),
            *(f"-21 {a} {b}", f"12 {d} {e}", f"-101 {b} {c} {d}", f"-210 {a} {b} {c}", f"012 {c} {d} {e}"),
            *(kind, f"{kind} 0 {c}", f"{kind} -1 {b}", f"{kind} +1 {d}", f"{kind} -10 {b} {c}", f"{kind} 01 {c} {d}"),
        ]
        for place, word in enumerate(map(str.lower, words))
        for a, b, c, d, e in [seen[place : place + 5]]
    ]
