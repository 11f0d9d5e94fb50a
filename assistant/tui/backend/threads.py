"""Awaiting blocking calls. The threads are daemons: Textual's own would hold up quitting until they ended."""

import asyncio
import queue
import threading
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import Future
from functools import partial, wraps
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


def _settle(future: "Future[T]", call: Callable[[], T]) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(call())
        except Exception as error:  # noqa: BLE001 (raised again where the call is awaited)
            future.set_exception(error)


def in_thread(call: Callable[[], T]) -> Awaitable[T]:
    future: Future[T] = Future()
    threading.Thread(target=_settle, args=(future, call), daemon=True).start()
    return asyncio.wrap_future(future)


def threaded(function: Callable[P, T]) -> Callable[P, Coroutine[Any, Any, T]]:
    """Turn a blocking function into a coroutine that runs it on a thread of its own."""

    @wraps(function)
    async def run(*args: P.args, **kwargs: P.kwargs) -> T:
        return await in_thread(partial(function, *args, **kwargs))

    return run


class Lane:
    """A thread that takes calls in order, for those that must not overlap."""

    def __init__(self) -> None:
        self._calls: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def run(self, call: Callable[[], T]) -> Awaitable[T]:
        future: Future[T] = Future()
        self._calls.put(partial(_settle, future, call))
        return asyncio.wrap_future(future)

    def close(self, patience: float) -> None:
        """Give the calls already made so many seconds to end."""
        self._calls.put(None)
        self._thread.join(patience)

    def _work(self) -> None:
        while call := self._calls.get():
            call()
            # Its arguments may be words that the user is about to have forgotten.
            del call
