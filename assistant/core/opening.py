"""Where a home keeps what the chat model has read of a prompt's opening, so that the next process need not read it.

The file holds the profile's heart and the latest turns, as tokens.
"""

import shutil
from pathlib import Path

_FOLDER, _SUFFIX = "opening", ".state"


def opening_file(home: Path, key: str) -> Path:
    return home / _FOLDER / f"{key}{_SUFFIX}"


def kept_opening(home: Path) -> Path | None:
    return next((home / _FOLDER).glob(f"*{_SUFFIX}"), None)


def discard_opening(home: Path) -> None:
    if (home / _FOLDER).exists():
        shutil.rmtree(home / _FOLDER)
