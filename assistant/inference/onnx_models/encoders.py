"""The embedder, the NLI model and the reranker."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding

from assistant.core.cancel import current_cancel
from assistant.core.errors import ModelError
from assistant.core.models import Verdict
from assistant.inference.catalog import Embedding, Recipe
from assistant.inference.onnx_models.graph import Graph
from assistant.inference.onnx_models.tokens import TextReader, group_by_length, padded, read_config

MAX_TOKENS = 512
"""What BERT and RoBERTa were trained on."""
TOKENISED_AT_ONCE = 1024
"""Enough texts to sort into even batches, few enough to notice a cancellation."""
RECENT_QUERIES = 128
UNPACKED_TOKENS = 500
"""Over so many, roberta-large loses about the time that packing takes. Other recipes can't do without it."""

Floats = NDArray[np.float32]
Pooling = Callable[[Floats, Floats], Floats]


class _Encoder:
    def __init__(
        self, folder: Path, threads: int, max_tokens: int = MAX_TOKENS, *, large: bool = False, unpacked: int = 0
    ) -> None:
        """A small model's operations are too short to share out, so each thread takes whole batches instead."""
        self._reader = TextReader(folder, max_tokens)
        self._graph = Graph(folder / "model.onnx", threads if large else 1, unpacked)
        self._lanes = 1 if large else threads

    def _rows(self, inputs: Sequence[tuple[str, ...]], pool: Pooling | None = None) -> Floats:
        """The graph's first output for each input, in the order given."""
        rows: dict[int, Floats] = {}
        for start in range(0, len(inputs), TOKENISED_AT_ONCE):
            encodings = []
            for texts in inputs[start : start + TOKENISED_AT_ONCE]:
                current_cancel().check()
                encodings.append(self._reader.encode(*texts))
            # The longest go first, so that the lanes finish together.
            groups = list(group_by_length([len(encoding) for encoding in encodings], self._lanes))[::-1]
            outputs = self._each([[encodings[index] for index in group] for group in groups], pool)
            for group, output in zip(groups, outputs, strict=True):
                rows.update(zip((start + index for index in group), output, strict=True))
        return np.array([rows[index] for index in range(len(inputs))], np.float32)

    def _each(self, batches: Sequence[Sequence[Encoding]], pool: Pooling | None) -> list[Floats]:
        cancel = current_cancel()

        def run(encodings: Sequence[Encoding]) -> Floats:
            batch = self._reader.pad([encoding.ids for encoding in encodings])
            batch["token_type_ids"] = padded([encoding.type_ids for encoding in encodings])
            with cancel.active():
                output, *_ = self._graph.run(batch).values()
            return pool(output, batch["attention_mask"].astype(np.float32)) if pool else output

        if min(self._lanes, len(batches)) == 1:
            return list(map(run, batches))
        # Made for each call, the threads take on the caller's priority, and none is left over.
        with ThreadPoolExecutor(self._lanes) as lanes:
            return list(lanes.map(run, batches))


class OnnxEmbedder(_Encoder):
    def __init__(self, folder: Path, threads: int, name: str, embedding: Embedding) -> None:
        super().__init__(folder, threads, embedding.max_tokens)
        self.name = name
        self._embedding = embedding
        self._recent: dict[int, Floats] = {}
        """By the hash of each query, so as to hold nobody's words."""

    def embed_queries(self, texts: Sequence[str]) -> Floats:
        """A turn asks for its message's vector many times over, and each draft for those of the same few notes."""
        if len(texts) != 1:
            return self._embed(self._embedding.query_prefix, texts)
        if (vectors := self._recent.get(key := hash(texts[0]))) is None:
            vectors = self._embed(self._embedding.query_prefix, texts)
            self._recent = dict([*self._recent.items(), (key, vectors)][-RECENT_QUERIES:])
        return vectors.copy()

    def embed_passages(self, texts: Sequence[str]) -> Floats:
        return self._embed(self._embedding.passage_prefix, texts)

    def _embed(self, prefix: str, texts: Sequence[str]) -> Floats:
        # An empty result still has the model's width.
        return self._rows([(prefix + text,) for text in texts or [""]], self._pool)[: len(texts)]

    def _pool(self, states: Floats, mask: Floats) -> Floats:
        if states.ndim != 3:
            raise ModelError(f"{self.name} gives no token vectors, so it can't be the embedder: name another model.")
        vectors: Floats = states[:, 0]
        if self._embedding.pooling == "mean":
            vectors = np.einsum("btd,bt->bd", states, mask) / mask.sum(axis=1, keepdims=True)
        if self._embedding.normalise:
            vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
        return vectors


class OnnxNli(_Encoder):
    def __init__(self, folder: Path, threads: int, recipe: Recipe = "ready") -> None:
        columns = {label.lower(): int(index) for index, label in read_config(folder).get("id2label", {}).items()}
        labels = ("entailment", "neutral", "contradiction")
        if set(columns) != set(labels):
            raise ModelError(f"An NLI model needs the labels {', '.join(labels)}, and {folder} has others.")
        self._columns = [columns[label] for label in labels]
        super().__init__(folder, threads, large=True, unpacked=UNPACKED_TOKENS if recipe == "onnx-int8" else 0)

    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Verdict]:
        if not pairs:
            return []
        logits = self._rows(pairs)[:, self._columns].astype(np.float64)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return [Verdict(*row) for row in (odds / odds.sum(axis=1, keepdims=True)).tolist()]


class OnnxReranker(_Encoder):
    def score(self, query: str, texts: Sequence[str]) -> list[float]:
        if not texts:
            return []
        logits = self._rows([(query, text) for text in texts])
        if logits.shape[1:] != (1,):
            raise ModelError("The reranker must give one score for a query and a text: name a cross-encoder.")
        return [float(logit) for logit in logits[:, 0]]
