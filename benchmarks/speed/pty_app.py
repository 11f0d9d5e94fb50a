"""The real command in a pseudo-terminal."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

import pexpect
import psutil
import pyte
from processes import KITH

from assistant.core.records import Turn
from assistant.memory.store import Store

_READING_KEYS, TURN_BEGUN, TURN_ENDED = "\x1b[?2004h", " stop", " new line"
_ROWS, _COLUMNS = 60, 100
_ROWS_BELOW, _SCROLLBAR = 5, 2
_PATIENCE, _PATIENCE_FOR_A_KEY = 300, 30


def latest_turns(home: Path) -> list[Turn]:
    """Those of the latest conversation."""
    store = Store(home)
    activity = store.activity()
    return store.turns(max(activity, key=activity.__getitem__))


def _is_running(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return bool(process.status() != psutil.STATUS_ZOMBIE)
    return False


class App:
    def __init__(self, home: Path, code: str = KITH) -> None:
        self._home = home
        environment = os.environ | {"KITH_HOME": str(home), "TERM": "xterm-256color"}
        self.terminal = pexpect.spawn(
            sys.executable,
            ["-c", code],
            env=environment,
            dimensions=(_ROWS, _COLUMNS),
            encoding="utf-8",
            timeout=_PATIENCE,
        )
        self.terminal.delaybeforesend = None
        self._screen = pyte.Screen(_COLUMNS, _ROWS)
        self._stream = pyte.Stream(self._screen)
        self._unplayed: list[str] = []
        self._moments: list[float] = []
        self.terminal.logfile_read = self
        self.terminal.expect_exact(_READING_KEYS)

    def write(self, output: str) -> None:
        """Output is played onto the screen only when that is looked at, so as not to compete with the model."""
        self._unplayed.append(output)
        self._moments.append(time.perf_counter())

    def flush(self) -> None:
        pass

    @property
    def family(self) -> list[psutil.Process]:
        app = psutil.Process(self.terminal.pid)
        return [app, *app.children()]

    def megabytes(self) -> float:
        """Resident now, child included. Libraries that the two share are counted twice."""
        return float(sum(process.memory_info().rss for process in self.family) / 1e6)

    def rest(self, seconds: float) -> None:
        with suppress(pexpect.TIMEOUT):
            deadline = time.perf_counter() + seconds
            while (left := deadline - time.perf_counter()) > 0:
                self.terminal.read_nonblocking(1 << 16, left)

    def paste(self, text: str) -> None:
        self.terminal.send(f"\x1b[200~{text}\x1b[201~")

    def begin(self, text: str) -> None:
        self.paste(text)
        self.terminal.send("\r")
        self.terminal.expect_exact(TURN_BEGUN)

    def exchange(self, text: str) -> None:
        self.begin(text)
        self.terminal.expect_exact(TURN_ENDED)

    def enter(self) -> tuple[float, float]:
        """Send what was typed. Returns the seconds until the reply's first word is on screen, and until its last."""
        typed, began = len(self._unplayed), time.perf_counter()
        self.terminal.send("\r")
        while TURN_ENDED not in "".join(self._unplayed[typed:]).partition(TURN_BEGUN)[2]:
            self.terminal.read_nonblocking(1 << 16, _PATIENCE)
        # A reply that code wrote may be drawn after the keys' hints.
        with suppress(pexpect.TIMEOUT):
            while self.terminal.read_nonblocking(1 << 16, 0.2):
                pass
        self._play(typed)
        (before, _), shown = self._exchange(), {}
        for moment in list(self._moments):
            self._play(1)
            said, reply = self._exchange()
            if said != before and reply and not reply.startswith("thinking"):
                shown.setdefault(reply, moment - began)
        if not shown:
            raise SystemExit("\n".join(["No reply was shown:", *self._screen.display]))
        return min(shown.values()), shown[reply]

    def start_afresh(self) -> None:
        """Goes by the screen, since a welcome that is still in view need not be drawn again."""
        self.terminal.sendcontrol("n")
        for _ in range(_PATIENCE_FOR_A_KEY):
            self.rest(1)
            self._play(len(self._unplayed))
            if self._exchange() == ("", ""):
                return
        raise SystemExit("\n".join(["No new conversation was shown:", *self._screen.display]))

    def transcript(self) -> list[str]:
        return [turn.text for turn in latest_turns(self._home)]

    def close(self) -> None:
        """Waits for the child too, whose dying would slow whatever is measured next."""
        family = self.family
        for process in family:
            process.kill()
        self.terminal.wait()
        while any(map(_is_running, family)):
            time.sleep(0.01)
        self.terminal.close()

    def _exchange(self) -> tuple[str, str]:
        """The first line of the last message on screen, and the words of the reply to it."""
        said, reply = "", []
        for line in (line[:-_SCROLLBAR].rstrip() for line in self._screen.display[:-_ROWS_BELOW]):
            if line.startswith("  ❯ "):
                said, reply = line, []
            elif line.startswith("  ● ") or (reply and line.strip() and "↳" not in line):
                reply.append(line[4:])
        return said, " ".join(reply)

    def _play(self, count: int) -> None:
        self._stream.feed("".join(self._unplayed[:count]))
        del self._unplayed[:count], self._moments[:count]
