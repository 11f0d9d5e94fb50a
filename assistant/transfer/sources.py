"""The files under a path, be it a file, a folder or a zip. An archive is read in place and never unpacked."""

import io
import json
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO

from assistant.core.errors import InputError
from assistant.core.paths import regular_file, whereabouts
from assistant.core.suffixes import DOCUMENT_SUFFIXES, PACKED_SUFFIXES
from assistant.core.text import storable
from assistant.transfer import limits
from assistant.transfer.incoming import Skip, UnreadableFile

JSON_SUFFIXES = {".json", ".jsonl", ".ndjson", ".af", ".kith"}
_READ_IN_BULK = DOCUMENT_SUFFIXES | JSON_SUFFIXES | {".age", ".ics"}
ZIP_OPENINGS = (b"PK\x03\x04", b"PK\x05\x06")
WORD_PART, EPUB_PART = "word/document.xml", "META-INF/container.xml"
"""The members that make a zip a document."""


@dataclass(frozen=True)
class SourceFile:
    """One file, which can be read more than once."""

    name: str
    """From the folder or zip that was asked for."""
    path: str
    """From the root of the disk, and on through a zip."""
    size: int = 0
    modified_at: datetime | None = None
    open: Callable[[], IO[bytes]] = io.BytesIO
    alone: bool = False
    """Whether the user named this very file."""
    stamp: str = ""
    """Changes when the content does."""
    packed: bool = False
    """Whether it lies inside a zip or an export."""
    fault: Skip | None = None
    """Why this file, or the folder or zip of this name, can't be opened."""

    @cached_property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def wanted(self) -> bool:
        """Pictures and recordings fill most of an export, and hold no messages."""
        return not self.fault and (self.alone or self.suffix in _READ_IN_BULK)

    def head(self, size: int) -> bytes:
        with self.open() as raw:
            return raw.read(size)

    def text(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(self.open(), json.detect_encoding(self.head(4)), errors="surrogatepass")


@contextmanager
def explained(source: SourceFile) -> Iterator[None]:
    """Name the cause of a failure to read a source."""
    try:
        yield
    except UnicodeError as error:
        raise UnreadableFile(
            source.name,
            "is not UTF-8 or UTF-16 text. If it is text, save it as UTF-8; if not, convert it to Markdown or text "
            "first.",
        ) from error
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise UnreadableFile(source.name, "is damaged inside its zip. Download it again.") from error
    except OSError as error:
        raise UnreadableFile(source.name, f"can't be read: {error.strerror}.", passing=True) from error


def one_file(path: Path) -> SourceFile:
    """A file that the user named, even if it is a zip."""
    path, status = regular_file(path)
    return _file(path.as_posix(), path.name, status, alone=True)


@contextmanager
def sources(path: Path) -> Iterator[list[SourceFile]]:
    """In a folder, whatever can't be opened comes as a source with a `fault`."""
    path = whereabouts(path)
    with ExitStack() as archives:
        try:
            found = _folder(path, archives) if path.is_dir() else _unzipped(one_file(path), archives)
        except OSError as error:
            raise InputError(f"Can't read {path}: {error.strerror}.") from error
        if sum(one.size for one in found if one.wanted and one.suffix not in PACKED_SUFFIXES) > limits.MAX_BYTES:
            raise InputError(f"{path} holds more than {limits.MAX_BYTES >> 30} GB of text. Import it in parts.")
        yield found


def _hidden(name: str) -> bool:
    """With the owner files that Word leaves beside a document while it is open."""
    return name in ("__MACOSX", "node_modules") or (name.startswith((".", "~$")) and name != "..")


def _folder(root: Path, archives: ExitStack) -> list[SourceFile]:
    found: list[SourceFile] = []
    base, waiting = root.as_posix().rstrip("/"), _listing(root, "")
    while waiting:
        entry, name = waiting.pop()
        path, fault = f"{base}/{name}", None
        try:
            if entry.is_dir(follow_symlinks=False):
                waiting += _listing(entry, f"{name}/")
            elif entry.is_file():
                found += _unzipped(_file(path, name, entry.stat(), alone=False), archives)
            elif entry.is_symlink():
                fault = Skip("symbolic link to a folder or to nothing, which is not followed", storable(name))
            else:
                fault = Skip("pipe or device", storable(name))
        except OSError as error:
            kind = "folder" if entry.is_dir(follow_symlinks=False) else "file"
            fault = Skip(f"unreadable {kind}", f"{storable(name)} can't be read: {error.strerror}.")
        except InputError as error:
            fault = Skip("unreadable zip", str(error))
        if fault:
            found.append(SourceFile(storable(name), path, fault=fault))
        _check_count(str(root), len(found))
    return found


def _listing(folder: os.PathLike[str], prefix: str) -> list[tuple[os.DirEntry[str], str]]:
    """Last to first, with a folder's own files before its subfolders."""
    with os.scandir(folder) as entries:
        shown = [(entry, prefix + entry.name) for entry in entries if not _hidden(entry.name)]
    return sorted(shown, key=lambda pair: (pair[0].is_dir(follow_symlinks=False), pair[1]), reverse=True)


def _file(path: str, name: str, status: os.stat_result, alone: bool) -> SourceFile:
    modified_at = _local(lambda: datetime.fromtimestamp(status.st_mtime, UTC))
    # Tools that copy a file can set its time of modification, and never the time of its last change of status.
    stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    return SourceFile(storable(name), path, status.st_size, modified_at, lambda: Path(path).open("rb"), alone, stamp)


def _unzipped(source: SourceFile, archives: ExitStack) -> list[SourceFile]:
    may_be_zip = source.suffix == ".zip" or (source.alone and source.suffix not in PACKED_SUFFIXES)
    if not (may_be_zip and source.head(4) in ZIP_OPENINGS):
        if source.suffix != ".zip" or (source.alone and source.size):
            return [source]
        raise InputError(f"{source.name} is a damaged or unfinished zip. Download it again.")
    try:
        archive = archives.enter_context(zipfile.ZipFile(source.path))
    except (zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError) as error:
        raise InputError(f"{source.name} is a damaged or unfinished zip. Download it again.") from error
    if source.alone and {WORD_PART, EPUB_PART}.intersection(archive.namelist()):
        return [source]
    _check_count(source.name, len(archive.infolist()))
    members = [
        m for m in archive.infolist() if not m.is_dir() and not any(map(_hidden, PurePosixPath(m.filename).parts))
    ]
    return [_member(source, archive, member) for member in sorted(members, key=lambda member: member.filename)]


def _member(outer: SourceFile, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> SourceFile:
    modified_at = _local(lambda: datetime(*member.date_time))  # noqa: DTZ001 (a zip has local times)
    name, size = member.filename, member.file_size
    path, stamp = f"{outer.path}/{name}", f"{size} {member.CRC}"
    source = SourceFile(name, path, size, modified_at, partial(archive.open, member), stamp=stamp, packed=True)
    if not source.wanted:
        return source
    # `zipfile` stops at the size that a member declares, so the declaration can be trusted.
    if size > max(limits.RATIO_APPLIES_FROM_BYTES, member.compress_size * limits.MAX_COMPRESSION_RATIO):
        raise InputError(
            f"{name} in {outer.name} is compressed more than {limits.MAX_COMPRESSION_RATIO} to 1, as no real "
            "export is. If you trust it, unzip it and import the folder."
        )
    if member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"{outer.name} has a password or an unusual compression. Unzip it and import the folder.")
    return source


def _local(read: Callable[[], datetime]) -> datetime | None:
    """None for a file time that is no date, or one around 1970, which Windows can't make local."""
    try:
        return read().astimezone()
    except (ValueError, OverflowError, OSError):
        return None


def _check_count(name: str, count: int) -> None:
    if count > limits.MAX_FILES:
        raise InputError(f"{name} holds more than {limits.MAX_FILES:,} files. Import it in parts.")
