"""Stopping work from another thread.

The token travels in a context variable, so that code between a job and its model need not pass it along.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")


class Cancelled(Exception):
    """Raised inside work that was asked to stop. Not a failure: the work can be done again later."""


class Cancel:
    """A one-way switch that any thread may throw."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._callbacks: list[Callable[[], None]] = []
        self.cancelled = False

    def cancel(self) -> None:
        with self._lock:
            self.cancelled = True
            callbacks = list(self._callbacks)
        for callback in callbacks:
            callback()

    def check(self) -> None:
        if self.cancelled:
            raise Cancelled

    @contextmanager
    def interrupting(self, callback: Callable[[], None]) -> Iterator[None]:
        """Have `callback` called, on the cancelling thread, if the switch is thrown during the block."""
        with self._lock:
            self.check()
            self._callbacks.append(callback)
        try:
            yield
        finally:
            with self._lock:
                self._callbacks.remove(callback)

    @contextmanager
    def active(self) -> Iterator["Cancel"]:
        """Make this the token that `current_cancel` returns during the block."""
        previous = _current.set(self)
        try:
            yield self
        finally:
            _current.reset(previous)

    def over(self, steps: Iterator[T]) -> Iterator[T]:
        """Run each step of a generator under this token, without leaking it to the consumer."""
        try:
            while True:
                with self.active():
                    try:
                        step = next(steps)
                    except StopIteration:
                        return
                yield step
        finally:
            getattr(steps, "close", lambda: None)()


_current: ContextVar[Cancel | None] = ContextVar("cancel", default=None)


def current_cancel() -> Cancel:
    """The token of the turn or job in progress; outside any, one that is never thrown."""
    return _current.get() or Cancel()
