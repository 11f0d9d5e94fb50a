"""Bringing a store up to the format that this version writes."""

import re
import runpy
import shutil
from pathlib import Path

from assistant.core.durable import replacing, sync_folder
from assistant.core.errors import DamageError, StoreError
from assistant.core.paths import bundled
from assistant.memory.database import RECORDS, Database

_APPLIED = "migrations.txt"


def ledger(database: Database) -> Path:
    """The names of the migrations that the store has had, one to a line."""
    return database.folder / _APPLIED


def _noted(database: Database) -> str:
    return ledger(database).read_text(encoding="utf-8", errors="replace") if ledger(database).exists() else ""


def has_sound_ledger(database: Database) -> bool:
    return re.fullmatch(r"(?:m\d+\w*\n)*", _noted(database)) is not None


def applied(database: Database) -> list[str]:
    return _noted(database).split()


def _known(folder: Path | None) -> dict[str, Path]:
    return {path.stem: path for path in sorted((folder or bundled("migrations")).glob("m[0-9]*.py"))}


def known_applied(database: Database, folder: Path | None = None) -> list[str]:
    """The same, raising unless this version knows them all."""
    if not has_sound_ledger(database):
        raise DamageError(f"{ledger(database)} is damaged.")
    if unknown := sorted(set(done := applied(database)) - _known(folder).keys()):
        raise StoreError(
            f"The memory in {database.folder} was written by a newer Kith ({unknown[-1]}). Upgrade Kith to open it."
        )
    return done


def migrate(database: Database, folder: Path | None = None) -> None:
    """Apply the migrations that the store lacks, by name. A store from a newer version is refused untouched.

    A migration that is killed runs again from its start, so each must be written to allow that.
    """
    known = _known(folder)
    with database.locked():
        done = known_applied(database, folder)
        # An empty store in the place of a lost one would soon push out the backups.
        if not database.exists(RECORDS) and (done or any(database.backups.glob("*.parquet"))):
            raise DamageError(f"The records in {database.folder} are missing.")
        missing = [name for name in known if name not in done]
        if done and missing:
            _back_up(database, database.backups / f"before-{missing[0]}")
        for name in missing:
            runpy.run_path(str(known[name]))["upgrade"](database.table)
            done.append(name)
            with replacing(ledger(database)) as out:
                out.write("".join(f"{name}\n" for name in done).encode())


def _back_up(database: Database, backup: Path) -> None:
    """A backup that exists is whole, and predates any half-done attempt. The search tables need none."""
    if backup.exists():
        return
    draft = backup.with_suffix(".tmp")
    shutil.rmtree(draft, ignore_errors=True)
    backup.parent.mkdir(mode=0o700, exist_ok=True)
    shutil.copytree(database.folder / f"{RECORDS}.lance", draft / f"{RECORDS}.lance", copy_function=_copy)
    _copy(ledger(database), draft / _APPLIED)
    draft.rename(backup)
    sync_folder(backup.parent)


def _copy(source: str | Path, target: str | Path) -> None:
    with Path(source).open("rb") as original, replacing(Path(target)) as out:
        shutil.copyfileobj(original, out)
    shutil.copystat(source, target)
