"""Settings: flags beat the environment, which beats `config.toml`."""

import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import ValidationError

from assistant.core.errors import InputError
from assistant.core.settings.background import FactSettings, JobSettings
from assistant.core.settings.backups import BackupSettings
from assistant.core.settings.dialogue import DialogueSettings
from assistant.core.settings.interface import InterfaceSettings
from assistant.core.settings.models import ModelSettings
from assistant.core.settings.recall import ChatSettings
from assistant.core.settings.section import SettingsSection

CONFIG_FILE = "config.toml"
ENVIRONMENT = {"KITH_PRESET": "preset", "KITH_THREADS": "models.threads"}


class Settings(SettingsSection):
    preset: Literal["standard", "medium", "small"] = "standard"
    """Which set of models is used."""
    models: ModelSettings = ModelSettings()
    chat: ChatSettings = ChatSettings()
    facts: FactSettings = FactSettings()
    dialogue: DialogueSettings = DialogueSettings()
    jobs: JobSettings = JobSettings()
    backups: BackupSettings = BackupSettings()
    interface: InterfaceSettings = InterfaceSettings()

    def with_chat(self, id: str) -> "Settings":
        return self.model_copy(update={"models": self.models.model_copy(update=self.models.choosing(id))})


def load_settings(home: Path, overrides: Mapping[str, Any] | None = None) -> Settings:
    """Read a home's settings. `overrides` has dotted keys, such as `facts.mu`."""
    path = home / CONFIG_FILE
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.is_file() else {}
    except (tomllib.TOMLDecodeError, UnicodeDecodeError, OSError) as error:
        raise InputError(f"{path} can't be read as TOML: {error}. Mend or delete it.") from error
    variables = {key: name for name, key in ENVIRONMENT.items() if os.environ.get(name)}
    given = {key: os.environ[name] for key, name in variables.items()} | dict(overrides or {})
    for key, value in given.items():
        *sections, name = key.split(".")
        table = values
        for section in sections:
            table = table.setdefault(section, {})
            if not isinstance(table, dict):
                raise InputError(f"There is no setting '{key}': '{section}' is not a section.")
        table[name] = value
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(str(part) for part in problem["loc"])
        origin = "" if key in (overrides or {}) else f" (in {variables.get(key, path)})"
        if problem["type"] == "extra_forbidden":
            raise InputError(f"There is no setting '{key}'{origin}. `kith config` lists them.") from error
        raise InputError(f"Setting '{key}'{origin} can't be {problem['input']!r}: {problem['msg']}.") from error
