"""Telling what kind of thing a text is, from a table of labelled examples in `examples/`.

A logistic regression is fitted to the examples' vectors and word pairs, once for each embedder. Its probabilities
therefore mean the same whichever embedder is installed, and a better one gives better ones.
"""

import threading
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from assistant.core.durable import replacing
from assistant.core.models import Embedder, Labels, Table
from assistant.core.records import derived_id
from assistant.language.terms import terms

Floats = NDArray[np.float32]

EXAMPLES = Path(__file__).with_name("examples")
_VERSION = 1
_HASHED_FEATURES = 2**13
# The kind of a text shows at its ends, and a long one would be slow to embed.
_CHARACTERS_READ = 400
# Chosen by cross-validation on the tables.
_STEPS, _STEP_SIZE, _MOMENTUM, _SHRINKAGE = 300, 4.0, 0.9, 0.01

_fitted: dict[str, "_Regression"] = {}
_fitting = threading.Lock()


def classify(table: Table, texts: Sequence[str], embedder: Embedder | None, folder: Path | None) -> list[Labels]:
    """With no embedder, by the words alone. What is fitted is kept in `folder`."""
    if not texts:
        return []
    names = sorted({label for label, _ in examples(table)})
    rows = _regression(table, embedder, folder).probabilities(*features(texts, embedder))
    return [Labels(zip(names, row, strict=True)) for row in rows.tolist()]


@cache
def examples(table: Table) -> list[tuple[str, str]]:
    """Each label and text. A line break is written in the file as a backslash and an n."""
    lines = (line.partition("\t") for line in (EXAMPLES / f"{table}.tsv").read_text(encoding="utf-8").splitlines())
    return [(label, text.replace("\\n", "\n")) for label, _, text in lines]


def features(texts: Sequence[str], embedder: Embedder | None) -> tuple[Floats, Floats]:
    """Each text's vector, and its hashed words and pairs of words."""
    half = _CHARACTERS_READ // 2
    texts = [text if len(text) <= _CHARACTERS_READ else f"{text[:half]} {text[-half:]}" for text in texts]
    counts = np.zeros((len(texts), _HASHED_FEATURES), np.float32)
    for row, text in zip(counts, texts, strict=True):
        said = terms(text).split()
        for feature in (*said, *map(" ".join, pairwise(["", *said, ""]))):
            row[zlib.crc32(feature.encode()) % _HASHED_FEATURES] = 1
    return embedder.embed_queries(texts) if embedder else counts[:, :0], counts


@dataclass(frozen=True)
class _Regression:
    centre: Floats
    weights: Floats

    @classmethod
    def fit(cls, vectors: Floats, counts: Floats, labels: Sequence[str]) -> "_Regression":
        """Gradient descent over the examples' similarities, which are far fewer than the features."""
        centre = vectors.mean(axis=0)
        rows, wanted = _rows(vectors - centre, counts), np.array(labels)[:, None] == sorted(set(labels))
        similarity = rows @ rows.T
        size = _STEP_SIZE / np.sqrt((similarity**2).sum())
        shares = speed = np.zeros(wanted.shape, np.float32)
        for _ in range(_STEPS):
            speed = _MOMENTUM * speed - size * (_softmax(similarity @ shares) - wanted + _SHRINKAGE * shares)
            shares = shares + speed
        return cls(centre, (rows.T @ shares).astype(np.float32))

    def probabilities(self, vectors: Floats, counts: Floats) -> Floats:
        return _softmax(_rows(vectors - self.centre, counts) @ self.weights)


def _regression(table: Table, embedder: Embedder | None, folder: Path | None) -> _Regression:
    name = f"{table}-{derived_id(_VERSION, embedder and embedder.name, _digest(table))}.npz"
    with _fitting:
        # The file only saves time: one that can't be read is made again, and one that can't be written is done without.
        if name not in _fitted and folder:
            with suppress(OSError, ValueError, EOFError, BadZipFile), np.load(folder / name) as saved:
                _fitted[name] = _Regression(**saved)
        if name not in _fitted:
            labels, texts = zip(*examples(table), strict=True)
            _fitted[name] = _Regression.fit(*features(texts, embedder), labels)
            if folder:
                with suppress(OSError):
                    folder.mkdir(parents=True, exist_ok=True)
                    with replacing(folder / name) as out:
                        np.savez(out, **vars(_fitted[name]))
        return _fitted[name]


@cache
def _digest(table: Table) -> str:
    return derived_id(examples(table))


def _rows(vectors: Floats, counts: Floats) -> Floats:
    return np.hstack([part / (np.linalg.norm(part, axis=1, keepdims=True) + 1e-9) for part in (vectors, counts)])


def _softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True), np.float32)
