"""Deleting a model from Kith's own folder."""

import shutil
from pathlib import Path

from filelock import FileLock, Timeout

from assistant.core.errors import InputError, ModelError
from assistant.core.models import ROLE_NAMES
from assistant.inference.listing import KITH, ModelEntry
from assistant.inference.manifest import MANIFEST


def remove(model: ModelEntry, folder: Path) -> None:
    """Only the commonsense model can go while it is in use: the chat model stands in for it."""
    path = folder / model.name
    if model.place != KITH:
        raise InputError(f"{model.name} is not Kith's to remove ({model.place}: {model.source}).")
    if not path.is_dir():
        raise InputError(f"{model.name} is not installed.")
    if model.in_use and model.role != "commonsense":
        how = "`kith models use NAME`" if model.role == "chat" else f"`kith config set models.{model.role} NAME`"
        raise InputError(f"{model.name} is the {ROLE_NAMES[model.role]} in use: first choose another, with {how}.")
    try:
        with FileLock(folder / ".setup.lock", timeout=0):
            if path.is_symlink():
                path.unlink()
                return
            # First, so that what a kill leaves is not taken for a model.
            (path / MANIFEST).unlink(missing_ok=True)
            shutil.rmtree(path)
    except Timeout as error:
        raise ModelError("Models are being set up: wait for that to end, and try again.") from error
    except OSError as error:
        raise ModelError(f"{path} can't be removed ({error.strerror}): close whatever is using it.") from error
