"""Loading a turn's models on another core, while this one imports the store's libraries."""

import atexit
import threading
from contextlib import suppress
from functools import partial
from importlib import import_module

from assistant.core.cancel import Cancel, Cancelled
from assistant.core.errors import KithError
from assistant.core.models import Models, Resumable
from assistant.core.opening import kept_opening
from assistant.core.paths import home_folder
from assistant.core.settings import load_settings
from assistant.dialogue.request import read_request
from assistant.inference.loader import open_models


def preload_models(message: str = "") -> None:
    """For the default home, and the message if it is known. Whatever is wrong is left for the turn to report."""
    with suppress(KithError):
        home = home_folder()
        settings = load_settings(home)
        models = open_models(settings)
        if not settings.models.served and isinstance(chat := models.chat(), Resumable):
            chat.restore(kept_opening(home))
        # Imports stay on this thread, since two that import at once can each find a module half made.
        import_module("assistant.inference.classifier")
        models.embedder()
        cancel = Cancel()
        loading = partial(_load_encoders, models, message, settings.chat.check_replies, cancel)
        (thread := threading.Thread(target=loading, name="head start", daemon=True)).start()
        # The last registered runs first. Python can crash if it shuts down around a thread in a native library.
        atexit.register(thread.join)
        atexit.register(cancel.cancel)


def _load_encoders(models: Models, message: str, checking: bool, cancel: Cancel) -> None:
    """A graph is loaded when it is first run. Only a reply about the user is sure to be checked by NLI."""
    with suppress(KithError, Cancelled), cancel.active():
        models.embedder().embed_queries([message])
        models.reranker().score("A", ["B"])
        if checking and message and read_request(models, message).asks_memory:
            models.nli().judge([("A", "B")])
