"""The child process that holds the chat model. It answers requests in order, and hears cancellations meanwhile."""

import os
import queue
import threading
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from assistant.core.cancel import Cancel, Cancelled
from assistant.core.errors import ModelError
from assistant.core.models import Message, Sampling
from assistant.inference.catalog import Decoding
from assistant.inference.child import Packet, Parent

if TYPE_CHECKING:
    from assistant.inference.llama.engine import Engine

QUICK = ("count", "window")
"""Requests that need no context, and so need not wait for a reply in progress."""


def _load(options: Packet) -> "Engine":
    try:
        from assistant.inference.llama.engine import Engine
    except (ImportError, OSError, RuntimeError) as error:
        from assistant.core.installation import Installation

        mend = Installation.of_this_copy().rebuilding("llama-cpp-python")
        raise ModelError(f"llama.cpp can't be loaded ({error}): run {mend}.") from error
    decoding = Decoding(**options["decoding"])
    return Engine(Path(options["path"]), options["threads"], options["window"], options["gpu_layers"], decoding)


def _answer(engine: "Engine", request: Packet) -> Iterable[Any]:
    messages = [Message(**message) for message in request["messages"]]
    match request["op"]:
        case "window":
            return [engine.window]
        case "count":
            return [engine.count(request["text"])]
        case "tokens_read":
            return [engine.tokens_read]
        case "stream":
            return engine.stream(messages, Sampling(**request["sampling"]))
        case "complete":
            return [engine.complete(messages, Sampling(**request["sampling"]), request["prefix"])]
        case "score":
            return engine.score(messages, request["options"], request["prefix"])
        case "warm":
            engine.warm(messages)
        case "restore":
            engine.restore(request["file"] and Path(request["file"]))
        case "keep":
            return [engine.keep(messages, Path(request["file"]))]
        case "clear":
            engine.clear()
    return []


class _Worker:
    def __init__(self) -> None:
        self._parent = Parent()
        self._packets = self._parent.packets()
        self._options = next(self._packets)
        self._waiting: queue.SimpleQueue[Packet] = queue.SimpleQueue()
        self._cancels: dict[int, Cancel] = {}
        self._engine: Engine | None = None

    def run(self) -> None:
        threading.Thread(target=self._listen, daemon=True).start()
        try:
            self._engine = _load(self._options)
        except ModelError as error:
            self._parent.send({"error": str(error)})
            os._exit(1)
        while True:
            self._serve(self._engine, self._waiting.get())

    def _listen(self) -> None:
        for request in self._packets:
            if request["op"] == "cancel":
                self._cancels.get(request["id"], Cancel()).cancel()
                continue
            self._cancels[request["id"]] = Cancel()
            if self._engine and request["op"] in QUICK:
                self._serve(self._engine, request)
            else:
                self._waiting.put(request)

    def _serve(self, engine: "Engine", request: Packet) -> None:
        number = request["id"]
        try:
            with self._cancels[number].active() as cancel:
                cancel.check()
                for value in _answer(engine, request):
                    self._parent.send({"id": number, "value": value})
            self._parent.send({"id": number, "done": True})
        except Cancelled:
            pass
        except ModelError as error:
            self._parent.send({"id": number, "error": str(error)})
        finally:
            del self._cancels[number]


if __name__ == "__main__":
    _Worker().run()
