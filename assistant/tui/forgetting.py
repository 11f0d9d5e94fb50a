"""Forgetting, from any screen: show what would go, ask, erase, and clear the screen of it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from assistant.core.errors import InputError
from assistant.tui.attempts import toast
from assistant.tui.ink import MUTED, WARNING, ink, stack
from assistant.tui.widgets.dialogs import Confirm, Wait

if TYPE_CHECKING:
    from assistant.tui.app import KithApp


async def forget(
    app: "KithApp", ids: Sequence[str] = (), matching: str | None = None, conversation: str | None = None
) -> None:
    memory, chat = app.backend.memory, app.chat
    planned = await memory.forget(ids, matching, conversation, dry_run=True)
    if not planned:
        raise InputError("Nothing in memory matches that.")
    warning = ink("This erases them for good, and can't be undone.\n", WARNING)
    body = stack(warning, *(ink(line, MUTED) for line in planned.preview()))
    if not await app.push_screen_wait(Confirm(f"Forget {planned.describe()}?", body, "forget")):
        return
    if conversation == app.backend.chat.id:
        await chat.talk.change()
    await chat.talk.hush()
    erased = await Wait("Forgetting").during(app, memory.forget(ids, matching, conversation, dry_run=False))
    await chat.watch_over.look()
    chat.talk.read_ahead()
    toast(app, f"Forgot {erased.describe()}.")
