"""Beam search for several inputs at once, as transformers does it with early stopping."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Search:
    """The defaults are those that COMET-ATOMIC 2020 was published with."""

    start: int
    end: int
    forced_first: int | None = None
    width: int = 5
    max_length: int = 24
    """Counting the start token."""
    length_penalty: float = 2.0
    unrepeated_ngram: int = 3


@dataclass(frozen=True)
class Beam:
    owner: int
    """The input that this continues."""
    tokens: tuple[int, ...]
    score: float = 0.0
    parent: int = 0
    """Its predecessor's row in the step before."""


def beam_search(
    next_logits: Callable[[Sequence[Beam]], NDArray[np.float32]], inputs: int, search: Search
) -> list[list[tuple[int, ...]]]:
    """Each input's sequences, best first. An input that is finished leaves the batch."""
    beams = [Beam(owner, (search.start,)) for owner in range(inputs)]
    finished: list[list[Beam]] = [[] for _ in range(inputs)]
    while beams:
        scores = _extension_scores(next_logits(beams), beams, search)
        survivors: list[Beam] = []
        for owner in dict.fromkeys(beam.owner for beam in beams):
            # Twice the width, so that enough are left even if every beam ends here.
            best = _best_extensions(scores, beams, owner, 2 * search.width)
            finished[owner] += [beam for beam in best[: search.width] if beam.tokens[-1] == search.end]
            if len(finished[owner]) < search.width:
                survivors += [beam for beam in best if beam.tokens[-1] != search.end][: search.width]
        beams = survivors

    def cost(beam: Beam) -> float:
        return float(-beam.score / (len(beam.tokens) - 1) ** search.length_penalty)

    return [[beam.tokens for beam in sorted(ended, key=cost)[: search.width]] for ended in finished]


def _extension_scores(logits: NDArray[np.float32], beams: Sequence[Beam], search: Search) -> NDArray[np.float32]:
    length = len(beams[0].tokens)
    forced = search.end if length == search.max_length - 1 else search.forced_first if length == 1 else None
    if forced is None:
        scores = logits - logits.max(axis=1, keepdims=True)
        scores -= np.log(np.exp(scores).sum(axis=1, keepdims=True))
        for row, beam in enumerate(beams):
            scores[row, _repeats(beam.tokens, search.unrepeated_ngram)] = -np.inf
    else:
        scores = np.full_like(logits, -np.inf)
        scores[:, forced] = 0
    scores += np.array([[beam.score] for beam in beams], np.float32)
    return np.asarray(scores)


def _repeats(tokens: tuple[int, ...], size: int) -> list[int]:
    """The tokens that would complete an n-gram for the second time."""
    opening = tokens[len(tokens) - size + 1 :]
    return [tokens[at + size - 1] for at in range(len(tokens) - size + 1) if tokens[at : at + size - 1] == opening]


def _best_extensions(scores: NDArray[np.float32], beams: Sequence[Beam], owner: int, count: int) -> list[Beam]:
    rows = [row for row, beam in enumerate(beams) if beam.owner == owner]
    flat = scores[rows].ravel()
    top = np.argpartition(-flat, min(count, flat.size) - 1)[:count]
    extensions = []
    for position in top[np.argsort(-flat[top], kind="stable")]:
        if np.isfinite(flat[position]):
            index, token = divmod(int(position), scores.shape[1])
            extensions.append(Beam(owner, (*beams[rows[index]].tokens, token), float(flat[position]), rows[index]))
    return extensions
