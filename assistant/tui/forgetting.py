"""Forgetting, from any screen: show what would go, ask, erase, and clear the screen of it."""

import re
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from textual.content import Content

from assistant.core.errors import InputError
from assistant.tui.attempts import toast
from assistant.tui.ink import MUTED, WARNING, ink, stack
from assistant.tui.shell import Shell
from assistant.tui.widgets.dialogs import Confirm, ConfirmSome, Wait
from assistant.tui.widgets.sheet import labelled

if TYPE_CHECKING:
    from assistant import Erasure

_KIND_WIDTH = 15


def _previewed(line: str) -> Content:
    """Ids are for the command line."""
    kind, _, text = line.partition(": ")
    return labelled(ink(re.sub(r" [0-9a-f]{8}$", "", kind).ljust(_KIND_WIDTH) + " ", MUTED), ink(text))


async def _agreed(app: Shell, planned: "Erasure") -> list[str] | None:
    """The ids of what was unticked, or None if nothing is to be forgotten."""
    title, warning = f"Forget {planned.describe()}?", ink("This erases them for good, and can't be undone.\n", WARNING)
    body = stack(warning, *map(_previewed, planned.preview()))
    if not planned.likely:
        return [] if await app.ask(Confirm(title, body, "forget")) else None
    options = [(one.text, one.reason) for one in planned.likely]
    unticked = await app.ask(ConfirmSome(title, body, "Likely to be meant too", options, "forget"))
    return None if unticked is None else [planned.likely[index].id for index in unticked]


async def forget(
    app: Shell,
    ids: Sequence[str] = (),
    matching: str | None = None,
    conversation: str | None = None,
    person: str | None = None,
) -> None:
    request, chat = partial(app.backend.memory.forget, ids, matching, conversation, person), app.chat
    if not (planned := await Wait("Looking").during(app, request(dry_run=True))):
        raise InputError("Nothing in memory matches that.")
    if (keep := await _agreed(app, planned)) is None:
        return
    if conversation == app.backend.chat.id:
        await chat.talk.change()
    await chat.talk.hush()
    erased = await Wait("Forgetting").during(app, request(keep=keep, dry_run=False))
    await chat.watcher.look()
    chat.talk.read_ahead()
    toast(app, f"Forgot {erased.describe()}.")
