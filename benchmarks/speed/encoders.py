"""The embedder and the NLI model, beside transformers on torch at full precision, on as many threads."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import torch
from lives import REPLIES, Homes, filled
from rows import Row, ratio, seconds
from script import CHAT, NEWS, TOLD
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer, logging

from assistant.core.models import ModelRole
from assistant.core.paths import model_folder
from assistant.core.settings import Settings, load_settings
from assistant.inference.loader import open_models
from assistant.inference.runtimes import thread_count
from assistant.inference.sources import installed_source

ROUNDS, BATCH = 5, 32


def measure(homes: Homes) -> Iterator[Row]:
    settings = load_settings(homes.empty())
    models, replies = open_models(settings), filled(REPLIES, 300)
    logging.set_verbosity_error()
    torch.set_num_threads(thread_count(settings.models))
    passages = [*CHAT, *TOLD, *(" ".join(replies[n : n + 1 + n % 6]) for n in range(78))]
    pairs = [(TOLD[n % len(TOLD)], NEWS[n // 4]) for n in range(48)]
    yield _compare("Embedder", passages, models.embedder().embed_passages, _reference("embedder", settings, AutoModel))
    yield _compare("NLI", pairs, models.nli().judge, _reference("nli", settings, AutoModelForSequenceClassification))


def _reference(role: ModelRole, settings: Settings, architecture: Any) -> Callable[[Sequence[Any]], None]:
    entry = installed_source(role, settings, model_folder())
    if entry is None:
        raise SystemExit(f"No {role} model is installed: run `kith models setup`.")
    tokenizer, model = AutoTokenizer.from_pretrained(entry.source), architecture.from_pretrained(entry.source).eval()
    prefix = entry.embedding.passage_prefix

    def run(inputs: Sequence[Any]) -> None:
        # Sorted by length and batched, as sentence-transformers does it.
        ordered = sorted((prefix + one if prefix else one for one in inputs), key=lambda one: len(str(one)))
        with torch.inference_mode():
            for start in range(0, len(ordered), BATCH):
                model(**tokenizer(ordered[start : start + BATCH], padding=True, return_tensors="pt"))

    return run


def _compare(name: str, inputs: Sequence[Any], ours: Callable[..., object], theirs: Callable[..., object]) -> Row:
    # The first round loads the weights.
    rounds = [[len(inputs) / seconds(run, inputs) for run in (ours, theirs)] for _ in range(ROUNDS + 1)][1:]
    quantised, full = zip(*rounds, strict=True)
    return ratio(f"{name} throughput / transformers on torch", quantised, full, "a second", at_least=2)
