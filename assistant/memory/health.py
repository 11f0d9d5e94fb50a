"""Checking the store, and rebuilding whatever in it is derived."""

import shutil
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from assistant.core.errors import StoreError
from assistant.core.profile import ProfileLine
from assistant.core.records import Conversation, Fact, Record, Turn
from assistant.memory import backups, erasure, recovery
from assistant.memory.database import RECORDS
from assistant.memory.home import Home
from assistant.memory.migrate import applied
from assistant.memory.rows import is_sound

_REPAIR = "Run `kith doctor --repair`."


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    detail: str


def check(home: Home) -> list[Check]:
    """Read every record and every search table. No record is changed."""
    tests: dict[str, Callable[[Home], tuple[bool, str]]] = {
        "records": _records,
        "links": _links,
        "search": _search,
        "forgetting": _forgetting,
        "backups": _backups,
        "disk": _disk,
    }
    checks: list[Check] = []
    with home.store.database.locked():
        for name, test in tests.items():
            try:
                if name in ("backups", "disk") or not checks or checks[0].ok:
                    checks.append(Check(name, *test(home)))
            except StoreError as error:
                checks.append(Check(name, False, str(error)))
    return checks


def rebuild(home: Home) -> list[str]:
    """Mend all that derives from the records, and say what was done. No turn, fact or edit is changed."""
    store, done = home.store, list[str]()
    with store.database.locked():
        # The search tables follow every write, and a damaged one can't.
        for name in reversed(home.index.tables):
            store.database.drop(name)
        turns = {id: store.turns(id)[0] for id in _homeless(home)}
        store.write(
            [Conversation(id=id, started_at=turn.said_at, updated_at=turn.said_at) for id, turn in turns.items()],
            delete=(orphans := [record.id for record in _orphans(home)]),
        )
        done += [f"Restored {len(turns)} conversations from their turns."] * bool(turns)
        done += [f"Removed {len(orphans)} inferences and profile lines whose facts are missing."] * bool(orphans)
        home.index.rebuild()
        store.compact()
        erasure.finish(home)
    return [*done, "Rebuilt the search tables. Words can be found at once; `kith jobs run` makes the vectors again."]


def _rows(table: Any) -> tuple[Counter[str], list[dict[str, str]]]:
    """How many rows have each kind, and the rows that don't parse."""
    kinds, unreadable = Counter[str](), []
    for batch in table.search().select(["id", "kind", "body"]).limit(None).to_batches(2000):
        for row in batch.to_pylist():
            kinds[row["kind"]] += 1
            unreadable += [row] * (not is_sound(row))
    return kinds, unreadable


def _records(home: Home) -> tuple[bool, str]:
    kinds, unreadable = home.store.database.read(RECORDS, _rows)
    if unreadable:
        return False, f"{len(unreadable)} records can't be read. {_REPAIR}"
    if not all(map(recovery.is_whole, recovery.manifests(home.store.database.path(RECORDS)))):
        return False, f"An old manifest is damaged, which keeps the store from being tidied. {_REPAIR}"
    held = ", ".join(f"{kind}s: {kinds[kind]:,}" for kind in ("conversation", "turn", "fact"))
    return True, f"Format {len(applied(home.store.database))}; {held}."


def _homeless(home: Home) -> set[str]:
    return home.store.activity().keys() - set(home.store.ids(Conversation))


def _orphans(home: Home) -> list[Record]:
    facts = {fact.id: fact for fact in home.store.all(Fact)}
    guesses = [f for f in facts.values() if f.origin == "inferred" and f.parents and facts.keys().isdisjoint(f.parents)]
    lines = [line for line in home.store.all(ProfileLine) if not line.edited and facts.keys().isdisjoint(line.facts)]
    return [*guesses, *lines]


def _links(home: Home) -> tuple[bool, str]:
    homeless, orphans = _homeless(home), _orphans(home)
    if homeless or orphans:
        return (
            False,
            f"{len(homeless)} conversations and the facts of {len(orphans)} records are missing. {_REPAIR}",
        )
    return True, "Every turn has its conversation, and every inference and profile line its facts."


def _search(home: Home) -> tuple[bool, str]:
    store = home.store
    # A kill between a record's write and its passages' is no damage: any search makes up for it.
    home.index.heal()
    for name in home.index.tables:
        store.database.read(name, lambda table: sum(map(len, table.search().limit(None).to_batches(2000))))
    stored = {*store.ids(Turn), *store.ids(Fact)}
    indexed = {id for tables in home.index.by_kind.values() for id in tables.ids()}
    if stored != indexed:
        return (
            False,
            f"{len(stored - indexed)} records are not indexed; {len(indexed - stored)} entries are stale. {_REPAIR}",
        )
    for tables in home.index.by_kind.values():
        tables.matching(["doctor"], 1)
    return True, f"All {len(stored):,} turns and facts can be found."


def _forgetting(home: Home) -> tuple[bool, str]:
    if erasure.unfinished(home):
        return False, f"Old files still hold something that was forgotten. {_REPAIR}"
    return True, "None is left unfinished."


def _backups(home: Home) -> tuple[bool, str]:
    found = backups.listed(home.store.database.backups)
    if not (sound := [backup for backup in found if backups.read(backup) is not None]):
        return not found, f"{'None can be read' if found else 'None yet'}. `kith backup now` makes one."
    damaged = f" {len(found) - len(sound)} more can't be read." * (found != sound)
    return True, f"{len(sound)} kept; the newest is {sound[0].label}.{damaged}"


def _disk(home: Home) -> tuple[bool, str]:
    files = [path.stat().st_size for path in home.store.database.folder.rglob("*") if path.is_file()]
    free = shutil.disk_usage(home.folder).free
    detail = f"{sum(files) / 1e6:,.1f} MB in {len(files):,} files, in {home.folder}; {free / 1e9:,.1f} GB free."
    # Compacting and forgetting both write the tables anew before they remove the old files.
    return (
        (True, detail) if free > sum(files) else (False, f"{detail} Free some space: forgetting needs room for a copy.")
    )
