"""Rolling backups. Each is all the records in one Parquet file with checksums, which needs no store to be read."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import pyarrow as pa

from assistant.core.cancel import current_cancel
from assistant.core.durable import replacing
from assistant.core.errors import DamageError, StoreError
from assistant.core.settings.backups import BackupSettings
from assistant.memory.database import RECORDS
from assistant.memory.home import Home
from assistant.memory.migrate import applied
from assistant.memory.rows import is_sound

_NAME = re.compile(r"backup-(\d+)\.parquet")
_ABOUT = b"kith"
# Restored, the mark of an unfinished erasure would start another.
_LIVE = "kind != '' AND id != 'marker:erasing'"
_ROWS_PER_CHECK = 2000
# An import is not left to wait for the hour.
_GROWN_BY, _GROWN_BY_ROWS = 1.1, 100
# However close together they were made, so that the newest has a spare.
_LATEST_KEPT = 2
_UNREADABLE = (OSError, ValueError, KeyError, TypeError, pa.ArrowException)


@dataclass(frozen=True)
class Backup:
    id: int
    """Counts up, whatever the clock does."""
    path: Path
    size: int
    made_at: datetime | None
    """None if the file is damaged."""
    counts: dict[str, int]
    """How many records it holds of each kind."""
    before_restore: bool = False
    """Whether it is the memory as it was just before another backup was restored."""
    _store_version: int = -1
    _format: int = 0

    @property
    def label(self) -> str:
        return f"backup {self.id}" + (f", of {self.made_at:%Y-%m-%d %H:%M}" if self.made_at else "")


def listed(folder: Path) -> list[Backup]:
    """Newest first. Only the end of each file is read."""
    numbered = {int(found[1]): path for path in folder.glob("*") if (found := _NAME.fullmatch(path.name))}
    return [_described(id, numbered[id]) for id in sorted(numbered, reverse=True)]


def _described(id: int, path: Path) -> Backup:
    import pyarrow.parquet as pq

    size = 0
    try:
        size, about = path.stat().st_size, json.loads(pq.read_schema(path).metadata[_ABOUT])
        made_at = datetime.fromisoformat(about["made_at"])
        return Backup(id, path, size, made_at, about["counts"], about["restoring"], about["version"], about["format"])
    except _UNREADABLE:
        return Backup(id, path, size, None, {})


def read(backup: Backup, format: int | None = None) -> Any:
    """Its rows. None if it is damaged, or was not made after just `format` migrations."""
    import pyarrow.parquet as pq

    if backup.made_at is None or format not in (None, backup._format):
        return None
    try:
        with pq.ParquetFile(backup.path, page_checksum_verification=True) as file:
            rows = file.read().replace_schema_metadata()
    except _UNREADABLE:
        return None
    return rows if len(rows) == sum(backup.counts.values()) else None


def write(backup: Backup, rows: Any) -> None:
    """Make `rows` the content of a backup, atomically."""
    import pyarrow.parquet as pq

    about = {
        "made_at": backup.made_at and backup.made_at.isoformat(),
        "counts": Counter(rows["kind"].to_pylist()),
        "restoring": backup.before_restore,
        "version": backup._store_version,
        "format": backup._format,
    }
    with _explained(backup.path.parent):
        backup.path.parent.mkdir(mode=0o700, exist_ok=True)
        with replacing(backup.path) as out:
            described = rows.replace_schema_metadata({_ABOUT: json.dumps(about)})
            pq.write_table(described, out, compression="zstd", write_statistics=False, write_page_checksum=True)


@contextmanager
def _explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StoreError(f"Can't write a backup in {folder}: {error.strerror or error}.") from error


def live_rows(table: Any) -> Any:
    return table.search().where(_LIVE).limit(None).to_arrow()


def waiting(home: Home) -> int:
    """1 if a backup is due."""
    settings, database = home.settings.backups, home.store.database
    if not (settings.keep and database.read(RECORDS, lambda table: table.count_rows("kind NOT IN ('', 'marker')"))):
        return 0
    last = next(iter(listed(database.backups)), None)
    if last is None or last.made_at is None or last.before_restore or last._format != len(applied(database)):
        return 1
    version, rows = database.read(RECORDS, lambda table: (table.version, table.count_rows(_LIVE)))
    held = sum(last.counts.values())
    late = abs(home.now() - last.made_at) >= timedelta(hours=settings.hours)
    return int(version != last._store_version and (late or rows >= max(_GROWN_BY * held, held + _GROWN_BY_ROWS)))


def step(home: Home) -> int:
    """The idle job. It reads without the lock, and leaves the backup for later if anything was written meanwhile."""
    return int(bool(waiting(home) and _made(home, before_restore=False)))


def back_up(home: Home, *, before_restore: bool = False) -> Backup:
    with home.store.database.changing():
        made = _made(home, before_restore)
    assert made, "nothing else writes under the lock"
    return made


def _made(home: Home, before_restore: bool) -> Backup | None:
    database = home.store.database
    version, rows = database.read(RECORDS, lambda table: (table.version, live_rows(table)))
    for batch in rows.to_batches(_ROWS_PER_CHECK):
        current_cancel().check()
        # Backups of a damaged store would push out the good ones.
        if not all(map(is_sound, batch.to_pylist())):
            raise DamageError(f"A record in {database.folder} can't be read.")
    with database.changing():
        # What was read may have been forgotten since.
        if database.read(RECORDS, lambda table: table.version) != version:
            return None
        id = max((backup.id for backup in listed(database.backups)), default=0) + 1
        path, format = database.backups / f"backup-{id:06}.parquet", len(applied(database))
        write(Backup(id, path, 0, home.now(), {}, before_restore, version, format), rows)
        with _explained(database.backups):
            _prune(database.backups, home.settings.backups)
        return _described(id, path)


def _prune(folder: Path, settings: BackupSettings) -> None:
    """Keep the latest, and then the last of each day, as far back as the limits allow."""
    kept, days = list[Backup](), set[object]()
    for backup in listed(folder):
        day = backup.made_at and (backup.made_at.date(), backup.before_restore)
        fits = len(kept) < settings.keep and sum(one.size for one in (*kept, backup)) <= settings.megabytes * 1e6
        if not kept or (fits and day and (len(kept) < _LATEST_KEPT or day not in days)):
            kept.append(backup)
            days.add(day)
        else:
            backup.path.unlink()
    for draft in folder.glob(".*.tmp"):
        draft.unlink()
