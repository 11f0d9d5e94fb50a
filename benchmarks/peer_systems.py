"""Kith and mem0 behind one small interface, and the processes that mem0 needs."""

import itertools
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

from assistant import Assistant
from assistant.core.models import Embedder
from assistant.core.records import USER
from assistant.core.settings import load_settings
from assistant.evaluation.counting import CallCounter
from assistant.evaluation.run import import_messages
from assistant.inference.loader import open_models

Messages = Sequence[Mapping[str, str]]

LOOPBACK = "127.0.0.1"
# mem0's instructions alone take about 8,000 tokens.
CONTEXT_TOKENS = 12288
# What a child needs of the environment. API keys, base URLs and proxies are not among it.
_INHERITED = ("PATH", "HOME", "USERPROFILE", "SYSTEMROOT", "TMPDIR", "TEMP", "OMP_NUM_THREADS", "FASTEMBED_CACHE_PATH")


class Kith:
    def __init__(self, jobs: Sequence[str] | None, settings: Mapping[str, Any]) -> None:
        self._jobs, self._settings = jobs, settings
        with tempfile.TemporaryDirectory() as empty:
            self._counter = CallCounter(open_models(load_settings(Path(empty), settings)))
        self.notes: list[str] = []

    @property
    def calls(self) -> int:
        return self._counter.calls

    @contextmanager
    def fresh(self) -> Iterator[None]:
        with (
            tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
            Assistant.open(folder, settings=self._settings, _models=self._counter.models) as self._kith,
        ):
            yield

    def add(self, messages: Messages) -> None:
        import_messages(self._kith, messages)
        self._kith.run_jobs(only=self._jobs)

    def beliefs(self, history: bool) -> list[str]:
        return [f.text for f in self._kith.facts(history) if f.speaker == USER and f.origin != "inferred"]

    def search(self, query: str, k: int, now: datetime) -> set[str]:
        return {hit.external_id or "" for hit in self._kith.recall(query, k, ["turn"], now)}


class Mem0:
    """A memory is credited with every turn of the call that made it."""

    def __init__(self, worker: "subprocess.Popen[str]", embedder: Embedder, *, infer: bool, batch: int) -> None:
        self._worker, self._embedder, self._infer, self._batch = worker, embedder, infer, batch if infer else 1
        self._ever: set[str] = set()
        self.calls = 0
        self.notes: list[str] = []

    @contextmanager
    def fresh(self) -> Iterator[None]:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            about, self._ever = self._ask("open", folder=folder), set()
            self.notes = self.notes or [json.dumps(about)]
            yield
            self._ask("close")

    def add(self, messages: Messages) -> None:
        for _, group in itertools.groupby(messages, lambda message: message["conversation"]):
            conversation = list(group)
            for start in range(0, len(conversation), self._batch):
                self._add(conversation[start : start + self._batch])

    def _add(self, batch: Messages) -> None:
        said = [{"role": m["role"], "content": (f"{m['name']}: " if "name" in m else "") + m["content"]} for m in batch]
        metadata = {"created_at": batch[0]["at"], "turns": [message.get("id", "") for message in batch]}
        result = self._ask("add", messages=said, metadata=metadata, infer=self._infer)
        self.calls += len(result["answers"])
        if self._infer:
            self.notes.append(json.dumps({"said": [message["content"] for message in said], **result}))
            self._ever.update(self.beliefs(history=False))

    def beliefs(self, history: bool) -> list[str]:
        return sorted({*self._ask("memories"), *(self._ever if history else ())})

    def search(self, query: str, k: int, now: datetime) -> set[str]:
        """Only mem0's hosted version takes a reference date."""
        return {id for turns in self._ask("search", query=query, k=k) for id in turns}

    def _ask(self, op: str, **arguments: Any) -> Any:
        assert self._worker.stdin
        assert self._worker.stdout
        packet: Any = {"op": op, **arguments}
        while True:
            print(json.dumps(packet), file=self._worker.stdin, flush=True)
            if not (line := self._worker.stdout.readline()):
                sys.exit("mem0's process stopped. Its error is above.")
            if "result" in (reply := json.loads(line)):
                return reply["result"]
            embed = self._embedder.embed_queries if reply["query"] else self._embedder.embed_passages
            packet = embed(reply["embed"]).tolist()


@contextmanager
def chat_server(gguf: Path, threads: int) -> Iterator[str]:
    """llama-cpp-python's server on a free loopback port. It keeps its last prompt's start, as Kith's child does."""
    with socket.socket() as free:
        free.bind((LOOPBACK, 0))
        port = free.getsockname()[1]
    options = {"model": gguf, "host": LOOPBACK, "port": port, "n_ctx": CONTEXT_TOKENS}
    options |= {"n_threads": threads, "n_threads_batch": threads, "logits_all": False, "verbose": False}
    flags = [part for name, value in options.items() for part in (f"--{name}", str(value))]
    with _child([sys.executable, "-m", "llama_cpp.server", *flags], {}, stdout=subprocess.DEVNULL) as server:
        while not _listens(port):
            if server.poll() is not None:
                sys.exit("The chat server stopped. It needs `pip install 'llama-cpp-python[server]'`.")
            time.sleep(0.5)
        yield f"http://{LOOPBACK}:{port}/v1"


@contextmanager
def mem0_worker(python: Path, url: str, dimensions: int) -> Iterator["subprocess.Popen[str]"]:
    command = [str(python), "-I", str(Path(__file__).with_name("peer_worker.py")), url, str(dimensions)]
    with tempfile.TemporaryDirectory() as folder:
        private = {"MEM0_TELEMETRY": "False", "MEM0_DIR": folder, "HF_HUB_OFFLINE": "1", "ORT_DISABLE_TELEMETRY": "1"}
        with _child(command, private, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as worker:
            yield worker


@contextmanager
def _child(command: list[str], variables: Mapping[str, str], **pipes: Any) -> Iterator["subprocess.Popen[str]"]:
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ} | dict(variables)
    with subprocess.Popen(command, env=environment, text=True, **pipes) as child:
        try:
            yield child
        finally:
            child.kill()


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0
