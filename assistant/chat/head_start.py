"""Loading a turn's models on another core, while this one imports the store's libraries."""

import threading
from contextlib import suppress
from importlib import import_module

from assistant.core.errors import KithError
from assistant.core.models import Models, Resumable
from assistant.core.opening import kept_opening
from assistant.core.paths import home_folder
from assistant.core.settings import load_settings
from assistant.dialogue.request import read_request
from assistant.inference.loader import open_models


def start_models(message: str = "") -> None:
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
        checking = settings.chat.check_replies
        threading.Thread(target=_load_encoders, args=(models, message, checking), name="head start").start()


def _load_encoders(models: Models, message: str, checking: bool) -> None:
    """A graph is loaded when it is first run. Only a reply about the user is sure to be checked by NLI."""
    with suppress(KithError):
        request = read_request(models, message)
        models.reranker().score("A", ["B"])
        if checking and message and request.asks_memory:
            models.nli().judge([("A", "B")])
