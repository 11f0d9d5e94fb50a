"""What Kith does while the user is idle."""

from typing import Literal

from pydantic import Field

from assistant.core.settings.section import SettingsSection


class FactSettings(SettingsSection):
    policy: Literal["caffeine", "nli-remove", "nli-recent", "all"] = "caffeine"
    """What is done with contradictory facts. The others are baselines for evaluations, and lose true facts."""
    mu: float = Field(default=0.8, gt=0, le=1)
    """The contradiction probability from which two facts are in conflict (Caffeine's μ)."""
    k: int = Field(default=20, ge=1)
    """How many facts are retrieved for a reply, before the token budget is applied (Caffeine's k)."""
    expand: bool = True
    """Whether commonsense inferences are drawn from new facts."""


class JobSettings(SettingsSection):
    idle_seconds: float = Field(default=20, gt=0)
    """How long after the last keystroke background work starts."""
    on_battery: bool = False
    """Whether work that needs the large models also runs on battery."""
