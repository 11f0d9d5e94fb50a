"""Text to padded batches of token ids."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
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


def group_by_length(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Every index once, in groups of similar length."""
    group: list[int] = []
    tokens = 0
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        padded = lengths[index] * (len(group) + 1)
        if group and (padded > BATCH_TOKENS or tokens + lengths[index] < padded * (1 - PADDING_SHARE)):
            yield group
            group, tokens = [], 0
        group.append(index)
        tokens += lengths[index]
    if group:
        yield group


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

    def pad(self, encodings: Sequence[Encoding]) -> Tensors:
        shape = (len(encodings), max(len(encoding) for encoding in encodings))
        ids = np.full(shape, self._pad, np.int64)
        mask, types = np.zeros(shape, np.int64), np.zeros(shape, np.int64)
        for row, encoding in enumerate(encodings):
            ids[row, : len(encoding)] = encoding.ids
            mask[row, : len(encoding)] = 1
            types[row, : len(encoding)] = encoding.type_ids
        return {"input_ids": ids, "attention_mask": mask, "token_type_ids": types}
