"""The files under a path, be it a file, a folder or a zip. An archive is read in place and never unpacked."""

import io
import json
import os
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from assistant.core.errors import InputError
from assistant.transfer import limits

DOCUMENT_SUFFIXES = {".md", ".markdown", ".txt", ".text", ".rst", ".org"}
JSON_SUFFIXES = {".json", ".jsonl", ".ndjson", ".af", ".kith"}
_READ_IN_BULK = DOCUMENT_SUFFIXES | JSON_SUFFIXES | {".age"}


@dataclass(frozen=True)
class Source:
    """One file, which can be read more than once."""

    name: str
    size: int
    modified_at: datetime | None
    open: Callable[[], IO[bytes]]
    alone: bool = False
    """Whether the user named this very file."""

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def wanted(self) -> bool:
        """Pictures, recordings and web pages fill most of an export, and hold no messages."""
        return self.alone or self.suffix in _READ_IN_BULK

    def head(self, size: int) -> bytes:
        with self.open() as raw:
            return raw.read(size)

    def text(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(self.open(), json.detect_encoding(self.head(4)), errors="surrogatepass")


@contextmanager
def sources(path: Path) -> Iterator[list[Source]]:
    with ExitStack() as archives:
        try:
            found = _folder(path, archives) if path.is_dir() else _file(path, path.name, archives, alone=True)
        except OSError as error:
            raise InputError(f"Can't read {error.filename or path}: {error.strerror}.") from error
        if sum(source.size for source in found if source.wanted) > limits.MAX_BYTES:
            raise InputError(f"{path} holds more than {limits.MAX_BYTES >> 30} GB of text. Import it in parts.")
        yield found


def _hidden(name: str) -> bool:
    return name in ("__MACOSX", "node_modules") or (name.startswith(".") and name != "..")


def _folder(root: Path, archives: ExitStack) -> list[Source]:
    found: list[Source] = []
    for parent, folders, files in os.walk(root, onerror=_reraise):
        folders[:] = sorted(name for name in folders if not _hidden(name))
        for path in (Path(parent, name) for name in sorted(files) if not _hidden(name)):
            if path.is_file():
                found += _file(path, path.relative_to(root).as_posix(), archives, alone=False)
        _check_count(root, len(found))
    return found


def _reraise(error: OSError) -> None:
    raise error


def _file(path: Path, name: str, archives: ExitStack, alone: bool) -> list[Source]:
    status = path.stat()
    if not path.is_file():
        raise InputError(f"{path} is a pipe or a device. Save its content to a file, and import that.")
    modified_at = _local(lambda: datetime.fromtimestamp(status.st_mtime, UTC))
    source = Source(name, status.st_size, modified_at, lambda: path.open("rb"), alone)
    if not ((alone or source.suffix == ".zip") and source.head(4) in (b"PK\x03\x04", b"PK\x05\x06")):
        return [source]
    try:
        archive = archives.enter_context(zipfile.ZipFile(path))
    except (zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError) as error:
        raise InputError(f"{path} is a damaged or unfinished zip. Download it again.") from error
    _check_count(path, len(archive.infolist()))
    members = [
        m for m in archive.infolist() if not m.is_dir() and not any(map(_hidden, PurePosixPath(m.filename).parts))
    ]
    return [_member(path, archive, member) for member in sorted(members, key=lambda member: member.filename)]


def _member(path: Path, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Source:
    modified_at = _local(lambda: datetime(*member.date_time))  # noqa: DTZ001 (a zip has local times)
    source = Source(member.filename, member.file_size, modified_at, partial(archive.open, member))
    if not source.wanted:
        return source
    # `zipfile` stops at the size that a member declares, so the declaration can be trusted.
    if member.file_size > max(limits.RATIO_APPLIES_FROM_BYTES, member.compress_size * limits.MAX_COMPRESSION_RATIO):
        raise InputError(
            f"{member.filename} in {path} is compressed more than {limits.MAX_COMPRESSION_RATIO} to 1, as no real "
            "export is. If you trust it, unzip it and import the folder."
        )
    if member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"{path} has a password or an unusual compression. Unzip it and import the folder.")
    return source


def _local(read: Callable[[], datetime]) -> datetime | None:
    """None for a file time that is no date, or one around 1970, which Windows can't make local."""
    try:
        return read().astimezone()
    except (ValueError, OverflowError, OSError):
        return None


def _check_count(path: Path, count: int) -> None:
    if count > limits.MAX_FILES:
        raise InputError(f"{path} holds more than {limits.MAX_FILES:,} files. Import it in parts.")
