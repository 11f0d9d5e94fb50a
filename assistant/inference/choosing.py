"""One home's choice of models: listing them, changing the chat model while running, and removing one."""

import difflib
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from assistant.core.errors import InputError, KithError
from assistant.core.models import ROLE_NAMES, Message, Models, Sampling
from assistant.core.paths import model_folder
from assistant.core.settings import Settings
from assistant.core.settings.models import SERVER
from assistant.inference.listing import ModelEntry, list_known, listed, listed_on_server
from assistant.inference.sources import sources_for


class ModelChoice:
    def __init__(self, home: Path, settings: Settings, models: Models) -> None:
        self._home, self.settings, self._models = home, settings, models

    def list(self) -> list[ModelEntry]:
        return list_known(self.settings, model_folder())

    def chat_name(self) -> str:
        options = self.settings.models
        if options.served:
            return options.server_model or next(row.name for row in self.list() if row.in_use)
        with suppress(KithError):
            return self._models.chat().name
        return ""

    def use(self, name: str) -> ModelEntry:
        """The model must answer once before the choice is saved. If it doesn't, all stays as it was."""
        from assistant.core.settings.editing import set_setting

        model = self._find(name)
        if model.role != "chat":
            raise InputError(
                f"{model.name} is no chat model. To make it the {ROLE_NAMES[model.role]} from the next start, "
                f"run `kith config set models.{model.role} {model.id}`."
            )
        if not model.ready:
            mend = f"run `kith config set models.chat {model.id}`, then `kith models setup`"
            raise InputError(model.note or f"{model.name} is not installed: {mend}.")
        # Two models may not fit in memory together. The old one starts again if it is needed.
        self._models.unload("chat")
        trial = self._models.with_chat(model.id)
        try:
            trial.chat().complete([Message("user", "Hello.")], Sampling(max_tokens=1))
            for key, value in self.settings.models.choosing(model.id).items():
                set_setting(self._home, f"models.{key}", str(value))
        except BaseException:
            trial.unload("chat")
            raise
        self.settings = self.settings.with_chat(model.id)
        self._models.switch_chat(model.id)
        return replace(model, in_use=True)

    def remove(self, name: str) -> ModelEntry:
        from assistant.inference.removing import remove

        model, folder = self._find(name), model_folder()
        # A setting may name it by its path.
        if any(row.in_use and Path(row.source).is_relative_to(folder / model.name) for row in self.list()):
            model = replace(model, in_use=True)
        if model.in_use and model.role == "commonsense":
            self._models.unload(model.role)
        remove(model, folder)
        return replace(model, installed=False, in_use=False)

    def _find(self, name: str) -> ModelEntry:
        """By its id, by a name that only one has, or by a path. One that is ready goes before one that is not."""
        rows, options, wanted = self.list(), self.settings.models, name.strip().casefold()
        named = [row for row in rows if wanted in (row.id.casefold(), row.name.casefold())]
        named = [row for row in named if row.ready] or named
        named = [row for row in named if row.id.casefold() == wanted] or named
        if len({row.id for row in named}) > 1:
            raise InputError(f"Several models are called {name}: give one of {', '.join(row.id for row in named)}.")
        if named:
            return named[0]
        if name.startswith(SERVER) and options.server_url:
            return listed_on_server(options, name.removeprefix(SERVER), in_use=False)
        if wanted and os.path.exists(os.path.expanduser(name)):  # noqa: PTH110, PTH111 (Path's raise on a bad name)
            return listed(sources_for("chat", self.settings.with_chat(name))[0], model_folder(), in_use=False)
        near = difflib.get_close_matches(wanted, [row.name for row in rows], 1)
        guess = f" Did you mean {near[0]}?" if near else ""
        trouble = next((f" {row.note}" for row in rows if row.id == SERVER + options.server_model and row.note), "")
        raise InputError(f"There is no model or file '{name}'.{guess} `kith models list` shows them all.{trouble}")
