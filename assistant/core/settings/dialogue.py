"""How Kith chooses a dialogue and a manner."""

from assistant.core.settings.section import Section


class DialogueSettings(Section):
    open_topics: bool = True
    """Whether Kith may bring up a topic of its own at a pause."""
