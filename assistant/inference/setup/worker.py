"""The child process that fetches, converts and checks one model. Its memory and its torch end with it."""

import os
import shutil
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import psutil
from pydantic import TypeAdapter

from assistant.core.errors import ModelError
from assistant.core.models import ChatModel, Message, Sampling
from assistant.core.settings.models import ModelSettings
from assistant.inference.catalog import Entry
from assistant.inference.child import Parent
from assistant.inference.manifest import GGUF, MANIFEST, verify, write_manifest
from assistant.inference.runtimes import start_runtime
from assistant.inference.selfcheck import SelfCheckError, check_model
from assistant.inference.setup.crowding import CROWDED, when_loaded
from assistant.inference.setup.machine import getting_convert
from assistant.inference.setup.origins import holds_source

SLOW_TOKENS_PER_SECOND = 3
"""Below this, a short reply takes half a minute."""
TIMED_TOKENS = 12


def install(
    entry: Entry,
    origin: Path | None,
    scratch: Path,
    settings: ModelSettings,
    tell: Callable[..., None],
    before_converting: Callable[[], None],
) -> None:
    """Leave the finished model, with its manifest, in `scratch / "model"`."""
    folder, downloads = scratch / "model", scratch / "download"
    folder.mkdir(parents=True)
    if origin is None:
        from assistant.inference.setup.download import fetch

        origin = fetch(entry, downloads, lambda done, total: tell(f"Downloading {entry.name}", done, total))
    original = None
    if (origin / MANIFEST).is_file():
        tell(f"Copying {entry.name}")
        _copy_installed(origin, folder)
    elif not holds_source(origin, entry):
        raise ModelError(f"{origin} lacks its weights, its config.json or its tokeniser.")
    elif entry.recipe == "ready":
        tell(f"Copying {entry.name}")
        for name, published in entry.files.items():
            (shutil.move if origin == downloads else shutil.copyfile)(origin / published, folder / name)
    else:
        before_converting()
        tell(f"Converting {entry.name}")
        exported = _convert(entry, origin, scratch / "exported", folder)
        original = start_runtime(entry, exported, settings) if exported else None
    tell(f"Checking {entry.name}")
    model = start_runtime(entry, folder, settings)
    try:
        finding = check_model(entry.role, model, original)
    except SelfCheckError:
        shutil.rmtree(downloads, ignore_errors=True)
        raise
    if entry.role == "chat":
        if 0 < (speed := _tokens_per_second(model)) < SLOW_TOKENS_PER_SECOND:
            advice = "`kith models list` shows lighter ones to name in `models.chat`"
            tell(f"{entry.name} writes only {speed:.1f} tokens a second here: {advice}.", kind="notice")
        model.close()
    write_manifest(folder, entry, finding)


def _copy_installed(origin: Path, folder: Path) -> None:
    try:
        names = verify(origin, thorough=True).files
    except ModelError as error:
        raise ModelError(f"Its copy in {origin} is corrupt: copy it from the other machine again.") from error
    for name in names:
        shutil.copyfile(origin / name, folder / Path(name).name)


def _convert(entry: Entry, checkpoint: Path, exported: Path, folder: Path) -> Path | None:
    """Returns the folder of the full-precision model, if the recipe makes one."""
    if entry.recipe == "gguf-q8":
        from assistant.inference.convert.to_gguf import write_gguf

        write_gguf(checkpoint, folder / GGUF)
        return None
    if entry.recipe == "gguf-q4":
        from assistant.inference.convert.to_gguf import quantise_to_q4, write_gguf

        exported.mkdir()
        write_gguf(checkpoint, exported / GGUF)
        quantise_to_q4(exported / GGUF, folder / GGUF)
        return None
    try:
        from assistant.inference.convert.to_onnx import export, quantise
    except ImportError as error:
        raise ModelError(f"It must be converted, and the tools don't load ({error}): {getting_convert()}.") from error
    export(checkpoint, entry.role, exported)
    quantise(exported, entry.recipe, folder)
    return exported


def _tokens_per_second(model: ChatModel) -> float:
    """Zero if the reply was too short to time."""
    reply = model.stream([Message("user", "Describe the sea.")], Sampling(max_tokens=TIMED_TOKENS))
    times = [time.perf_counter() for _ in reply]
    return (len(times) - 1) / (times[-1] - times[0]) if len(times) > 2 else 0


def main() -> None:
    parent = Parent()
    packets = parent.packets()
    job = next(packets)
    threading.Thread(target=list, args=(packets,), daemon=True).start()
    entry = TypeAdapter(Entry).validate_python(job["entry"])
    if entry.role not in ("chat", "embedder"):
        # The user may be chatting by now.
        if sys.platform == "win32":
            psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
        else:
            os.nice(15)

    def tell(message: str, done: int = 0, total: int = 0, kind: str = "progress") -> None:
        parent.send({"event": {"kind": kind, "message": message, "done_bytes": done, "total_bytes": total}})

    def end(outcome: dict[str, Any]) -> None:
        parent.send(outcome)
        os._exit(0)

    def watch_for_a_chat() -> None:
        if chat := job["gives_way_to"]:
            threading.Thread(target=when_loaded, args=(Path(chat), lambda: end({"error": CROWDED}))).start()

    outcome: dict[str, Any] = {"done": True}
    try:
        origin = Path(job["origin"]) if job["origin"] else None
        install(entry, origin, Path(job["scratch"]), ModelSettings(**job["settings"]), tell, watch_for_a_chat)
    except ModelError as error:
        outcome = {"error": str(error)}
    except OSError as error:
        outcome = {"error": f"Its files can't be read or written ({error})."}
    end(outcome)


if __name__ == "__main__":
    main()
