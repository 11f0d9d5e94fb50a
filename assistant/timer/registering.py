"""Putting the timer in, taking it out, and saying how it stands."""

import os
import subprocess
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from assistant.core.errors import KithError
from assistant.core.paths import timer_file
from assistant.timer.schedulers import Command, Scheduler, scheduler_for
from assistant.timer.state import State, read_state, write_state

_PASSED_ON = ("KITH_MODELS", "KITH_PRESET", "KITH_THREADS")
_PATIENCE_SECONDS = 30


@dataclass(frozen=True)
class Status:
    scheduler: str
    installed: bool
    active: bool
    files: tuple[str, ...]
    last_look: datetime | None
    """When a tick last had something to do."""
    trouble: str


def install(home: Path) -> Scheduler:
    """If the scheduler refuses, nothing is left behind."""
    scheduler = scheduler_for(home)
    uninstall(home)
    environment = {name: os.environ[name] for name in _PASSED_ON if os.environ.get(name)}
    if "KITH_MODELS" in environment:
        environment["KITH_MODELS"] = str(Path(environment["KITH_MODELS"]).expanduser().absolute())
    write_state(home, State(environment=environment))
    try:
        for path, content in scheduler.files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        cause = next(filter(None, map(_failure, scheduler.start)), "")
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}"
    if cause:
        _remove_files(home, scheduler)
        raise KithError(f"The timer could not be registered with {scheduler.name} ({cause}). Nothing was installed.")
    return scheduler


def uninstall(home: Path) -> bool:
    """Whether there was anything to take out."""
    scheduler = scheduler_for(home)
    if not any(path.exists() for path in (*scheduler.files, timer_file(home))):
        return False
    if (cause := _failure(scheduler.stop)) and not _failure(scheduler.check):
        raise KithError(f"{scheduler.name} would not stop the timer ({cause}). It is still installed.")
    _remove_files(home, scheduler)
    return True


def status(home: Path) -> Status:
    scheduler, state = scheduler_for(home), read_state(home)
    files = tuple(str(path) for path in scheduler.files if path.exists())
    return Status(
        scheduler=scheduler.name,
        installed=bool(state and files),
        active=bool(state and files) and not _failure(scheduler.check),
        files=files,
        last_look=datetime.fromtimestamp(state.looked_at, UTC).astimezone() if state and state.looked_at else None,
        trouble=state.trouble if state else "",
    )


def _remove_files(home: Path, scheduler: Scheduler) -> None:
    for path in (*scheduler.files, timer_file(home)):
        try:
            if path.exists():
                path.unlink()
        except OSError as error:
            raise KithError(f"Can't remove {path}: {error.strerror}.") from error


def _failure(command: Command) -> str:
    """Why a command failed, or nothing."""
    try:
        done = subprocess.run(
            command, capture_output=True, text=True, errors="replace", timeout=_PATIENCE_SECONDS, check=False
        )
    except FileNotFoundError:
        return f"there is no {command[0]} here"
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    return (" ".join(done.stderr.split()) or f"{command[0]} failed") if done.returncode else ""
