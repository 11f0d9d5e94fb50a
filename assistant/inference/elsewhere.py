"""Chat models that Ollama, LM Studio and Hugging Face's tools have put on this machine. They are only ever read."""

import json
import mmap
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

OLLAMA = "ollama/"
"""Before the name of one of Ollama's models. Its files are named by their hashes, which change at each pull."""
OLLAMA_SERVICE_FOLDERS = (Path("/usr/share/ollama/.ollama/models"), Path("/var/lib/ollama/.ollama/models"))
_OLLAMA_WEIGHTS = "application/vnd.ollama.image.model"
_METADATA_BYTES = 32 * 2**20
"""More than the largest vocabularies take, at the start of a file."""


@dataclass(frozen=True)
class Found:
    id: str
    """What `models.chat` takes for it."""
    name: str
    place: str
    path: Path


def found_elsewhere() -> list[Found]:
    found = [Found(OLLAMA + name, name, "Ollama", path) for name, path in _ollamas()]
    for place, paths in (("LM Studio", _lm_studios()), ("Hugging Face", _hugging_faces())):
        found += [Found(str(path), path.stem, place, path) for path in paths]
    # A file may be there under several links, as in two revisions of one repository.
    once = {(one.name, one.path.resolve()): one for one in found if can_chat(one.path)}
    return list(once.values())


def ollama_file(id: str) -> Path | None:
    return next((path for name, path in _ollamas() if OLLAMA + name == id), None) if id.startswith(OLLAMA) else None


def can_chat(path: Path) -> bool:
    """A GGUF file with a chat template, and no pooling. That leaves out embedders, projectors and later shards.

    The keys are searched for, since parsing the vocabulary before them would take seconds for each file.
    """
    try:
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            template = data.find(b"tokenizer.chat_template", 0, _METADATA_BYTES) if data[:4] == b"GGUF" else -1
            return template >= 0 and data.find(b".pooling_type", 0, _METADATA_BYTES) < 0
    except (OSError, ValueError):
        return False


def _ollamas() -> Iterator[tuple[str, Path]]:
    named = os.environ.get("OLLAMA_MODELS")
    for folder in [Path(named)] if named else [Path.home() / ".ollama/models", *OLLAMA_SERVICE_FOLDERS]:
        for manifest in _files(folder / "manifests", "*/*/*/*"):
            *owner, tag = manifest.parts[-4:]
            name = "/".join(owner).removeprefix("registry.ollama.ai/").removeprefix("library/")
            layers = _setting(manifest, "layers")
            for layer in layers if isinstance(layers, list) else []:
                if isinstance(layer, dict) and layer.get("mediaType") == _OLLAMA_WEIGHTS:
                    yield f"{name}:{tag}", folder / "blobs" / str(layer.get("digest")).replace(":", "-")


def _lm_studios() -> Iterator[Path]:
    for home in (Path.home() / ".lmstudio", Path.home() / ".cache/lm-studio"):
        moved = _setting(home / "settings.json", "downloadsFolder")
        yield from _files(Path(moved) if moved and isinstance(moved, str) else home / "models", "**/*.gguf")


def _hugging_faces() -> list[Path]:
    home = os.environ.get("HF_HOME") or Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "huggingface")
    cache = Path(os.environ.get("HF_HUB_CACHE") or Path(home, "hub")).expanduser()
    return _files(cache, "models--*/snapshots/**/*.gguf")


def _files(folder: Path, pattern: str) -> list[Path]:
    try:
        return sorted(folder.glob(pattern))
    except OSError:
        return []  # Another user's folder, such as that of Ollama's service.


def _setting(path: Path, key: str) -> Any:
    """From another program's JSON file, which may be absent or half written."""
    try:
        return json.loads(path.read_bytes())[key]
    except (OSError, ValueError, LookupError, TypeError):
        return None
