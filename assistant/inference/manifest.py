"""The record that makes a folder an installed model, and that tells when one of its files has been damaged."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter, ValidationError

from assistant.core.durable import sync_file
from assistant.core.errors import ModelError
from assistant.inference.catalog import Entry

MANIFEST = "kith-model.json"
GGUF = "model.gguf"
REPAIR = "run `kith models setup` to install it again"


@dataclass(frozen=True)
class Stamp:
    size: int
    modified_ns: int
    sha256: str


@dataclass(frozen=True)
class Manifest:
    entry: Entry
    check: str
    """What the self-check found."""
    files: dict[str, Stamp]
    format: Literal[1] = 1


_JSON = TypeAdapter(Manifest)


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_manifest(folder: Path, entry: Entry, check: str) -> None:
    """Stamp every file in `folder`, and have all of it on disk before the caller moves the folder into place."""
    files = sorted(path for path in folder.iterdir() if path.name != MANIFEST)
    stamps = {path.name: Stamp(path.stat().st_size, path.stat().st_mtime_ns, sha256_of(path)) for path in files}
    (folder / MANIFEST).write_bytes(_JSON.dump_json(Manifest(entry, check, stamps), indent=2))
    for path in folder.iterdir():
        with path.open("r+b") as file:
            sync_file(file)


def read_manifest(folder: Path) -> Manifest:
    try:
        return _JSON.validate_json((folder / MANIFEST).read_bytes())
    except (OSError, ValidationError) as error:
        raise ModelError(f"The model record {folder / MANIFEST} is corrupt or unreadable: {REPAIR}.") from error


def verify(folder: Path, *, thorough: bool = False) -> Manifest:
    """The folder's manifest, if its files are as installed. Unless `thorough`, only touched files are read."""
    manifest = read_manifest(folder)
    for name, stamp in manifest.files.items():
        path = folder / name
        try:
            status = path.stat()
            trusted = not thorough and status.st_mtime_ns == stamp.modified_ns
            sound = status.st_size == stamp.size and (trusted or sha256_of(path) == stamp.sha256)
        except OSError as error:
            raise ModelError(f"The model file {path} can't be read ({error.strerror}): {REPAIR}.") from error
        if not sound:
            raise ModelError(f"The model file {path} is corrupt: {REPAIR}.")
    return manifest
