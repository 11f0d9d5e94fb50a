"""The base of every group of settings."""

from pydantic import BaseModel, ConfigDict


class SettingsSection(BaseModel):
    """Frozen, refuses unknown keys, and takes each field's description from its docstring."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)
