"""Kith: a terminal assistant that gets to know you and runs entirely on your laptop.

The names exported here are the public API. They load on first use, so that importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from assistant.api import Assistant
    from assistant.core.errors import KithError
    from assistant.core.events import Changed, Corrected, Heard, Hit, Notice, Progress, Recalled, Replied, Token
    from assistant.core.profile import Profile
    from assistant.core.records import Fact
    from assistant.core.tasks import ListItem, Reminder
    from assistant.persona.people import Person
    from assistant.tasks.agenda.entry import AgendaEntry

__all__ = [
    "AgendaEntry",
    "Assistant",
    "Changed",
    "Corrected",
    "Fact",
    "Heard",
    "Hit",
    "KithError",
    "ListItem",
    "Notice",
    "Person",
    "Profile",
    "Progress",
    "Recalled",
    "Reminder",
    "Replied",
    "Token",
]

_MODULES = {"Assistant": "api", "KithError": "core.errors", "Profile": "core.profile", "Fact": "core.records"}
_MODULES |= {"Person": "persona.people", "AgendaEntry": "tasks.agenda.entry"}
_MODULES |= {"Reminder": "core.tasks", "ListItem": "core.tasks"}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES.get(name, 'core.events')}"), name)
