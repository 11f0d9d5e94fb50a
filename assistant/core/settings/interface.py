"""The look of the terminal app."""

from assistant.core.settings.section import Section


class InterfaceSettings(Section):
    theme: str = "textual-dark"
    """The name of a Textual theme."""
