"""The look of the terminal app."""

from assistant.core.settings.section import Section


class InterfaceSettings(Section):
    theme: str = "kith-dark"
    """`kith-dark`, `kith-light`, or any other theme that `/theme` lists."""
