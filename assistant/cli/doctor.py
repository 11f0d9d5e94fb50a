"""`kith doctor`: is the store sound, and which models are really in use."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from assistant.cli.output import AsJson, open_kith, say, say_json, say_table
from assistant.core.errors import KithError, StoreError

if TYPE_CHECKING:
    from assistant.chat.skills import SkillReport
    from assistant.memory.health import Check


def doctor(
    repair: Annotated[bool, typer.Option("--repair", help="Rebuild whatever is derived from the log.")] = False,
    quick: Annotated[bool, typer.Option("--quick", help="Check the models' files without running them.")] = False,
    calibrate: Annotated[bool, typer.Option("--calibrate", help="Run the chat model's outstanding trials.")] = False,
    as_json: AsJson = False,
) -> None:
    """Check the store and the models."""
    from assistant.core.paths import home_folder
    from assistant.core.settings import load_settings
    from assistant.inference.report import report_models

    repairs, checks = _examine_store(repair)
    models = report_models(load_settings(home_folder()), run=not quick)
    skills = _examine_skills(calibrate) if any(m.role == "chat" and m.ok for m in models) else []
    faults = [check.name for check in checks if not check.ok] + [f"{m.role} model" for m in models if not m.ok]
    if as_json:
        report = {"store": [asdict(check) for check in checks], "models": [asdict(model) for model in models]}
        report["skills"] = [asdict(skill) for skill in skills]
        say_json({"ok": not faults, "repairs": repairs, **report})
    else:
        for line in repairs:
            say(line)
        say_table(["store", "", ""], [(c.name, "ok" if c.ok else "broken", c.detail) for c in checks])
        say()
        say_table(
            ["role", "", "model", "licence", ""], [(m.role, m.status, m.model, m.licence, m.detail) for m in models]
        )
        if skills:
            say()
            say_table(["skill", "", ""], [(skill.skill, skill.status, skill.detail) for skill in skills])
    if faults:
        raise KithError(f"In need of attention: {', '.join(faults)}.")


def _examine_skills(calibrate: bool) -> list["SkillReport"]:
    from assistant.chat.skills import report_skills
    from assistant.core.paths import home_folder
    from assistant.core.settings import load_settings
    from assistant.inference.loader import open_models

    return list(report_skills(open_models(load_settings(home_folder())), run=calibrate))


def _examine_store(repair: bool) -> tuple[list[str], list["Check"]]:
    from assistant.memory import health

    try:
        with open_kith() as kith:
            return health.repair(kith._home) if repair else [], health.check(kith._home)
    except StoreError as error:
        mend = "The records themselves can't be rebuilt: move that folder aside, and import your latest export."
        detail = str(error).replace("Run `kith doctor --repair`.", mend) if repair else str(error)
        return [], [health.Check("records", False, detail)]
