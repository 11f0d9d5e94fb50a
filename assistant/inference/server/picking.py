"""Which of a server's models is sent the user's words."""

from assistant.core.errors import InputError, ModelError
from assistant.core.models import Message, Sampling
from assistant.inference.server.completions import CompletionRequest, request_completion
from assistant.inference.server.endpoint import Endpoint, RefusedError
from assistant.inference.server.offer import Offered, look_up, offered_by


def pick_model(endpoint: Endpoint, name: str) -> Offered:
    """The one named, if it may be used. With no name, the first that chats and is not relayed, a loaded one if any."""
    if not name:
        return _default(endpoint)
    model = look_up(endpoint, name)
    if model.chats is False:
        raise InputError(f"The server's model '{name}' can't chat: choose another with `kith models use`.")
    if model.relayed_to:
        endpoint.require_consent(model.relayed_to, f"The server relays '{name}' to {model.relayed_to}, which")
    return model


def _default(endpoint: Endpoint) -> Offered:
    models = [model for model in offered_by(endpoint) if model.chats is not False and not model.relayed_to]
    if not models:
        raise ModelError(
            "The chat server lists no chat model that it runs itself: load one there, or set `models.server_model`."
        )
    models.sort(key=lambda model: not model.loaded)
    return next((model for model in models[:-1] if model.chats or _answers(endpoint, model)), models[-1])


def _answers(endpoint: Endpoint, model: Offered) -> bool:
    """Where the server doesn't say what a model is, an embedder shows itself by refusing."""
    try:
        list(
            request_completion(endpoint, model, CompletionRequest([Message("user", "Hello.")], Sampling(max_tokens=1)))
        )
    except RefusedError:
        return False
    return True
