"""Starting the chat model from the opening that the last process kept, and keeping this one's for the next."""

import os
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from assistant.chat.window import Window
from assistant.core.models import Resumable
from assistant.core.opening import kept_opening, opening_file
from assistant.core.records import Turn, derived_id
from assistant.memory.home import Home


def kept_since(home: Home, system: str, turns: Sequence[Turn]) -> str | None:
    """The id of the turn that the kept opening goes on to after this system prompt, if it is one of these."""
    kept = kept_opening(home.folder) if isinstance(home.models.chat(), Resumable) else None
    return next((turn.id for turn in turns if kept == _file(home, system, [turn])), None) if kept else None


def resume(home: Home, window: Window, erased: str | None, *, keep: bool) -> None:
    """Have a fresh window read. `erased` is the store's marker from before the window was made."""
    if not isinstance(chat := home.models.chat(), Resumable):
        return
    if kept := kept_opening(home.folder):
        chat.restore(kept)
    messages = window.messages()
    target = _file(home, messages[0].content, window.turns)
    if not (keep and (draft := _draft(home, window, erased, target.parent))):
        return
    try:
        if chat.keep(messages, draft):
            # A forgetting since then has taken the draft with it.
            with suppress(OSError):
                draft.replace(target)
                for other in set(target.parent.iterdir()) - {target}:
                    other.unlink()
    finally:
        with suppress(OSError):
            draft.unlink()


def _file(home: Home, system: str, turns: Sequence[Turn]) -> Path:
    return opening_file(home.folder, derived_id(home.models.chat().name, system, turns[0].id if turns else ""))


def _draft(home: Home, window: Window, erased: str | None, folder: Path) -> Path | None:
    """An empty file, unless something in the window has been forgotten since it was read from the store."""
    with home.store.database.locked(), suppress(OSError):
        stored = home.store.get_many(Turn, [turn.id for turn in window.turns]).values()
        if home.store.marker("erased") == erased and list(map(_words, stored)) == list(map(_words, window.turns)):
            folder.mkdir(mode=0o700, exist_ok=True)
            descriptor, name = tempfile.mkstemp(".tmp", dir=folder)
            os.close(descriptor)
            return Path(name)
    return None


def _words(turn: Turn) -> tuple[str, str]:
    return turn.text, turn.attachment
