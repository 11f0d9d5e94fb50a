"""What set-up would install, and what the user should know first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from assistant.core.errors import InputError, ModelError
from assistant.core.models import ROLE_NAMES, ModelRole
from assistant.core.paths import model_folder
from assistant.core.settings import Settings
from assistant.core.text import size_text
from assistant.inference.catalog import ROLES, Entry
from assistant.inference.manifest import MANIFEST, verify
from assistant.inference.setup.machine import EXPORT_MEMORY, MB, Machine, getting_convert, inspect_machine, scratch_mb
from assistant.inference.setup.origins import find_in
from assistant.inference.sources import installed_source, is_installed, location, sources_for


@dataclass(frozen=True)
class SetupStep:
    role: ModelRole
    sources: tuple[Entry, ...]
    """Tried in order until one is installed. Empty if the role has no source that could work here."""
    current: Entry | None
    """What stays in use if none of them can be had."""


@dataclass(frozen=True)
class SetupPlan:
    settings: Settings
    folder: Path
    from_folder: Path | None
    steps: tuple[SetupStep, ...] = ()
    damaged: tuple[Path, ...] = ()
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    proposal: str = ""
    """Why a lighter chat model is planned in place of the preset's, if one is."""
    unconverted: tuple[Entry, ...] = ()
    """For each role, the best model that is passed over for want of the `convert` extra."""
    crowded: tuple[Entry, ...] = ()
    """The models that this machine can't convert while the chat model is loaded."""

    @property
    def first_choices(self) -> list[Entry]:
        return [step.sources[0] for step in self.steps if step.sources]

    @property
    def download_mb(self) -> int:
        return 0 if self.from_folder else sum(entry.download_mb for entry in self.first_choices if not entry.local)

    def describe(self) -> list[str]:
        lines = []
        for step in self.steps:
            for entry in step.sources:
                lead = f"{ROLE_NAMES[step.role]}:" if entry is step.sources[0] else "  failing that,"
                lines.append(f"{lead} {entry.source}, {size_text(entry.download_mb)}, {entry.licence}")
        if lines:
            fetched = f"{size_text(self.download_mb)} to download" if self.download_mb else "Nothing to download"
            kept = size_text(sum(entry.installed_mb for entry in self.first_choices))
            lines.append(f"{fetched}; {kept} once installed in {self.folder}.")
        return [*lines, *self.notes, *filter(None, [self.proposal]), *self.warnings]

    def origin(self, entry: Entry) -> Path | None:
        """Where on this machine the model comes from. None means the network."""
        if entry.local:
            return Path(entry.source)
        return find_in(self.from_folder, entry) if self.from_folder else None


def plan_setup(
    settings: Settings,
    *,
    from_folder: Path | None = None,
    upgrade: bool = True,
    lighter: bool = True,
    folder: Path | None = None,
    machine: Machine | None = None,
) -> SetupPlan:
    """Changes nothing and opens no connection.

    With `upgrade`, installed files are read through, and a role on a fallback tries its better sources again.
    With `lighter`, a preset's chat model that the machine can't run well is passed over.
    """
    if from_folder and not from_folder.is_dir():
        raise InputError(f"{from_folder} is not a folder: give one that holds models.")
    plan = SetupPlan(settings, folder or model_folder(), from_folder.absolute() if from_folder else None)
    machine = machine or inspect_machine(settings.models, plan.folder)
    for role in ROLES:
        if not (settings.models.served if role == "chat" else role == "commonsense" and not settings.facts.expand):
            plan = _with_role(plan, role, machine, upgrade, lighter)
    plan = _uncrowded(plan, machine)
    return replace(plan, warnings=(*_lacking(plan), *_shortages(plan, machine)))


def _with_role(plan: SetupPlan, role: ModelRole, machine: Machine, upgrade: bool, lighter: bool) -> SetupPlan:
    wanted: list[Entry] = []
    current, damaged = None, False
    for entry in sources_for(role, plan.settings):
        if is_installed(entry, plan.folder):
            path = location(entry, plan.folder)
            if not _is_damaged(path, plan.folder, thorough=upgrade):
                current = entry
                break
            damaged = True
            plan = replace(plan, damaged=(*plan.damaged, path), notes=(*plan.notes, f"{path} is corrupt."))
        wanted.append(entry)
    # Where COMET can't be had, the chat model stands in: it is missing only until the first set-up is through.
    settled = current or (role == "commonsense" and not plan.steps and not plan.settings.models.commonsense)
    if not wanted or (settled and not upgrade and not damaged):
        return plan
    if role == "chat" and lighter and not plan.from_folder:
        wanted, proposal = _fitting(wanted, current, machine)
        plan = replace(plan, proposal=proposal)
    wanted = [way for entry in wanted for way in entry.ways if not plan.from_folder or plan.origin(way)]
    if blocked := [entry for entry in wanted if not machine.can_convert and _is_exported(plan, entry)]:
        plan = replace(plan, unconverted=(*plan.unconverted, blocked[0]))
    usable = tuple(entry for entry in wanted if entry not in blocked)
    if usable or not (current or role == "commonsense"):
        plan = replace(plan, steps=(*plan.steps, SetupStep(role, usable, current)))
    return plan


def _is_damaged(path: Path, folder: Path, thorough: bool) -> bool:
    try:
        if path.is_dir():
            verify(path, thorough=thorough)
    except ModelError as error:
        if path.parent != folder:
            raise ModelError(f"The model in {path} is corrupt: copy it there again, or name another.") from error
        return True
    return False


def _is_exported(plan: SetupPlan, entry: Entry) -> bool:
    origin = plan.origin(entry)
    return entry.needs_convert_extra and not (origin and (origin / MANIFEST).is_file())


def _fitting(wanted: Sequence[Entry], current: Entry | None, machine: Machine) -> tuple[list[Entry], str]:
    choices = [*wanted, current] if current else list(wanted)
    chosen = next((entry for entry in choices if not machine.objection_to(entry)), choices[-1])
    if chosen is choices[0]:
        return list(wanted), ""
    proposal = (
        f"{choices[0].name} {machine.objection_to(choices[0])}, so Kith proposes {chosen.name}. "
        f"`kith models setup --no-lighter` takes {choices[0].name} anyway."
    )
    return list(wanted[choices.index(chosen) :]), proposal


def _uncrowded(plan: SetupPlan, machine: Machine) -> SetupPlan:
    """Where a conversion needs the chat model's memory, that model comes last, so that nobody can load it meanwhile."""
    chats = [entry for entry in plan.first_choices if entry.role == "chat"]
    installed = None if plan.settings.models.served else installed_source("chat", plan.settings, plan.folder)
    if not (chat_mb := max(map(_chat_memory_mb, filter(None, [*chats, installed])), default=0)):
        return plan
    exported = [entry for step in plan.steps for entry in step.sources if _is_exported(plan, entry)]
    if not (crowded := tuple(entry for entry in exported if not machine.can_convert_beside(entry, chat_mb))):
        return plan
    names = " or ".join(entry.name for entry in crowded)
    outcome = "so don't chat until set-up ends" if installed else "so the chat model is installed last"
    note = f"{size_text(machine.memory_mb)} of memory is too little to convert {names} beside a chat, {outcome}."
    steps = sorted(plan.steps, key=lambda step: step.role == "chat")
    return replace(plan, steps=tuple(steps), crowded=crowded, notes=(*plan.notes, note))


def _chat_memory_mb(entry: Entry) -> int:
    """The user's own file is taken to need half as much again as its size."""
    own = Path(entry.source)
    return entry.memory_mb or (own.stat().st_size * 3 // 2 // MB if own.is_file() else entry.download_mb)


def _lacking(plan: SetupPlan) -> Iterator[str]:
    if plan.unconverted:
        names = ", ".join(f"{entry.name} (the {ROLE_NAMES[entry.role]})" for entry in plan.unconverted)
        yield (
            f"This install lacks the `convert` extra, so it can't have {names}, and makes do with what is ready-made. "
            f"For the rest, {getting_convert()}."
        )


def _shortages(plan: SetupPlan, machine: Machine) -> Iterator[str]:
    entries = plan.first_choices
    disk = sum(entry.installed_mb for entry in entries) + max(map(scratch_mb, entries), default=0)
    if disk > machine.free_disk_mb:
        yield (
            f"Set-up needs {size_text(disk)} of disk and {size_text(machine.free_disk_mb)} is free: "
            "make room, or point KITH_MODELS at another disk."
        )
    for entry in entries:
        memory = entry.download_mb * EXPORT_MEMORY if _is_exported(plan, entry) else entry.memory_mb
        if memory > machine.memory_mb:
            yield (
                f"{entry.name} needs about {size_text(memory)} of memory to set up, and this machine has "
                f"{size_text(machine.memory_mb)}: if it fails, the next source is taken."
            )
