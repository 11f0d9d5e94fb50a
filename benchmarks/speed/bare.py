"""llama-cpp-python by itself, on Kith's weights and as many threads."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from llama_cpp import Llama

from assistant.core.paths import model_folder
from assistant.core.settings import load_settings
from assistant.inference.runtimes import thread_count
from assistant.inference.sources import installed_source, location

SYSTEM = "You are a helpful AI assistant."


class Bare:
    def __init__(self, home: Path, *, long_prompts: bool = False) -> None:
        """On a CPU, flash attention is faster for long prompts and slower for all else."""
        settings = load_settings(home)
        entry = installed_source("chat", settings, model_folder())
        if entry is None:
            raise SystemExit("No chat model is installed: run `kith models setup`.")
        file, threads = next(location(entry, model_folder()).glob("*.gguf")), thread_count(settings.models)
        self._model = Llama(
            str(file), n_ctx=4096, n_threads=threads, n_threads_batch=threads, flash_attn=long_prompts, verbose=False
        )

    def count(self, text: str) -> int:
        return len(self._model.tokenize(text.encode(), add_bos=False))

    def first_token(self, said: Sequence[str], system: str = SYSTEM) -> float:
        """Seconds until the first token of a reply to the last of `said`, in which the two speakers alternate."""
        began = time.perf_counter()
        self._model.create_chat_completion(_messages(system, said), max_tokens=1)
        return time.perf_counter() - began

    def warm_first_token(self, said: Sequence[str]) -> float:
        """The same, with everything before the last message already in its cache."""
        self.first_token([*said[:-1], "…"])
        return self.first_token(said)

    def tokens_a_second(self, request: str, tokens: int) -> float:
        chunks = self._model.create_chat_completion(_messages(SYSTEM, [request]), stream=True, max_tokens=tokens)
        times = [time.perf_counter() for _ in chunks][1:-1]
        return (len(times) - 1) / (times[-1] - times[0])


def _messages(system: str, said: Sequence[str]) -> Any:
    turns = ({"role": "assistant" if number % 2 else "user", "content": text} for number, text in enumerate(said))
    return [{"role": "system", "content": system}, *turns]
