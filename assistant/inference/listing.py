"""The catalogue, the user's own models, other programs' and the server's, with the state of each."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from assistant.core.errors import KithError, ModelError
from assistant.core.models import ModelRole
from assistant.core.settings import Settings
from assistant.core.settings.models import SERVER, ModelSettings
from assistant.inference.catalog import ROLES, Entry, load_catalog
from assistant.inference.elsewhere import found_elsewhere
from assistant.inference.manifest import MANIFEST, read_manifest
from assistant.inference.sources import OWN_LICENCE, installed_source, is_installed, sources_for

KITH, OWN, SERVED = "Kith", "your files", "server"
LISTING_SECONDS = 10
"""A list is not worth the long wait that a reply is."""


@dataclass(frozen=True)
class ModelEntry:
    role: ModelRole
    name: str
    source: str
    licence: str
    download_mb: int
    installed: bool
    in_use: bool
    id: str
    """Tells it from any other of its name."""
    place: str
    """Whose it is."""
    note: str = ""
    """What is wrong with it, or to be known before choosing it."""

    @property
    def in_catalogue(self) -> bool:
        return self.place == KITH

    @property
    def ready(self) -> bool:
        return self.installed or self.place == SERVED


def list_known(settings: Settings, folder: Path) -> list[ModelEntry]:
    rows = list(_served(settings.models)) if settings.models.server_url else []
    for role in ROLES:
        own = list(_on_disk(role, settings, folder))
        rows += [replace(row, in_use=False) for row in own] if role == "chat" and settings.models.served else own
    return rows


def listed(entry: Entry, folder: Path, *, in_use: bool) -> ModelEntry:
    size, installed = 0 if entry.local else entry.download_mb, is_installed(entry, folder)
    id, place = (entry.source, OWN) if entry.local else (entry.name, KITH)
    return ModelEntry(entry.role, entry.name, entry.source, entry.licence, size, installed, in_use, id, place)


def listed_on_server(options: ModelSettings, name: str, *, in_use: bool, note: str = "") -> ModelEntry:
    return ModelEntry("chat", name or SERVED, options.server_url, "", 0, False, in_use, SERVER + name, SERVED, note)


def _on_disk(role: ModelRole, settings: Settings, folder: Path) -> Iterator[ModelEntry]:
    found = {str(one.path): one for one in found_elsewhere()} if role == "chat" else {}
    try:
        entries = [entry for entry in sources_for(role, settings) if entry.local and entry.source not in found]
        used = installed_source(role, settings, folder)
    except KithError as error:
        # The list is where a setting that names nothing gets mended.
        entries, used, named = [], None, getattr(settings.models, role)
        yield ModelEntry(role, Path(named).name, named, "", 0, False, False, named, OWN, str(error))
    entries += [entry for entry in load_catalog().entries.values() if entry.role == role]
    yield from (listed(entry, folder, in_use=entry == used) for entry in entries)
    yield from _left_over(role, folder, {entry.name for entry in entries})
    for source, one in found.items():
        in_use = used is not None and used.source == source
        yield ModelEntry(role, one.name, source, OWN_LICENCE, 0, True, in_use, one.id, one.place)


def _left_over(role: ModelRole, folder: Path, known: Collection[str]) -> Iterator[ModelEntry]:
    """What Kith made from checkpoints that the settings no longer name."""
    for path in sorted(manifest.parent for manifest in folder.glob(f"*/{MANIFEST}")):
        with suppress(ModelError):
            if path.name not in known and (entry := read_manifest(path).entry).role == role:
                yield ModelEntry(role, path.name, entry.source, entry.licence, 0, True, False, str(path), KITH)


def _served(options: ModelSettings) -> Iterator[ModelEntry]:
    from assistant.inference.server.endpoint import Endpoint
    from assistant.inference.server.offer import Offered, offered_by
    from assistant.inference.server.picking import pick_model

    models: list[Offered] = []
    used, trouble = options.server_model, ""
    try:
        endpoint = Endpoint(options.model_copy(update={"server_timeout": min(options.server_timeout, LISTING_SECONDS)}))
        models = [model for model in offered_by(endpoint) if model.chats is not False]
        used = pick_model(endpoint, used).name
    except KithError as error:
        trouble = str(error)
    if used not in [model.name for model in models]:
        yield listed_on_server(options, used, in_use=options.served, note=trouble)
    for model in models:
        relayed = model.relayed_to and f"It runs at {model.relayed_to}, which `models.server_consent` must name."
        yield listed_on_server(options, model.name, in_use=options.served and model.name == used, note=relayed)
