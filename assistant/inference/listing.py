"""The catalogue and the user's own models, with the state of each."""

from dataclasses import dataclass
from pathlib import Path

from assistant.core.models import ModelRole
from assistant.core.settings import Settings
from assistant.inference.catalog import ROLES, load_catalog
from assistant.inference.sources import installed_source, is_installed, sources_for


@dataclass(frozen=True)
class Listed:
    role: ModelRole
    name: str
    source: str
    licence: str
    download_mb: int
    installed: bool
    in_use: bool


def list_known(settings: Settings, folder: Path) -> list[Listed]:
    rows = []
    for role in ROLES:
        used = installed_source(role, settings, folder)
        if role == "chat" and (url := settings.models.server_url):
            rows.append(Listed(role, settings.models.server_model or "server", url, "", 0, False, True))
            used = None
        entries = [entry for entry in sources_for(role, settings) if entry.local]
        entries += [entry for entry in load_catalog().entries.values() if entry.role == role]
        for entry in entries:
            size, installed = 0 if entry.local else entry.download_mb, is_installed(entry, folder)
            rows.append(Listed(role, entry.name, entry.source, entry.licence, size, installed, entry == used))
    return rows
