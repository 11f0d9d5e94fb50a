"""A llama.cpp context that never reads a shared prefix twice."""

import ctypes
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import llama_cpp
import numpy as np
from numpy.typing import NDArray

from assistant.core.cancel import Cancel, current_cancel
from assistant.core.errors import ModelError
from assistant.inference.llama.checkpoints import FEWEST, Checkpoint, restore_checkpoint, take_checkpoint, thinned
from assistant.inference.llama.weights import Weights

CPU_CHUNK = 32
"""Tokens read at once. A CPU is no faster with more, and a cancellation loses at most this much work."""
GPU_CHUNK = 512
WORTH_SHELVING = 32
"""Fewer tokens than this are simply read again."""
SAME_PROMPT = 128
"""Prompts that open with this many tokens in common are one set of instructions, asked about different things."""
_BYTES = ctypes.POINTER(ctypes.c_uint8)


def shared_length(first: Sequence[int], second: Sequence[int]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((at for at, (one, other) in pairs if one != other), min(len(first), len(second)))


def _same_prompt(held: Sequence[int], tokens: Sequence[int]) -> bool:
    return shared_length(held, tokens) >= min(SAME_PROMPT, len(held) / 2)


@dataclass(frozen=True, eq=False)
class _Shelved:
    tokens: list[int]
    state: NDArray[np.uint8]
    checkpoints: list[Checkpoint]

    @property
    def size(self) -> int:
        return len(self.state) + sum(len(checkpoint.state) for checkpoint in self.checkpoints)


class Context:
    """Up to `shelf_bytes` of earlier prompts are kept aside, so that several can take turns without being reread."""

    def __init__(self, weights: Weights, window: int, threads: int, shelf_bytes: int = 0) -> None:
        self.window = window
        self._vocabulary_size = weights.size
        self._chunk = GPU_CHUNK if weights.on_gpu else CPU_CHUNK
        parameters = llama_cpp.llama_context_default_params()
        parameters.n_ctx = window
        parameters.n_batch = parameters.n_ubatch = self._chunk
        parameters.n_threads = parameters.n_threads_batch = threads
        # On a CPU, flash attention reads a long prompt a fifth faster. But a chat reads a few dozen tokens at a time,
        # and writes one, and 1,500 tokens into a conversation it takes half as long again over those.
        parameters.flash_attn_type = (
            llama_cpp.LLAMA_FLASH_ATTN_TYPE_AUTO if weights.on_gpu else llama_cpp.LLAMA_FLASH_ATTN_TYPE_DISABLED
        )
        self._context: Any = llama_cpp.llama_init_from_model(weights.model, parameters)
        if not self._context:
            raise ModelError(
                f"There is no memory for a context of {window} tokens: "
                "lower `models.context_tokens` or `models.gpu_layers`."
            )
        self._memory: Any = llama_cpp.llama_get_memory(self._context)
        self._batch = llama_cpp.llama_batch_init(self._chunk, 0, 1)
        self._cancel = Cancel()
        self._abort = llama_cpp.ggml_abort_callback(lambda _: self._cancel.cancelled)
        self._abortable = False
        self._tokens: list[int] = []
        self._recurrent = weights.recurrent
        self._checkpoints: list[Checkpoint] = []
        self._fork = 0
        """Where the held prompt parted from the one before it, as the next one may well do."""
        self._shelf: list[_Shelved] = []
        self._shelf_bytes = shelf_bytes
        self.tokens_read = 0

    def read(self, tokens: Sequence[int], outputs: int = 1) -> NDArray[np.float32]:
        """Make the context hold exactly `tokens`. Returns the logits that follow each of the last `outputs`."""
        if self._shelf_bytes:
            self._swap(tokens)
        first_output = len(tokens) - outputs
        self._fork = min(shared_length(self._tokens, tokens), first_output)
        if self._fork < len(self._tokens):
            self._keep(self._fork)
        logits = []
        while (start := len(self._tokens)) < len(tokens):
            self._checkpoint()
            end = min(start + self._chunk, self._fork if start < self._fork else len(tokens))
            logits += self._decode(tokens[start:end], first_output)
        return np.array(logits, np.float32)

    def append(self, token: int) -> NDArray[np.float32]:
        return self._decode([token], len(self._tokens))[0]

    @property
    def is_empty(self) -> bool:
        return not self._tokens

    def saved(self) -> tuple[list[int], NDArray[np.uint8]] | None:
        """The tokens held, and a copy of what the model has made of them."""
        state = np.empty(llama_cpp.llama_state_seq_get_size(self._context, 0), np.uint8)
        copied = llama_cpp.llama_state_seq_get_data(self._context, state.ctypes.data_as(_BYTES), len(state), 0)
        return (list(self._tokens), state) if copied else None

    def load(self, tokens: Sequence[int], state: NDArray[np.uint8], checkpoints: Sequence[Checkpoint] = ()) -> None:
        """Hold what was saved; or nothing, if it doesn't fit."""
        self._keep(0)
        if llama_cpp.llama_state_seq_set_data(self._context, state.ctypes.data_as(_BYTES), len(state), 0):
            self._tokens, self._checkpoints = list(tokens), list(checkpoints)

    def clear(self) -> None:
        llama_cpp.llama_memory_clear(self._memory, True)
        self._tokens, self._shelf, self._checkpoints = [], [], []

    def close(self) -> None:
        self.clear()
        llama_cpp.llama_batch_free(self._batch)
        llama_cpp.llama_free(self._context)

    def _keep(self, count: int) -> None:
        """Wind back to `count` tokens. A recurrent model goes to its last checkpoint up to there."""
        if self._recurrent:
            kept = self._checkpoints = [checkpoint for checkpoint in self._checkpoints if checkpoint.length <= count]
            count = kept[-1].length if kept and restore_checkpoint(self._context, kept[-1]) else 0
        if not (count and llama_cpp.llama_memory_seq_rm(self._memory, 0, count, -1)):
            llama_cpp.llama_memory_clear(self._memory, False)
            count, self._checkpoints = 0, []
        del self._tokens[count:]

    def _checkpoint(self) -> None:
        last = self._checkpoints[-1].length if self._checkpoints else 0
        if self._recurrent and len(self._tokens) > last:
            taken = take_checkpoint(self._context, len(self._tokens))
            self._checkpoints = thinned([*self._checkpoints, taken], self._fork)

    def _decode(self, chunk: Sequence[int], first_output: int) -> list[NDArray[np.float32]]:
        self._cancel = current_cancel()
        self._cancel.check()
        batch, start = self._batch, len(self._tokens)
        batch.n_tokens = len(chunk)
        for at, token in enumerate(chunk):
            batch.token[at], batch.pos[at], batch.logits[at] = token, start + at, start + at >= first_output
            batch.n_seq_id[at], batch.seq_id[at][0] = 1, 0
        # The callback runs after every operation of the graph: too dear for a single token, which is quick anyway.
        if self._abortable != (len(chunk) > 1):
            self._abortable = not self._abortable
            abort = self._abort if self._abortable else llama_cpp.ggml_abort_callback()
            llama_cpp.llama_set_abort_callback(self._context, abort, ctypes.c_void_p())
        if status := llama_cpp.llama_decode(self._context, batch):
            self._keep(start)
            self._cancel.check()
            raise ModelError(f"llama.cpp failed to read the prompt (status {status}): lower `models.context_tokens`.")
        self._tokens += chunk
        self.tokens_read += len(chunk)
        return [
            np.ctypeslib.as_array(llama_cpp.llama_get_logits_ith(self._context, at), (self._vocabulary_size,)).copy()
            for at in range(max(0, first_output - start), len(chunk))
        ]

    def _swap(self, tokens: Sequence[int]) -> None:
        """Shelve the held prompt if `tokens` are another one, and take down one that fits better."""
        shared = shared_length(self._tokens, tokens)
        best = max(self._shelf, key=lambda shelved: shared_length(shelved.tokens, tokens), default=None)
        if best and shared_length(best.tokens, tokens) < shared + WORTH_SHELVING:
            best = None
        if len(self._tokens) - shared >= WORTH_SHELVING and (best or not _same_prompt(self._tokens, tokens)):
            self._shelve()
        if best:
            if _same_prompt(best.tokens, tokens):
                self._shelf.remove(best)
            self.load(best.tokens, best.state, best.checkpoints)
        while sum(shelved.size for shelved in self._shelf) > self._shelf_bytes:
            del self._shelf[0]

    def _shelve(self) -> None:
        if saved := self.saved():
            self._shelf.append(_Shelved(*saved, thinned(self._checkpoints, self._fork, FEWEST)))
