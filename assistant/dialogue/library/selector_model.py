"""The selector's own chat model, if the settings give it one."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from assistant.core.cancel import Cancel
from assistant.core.errors import KithError, ModelError
from assistant.memory.home import Home


@contextmanager
def selector_model(home: Home) -> Iterator[Home]:
    """The home as the selector sees it. Its model is wiped afterwards, so that it holds nothing to be forgotten."""
    id = home.settings.dialogue.selector_model
    if not id:
        yield home
        return
    models = home.models.with_chat(id)
    try:
        own = models.chat()
        try:
            yield replace(home, models=models)
        finally:
            # The conversation's own model keeps what it has read, and is wiped by whatever forgets.
            if not (home.models.has("chat") and own is home.models.chat()):
                with Cancel().active():
                    own.clear()
    except KithError as error:
        raise ModelError(f"The model in `dialogue.selector_model`, '{id}', can't be used. {error}") from error
