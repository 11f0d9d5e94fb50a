"""Where things are on disk."""

import os
import stat
from pathlib import Path

from platformdirs import user_data_path

from assistant.core.errors import InputError


def _resolve(given: str | os.PathLike[str] | None, variable: str, default: str) -> Path:
    chosen = given or os.environ.get(variable) or user_data_path("kith", appauthor=False) / default
    return Path(chosen).expanduser().absolute()


def home_folder(given: str | os.PathLike[str] | None = None) -> Path:
    """The folder of one person's settings and memory."""
    return _resolve(given, "KITH_HOME", "home")


def model_folder(given: str | os.PathLike[str] | None = None) -> Path:
    """The folder of models, which every home shares."""
    return _resolve(given, "KITH_MODELS", "models")


def timer_file(home: Path) -> Path:
    """It exists while `kith service` is installed for a home."""
    return home / "service.json"


def bundled(name: str) -> Path:
    """The `models` or `migrations` folder: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent.parent
    installed = package / "_bundled" / name
    return installed if installed.is_dir() else package.parent / name


def whereabouts(path: Path) -> Path:
    """One spelling for each place. A link to a file keeps its own name, as it does when its folder is read."""
    path = Path(os.path.expanduser(path))  # noqa: PTH111 (never raises)
    return Path(os.path.realpath(path)) if os.path.isdir(path) else Path(os.path.realpath(path.parent), path.name)  # noqa: PTH112


def regular_file(path: Path) -> tuple[Path, os.stat_result]:
    """Where a file that the user named is, and its status."""
    path = whereabouts(path)
    try:
        status = path.stat()
    except OSError as error:
        raise InputError(f"Can't read {path}: {error.strerror}.") from error
    if stat.S_ISDIR(status.st_mode):
        raise InputError(f"{path} is a folder. Give the name of a file.")
    if not stat.S_ISREG(status.st_mode):
        raise InputError(f"{path} is a pipe or a device. Save its content to a file, and give that.")
    return path, status
