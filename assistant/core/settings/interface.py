"""The look of the terminal app."""

from assistant.core.settings.section import SettingsSection


class InterfaceSettings(SettingsSection):
    theme: str = "kith-dark"
    """`kith-dark`, `kith-light`, or any other theme that `/theme` lists."""
    open_day: bool = True
    """Whether the day's first start shows what is on, what was missed, and one thing to follow up."""
