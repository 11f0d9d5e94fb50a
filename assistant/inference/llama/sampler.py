"""Choosing the next token."""

import ctypes
import math
from bisect import bisect_left, bisect_right
from collections import deque
from itertools import accumulate
from typing import Any

import llama_cpp
import numpy as np
from numpy.typing import NDArray

from assistant.core.errors import ModelError
from assistant.core.models import Sampling
from assistant.inference.catalog import Decoding
from assistant.inference.llama.weights import Weights

PENALISED_TOKENS = 64
"""How far back in the reply a repeat is discouraged. The prompt never counts: a recalled name must stay sayable."""
ROOT = "kith-reply"
_CANDIDATE = np.dtype([("id", np.int32), ("logit", np.float32), ("p", np.float32)], align=True)


class Sampler:
    """For one reply. Under a grammar, the reply starts with a space if `lead_space`."""

    def __init__(self, weights: Weights, sampling: Sampling, makers: Decoding, lead_space: bool) -> None:
        self._sampling, self._decoding = sampling, makers.unless_set(sampling)
        self._random = np.random.default_rng(None if sampling.seed is None else sampling.seed % 2**64)
        self._recent: deque[int] = deque(maxlen=PENALISED_TOKENS)
        self._grammar: Any = None
        if sampling.grammar:
            space = '" " ' if lead_space else ""
            rules = f"{sampling.grammar}\n{ROOT} ::= {space}root\n".encode(errors="replace")
            self._grammar = llama_cpp.llama_sampler_init_grammar(weights.vocabulary, rules, ROOT.encode())
            if not self._grammar:
                raise ModelError("The grammar given to the chat model is not valid GBNF with a `root` rule.")

    def close(self) -> None:
        if self._grammar:
            llama_cpp.llama_sampler_free(self._grammar)

    def choose(self, logits: NDArray[np.float32]) -> int:
        recent, penalty = list(set(self._recent)), self._sampling.repeat_penalty
        logits[recent] *= np.where(logits[recent] > 0, 1 / penalty, penalty)
        top_k = self._decoding.top_k
        # Putting only these to the grammar spares it a walk over the whole vocabulary.
        tokens = self._allowed(np.argpartition(logits, -top_k)[-top_k:])
        if not len(tokens):
            tokens = self._allowed(np.arange(len(logits)))
        if not len(tokens) or not np.isfinite(logits[tokens].max()):
            raise ModelError("The chat model has no valid next token: `kith doctor` checks its file.")
        token = self._draw(tokens[np.argsort(-logits[tokens])[:top_k]], logits)
        self._recent.append(token)
        if self._grammar:
            llama_cpp.llama_sampler_accept(self._grammar, token)
        return token

    def _draw(self, ranked: NDArray[np.intp], logits: NDArray[np.float32]) -> int:
        if self._decoding.temperature <= 0:
            return int(ranked[0])
        # For so few numbers, NumPy's calls cost more than they save.
        scores: list[float] = logits[ranked].tolist()
        totals = list(accumulate(math.exp((score - scores[0]) / self._decoding.temperature) for score in scores))
        last = bisect_left(totals, self._decoding.top_p * totals[-1], hi=len(totals) - 1)
        return int(ranked[bisect_right(totals, self._random.random() * totals[last], hi=last)])

    def _allowed(self, tokens: NDArray[np.intp]) -> NDArray[np.intp]:
        if not self._grammar:
            return tokens
        candidates = np.zeros(len(tokens), _CANDIDATE)
        candidates["id"] = tokens
        data = candidates.ctypes.data_as(llama_cpp.llama_token_data_p)
        array = llama_cpp.llama_token_data_array(data=data, size=len(tokens), selected=-1, sorted=False)
        llama_cpp.llama_sampler_apply(self._grammar, ctypes.byref(array))
        return np.asarray(candidates["id"][np.isfinite(candidates["logit"])], np.intp)
