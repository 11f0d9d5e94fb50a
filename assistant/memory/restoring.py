"""Taking the memory back to a backup."""

from pathlib import Path

from assistant.core.errors import InputError
from assistant.core.records import Tombstone
from assistant.memory import backups, erasure
from assistant.memory.backups import Backup
from assistant.memory.database import RECORDS
from assistant.memory.home import Home
from assistant.memory.index import EMBEDDER
from assistant.memory.migrate import applied
from assistant.memory.rows import record_in


def chosen(folder: Path, id: int | None) -> Backup:
    """By default, the newest that is whole and was not made by a restore."""
    found = backups.listed(folder)
    if not found:
        raise InputError(f"There is no backup in {folder}. `kith doctor --repair` mends a store without one.")
    for backup in found:
        if backup.id == id or (id is None and not backup.before_restore and backups.read(backup) is not None):
            return backup
    raise InputError(f"There is no {'usable backup' if id is None else f'backup {id}'}. See `kith backup list`.")


def restore(home: Home, id: int) -> Backup:
    """One commit makes the records those of the backup. The present ones are backed up first."""
    store, database = home.store, home.store.database
    with database.changing():
        # Until then, the backup holds what was forgotten.
        erasure.finish(home)
        backup = chosen(database.backups, id)
        if (rows := backups.read(backup, len(applied(database)))) is None:
            raise InputError(f"Backup {id} is damaged, or of an older format. Choose another from `kith backup list`.")
        backups.back_up(home, before_restore=True)
        live = database.read(RECORDS, backups.live_rows)
        # Nothing is unforgotten, and the vectors on disk are still those of the same embedder.
        present = {
            id: body
            for id, kind, body in zip(*(live[name].to_pylist() for name in ("id", "kind", "body")), strict=True)
            if kind != Tombstone.kind
        }
        wanted = [row for row in rows.to_pylist() if present.pop(row["id"], None) != row["body"]]
        own = f"marker:{EMBEDDER}"
        put = [record for row in wanted if row["id"] != own and (record := record_in(row))]
        store.write(put, delete=present.keys() - {own})
    return backup
