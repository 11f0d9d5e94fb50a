"""Installing and examining models. No store is opened, so this works on a damaged home, and starts at once."""

import os
from collections.abc import Generator
from pathlib import Path
from typing import TYPE_CHECKING, Self, get_args

from assistant.core.models import Table
from assistant.core.paths import home_folder, model_folder
from assistant.core.settings import Settings, load_settings
from assistant.inference.listing import ModelEntry, list_known
from assistant.inference.loader import open_models
from assistant.inference.setup import SetupEvent, SetupPlan, plan_setup, run_setup

if TYPE_CHECKING:
    from assistant.chat.skills import SkillReport
    from assistant.inference.report import RoleReport


class ModelSetup:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    @classmethod
    def open(cls, home: str | os.PathLike[str] | None = None) -> Self:
        """For the models that a home's settings call for."""
        return cls(load_settings(home_folder(home)))

    def models(self) -> list[ModelEntry]:
        return list_known(self._settings, model_folder())

    def plan(self, *, from_folder: Path | None = None, upgrade: bool = True, lighter: bool = True) -> SetupPlan:
        """What would be installed. Without `upgrade`, only roles that have no model are filled."""
        return plan_setup(self._settings, from_folder=from_folder, upgrade=upgrade, lighter=lighter)

    def install(self, plan: SetupPlan) -> Generator[SetupEvent, None, None]:
        """Carry out a plan. The labelled examples are then fitted, so that no first message waits for that."""
        from assistant.tasks.actions.clauses import fit_frames

        yield from run_setup(plan)
        if (models := open_models(plan.settings, plan.folder)).has("embedder"):
            yield SetupEvent("progress", "embedder", "Fitting the labelled examples")
            for table in get_args(Table):
                models.classify(table, ["A table is fitted when it is first used."])
            fit_frames(models)
            yield SetupEvent("installed", "embedder", "The labelled examples are fitted.")

    def check(self, *, run: bool = True) -> list["RoleReport"]:
        """What is in use for each role. With `run`, each model is also asked for known answers."""
        from assistant.inference.report import report_models

        return report_models(self._settings, run=run)

    def skills(self, *, run: bool = False) -> list["SkillReport"]:
        """What the chat model is trusted with. With `run`, the trials that are still to come are run now."""
        from assistant.chat.skills import report_skills

        return list(report_skills(open_models(self._settings), run=run))
