"""Naming where something was said."""

from assistant.core.events import Hit
from assistant.core.records import Turn


def cited(name: str, place: str | None) -> str:
    """A file with its page or heading, if it has any."""
    return f"{name}, {place}" if place else name


def origin(found: Hit | Turn) -> str:
    """Who said it, or where in which file it stands."""
    document = (found.role if isinstance(found, Turn) else found.kind) == "document"
    return cited(found.speaker, found.external_id if document else None)
