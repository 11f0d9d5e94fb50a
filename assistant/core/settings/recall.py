"""What is put in front of the chat model, and how it answers."""

from pydantic import Field

from assistant.core.settings.section import SettingsSection


class ChatSettings(SettingsSection):
    recall_tokens: int = Field(default=300, ge=0)
    """The most tokens of recalled material added to one message. Unless you set it, an able model gets more."""
    reply_tokens: int = Field(default=512, ge=1)
    """The longest reply, in tokens: at most a quarter of the context, which an able model gets unless you set this."""
    temperature: float = Field(default=0.3, ge=0, le=2)
    """How freely the chat model words a reply; 0 takes the likeliest word. Unless set, its makers' advice holds."""
    careful: bool = False
    """Whether the model first suggests more words to search for, for a question about your life."""
    check_replies: bool = True
    """Whether a reply is checked against what you said and your limits, and corrected when it fails."""
