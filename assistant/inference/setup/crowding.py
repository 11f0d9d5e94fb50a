"""Keeping a conversion and a chat model out of each other's memory, on a machine that can't hold both."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil

from assistant.inference.llama.chat import MODEL_VARIABLE

_LOOK_SECONDS = 1
CROWDED = (
    "This machine hasn't the memory to convert it beside the chat model: "
    "quit Kith, and run `kith models setup`, which keeps what was downloaded."
)


def is_loaded(chat_model: Path) -> bool:
    """Whether any Kith of this user's has the model's file or folder loaded."""
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if (file := process.environ().get(MODEL_VARIABLE)) and Path(file).is_relative_to(chat_model):
                return True
    return False


def when_loaded(chat_model: Path, give_way: Callable[[], object]) -> None:
    while not is_loaded(chat_model):
        time.sleep(_LOOK_SECONDS)
    give_way()
