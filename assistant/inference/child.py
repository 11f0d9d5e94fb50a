"""Child processes that talk in lines of JSON and end when their parent does.

They are plain subprocesses: multiprocessing can't spawn from inside Textual, and native libraries in this process
would write over its screen.
"""

import contextlib
import json
import os
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable, Iterator, Mapping
from typing import IO, Any, cast

from assistant.core.cancel import current_cancel

Packet = dict[str, Any]
LAST_WORDS_BYTES = 2000
_HANG_UP_SECONDS = 2


def next_packet(inbox: "queue.SimpleQueue[Packet]") -> Packet:
    """Wait for a packet, or raise `Cancelled` as soon as `current_cancel()` is thrown."""
    cancel = current_cancel()
    with cancel.interrupting(lambda: inbox.put({})):
        packet = inbox.get()
    cancel.check()
    # An empty packet is the wake-up of a token that was thrown just as its block ended.
    return packet or next_packet(inbox)


class Child:
    """The parent's end. `receive` is called on another thread with each packet, and last with `{"ended": why}`."""

    def __init__(self, module: str, receive: Callable[[Packet], None], env: Mapping[str, str] | None = None) -> None:
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (closed when the child ends)
        # -P keeps the current folder off the import path.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            # The log is read as UTF-8, and a library that prints what a Windows code page lacks would crash.
            env={**os.environ, "PYTHONIOENCODING": "utf-8:backslashreplace", **(env or {})},
            # Out of reach of Ctrl+C. A session of its own would also get its own share of Linux's CPU time, and
            # lowering its priority would then do nothing.
            process_group=0,
        )
        self._input = cast(IO[bytes], self.process.stdin)
        self._sending = threading.RLock()
        self._hung_up = threading.Event()
        threading.Thread(target=self._listen, args=(receive,), name=module, daemon=True).start()

    def send(self, packet: Packet) -> None:
        """A packet to a child that has died is dropped: `receive` hears of the death."""
        with self._sending, contextlib.suppress(OSError, ValueError):
            self._input.write(json.dumps(packet).encode() + b"\n")
            self._input.flush()

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        # In a Windows virtual environment that was only a launcher. The interpreter holds its files a moment longer.
        self._hung_up.wait(_HANG_UP_SECONDS)

    def _listen(self, receive: Callable[[Packet], None]) -> None:
        with cast(IO[bytes], self.process.stdout) as lines, self._log:
            for line in lines:
                if line.endswith(b"\n"):
                    receive(json.loads(line))
            self._hung_up.set()
            status = self.process.wait()
            self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - LAST_WORDS_BYTES))
            last_words = self._log.read().decode(errors="replace").strip().splitlines()[-1:]
        with self._sending, contextlib.suppress(OSError):
            self._input.close()
        if status < 0:
            receive({"ended": f"signal {-status}, {signal.strsignal(-status)}"})
        else:
            receive({"ended": ": ".join([f"exit status {status}", *last_words])})


def _die(kind: type[BaseException], error: BaseException | None, trace: Any) -> None:
    """A fault on any thread ends the child, so that the parent reports it instead of waiting for ever."""
    traceback.print_exception(kind, error, trace)
    print(f"{kind.__name__}: {' '.join(str(error).split())[:300]}", file=sys.stderr, flush=True)
    os._exit(1)


class Parent:
    """The child's end. Whatever libraries print goes to the log, not into the pipe."""

    def __init__(self) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        sys.excepthook = _die
        threading.excepthook = lambda failure: _die(*failure[:3])
        self._input = os.fdopen(os.dup(0), "rb")
        self._output = os.fdopen(os.dup(1), "wb")
        # On Windows, loading a library can block for as long as another thread waits on descriptor 0.
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._sending = threading.Lock()

    def send(self, packet: Packet) -> None:
        with self._sending:
            self._output.write(json.dumps(packet).encode() + b"\n")
            self._output.flush()

    def packets(self) -> Iterator[Packet]:
        """What the parent sends. When the parent is gone, so is this process, whatever it is doing."""
        for line in self._input:
            yield json.loads(line)
        os._exit(0)
