"""Starting the right runtime for a model's files. Each runtime is imported only when it is needed."""

import os
from pathlib import Path
from typing import Any

import psutil

from assistant.core.settings.models import ModelSettings
from assistant.inference.catalog import Entry, decoding_of
from assistant.inference.manifest import GGUF


def thread_count(settings: ModelSettings) -> int:
    cores = psutil.cpu_count(logical=False) or os.cpu_count() or 1
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else cores
    return settings.threads or min(cores, allowed)


def start_runtime(entry: Entry, path: Path, settings: ModelSettings) -> Any:
    """An object with the Protocol of the entry's role."""
    threads = thread_count(settings)
    if entry.role == "chat":
        from assistant.inference.llama.chat import LlamaChat

        file = path / GGUF if path.is_dir() else path
        return LlamaChat(entry.name, file, threads, settings.context_tokens, settings.gpu_layers, decoding_of(entry))
    if entry.role == "commonsense":
        from assistant.inference.onnx_models.comet import Comet

        return Comet(path, threads)
    from assistant.inference.onnx_models.encoders import OnnxEmbedder, OnnxNli, OnnxReranker

    if entry.role == "embedder":
        return OnnxEmbedder(path, threads, f"{entry.name}/{entry.recipe}", entry.embedding)
    return OnnxNli(path, threads, entry.recipe) if entry.role == "nli" else OnnxReranker(path, threads)
