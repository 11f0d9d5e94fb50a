"""What is put in front of the chat model, and how it answers."""

from pydantic import Field

from assistant.core.settings.section import Section


class ChatSettings(Section):
    recall_tokens: int = Field(default=300, ge=0)
    """The most tokens of recalled material added to one message."""
