"""Carrying out a plan. Each model is made in a child process and a scratch folder, then renamed into place."""

import queue
import shutil
from collections.abc import Generator, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout

from assistant.core.cancel import current_cancel
from assistant.core.errors import ModelError
from assistant.core.models import ROLE_NAMES, ModelRole
from assistant.core.text import size_text
from assistant.inference.catalog import Entry
from assistant.inference.child import Child, Packet, next_packet
from assistant.inference.loader import open_models
from assistant.inference.manifest import verify
from assistant.inference.setup.machine import MB, free_disk_mb, getting_convert, scratch_mb
from assistant.inference.setup.plan import SetupPlan, SetupStep
from assistant.inference.sources import installed_source, is_installed, location

SCRATCH = ".partial"
LOCK_POLL_SECONDS = 0.1
WITHOUT_NLI = "Until then Kith keeps only your own sentences as facts, and notices no conflict between them."
CHILD_ENVIRONMENT = {
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_PROGRESS_BARS": "1",
    # That downloader can't resume, and is an error where it is switched on but not installed.
    "HF_HUB_ENABLE_HF_TRANSFER": "0",
}


@dataclass(frozen=True)
class SetupEvent:
    kind: Literal["progress", "installed", "notice", "missing", "chat_ready"]
    role: ModelRole
    message: str
    done_bytes: int = 0
    total_bytes: int = 0
    """Zero when the stage has no measurable end."""


def run_setup(plan: SetupPlan) -> Generator[SetupEvent]:
    """Stops at `current_cancel()` or when closed. A later run resumes the download."""
    if not plan.steps and not plan.damaged:
        return
    models = open_models(plan.settings, plan.folder)
    lock = FileLock(plan.folder / ".setup.lock", thread_local=False)
    try:
        plan.folder.mkdir(parents=True, exist_ok=True)
        yield from _acquire(lock)
        for path in plan.damaged:
            _remove_if_damaged(path)
        announced = False
        for number in range(len(plan.steps) + 1):
            left = plan.steps[number:]
            waits = any(step.role in ("chat", "embedder") or _is_crowded(plan, step) for step in left)
            if not (waits or announced) and models.has("chat") and models.has("embedder"):
                announced = True
                yield SetupEvent("chat_ready", "chat", "Kith can chat now.")
            for step in left[:1]:
                if _is_crowded(plan, step):
                    models.unload("chat")
                yield from _fill(plan, step)
    except OSError as error:
        raise ModelError(
            f"Models can't be written to {plan.folder} ({error.strerror}): mend that, or point KITH_MODELS elsewhere."
        ) from error
    finally:
        lock.release()


def _is_crowded(plan: SetupPlan, step: SetupStep) -> bool:
    return any(entry in plan.crowded for entry in step.sources)


def _acquire(lock: FileLock) -> Iterator[SetupEvent]:
    while True:
        current_cancel().check()
        try:
            lock.acquire(timeout=LOCK_POLL_SECONDS)
            return
        except Timeout:
            yield SetupEvent("progress", "chat", "Waiting for another set-up to finish")


def _remove_if_damaged(path: Path) -> None:
    """Looked at again under the lock: another set-up may have mended it."""
    try:
        verify(path, thorough=True)
    except ModelError:
        shutil.rmtree(path, ignore_errors=True)


def _fill(plan: SetupPlan, step: SetupStep) -> Iterator[SetupEvent]:
    role = ROLE_NAMES[step.role]
    for entry, following in zip(step.sources, [*step.sources[1:], None], strict=False):
        try:
            if not is_installed(entry, plan.folder):
                yield from _install(plan, entry)
        except ModelError as error:
            outcome = f" Taking {following.source} instead." if following else ""
            yield SetupEvent("notice", step.role, f"{entry.source} can't be had. {error}{outcome}")
        else:
            yield SetupEvent("installed", step.role, f"The {role} is {entry.name}.")
            return
    if step.current:
        yield SetupEvent("notice", step.role, f"The {role} is still {step.current.name}.")
    elif step.role == "commonsense":
        yield SetupEvent("notice", step.role, "The chat model will draw commonsense inferences instead.")
    else:
        meanwhile = f" {WITHOUT_NLI}" * (step.role == "nli")
        yield SetupEvent("missing", step.role, f"There is no {role}: {_mend(plan, step)}.{meanwhile}")


def _mend(plan: SetupPlan, step: SetupStep) -> str:
    if step.sources:
        return "run `kith models setup` again once that is mended, or install one with `--from FOLDER`"
    if plan.from_folder:
        return f"{plan.from_folder} holds none that can be used; `kith models list` names them"
    return getting_convert()


def _install(plan: SetupPlan, entry: Entry) -> Iterator[SetupEvent]:
    scratch = plan.folder / SCRATCH / entry.name
    _tidy(scratch)
    fetched = sum(path.stat().st_size for path in scratch.rglob("*")) // MB
    needed, free = entry.installed_mb + scratch_mb(entry) - fetched, free_disk_mb(plan.folder)
    if needed > free:
        raise ModelError(f"It needs {size_text(needed)} of disk, and {size_text(free)} is free.")
    origin = plan.origin(entry)
    chat = installed_source("chat", plan.settings, plan.folder) if entry in plan.crowded else None
    inbox: queue.SimpleQueue[Packet] = queue.SimpleQueue()
    child = Child("assistant.inference.setup.worker", inbox.put, CHILD_ENVIRONMENT)
    try:
        child.send(
            {
                "entry": asdict(entry),
                "origin": str(origin) if origin else None,
                "scratch": str(scratch),
                "gives_way_to": str(location(chat, plan.folder)) if chat else None,
                "settings": plan.settings.models.model_dump(),
            }
        )
        yield SetupEvent("progress", entry.role, f"Fetching {entry.name}")
        while "event" in (packet := next_packet(inbox)):
            yield SetupEvent(role=entry.role, **packet["event"])
        if "done" not in packet:
            raise ModelError(packet.get("error") or f"Its installation stopped ({packet['ended']}).")
        child.stop()
        # Whatever is in the way has no manifest, so it is no model.
        shutil.rmtree(plan.folder / entry.name, ignore_errors=True)
        (scratch / "model").rename(plan.folder / entry.name)
        shutil.rmtree(scratch)
    finally:
        child.stop()
        _tidy(scratch)


def _tidy(scratch: Path) -> None:
    """Only a download is worth keeping from an attempt that failed."""
    for name in ("exported", "model"):
        shutil.rmtree(scratch / name, ignore_errors=True)
