"""How Kith chooses a dialogue and a manner."""

from typing import Literal

from pydantic import Field

from assistant.core.settings.section import SettingsSection


class DialogueSettings(SettingsSection):
    open_topics: bool = True
    """Whether Kith may bring up a topic of its own at a pause."""
    clarify: bool = True
    """Whether Kith asks which one you mean when memory holds several."""
    style: Literal["neutral", "adaptive", "declared"] = "adaptive"
    """Whether tone and length stay the same, follow the traits that Kith estimates, or only those that you set."""
    time_zone: str = ""
    """The IANA time zone of new reminders, such as `Europe/Lisbon`; empty takes the computer's."""
    selector_model: str = ""
    """The chat model that chooses between dialogues, by its id in `kith models list`; empty takes the one in use."""
    selector_prompt: str = ""
    """Replaces the opening of the prompt that chooses between dialogues."""
    selector_turns: int = Field(default=40, ge=1, le=200)
    """The most turns of the conversation that the selector reads."""
    selector_tokens: int = Field(default=200, ge=20)
    """The most tokens of those turns that it reads. Each one is time spent waiting."""
    selector_information: str = ""
    """Anything else that the selector should know about you."""
    selector_temperature: float = Field(default=0.0, ge=0, le=2)
    """0 always takes the likeliest dialogue; more makes the topics that Kith opens vary."""
    selector_fallback: str = "chat"
    """The dialogue that is taken when a selection fails."""
