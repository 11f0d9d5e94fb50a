"""What a server has: which of its models can chat, and which it relays to another machine.

The standard listing says neither, so Ollama's and LM Studio's own listings are asked for too.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from assistant.inference.child import Packet
from assistant.inference.server.endpoint import Endpoint, NonsenseError, RefusedError, is_local

OLLAMA_CLOUD = "ollama.com"
_CLOUD_TAG = re.compile(r":(?:[^/:]*-)?cloud$", re.IGNORECASE)
"""Ollama relays any name with such a tag, whether or not it lists that model."""
_NO_SUCH_PATH = 501


@dataclass(frozen=True)
class Offered:
    name: str
    chats: bool | None = None
    """None where the server doesn't say."""
    relayed_to: str = ""
    """The other machine that runs it."""
    loaded: bool = False
    takes_grammar: bool = False


def offered_by(endpoint: Endpoint) -> list[Offered]:
    """In the server's order."""
    listing = list(endpoint.call("models"))
    try:
        rows = listing[0]["data"] or []
        if rows and all(row.get("owned_by") == "llamacpp" for row in rows):
            return [Offered(str(row["id"]), takes_grammar=True) for row in rows]
        described = {model.name: model for model in [*_ollamas(endpoint)] or _lm_studios(endpoint)}
        return [described.get(row["id"]) or _undescribed(str(row["id"])) for row in rows]
    except (LookupError, TypeError, AttributeError, ValueError) as error:
        raise endpoint.nonsense() from error


def look_up(endpoint: Endpoint, name: str) -> Offered:
    """What is known of a model that the user named. It need not be listed, and the server need have no listing."""
    try:
        models = offered_by(endpoint)
    except (RefusedError, NonsenseError) as error:
        _unless_absent(error)
        models = []
    # Ollama ignores case, and takes a name with no tag for the latest.
    if found := [model for model in models if model.name.lower() in (name.lower(), f"{name.lower()}:latest")]:
        return found[0]
    if models and models[0].takes_grammar:
        return Offered(name, takes_grammar=True)
    if "models" not in _own(endpoint, "/api/tags"):
        return _undescribed(name)
    # Ollama has longer spellings too, which only it can resolve.
    return _ollama(name, _own(endpoint, "/api/show", {"model": name}))


def _undescribed(name: str) -> Offered:
    return Offered(name, relayed_to=OLLAMA_CLOUD if _CLOUD_TAG.search(name.strip()) else "")


def _ollamas(endpoint: Endpoint) -> Iterator[Offered]:
    for row in _own(endpoint, "/api/tags").get("models") or []:
        settled = "capabilities" in row or row.get("remote_host")
        yield _ollama(row["name"], row if settled else _own(endpoint, "/api/show", {"model": row["name"]}))


def _ollama(name: str, facts: Packet) -> Offered:
    abilities, remote = facts.get("capabilities"), str(facts.get("remote_host") or "")
    host = urlsplit(remote).hostname or remote
    relayed_to = _undescribed(name).relayed_to if not host or is_local(host) else host
    return Offered(name, "completion" in abilities if abilities else None, relayed_to)


def _lm_studios(endpoint: Endpoint) -> Iterator[Offered]:
    for row in _own(endpoint, "/api/v0/models").get("data") or []:
        chats = row["type"] in ("llm", "vlm") if "type" in row else None
        yield Offered(row["id"], chats, loaded=row.get("state") == "loaded")


def _own(endpoint: Endpoint, path: str, body: Packet | None = None) -> Packet:
    """The answer at a path that only one kind of server has. From any other kind, nothing."""
    try:
        answers: list[Any] = list(endpoint.call(path, body))
    except (RefusedError, NonsenseError) as error:
        _unless_absent(error)
        return {}
    return answers[0] if answers and isinstance(answers[0], dict) else {}


def _unless_absent(error: RefusedError | NonsenseError) -> None:
    """A server in trouble must not pass for one that relays nothing."""
    if isinstance(error, RefusedError) and error.status >= 500 and error.status != _NO_SUCH_PATH:
        raise error
