"""The installed models, loaded on first use and shared by the whole process."""

import copy
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

from assistant.core.errors import ModelError
from assistant.core.models import (
    ROLE_NAMES,
    Calibration,
    ChatModel,
    Commonsense,
    Embedder,
    Labels,
    ModelRole,
    Models,
    Nli,
    Reranker,
    Skill,
    Table,
)
from assistant.core.paths import model_folder
from assistant.core.settings import Settings
from assistant.inference.calibration import calibrate, known_calibration
from assistant.inference.catalog import ROLES, Entry
from assistant.inference.manifest import MANIFEST, verify
from assistant.inference.runtimes import start_runtime
from assistant.inference.sources import installed_source, location

# One lock for each role, so that loading the NLI model never holds up a reply.
_locks = {role: threading.Lock() for role in ROLES}
_loaded: dict[ModelRole, dict[tuple[object, ...], Any]] = {role: {} for role in ROLES}


def open_models(settings: Settings, folder: Path | None = None) -> Models:
    """Reads no file and imports no runtime."""
    return InstalledModels(settings, folder or model_folder())


class InstalledModels:
    def __init__(self, settings: Settings, folder: Path) -> None:
        self._settings = settings
        self._folder = folder
        self._embedder: Entry | None = None
        self._cache = folder / ".cache"
        """What is worked out once for each model. It never holds the user's words."""

    def classify(self, table: Table, texts: Sequence[str]) -> list[Labels]:
        from assistant.inference.classifier import classify

        return classify(table, texts, self.embedder() if self.has("embedder") else None, self._cache)

    def calibration(self, skill: Skill) -> Calibration:
        return calibrate(self, self._chat_identity(), skill, self._cache) if self.has("chat") else Calibration(False)

    def known_calibration(self, skill: Skill) -> Calibration | None:
        return known_calibration(self._chat_identity(), skill, self._cache) if self.has("chat") else Calibration(False)

    def with_chat(self, id: str) -> Models:
        other = copy.copy(self)
        other.switch_chat(id)
        return other

    def switch_chat(self, id: str) -> None:
        self._settings = self._settings.with_chat(id)

    def has(self, role: ModelRole) -> bool:
        return self._is_served(role) or installed_source(role, self._settings, self._folder) is not None

    def chat(self) -> ChatModel:
        return cast(ChatModel, self._get("chat"))

    def embedder(self) -> Embedder:
        return cast(Embedder, self._get("embedder"))

    def nli(self) -> Nli:
        return cast(Nli, self._get("nli"))

    def reranker(self) -> Reranker:
        return cast(Reranker, self._get("reranker"))

    def commonsense(self) -> Commonsense:
        return cast(Commonsense, self._get("commonsense"))

    def unload(self, *roles: ModelRole) -> None:
        for role in roles:
            with _locks[role]:
                if role == "chat":
                    # The object stays, so that whoever holds it restarts the one shared child.
                    for model in _loaded[role].values():
                        model.close()
                else:
                    _loaded[role].clear()

    def _is_served(self, role: ModelRole) -> bool:
        return role == "chat" and self._settings.models.served

    def _chat_identity(self) -> str:
        """Trust is earned by weights. Many a file is called model.gguf, and Ollama reuses a name for new ones."""
        if self._is_served("chat"):
            return str(self._get("chat").served_name())
        entry = self._source("chat")
        file = Path(entry.source)
        return f"{file} of {file.stat().st_size}" if entry.local and file.is_file() else entry.name

    def _get(self, role: ModelRole) -> Any:
        options = self._settings.models
        with _locks[role]:
            if self._is_served(role):
                from assistant.inference.server.chat import ServerChat

                if (options,) not in _loaded[role]:
                    _loaded[role][options,] = ServerChat(options)
                return _loaded[role][options,]
            entry = self._source(role)
            path = location(entry, self._folder)
            key: tuple[object, ...] = (path, options.threads)
            if role == "chat":
                key += (options.context_tokens, options.gpu_layers)
            if key not in _loaded[role]:
                if (path / MANIFEST).is_file():
                    entry = verify(path).entry
                _loaded[role][key] = start_runtime(entry, path, options)
            return _loaded[role][key]

    def _source(self, role: ModelRole) -> Entry:
        # A better embedder installed meanwhile waits for the next start: two models' vectors must never meet.
        entry = self._embedder if role == "embedder" else None
        entry = entry or installed_source(role, self._settings, self._folder)
        if entry is None:
            raise ModelError(f"No {ROLE_NAMES[role]} is installed in {self._folder}: run `kith models setup`.")
        if role == "embedder":
            self._embedder = entry
        return entry
