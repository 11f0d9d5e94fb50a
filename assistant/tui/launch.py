"""Starting and ending the app's process."""

import gc
import os
import sys
import tomllib
from contextlib import suppress
from typing import TYPE_CHECKING

from assistant.core.errors import InputError
from assistant.core.paths import home_folder

if TYPE_CHECKING:
    from assistant import Assistant

_CHILD_SECONDS = 0.3


def launch() -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError("The app needs a terminal. In a pipe or a script, use `kith ask`.")
    # How long Textual waits to tell Esc from the start of a sequence, in milliseconds. It reads this at import.
    os.environ.setdefault("ESCDELAY", "30")
    # Starting makes many objects and no garbage. The app turns the collector on again.
    gc.disable()
    from assistant.tui.app import KithApp

    app = KithApp(_open, _saved_theme())
    app.run()
    app.close_backend()
    _end_children()
    if app.failure:
        print(f"kith: {app.failure}", file=sys.stderr)
    sys.stdout.flush()
    sys.stderr.flush()
    # Threads may be deep in a native library, where Python would wait for them or crash as it shuts down. Every
    # write is atomic.
    os._exit(app.return_code or 0)


def _end_children() -> None:
    """They hold only models and scratch files. They would end by themselves, but a moment after the app."""
    import psutil

    children = psutil.Process().children()
    for child in children:
        with suppress(psutil.Error):
            child.kill()
    psutil.wait_procs(children, timeout=_CHILD_SECONDS)


def _open() -> "Assistant":
    from assistant import preload_models

    preload_models()
    from assistant import Assistant

    return Assistant.open()


def _saved_theme() -> str:
    """Read by hand, since the first paint can't wait for pydantic. A bad file is reported when the home opens."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        text = (home_folder() / "config.toml").read_text(encoding="utf-8-sig")
        return str(tomllib.loads(text)["interface"]["theme"])
    return ""
