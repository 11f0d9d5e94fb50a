"""Text to padded batches of token ids."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from assistant.core.errors import ModelError
from assistant.inference.manifest import REPAIR
from assistant.inference.onnx_models.graph import Tensors

BATCH_TOKENS = 512
"""Past this, a batch's activations leave the CPU's cache and it gets no faster."""
PADDING_SHARE = 0.15
"""The most of a batch that may be padding, which costs as much as text."""
CHARACTERS_PER_TOKEN = 24
"""More than any real text has, so that cutting a huge paste before tokenising it loses nothing the model would see."""


def read_config(folder: Path) -> dict[str, Any]:
    try:
        return dict(json.loads((folder / "config.json").read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise ModelError(f"The model file {folder / 'config.json'} is missing or corrupt: {REPAIR}.") from error


def group_by_length(lengths: Sequence[int], lanes: int = 1) -> Iterator[list[int]]:
    """Every index once, in groups of similar length, and small enough to keep that many lanes busy."""
    most = BATCH_TOKENS if lanes == 1 else min(BATCH_TOKENS, sum(lengths) / (2 * lanes))
    group: list[int] = []
    tokens = 0
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        area = lengths[index] * (len(group) + 1)
        if group and (area > most or tokens + lengths[index] < area * (1 - PADDING_SHARE)):
            yield group
            group, tokens = [], 0
        group.append(index)
        tokens += lengths[index]
    if group:
        yield group


def padded(rows: Sequence[Sequence[int]], filler: int = 0) -> NDArray[np.int64]:
    width = max(map(len, rows))
    return np.array([[*row, *[filler] * (width - len(row))] for row in rows], np.int64)


class TextReader:
    """A model's tokeniser. Text past `max_tokens` is cut, and a control token's spelling is read as plain text."""

    def __init__(self, folder: Path, max_tokens: int) -> None:
        config = read_config(folder)
        path = folder / "tokenizer.json"
        try:
            self.tokenizer = Tokenizer.from_buffer(path.read_bytes())
        except (OSError, ValueError) as error:
            raise ModelError(f"The model file {path} is missing or corrupt: {REPAIR}.") from error
        self._max_tokens = min(max_tokens, config.get("max_position_embeddings", max_tokens))
        self._pad = config.get("pad_token_id") or 0
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(self._max_tokens)
        self.tokenizer.encode_special_tokens = True

    def encode(self, *texts: str) -> Encoding:
        """One text, or a pair."""
        limit = self._max_tokens * CHARACTERS_PER_TOKEN
        return self.tokenizer.encode(*(text[:limit].encode(errors="replace").decode() for text in texts))

    def pad(self, rows: Sequence[Sequence[int]]) -> Tensors:
        return {"input_ids": padded(rows, self._pad), "attention_mask": padded([[1] * len(row) for row in rows])}
