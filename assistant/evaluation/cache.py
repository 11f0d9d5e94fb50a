"""Model outputs kept on disk, so that an evaluation pays for each only once."""

import hashlib
import json
import sqlite3
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, astuple
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from assistant.core.errors import InputError
from assistant.core.models import (
    Calibration,
    ChatModel,
    Labels,
    Message,
    ModelRole,
    Models,
    Sampling,
    Skill,
    Table,
    Verdict,
)


class Cache:
    """Values by the hash of a JSON key. Safe across threads and processes."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = threading.Lock()
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._db = sqlite3.connect(folder / "outputs.sqlite", timeout=120, check_same_thread=False)
            self._db.execute("PRAGMA journal_mode = WAL")
            self._db.execute("PRAGMA synchronous = NORMAL")
            self._db.execute("CREATE TABLE IF NOT EXISTS outputs (key BLOB PRIMARY KEY, value)")
        except (OSError, sqlite3.Error) as error:
            raise InputError(f"Can't keep a cache in {folder}: {error}. Delete it, or give another --cache.") from error

    def close(self) -> None:
        self._db.close()

    def each(self, label: object, inputs: Sequence[Any], compute: Callable[[list[Any]], Sequence[Any]]) -> list[Any]:
        """One output, bytes or JSON, for each input. Those that are missing are computed together."""
        keys = [hashlib.blake2b(json.dumps([label, one]).encode(), digest_size=16).digest() for one in inputs]
        with self._lock:
            query = "SELECT key, value FROM outputs WHERE key = ?"
            known = dict(row for key in set(keys) for row in self._db.execute(query, (key,)))
        if missing := {key: one for key, one in zip(keys, inputs, strict=True) if key not in known}:
            outputs = [out if isinstance(out, bytes) else json.dumps(out) for out in compute(list(missing.values()))]
            fresh = dict(zip(missing, outputs, strict=True))
            with self._lock, self._db:
                self._db.executemany("INSERT OR REPLACE INTO outputs VALUES (?, ?)", fresh.items())
            known |= fresh
        return [value if isinstance(value := known[key], bytes) else json.loads(value) for key in keys]

    def one(self, key: object, compute: Callable[[], Any]) -> Any:
        return self.each(key, [None], lambda _: [compute()])[0]


class CachedModels:
    """`Models` that look in the cache first. `names` tells one model of a role from another."""

    def __init__(self, models: Models, names: Mapping[ModelRole, str], cache: Cache) -> None:
        self._models, self._names, self._cache = models, names, cache

    def classify(self, table: Table, texts: Sequence[str]) -> list[Labels]:
        return self._models.classify(table, texts)

    def calibration(self, skill: Skill) -> Calibration:
        return self._models.calibration(skill)

    def known_calibration(self, skill: Skill) -> Calibration | None:
        return self._models.known_calibration(skill)

    def with_chat(self, id: str) -> "CachedModels":
        return CachedModels(self._models.with_chat(id), self._names, self._cache)

    def switch_chat(self, id: str) -> None:
        self._models.switch_chat(id)

    def has(self, role: ModelRole) -> bool:
        return self._models.has(role)

    def unload(self, *roles: ModelRole) -> None:
        self._models.unload(*roles)

    def chat(self) -> "_Chat":
        return _Chat(self._models.chat(), self._cache)

    def embedder(self) -> "_CachedEncoder":
        return self._encoder("embedder")

    def nli(self) -> "_CachedEncoder":
        return self._encoder("nli")

    def reranker(self) -> "_CachedEncoder":
        return self._encoder("reranker")

    def commonsense(self) -> "_CachedEncoder":
        return self._encoder("commonsense")

    def _encoder(self, role: ModelRole) -> "_CachedEncoder":
        load = getattr(self._models, role)
        return _CachedEncoder(self._names.get(role) or load().name, load, self._cache)


class _CachedEncoder:
    """Stands for any of the models that are not the chat model, and loads it only on a miss."""

    def __init__(self, name: str, load: Callable[[], Any], cache: Cache) -> None:
        self.name, self._load, self._cache = name, load, cache

    def embed_queries(self, texts: Sequence[str]) -> NDArray[np.float32]:
        return self._embed("embed_queries", texts)

    def embed_passages(self, texts: Sequence[str]) -> NDArray[np.float32]:
        return self._embed("embed_passages", texts)

    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Verdict]:
        found = self._cache.each((self.name, "judge"), pairs, lambda new: list(map(astuple, self._load().judge(new))))
        return [Verdict(*verdict) for verdict in found]

    def score(self, query: str, texts: Sequence[str]) -> list[float]:
        return self._cache.each((self.name, "score", query), texts, lambda new: self._load().score(query, new))

    def infer(self, head: str, relations: Sequence[str]) -> list[list[str]]:
        return self._cache.each((self.name, "infer", head), relations, lambda new: self._load().infer(head, new))

    def _embed(self, how: str, texts: Sequence[str]) -> NDArray[np.float32]:
        found = self._cache.each(
            (self.name, how), texts, lambda new: [v.tobytes() for v in getattr(self._load(), how)(new)]
        )
        return np.array([np.frombuffer(vector, np.float32) for vector in found], np.float32)


class _Chat:
    def __init__(self, model: ChatModel, cache: Cache) -> None:
        self._model, self._cache = model, cache
        self.name = model.name

    @property
    def context_tokens(self) -> int:
        return self._model.context_tokens

    def count_tokens(self, text: str) -> int:
        return self._model.count_tokens(text)

    def warm(self, messages: Sequence[Message]) -> None:
        """Nothing: the reply that it would prepare for may well be in the cache."""

    def clear(self) -> None:
        self._model.clear()

    def stream(self, messages: Sequence[Message], sampling: Sampling) -> Iterator[str]:
        yield from self._sampled(["stream"], messages, sampling, lambda: list(self._model.stream(messages, sampling)))

    def complete(self, messages: Sequence[Message], sampling: Sampling, prefix: str = "") -> str:
        key = ["complete", prefix]
        return str(self._sampled(key, messages, sampling, lambda: self._model.complete(messages, sampling, prefix)))

    def score(self, messages: Sequence[Message], options: Sequence[str], prefix: str = "") -> list[float]:
        key = (self.name, "score", list(map(astuple, messages)), list(options), prefix)
        return list(self._cache.one(key, lambda: self._model.score(messages, options, prefix)))

    def _sampled(self, key: list[str], messages: Sequence[Message], sampling: Sampling, run: Callable[[], Any]) -> Any:
        if sampling.temperature != 0 and sampling.seed is None:
            return run()
        return self._cache.one((self.name, key, list(map(astuple, messages)), asdict(sampling)), run)
