"""Whether work that nobody is waiting for would be in the user's way."""

from contextlib import suppress
from pathlib import Path

import psutil
from filelock import BaseFileLock, FileLock, Timeout


def on_battery() -> bool:
    try:
        battery = psutil.sensors_battery() if hasattr(psutil, "sensors_battery") else None
    except OSError:
        return False  # Some containers and virtual machines have no power supply to ask.
    return battery is not None and battery.power_plugged is False


def app_lock(home: Path) -> BaseFileLock:
    """Held by an open app, which does the idle work itself. The system lets go of it if the app is killed."""
    return FileLock(home / "app.lock", mode=0o600, blocking=False, thread_local=False)


def app_is_open(home: Path) -> bool:
    with suppress(Timeout), app_lock(home):
        return False
    return True
