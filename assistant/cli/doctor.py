"""`kith doctor`: is the store sound, and which models are really in use."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from assistant.cli.output import SHORT_ID, AsJson, open_kith, say, say_json, say_table
from assistant.core.errors import KithError, StoreError

if TYPE_CHECKING:
    from assistant import Check
    from assistant.memory.repair import Missing


def doctor(
    repair: Annotated[bool, typer.Option("--repair", help="Salvage a damaged store, and rebuild its search.")] = False,
    quick: Annotated[bool, typer.Option("--quick", help="Check the models' files without running them.")] = False,
    calibrate: Annotated[bool, typer.Option("--calibrate", help="Run the chat model's outstanding trials.")] = False,
    as_json: AsJson = False,
) -> None:
    """Check the store and the models."""
    from assistant import ModelSetup

    repairs, lost, checks = _examine_store(repair)
    setup = ModelSetup.open()
    models = setup.check(run=not quick)
    skills = setup.skills(run=calibrate) if any(m.role == "chat" and m.ok for m in models) else []
    faults = [check.name for check in checks if not check.ok] + [f"{m.role} model" for m in models if not m.ok]
    if as_json:
        report = {"store": [asdict(check) for check in checks], "models": [asdict(model) for model in models]}
        report["skills"] = [asdict(skill) for skill in skills]
        missing = [asdict(record) for record in lost]
        say_json({"ok": not faults, "repairs": repairs, "missing": missing, **report})
    else:
        for line in (*repairs, *_losses(lost)):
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


def _examine_store(repair: bool) -> tuple[Sequence[str], Sequence["Missing"], list["Check"]]:
    """What was repaired, what is lost, and how the store now stands."""
    from assistant import Assistant, Check

    repaired = None
    try:
        repaired = Assistant.repair(None) if repair else None
        with open_kith() as kith:
            checks = kith.check()
    except StoreError as error:
        checks = [Check("records", False, str(error))]
    return (repaired.done, repaired.missing, checks) if repaired else ((), (), checks)


def _losses(missing: Sequence["Missing"]) -> Iterator[str]:
    for record in missing:
        if record.kind == "conversation":
            yield f"Missing: the title of conversation {record.id[:SHORT_ID]}."
        elif record.id:
            yield f"Missing: {record.kind or 'record'} {record.id[:SHORT_ID]}. {' '.join(record.text.split())}".strip()
    if unnamed := sum(not record.id for record in missing):
        yield (
            f"Missing: {unnamed:,} record{'s' * (unnamed != 1)} with no trace elsewhere, such as a reminder, a list "
            "item or Kith's own bookkeeping."
        )
    if any(record.kind == "fact" for record in missing):
        yield "The messages that the missing facts came from are read again while you are idle, or at `kith jobs run`."
