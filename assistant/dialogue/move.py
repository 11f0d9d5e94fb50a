"""What the selector decided to do with a message."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Move:
    dialogue: str = "chat"
    """The name of the sub-dialogue that was chosen."""
    say: str | None = None
    """The whole reply, when code wrote it. The chat model is then not asked."""
    query: str | None = None
    """What to recall and answer, when that is more than the message: a request with its clarification."""
    ruled_out: tuple[str, ...] = ()
    """The ids of records that the user said they don't mean. They are not recalled for this reply."""
    instruction: str = ""
    """Guidance for the chat model for this one reply."""
    style: str = ""
    """Guidance on tone and length, which seldom changes."""
    follow_up: str = ""
    """A sentence written by code, added after the model's reply."""
    notices: tuple[str, ...] = ()
    """What the user should know besides the reply, such as a fault in a dialogue file."""
    may_tell_facts: bool = True
    """Whether the message may hold facts. A command or a slot's value does not."""
