"""What kind of request a text is, by its frame and by the embedder.

The embedder knows a request in new words, but goes by topic, and takes talk of shopping for a shopping list. The frame
knows nothing of topic. Each checks the other.
"""

from collections.abc import Sequence
from functools import cache
from itertools import groupby, pairwise

import numpy as np
from numpy.typing import NDArray

from assistant.core.models import Labels, Models
from assistant.tasks.actions import frames
from assistant.tasks.actions.kinds import KINDS, NOTHING

_LABELS = (NOTHING, *KINDS)
_WORTH_EMBEDDING = 0.15
# The weights of the two log probabilities. Set on examples that were held out, and on public chats.
_OF_FRAME, _OF_EMBEDDER = 0.5, 0.8
# Neither is ever as sure as it says, so neither can rule a label out alone.
_FLOOR = 3e-4
_PASSES, _BATCH, _STEP_SIZE, _LEFT_OUT = 8, 64, 0.15, 0.5


def guess(models: Models, texts: Sequence[str], masked: Sequence[str], *, sparing: bool) -> list[Labels]:
    """The probability of each label. If `sparing`, a text whose frame is no request's runs no model."""
    rows, weights = _regression()
    own = ([rows.get(feature, 0) for feature in _features(frames.WORD.findall(text))] for text in masked)
    chances = _softmax(np.array([weights[one].sum(axis=0) for one in own]))
    if may_be := np.flatnonzero(1 - chances[:, 0] >= _WORTH_EMBEDDING * sparing).tolist():
        near = [[labels[name] for name in _LABELS] for labels in models.classify("actions", [texts[n] for n in may_be])]
        scores = _OF_FRAME * np.log(chances[may_be] + _FLOOR) + _OF_EMBEDDER * np.log(np.array(near) + _FLOOR)
        chances[may_be] = _softmax(scores)
    return [Labels(zip(_LABELS, row, strict=True)) for row in chances.tolist()]


@cache
def _regression() -> tuple[dict[str, int], NDArray[np.float32]]:
    found = frames.fitted("kinds", _fit)
    return frames.numbered(found["features"].tolist(), 1), found["weights"]


def _fit() -> frames.Arrays:
    """A logistic regression, by AdaGrad. Features are left out at random, so that no single one decides."""
    examples, known, order = frames.examples(), dict[str, int](), np.random.default_rng(0)
    coded = [np.array([known.setdefault(f, len(known) + 1) for f in _features(one.words)]) for one in examples]
    wanted = np.array([_LABELS.index(one.label) for one in examples])
    weights, squares = np.zeros((2, len(known) + 1, len(_LABELS)), np.float32)
    for _ in range(_PASSES):
        for batch in np.array_split(order.permutation(len(coded)), len(coded) // _BATCH):
            owners = np.concatenate([np.full(len(coded[n]), place) for place, n in enumerate(batch)])
            rows, columns = np.unique(np.concatenate([coded[n] for n in batch]), return_inverse=True)
            has = np.zeros((len(batch), len(rows)), np.float32)
            has[owners, columns] = (order.random(len(owners)) >= _LEFT_OUT) / (1 - _LEFT_OUT)
            errors = _softmax(has @ weights[rows])
            errors[np.arange(len(batch)), wanted[batch]] -= 1
            slope = has.T @ errors
            squares[rows] += slope**2
            weights[rows] -= _STEP_SIZE * slope / np.sqrt(squares[rows] + 1)
    return {"features": list(known), "weights": weights}


def _features(words: Sequence[str]) -> list[str]:
    said = [word for word, _ in groupby(frames.frame(words)) if word not in (".", "!")]
    ends = ["^", *said, "$"]
    found = [
        f"length {len(words).bit_length()}",
        *said,
        *map(" ".join, pairwise(ends)),
        *map(" ".join, zip(ends, ends[1:], ends[2:], strict=False)),
        *(f"{one} _ {other}" for one, other in zip(ends, ends[2:], strict=False)),
        *(f"early {word}" for word in said[:3]),
    ]
    return list(dict.fromkeys(found))


def _softmax(scores: NDArray[np.float32]) -> NDArray[np.float32]:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True), np.float32)
