"""llama-cpp-python by itself, on Kith's weights and as many threads."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from llama_cpp import Llama
from processes import run_python
from rows import seconds

from assistant.core.paths import model_folder
from assistant.core.settings import load_settings
from assistant.inference.runtimes import thread_count
from assistant.inference.sources import installed_source, location

SYSTEM = "You are a helpful AI assistant."
# It may not stop early, and prints the time at which it had written its tokens.
SCRIPT = """
import sys, time
from llama_cpp import Llama
file, threads, tokens, text = sys.argv[1:]
model = Llama(file, n_ctx=4096, n_threads=int(threads), n_threads_batch=int(threads), verbose=False)
said = [{"role": "user", "content": text}]
model.create_chat_completion(said, max_tokens=int(tokens), temperature=0, logit_bias={model.token_eos(): -100})
print(time.time())
"""


class Bare:
    def __init__(self, home: Path, *, long_prompts: bool = False) -> None:
        """On a CPU, flash attention is faster for long prompts and slower for all else."""
        file, threads = _weights_and_threads(home)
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


class BareProcess:
    """A script that starts, loads the model, answers one message and exits."""

    def __init__(self, home: Path) -> None:
        self._file, self._threads = _weights_and_threads(home)
        self._vocabulary = Llama(str(self._file), vocab_only=True, verbose=False)

    def count(self, text: str) -> int:
        return max(1, len(self._vocabulary.tokenize(text.encode(), add_bos=False)))

    def whole(self, text: str, tokens: int) -> float:
        return seconds(run_python, SCRIPT, self._file, self._threads, tokens, text)

    def first_token(self, text: str) -> float:
        began = time.time()
        return float(run_python(SCRIPT, self._file, self._threads, 1, text)) - began


def _weights_and_threads(home: Path) -> tuple[Path, int]:
    settings = load_settings(home)
    entry = installed_source("chat", settings, model_folder())
    if entry is None:
        raise SystemExit("No chat model is installed: run `kith models setup`.")
    return next(location(entry, model_folder()).glob("*.gguf")), thread_count(settings.models)


def _messages(system: str, said: Sequence[str]) -> Any:
    turns = ({"role": "assistant" if number % 2 else "user", "content": text} for number, text in enumerate(said))
    return [{"role": "system", "content": system}, *turns]
