"""The library: Kith's own dialogues, and those in the home's `dialogues` and `services` folders."""

from dataclasses import dataclass
from pathlib import Path

from assistant.core.errors import InputError
from assistant.dialogue.library.acquainting import Acquainting
from assistant.dialogue.library.catching_up import CatchingUp
from assistant.dialogue.library.conflicts import Conflicts
from assistant.dialogue.library.custom import Custom
from assistant.dialogue.library.dialogue import Dialogue
from assistant.dialogue.library.forgetting import Forgetting
from assistant.dialogue.library.remembering import Remembering
from assistant.dialogue.library.talk import Chat, MemoryQuestion
from assistant.dialogue.library.tasks import Task
from assistant.dialogue.tasks.open_tasks import OpenTasks
from assistant.dialogue.tasks.service import Service
from assistant.dialogue.tasks.table.files import unused_columns
from assistant.dialogue.tasks.table.service import TableService
from assistant.memory.home import Home
from assistant.persona.traits import Traits

_OWN = ("forget", "remember", "conflict", "catch-up", "acquaint", "memory", "chat", "topics", "clarify")
_ACTIONS = ("reminders", "lists")


@dataclass(frozen=True)
class Library:
    dialogues: dict[str, Dialogue]
    """In the order in which they get to claim a message."""
    services: dict[str, Service]
    problems: tuple[str, ...]
    """Why some of the user's files, or columns of them, are left out."""


def file_stamps(home: Home) -> list[tuple[Path, int]]:
    """Changes whenever one of the user's files does."""
    paths = [*home.folder.glob("dialogues/*.toml"), *home.folder.glob("services/*/*")]
    return sorted((path, path.stat().st_mtime_ns if path.exists() else 0) for path in paths)


def load_library(home: Home, open_tasks: OpenTasks) -> Library:
    services: dict[str, Service] = {}
    customs: dict[str, Dialogue] = {}
    problems = []
    folders = [path for path in home.folder.glob("services/[!.]*") if path.is_dir()]
    for path in (*sorted(folders), *sorted(home.folder.glob("dialogues/[!.]*.toml"))):
        name = path.name if path in folders else path.stem
        try:
            if name in (*_OWN, *_ACTIONS, *services):
                raise InputError(f"{path}: there is already a dialogue called '{name}'. Rename it.")
            if path in folders:
                service = TableService(home, path)
                problems += unused_columns(path, service.schema)
                services[name] = service
            else:
                customs[name] = Custom(path)
        except InputError as error:
            problems.append(f"{error} It is left out until that is mended.")
    tasks = [Task(name, services, open_tasks, Traits(home)) for name in services]
    about_memory = [Forgetting(home), Remembering(home), Conflicts(home), CatchingUp(home), Acquainting(home)]
    ordered = [*customs.values(), *about_memory, *tasks, MemoryQuestion(), Chat()]
    dialogues = {dialogue.name: dialogue for dialogue in ordered}
    if (fallback := home.settings.dialogue.selector_fallback) not in (*dialogues, *_ACTIONS):
        problems.append(f"dialogue.selector_fallback names '{fallback}', which is none of {', '.join(dialogues)}.")
    return Library(dialogues, services, tuple(problems))
