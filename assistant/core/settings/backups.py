"""The rolling backups."""

from pydantic import Field

from assistant.core.settings.section import SettingsSection


class BackupSettings(SettingsSection):
    keep: int = Field(default=7, ge=0)
    """How many backups are kept. With 0, Kith makes none by itself."""
    megabytes: float = Field(default=500, gt=0)
    """The most that they may take together. The newest is kept whatever its size."""
    hours: float = Field(default=1, ge=0)
    """How long after one backup the next is due, if anything has changed."""
