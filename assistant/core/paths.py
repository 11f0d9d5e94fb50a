"""Where things are on disk."""

import os
from pathlib import Path

from platformdirs import user_data_path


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
