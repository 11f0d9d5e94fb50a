"""The chat model as the rest of Kith sees it: requests to a child process that is restarted if it dies."""

import itertools
import os
import queue
import threading
import weakref
from collections.abc import Generator, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from assistant.core.cancel import current_cancel
from assistant.core.errors import ModelError
from assistant.core.models import Message, Sampling
from assistant.inference.catalog import Decoding
from assistant.inference.child import Child, Packet, next_packet

MODEL_VARIABLE = "KITH_LOADED_MODEL"
"""Set in the child, so that a set-up in any process can tell that the model is in memory."""


class _Connection:
    """One life of the child. Replies are queued by request, so a stream left open blocks no other call."""

    def __init__(self, options: Packet) -> None:
        self._inboxes: dict[int, queue.SimpleQueue[Packet]] = {}
        self._ids = itertools.count()
        self._last: Packet | None = None
        # By default OpenMP's threads spin so long for each other that on a busy machine they do little else.
        env = {MODEL_VARIABLE: options["path"], "GOMP_SPINCOUNT": os.environ.get("GOMP_SPINCOUNT", "300")}
        self.child = Child("assistant.inference.llama.worker", self._receive, env)
        self.child.send(options)

    @property
    def alive(self) -> bool:
        return self._last is None and self.child.process.poll() is None

    def _receive(self, packet: Packet) -> None:
        if "id" not in packet:
            self._last = self._last or packet
            for waiting in list(self._inboxes.values()):
                waiting.put(self._last)
        elif inbox := self._inboxes.get(packet["id"]):
            inbox.put(packet)

    def tell(self, packet: Packet) -> None:
        """A request whose answer nobody waits for."""
        self.child.send(packet | {"id": next(self._ids), "messages": []})

    def request(self, packet: Packet) -> Generator[Any]:
        number = next(self._ids)
        inbox = self._inboxes[number] = queue.SimpleQueue()
        if self._last:
            inbox.put(self._last)
        reply: Packet = {}
        try:
            self.child.send(packet | {"id": number})
            while "value" in (reply := next_packet(inbox)):
                yield reply["value"]
        finally:
            del self._inboxes[number]
            if "done" not in reply:
                self.child.send({"op": "cancel", "id": number})
        if "ended" in reply:
            raise ModelError(
                f"The chat model's process stopped ({reply['ended']}). It restarts with your next message; "
                "if this recurs, lower `models.context_tokens` or run `kith doctor`."
            )
        if "error" in reply:
            raise ModelError(reply["error"])


class LlamaChat:
    def __init__(
        self, name: str, path: Path, threads: int, context_tokens: int, gpu_layers: int, decoding: Decoding
    ) -> None:
        self.name = name
        self._options = {"path": str(path), "threads": threads, "window": context_tokens, "gpu_layers": gpu_layers}
        self._options["decoding"] = asdict(decoding)
        self._lock = threading.Lock()
        self._connection: _Connection | None = None
        self._window = 0

    @property
    def pid(self) -> int | None:
        """The child's process id, while it runs."""
        connection = self._connection
        return connection.child.process.pid if connection and connection.alive else None

    @property
    def context_tokens(self) -> int:
        if not self._window:
            (self._window,) = self._request("window")
        return self._window

    def count_tokens(self, text: str) -> int:
        (count,) = self._request("count", text=text)
        return int(count)

    def stream(self, messages: Sequence[Message], sampling: Sampling) -> Iterator[str]:
        yield from self._request("stream", messages, sampling=asdict(sampling))

    def warm(self, messages: Sequence[Message]) -> None:
        if messages:
            list(self._request("warm", messages))

    def restore(self, file: Path | None) -> None:
        self._connected().tell({"op": "restore", "file": file and str(file)})

    def keep(self, messages: Sequence[Message], file: Path) -> bool:
        (kept,) = self._request("keep", messages, file=str(file))
        return bool(kept)

    def complete(self, messages: Sequence[Message], sampling: Sampling, prefix: str = "") -> str:
        return "".join(self._request("complete", messages, sampling=asdict(sampling), prefix=prefix))

    def score(self, messages: Sequence[Message], options: Sequence[str], prefix: str = "") -> list[float]:
        return list(self._request("score", messages, options=list(options), prefix=prefix)) if options else []

    def clear(self) -> None:
        if self.pid:
            list(self._request("clear"))

    def tokens_read(self) -> int:
        """How many tokens the child has evaluated so far. What its caches saved is not counted."""
        (count,) = self._request("tokens_read")
        return int(count)

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.child.stop()
            self._connection = None

    def _request(self, op: str, messages: Sequence[Message] = (), **arguments: Any) -> Generator[Any]:
        current_cancel().check()
        return self._connected().request({"op": op, "messages": [asdict(one) for one in messages], **arguments})

    def _connected(self) -> _Connection:
        with self._lock:
            if not (self._connection and self._connection.alive):
                self._connection = _Connection(self._options)
                weakref.finalize(self, self._connection.child.stop)
            return self._connection
