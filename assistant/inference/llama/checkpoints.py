"""Places to which a hybrid or recurrent model can be wound back.

Attention keeps something for each token, so it can drop the last few. A recurrent layer keeps one state for them all,
and can only return to a copy of that state.
"""

import ctypes
from dataclasses import dataclass
from typing import Any

import llama_cpp

CHECKPOINT_BYTES = 300 * 10**6
"""Memory for one context's checkpoints: six, if a state takes 50 MB."""
FEWEST, MOST = 3, 12
_RECURRENT_PART = llama_cpp.LLAMA_STATE_SEQ_FLAGS_PARTIAL_ONLY


@dataclass(frozen=True, eq=False)
class Checkpoint:
    length: int
    """How many tokens had been read."""
    state: Any


def take_checkpoint(context: Any, length: int) -> Checkpoint:
    state = (ctypes.c_uint8 * llama_cpp.llama_state_seq_get_size_ext(context, 0, _RECURRENT_PART))()
    llama_cpp.llama_state_seq_get_data_ext(context, state, len(state), 0, _RECURRENT_PART)
    return Checkpoint(length, state)


def restore_checkpoint(context: Any, checkpoint: Checkpoint) -> bool:
    state = checkpoint.state
    return bool(llama_cpp.llama_state_seq_set_data_ext(context, state, len(state), 0, _RECURRENT_PART))


def thinned(checkpoints: list[Checkpoint], fork: int, most: int = MOST) -> list[Checkpoint]:
    """Those that fit in memory: close together near the end, where prompts mostly change, and sparse before it.

    The last is always kept, and so is the one at `fork`, where this prompt parted from the one before.
    """
    kept = list(checkpoints)

    def loss(at: int) -> float:
        """Without this one, the most that is read again for each token that had to be."""
        before, after = kept[at - 1].length if at else 0, kept[at + 1].length
        return (after - before) / (kept[-1].length - kept[at].length)

    while len(kept) > FEWEST and (len(kept) > most or len(kept) * len(kept[0].state) > CHECKPOINT_BYTES):
        del kept[min((at for at in range(len(kept) - 1) if kept[at].length != fork), key=loss)]
    return kept
