"""Bringing a store up to the format that this version writes."""

import os
import runpy
from pathlib import Path

from assistant.core.errors import StoreError
from assistant.core.paths import bundled
from assistant.memory.database import Database

_APPLIED = "migrations.txt"


def migrate(database: Database) -> None:
    """Apply the migrations that the store lacks, by name. A store from a newer version is refused untouched."""
    known = sorted(bundled("migrations").glob("m[0-9]*.py"))
    ledger = database.folder / _APPLIED
    with database.locked():
        applied = ledger.read_text(encoding="utf-8").split() if ledger.exists() else []
        if unknown := sorted(set(applied) - {path.stem for path in known}):
            raise StoreError(
                f"The memory in {database.folder} was written by a newer Kith ({unknown[-1]}). Upgrade Kith to open it."
            )
        for path in known:
            if path.stem not in applied:
                runpy.run_path(str(path))["upgrade"](database.table)
                applied.append(path.stem)
                _record(ledger, applied)


def _record(ledger: Path, applied: list[str]) -> None:
    draft = ledger.with_suffix(".tmp")
    with draft.open("w", encoding="utf-8") as out:
        out.write("\n".join(applied) + "\n")
        out.flush()
        os.fsync(out.fileno())
    draft.replace(ledger)
