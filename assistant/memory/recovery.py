"""Opening a table whose newest manifest is torn or lost, as after a power cut. The caller holds the lock."""

import json
import os
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyarrow as pa

# Every whole manifest and data file ends with these bytes.
_MAGIC = b"LANC"
_ASIDE = ".damaged"
_HINT = "_versions/latest_version_hint.json"


def manifests(table: Path) -> list[Path]:
    """Newest first: their names count down."""
    return sorted((table / "_versions").glob("[0-9]*.manifest"))


def version_of(manifest: Path) -> int:
    return 2**64 - 1 - int(manifest.stem)


def is_whole(manifest: Path) -> bool:
    try:
        with manifest.open("rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - len(_MAGIC)))
            return file.read() == _MAGIC
    except (FileNotFoundError, PermissionError):
        return True  # Compaction has just removed it. Windows denies access to a file while it goes.


def needs_recovery(table: Path) -> bool:
    if table.with_suffix(_ASIDE).exists():
        return True
    # LanceDB notes each version after writing its manifest, and silently opens the one before if that has gone.
    noted, found = _last_noted(table), manifests(table)
    return table.exists() and not (found and is_whole(found[0]) and version_of(found[0]) >= noted)


def _last_noted(table: Path) -> int:
    with suppress(OSError, ValueError, KeyError, TypeError):
        return int(json.loads((table / _HINT).read_bytes())["version"])
    return 0


def data_files(table: Path) -> list[Path]:
    """Oldest first, with those of a recovery that was cut short."""
    return sorted([*table.glob("data/*.lance"), *table.with_suffix(_ASIDE).glob("*.lance")], key=_written)


def files_after(table: Path, dataset: Any) -> list[Path]:
    """The data files of the commits that followed a version, in order. With no version, all of them."""
    if dataset is None:
        return data_files(table)
    used = {file.path for part in dataset.get_fragments() for file in part.metadata.files}
    files = [path for path in data_files(table) if path.name not in used]
    # A commit's own note starts with the version that it read, and names its files. Times don't survive a copy.
    notes = [(int(note.name.partition("-")[0]), note) for note in table.glob("_transactions/[0-9]*.txn")]
    if later := [note.read_bytes() for version, note in sorted(notes) if version >= dataset.version]:
        first = {path: next((n for n, note in enumerate(later) if path.name.encode() in note), -1) for path in files}
        return sorted((path for path in files if first[path] >= 0), key=first.__getitem__)
    since = next(_written(path) for path in manifests(table) if version_of(path) == dataset.version)
    return [path for path in files if _written(path) > since]


def recover_records(table: Path, upsert: Callable[[Any], None]) -> None:
    """Go back to the last whole manifest, and write again the rows of every later data file.

    A data file holds whole records and is on disk before its manifest, so even the damaged commit is not lost. If one
    can't be read, this raises and changes nothing. The folder set aside marks the recovery as unfinished.
    """
    import lance

    whole = next(filter(is_whole, manifests(table)), None)
    rows = _latest_rows(files_after(table, whole and lance.dataset(table, version=version_of(whole))))
    aside = table.with_suffix(_ASIDE)
    aside.mkdir(exist_ok=True)
    step_back(table, [manifest for manifest in manifests(table) if not is_whole(manifest)])
    if not whole:
        for path in table.glob("data/*.lance"):
            path.rename(aside / path.name)
        shutil.rmtree(table, ignore_errors=True)
    if rows is not None:
        upsert(rows)
    finish(table)


def step_back(table: Path, damaged: Iterable[Path]) -> None:
    """Remove damaged manifests. Until `finish`, the table is marked as in need of recovery."""
    table.with_suffix(_ASIDE).mkdir(exist_ok=True)
    for path in (*damaged, table / _HINT):
        path.unlink(missing_ok=True)


def finish(table: Path) -> None:
    aside = table.with_suffix(_ASIDE)
    shutil.rmtree(aside.rename(aside.with_suffix(".trash")))


def _written(path: Path) -> int:
    return path.stat().st_mtime_ns


def _latest_rows(files: Iterable[Path]) -> Any:
    from lance.file import LanceFileReader

    if not (parts := [LanceFileReader(str(path)).read_all().to_table() for path in files]):
        return None
    rows = pa.concat_tables(parts)
    return rows.take(sorted({id: index for index, id in enumerate(rows["id"].to_pylist())}.values()))
