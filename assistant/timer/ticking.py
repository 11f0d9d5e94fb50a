"""One tick of the timer. With nothing to do, it imports neither LanceDB nor a model's runtime."""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from assistant.core.cancel import Cancel, Cancelled
from assistant.core.errors import InputError, KithError
from assistant.core.paths import timer_file
from assistant.core.presence import app_is_open, on_battery
from assistant.timer.state import State, read_state, stamp, write_state

if TYPE_CHECKING:
    from assistant import Assistant

# Someone who has just run `kith ask` may well run it again, and should have the processor.
_QUIET_SECONDS = 120
# Some work falls due with no write: a plan lapses, a followed folder changes.
_WORK_AGAIN_SECONDS = 6 * 3600
_WATCH_SECONDS = 2.0


def _open(home: Path) -> "Assistant":
    from assistant import Assistant

    return Assistant.open(home)


def tick(home: Path, open_kith: Callable[[Path], "Assistant"] = _open, clock: Callable[[], float] = time.time) -> None:
    """Fire what is due; and on mains power, with the app closed, do the idle work."""
    if (state := read_state(home)) is None:
        raise InputError(f"The service is not installed for {home}. Run `kith service install`.")
    now, written = clock(), stamp(home)
    changed, due = written != state.written, state.next_due is not None and state.next_due <= now
    owed = changed or not state.worked or abs(now - state.worked_at) > _WORK_AGAIN_SECONDS
    work = owed and abs(now - written / 1e9) >= _QUIET_SECONDS and not _in_the_way(home)
    if not (changed or due or work):
        return
    for name, value in state.environment.items():
        os.environ.setdefault(name, value)
    # Work that fails is not tried again each minute.
    state = replace(state, looked_at=now, worked=work or not owed, worked_at=now if work else state.worked_at)
    try:
        with open_kith(home) as kith:
            try:
                if work and not _work(kith, home):
                    state = replace(state, worked=False)
            finally:
                try:
                    _fire(kith)
                finally:
                    state = _noted(state, kith, home)
    except KithError as error:
        _save(home, replace(state, trouble=str(error)))
        raise
    _save(home, replace(state, trouble=""))


def _in_the_way(home: Path) -> bool:
    return app_is_open(home) or on_battery()


def _fire(kith: "Assistant") -> None:
    from assistant.timer.notifying import announce

    kith.planner.take_due(lambda reminder: announce(reminder, kith.planner.now()))


def _work(kith: "Assistant", home: Path) -> bool:
    """Whether it was finished. No tick starts while this one runs, so reminders are fired from beside the work."""
    cancel, over = Cancel(), threading.Event()

    def watch() -> None:
        while not over.is_set():
            with suppress(KithError):  # It stays due, and the firing after the work reports why.
                _fire(kith)
            if _in_the_way(home) or not timer_file(home).exists():
                cancel.cancel()
            over.wait(_WATCH_SECONDS)

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        with cancel.active():
            kith.run_jobs()
    except Cancelled:
        return False
    finally:
        over.set()
        watcher.join()
    return True


def _noted(state: State, kith: "Assistant", home: Path) -> State:
    # The stamp is taken first, so that a reminder set in between shows as a change.
    written, due = stamp(home), kith.planner.next_due()
    return replace(state, written=written, next_due=due.timestamp() if due else None)


def _save(home: Path, state: State) -> None:
    if timer_file(home).exists():
        write_state(home, state)
