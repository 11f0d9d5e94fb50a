"""Bringing a store up to the format that this version writes."""

import runpy
import shutil
from pathlib import Path

from assistant.core.durable import replacing, sync_folder
from assistant.core.errors import StoreError
from assistant.core.paths import bundled
from assistant.memory.database import RECORDS, Database

_APPLIED = "migrations.txt"


def applied(database: Database) -> list[str]:
    ledger = database.folder / _APPLIED
    return ledger.read_text(encoding="utf-8", errors="replace").split() if ledger.exists() else []


def migrate(database: Database, folder: Path | None = None) -> None:
    """Apply the migrations that the store lacks, by name. A store from a newer version is refused untouched.

    A migration that is killed runs again from its start, so each must be written to allow that.
    """
    known = {path.stem: path for path in sorted((folder or bundled("migrations")).glob("m[0-9]*.py"))}
    with database.locked():
        done = applied(database)
        if unknown := sorted(set(done) - known.keys()):
            raise StoreError(
                f"The memory in {database.folder} was written by a newer Kith ({unknown[-1]}). Upgrade Kith to open it."
            )
        if done and not database.exists(RECORDS):
            raise StoreError(
                f"The records in {database.folder} are missing. Put {RECORDS}.lance back from a backup, or remove "
                "that folder and import your latest export."
            )
        missing = [name for name in known if name not in done]
        if done and missing:
            _back_up(database, database.backups / f"before-{missing[0]}")
        for name in missing:
            runpy.run_path(str(known[name]))["upgrade"](database.table)
            done.append(name)
            with replacing(database.folder / _APPLIED) as out:
                out.write("".join(f"{name}\n" for name in done).encode())


def _back_up(database: Database, backup: Path) -> None:
    """A backup that exists is whole, and predates any half-done attempt. The search tables need none."""
    if backup.exists():
        return
    draft = backup.with_suffix(".tmp")
    shutil.rmtree(draft, ignore_errors=True)
    backup.parent.mkdir(mode=0o700, exist_ok=True)
    shutil.copytree(database.folder / f"{RECORDS}.lance", draft / f"{RECORDS}.lance", copy_function=_copy)
    _copy(database.folder / _APPLIED, draft / _APPLIED)
    draft.rename(backup)
    sync_folder(backup.parent)


def _copy(source: str | Path, target: str | Path) -> None:
    with Path(source).open("rb") as original, replacing(Path(target)) as out:
        shutil.copyfileobj(original, out)
    shutil.copystat(source, target)
