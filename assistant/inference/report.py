"""What is really in use for each role, and whether it works."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal, cast

from assistant.core.errors import KithError
from assistant.core.models import ROLE_NAMES, ModelRole
from assistant.core.paths import model_folder
from assistant.core.settings import Settings
from assistant.inference.catalog import ROLES, Entry
from assistant.inference.loader import open_models
from assistant.inference.manifest import verify
from assistant.inference.setup.machine import can_convert, getting_convert
from assistant.inference.sources import installed_source, location, sources_for

if TYPE_CHECKING:
    from assistant.inference.server.chat import ServerChat


@dataclass(frozen=True)
class RoleReport:
    role: ModelRole
    status: Literal["ok", "fallback", "missing", "broken"] = "ok"
    detail: str = ""
    model: str = ""
    source: str = ""
    licence: str = ""
    path: str = ""

    @property
    def ok(self) -> bool:
        return self.status in ("ok", "fallback")


def report_models(settings: Settings, *, run: bool = True, folder: Path | None = None) -> list[RoleReport]:
    """Reads every installed file through. With `run`, also loads each model and asks it for known answers."""
    return [_report(role, settings, folder or model_folder(), run) for role in ROLES]


def _report(role: ModelRole, settings: Settings, folder: Path, run: bool) -> RoleReport:
    report = RoleReport(role)
    try:
        report = _resolve(role, settings, folder)
        if report.path and Path(report.path).is_dir():
            verify(Path(report.path), thorough=True)
        if run and role == "chat" and settings.models.served:
            report = replace(report, model=cast("ServerChat", open_models(settings, folder).chat()).model.name)
        if run and report.model:
            report = replace(report, detail=f"{report.detail} {_try_out(report, settings, folder)}")
    except KithError as error:
        return replace(report, status="broken", detail=str(error))
    return report


def _resolve(role: ModelRole, settings: Settings, folder: Path) -> RoleReport:
    options = settings.models
    if role == "chat" and options.served:
        detail = f"Served by {options.server_url}."
        return RoleReport(role, "ok", detail, options.server_model or "server", options.server_url)
    sources = sources_for(role, settings)
    entry = installed_source(role, settings, folder)
    if entry is None and role == "commonsense" and not options.commonsense:
        if not sources:
            return RoleReport(role, "ok", "The chat model draws the inferences.")
        return RoleReport(role, "fallback", f"The chat model stands in for {sources[0].name}; {_way_to(sources[0])}.")
    if entry is None:
        return RoleReport(role, "missing", f"No {ROLE_NAMES[role]} is installed: run `kith models setup`.")
    report = RoleReport(role, "ok", "Installed.", entry.name, entry.source, entry.licence, str(location(entry, folder)))
    if entry == sources[0]:
        return report
    return replace(report, status="fallback", detail=f"In place of {sources[0].name}; {_way_to(sources[0])}.")


def _way_to(entry: Entry) -> str:
    if entry.needs_convert_extra and not can_convert():
        return f"that needs the `convert` extra: {getting_convert()}"
    return "`kith models setup` tries for that again"


def _try_out(report: RoleReport, settings: Settings, folder: Path) -> str:
    from assistant.inference.selfcheck import SelfCheckError, check_model

    model = getattr(open_models(settings, folder), report.role)()
    try:
        return f"Self-check: {check_model(report.role, model)}."
    except SelfCheckError as error:
        mend = "with `kith models use`" if report.role == "chat" else f"in `models.{report.role}`"
        raise SelfCheckError(f"{error} Name another model {mend}.") from error
