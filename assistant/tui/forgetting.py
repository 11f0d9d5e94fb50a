"""Forgetting, from any screen: show what would go, ask, erase, and clear the screen of it."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from textual.content import Content

from assistant.core.errors import InputError
from assistant.tui.attempts import toast
from assistant.tui.ink import MUTED, WARNING, ink, stack
from assistant.tui.widgets.dialogs import Confirm, Wait
from assistant.tui.widgets.sheet import labelled

if TYPE_CHECKING:
    from assistant.tui.app import KithApp

_KIND_WIDTH = 13


def _previewed(line: str) -> Content:
    """Ids are for the command line."""
    kind, _, text = line.partition(": ")
    return labelled(ink(re.sub(r" [0-9a-f]{8}$", "", kind).ljust(_KIND_WIDTH) + " ", MUTED), ink(text))


async def forget(
    app: "KithApp", ids: Sequence[str] = (), matching: str | None = None, conversation: str | None = None
) -> None:
    memory, chat = app.backend.memory, app.chat
    planned = await Wait("Looking").during(app, memory.forget(ids, matching, conversation, dry_run=True))
    if not planned:
        raise InputError("Nothing in memory matches that.")
    warning = ink("This erases them for good, and can't be undone.\n", WARNING)
    body = stack(warning, *map(_previewed, planned.preview()))
    if not await app.ask(Confirm(f"Forget {planned.describe()}?", body, "forget")):
        return
    if conversation == app.backend.chat.id:
        await chat.talk.change()
    await chat.talk.hush()
    erased = await Wait("Forgetting").during(app, memory.forget(ids, matching, conversation, dry_run=False))
    await chat.watch_over.look()
    chat.talk.read_ahead()
    toast(app, f"Forgot {erased.describe()}.")
