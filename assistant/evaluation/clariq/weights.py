"""The simulated user's weights on disk. A file is written whole or not at all."""

import pickle
from pathlib import Path
from typing import Any

import torch

from assistant.core.durable import replacing
from assistant.core.errors import InputError
from assistant.evaluation.clariq.network import Network


def save(path: Path, network: Network, **beside: Any) -> None:
    try:
        with replacing(path) as file:
            torch.save(network.packed() | beside, file)
    except (OSError, RuntimeError) as error:
        raise InputError(f"Can't write {path}: {error}. Make room, or give another --cache.") from error


def load(path: Path) -> tuple[Network, dict[str, Any]]:
    """The network, and what was saved beside it."""
    try:
        saved = torch.load(path, weights_only=True)
        return Network.unpacked(saved), {key: value for key, value in saved.items() if key != "weights"}
    except (OSError, EOFError, RuntimeError, LookupError, ValueError, pickle.UnpicklingError) as error:
        raise InputError(f"{path} is damaged. Delete it, and run `kith eval clariq --part train` again.") from error
