"""Kith: a terminal assistant that gets to know you and runs entirely on your laptop.

The names exported here are the public API. They load on first use, so that importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from assistant.api.assistant import Assistant
    from assistant.api.conversations import ConversationEntry
    from assistant.api.head_start import preload_models
    from assistant.api.news import Change, News
    from assistant.api.setup import ModelSetup
    from assistant.core.agenda import AgendaEntry
    from assistant.core.errors import KithError
    from assistant.core.events import Changed, Corrected, Heard, Hit, Notice, Progress, Recalled, Replied, Source, Token
    from assistant.core.profile import Profile
    from assistant.core.records import Fact, Turn
    from assistant.core.tasks import ListItem, Reminder
    from assistant.inference.listing import ModelEntry
    from assistant.inference.setup import SetupEvent, SetupPlan
    from assistant.jobs.queue import JobStatus
    from assistant.memory.erasure import Erasure
    from assistant.memory.health import Check
    from assistant.persona.beliefs import Conflict, Explanation
    from assistant.persona.people import Person
    from assistant.persona.traits import TraitEstimate
    from assistant.transfer.documents import DocumentEntry, Folder
    from assistant.transfer.summary import ImportSummary

__all__ = [
    "AgendaEntry",
    "Assistant",
    "Change",
    "Changed",
    "Check",
    "Conflict",
    "ConversationEntry",
    "Corrected",
    "DocumentEntry",
    "Erasure",
    "Explanation",
    "Fact",
    "Folder",
    "Heard",
    "Hit",
    "ImportSummary",
    "JobStatus",
    "KithError",
    "ListItem",
    "ModelEntry",
    "ModelSetup",
    "News",
    "Notice",
    "Person",
    "Profile",
    "Progress",
    "Recalled",
    "Reminder",
    "Replied",
    "SetupEvent",
    "SetupPlan",
    "Source",
    "Token",
    "TraitEstimate",
    "Turn",
    "preload_models",
]

_MODULES = {
    "api.assistant": "Assistant",
    "api.conversations": "ConversationEntry",
    "api.head_start": "preload_models",
    "api.news": "Change News",
    "api.setup": "ModelSetup",
    "core.agenda": "AgendaEntry",
    "core.errors": "KithError",
    "core.events": "Changed Corrected Heard Hit Notice Progress Recalled Replied Source Token",
    "core.profile": "Profile",
    "core.records": "Fact Turn",
    "core.tasks": "ListItem Reminder",
    "inference.listing": "ModelEntry",
    "inference.setup": "SetupEvent SetupPlan",
    "jobs.queue": "JobStatus",
    "memory.erasure": "Erasure",
    "memory.health": "Check",
    "persona.beliefs": "Conflict Explanation",
    "persona.people": "Person",
    "persona.traits": "TraitEstimate",
    "transfer.documents": "DocumentEntry Folder",
    "transfer.summary": "ImportSummary",
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names.split():
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
