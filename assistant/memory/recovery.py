"""Opening a table whose newest manifest did not survive a power cut. The caller holds the lock."""

import os
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import pyarrow as pa

# Every whole manifest ends with these bytes.
_MAGIC = b"LANC"
ASIDE = ".damaged"


def _manifests(table: Path) -> list[Path]:
    """Newest first: their names count down."""
    return sorted((table / "_versions").glob("*.manifest"))


def _whole(manifest: Path) -> bool:
    try:
        with manifest.open("rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - len(_MAGIC)))
            return file.read() == _MAGIC
    except (FileNotFoundError, PermissionError):
        return True  # Compaction has just removed it. Windows denies access to a file while it goes.


def needs_recovery(table: Path) -> bool:
    if table.with_suffix(ASIDE).exists():
        return True
    manifests = _manifests(table)
    return table.exists() and not (manifests and _whole(manifests[0]))


def _step_back(table: Path) -> bool:
    """Remove the damaged manifests, and say whether a whole one is left."""
    for manifest in _manifests(table):
        if not _whole(manifest):
            manifest.unlink()
    for hint in (table / "_versions").glob("*hint*"):
        hint.unlink()
    return bool(_manifests(table))


def recover_records(table: Path, upsert: Callable[[Any], None]) -> None:
    """Go back to the last whole manifest, and write again the rows of every later data file.

    A data file holds whole records and is on disk before its manifest, so even the damaged commit is not lost.
    The folder set aside marks the recovery as unfinished.
    """
    import lance

    aside = table.with_suffix(ASIDE)
    aside.mkdir(exist_ok=True)
    if _step_back(table):
        since = _manifests(table)[0].stat().st_mtime_ns
        used = {file.path for part in lance.dataset(table).get_fragments() for file in part.metadata.files}
        files = [path for path in table.glob("data/*.lance") if path.name not in used and _written(path) >= since]
    else:
        files = []
        for path in table.glob("data/*.lance"):
            path.rename(aside / path.name)
        shutil.rmtree(table, ignore_errors=True)
    if (rows := _latest_rows([*aside.glob("*.lance"), *files])) is not None:
        upsert(rows)
    shutil.rmtree(aside.rename(aside.with_suffix(".trash")))


def _written(path: Path) -> int:
    return path.stat().st_mtime_ns


def _latest_rows(files: Iterable[Path]) -> Any:
    from lance.file import LanceFileReader

    # A file without its closing bytes belongs to a write that was never acknowledged.
    parts = [LanceFileReader(str(path)).read_all().to_table() for path in sorted(files, key=_written) if _whole(path)]
    if not parts:
        return None
    rows = pa.concat_tables(parts)
    return rows.take(sorted({id: index for index, id in enumerate(rows["id"].to_pylist())}.values()))
