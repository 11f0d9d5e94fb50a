"""What is put in front of the chat model, and how it answers."""

from pydantic import Field

from assistant.core.settings.section import Section


class ChatSettings(Section):
    recall_tokens: int = Field(default=300, ge=0)
    """The most tokens of recalled material added to one message."""
    reply_tokens: int = Field(default=512, ge=1)
    """The longest reply, in tokens. A quarter of the model's context is the most that applies."""
    temperature: float = Field(default=0.3, ge=0, le=2)
    """How freely the chat model words a reply; 0 always takes the likeliest word."""
    careful: bool = False
    """Whether the model reasons in steps about what to look up and which memories matter, before it answers."""
    check_replies: bool = True
    """Whether a reply is checked against your facts and constraints, and corrected when it goes against one."""
