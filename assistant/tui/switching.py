"""Changing the chat model in the middle of a conversation."""

from assistant.core.cancel import Cancel
from assistant.core.errors import InputError
from assistant.tui.shell import Shell
from assistant.tui.widgets.dialogs import Wait
from assistant.tui.widgets.entries import Note


async def switch_model(app: Shell, name: str) -> None:
    chat, backend = app.chat, app.backend
    if chat.talk.busy:
        raise InputError("Kith is replying. Wait for that, or stop it with Esc, and then change the model.")
    wait = Wait("Starting the model", stop := Cancel())
    with backend.resting():
        model = await wait.during(app, backend.chat.between_turns(lambda: backend.models.use(name, stop)))
    chat.transcript.add(Note(f"Now chatting with {model.name}."))
    chat.watcher.find_model()
    chat.talk.read_ahead()
