"""What is stored of a message: all of it but its secrets."""

from dataclasses import replace

from assistant.chat.attachments.parts import Attachment
from assistant.core.cancel import Cancel
from assistant.core.models import Models
from assistant.dialogue.thread import Thread
from assistant.persona.secrets import masked, masked_by_form


def without_secrets(models: Models, thread: Thread, text: str, attachment: Attachment) -> tuple[str, Attachment]:
    """An incognito conversation stores nothing, and so masks nothing."""
    if thread.incognito:
        return text, attachment
    # Stopping the reply must not lose the message, which is not stored yet.
    with Cancel().active():
        text = masked(models, text, thread.turns[-1].text if thread.turns else "")
    return text, replace(attachment, text=masked_by_form(attachment.text))
