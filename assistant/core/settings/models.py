"""Which models run, and how."""

from pydantic import Field

from assistant.core.settings.section import Section


class ModelSettings(Section):
    threads: int = Field(default=0, ge=0)
    """Threads for each model; 0 takes the number of physical cores."""
