"""Carrying out an erasure: one commit, and then the removal of every old copy."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from assistant.core.errors import StoreError
from assistant.core.opening import discard_opening
from assistant.core.records import Marker, Record, new_id
from assistant.memory.copies import purge_copies
from assistant.memory.database import RECORDS, Database
from assistant.memory.erasure.outcome import Erasure
from assistant.memory.erasure.planning import up_to_date
from assistant.memory.erasure.tombstones import tombstone
from assistant.memory.home import Home

_UNFINISHED = "marker:erasing"


def erase(home: Home, planned: Erasure) -> None:
    """Carry out a plan, and end the chat model's process, so that nothing that it has read outlives it."""
    if _carry_out(home, planned):
        home.models.unload("chat")


def take_back(home: Home, planned: Erasure) -> None:
    """The same on disk, for a message that is about to be sent again. The chat model is wiped, and stays loaded."""
    if _carry_out(home, planned) and home.models.has("chat"):
        home.models.chat().clear()


def _carry_out(home: Home, planned: Erasure) -> Erasure:
    with home.store.database.locked():
        if planned := up_to_date(home, planned):
            stones = [tombstone(record.id, home.now()) for record in planned.records if record.portable]
            commit(home, [*stones, *planned._rewritten], [record.id for record in planned.records])
    return planned


def commit(home: Home, put: Iterable[Record], delete: Sequence[str]) -> None:
    """Write and delete at once, and then leave no file that holds what was there before."""
    with home.store.database.locked():
        marks = [Marker(id=_UNFINISHED, value=""), Marker(id="marker:erased", value=new_id())]
        home.store.write([*put, *marks], delete=delete)
        try:
            finish(home)
        except StoreError as error:
            raise StoreError(
                f"It is forgotten, but old files still hold it until Kith can next rewrite them. {error}"
            ) from error


def unfinished(home: Home) -> bool:
    return home.store.get(Marker, _UNFINISHED) is not None


def resume(home: Home) -> None:
    """At start-up, finish an erasure that was cut short.

    A full disk or a damaged search table must not keep the store from opening. Then the next start tries again, and
    `kith doctor` reports it meanwhile.
    """
    with suppress(StoreError):
        if unfinished(home):
            finish(home)


def finish(home: Home) -> None:
    """The records of an erasure go in one commit, so only their old copies are left to remove."""
    store = home.store
    with store.database.locked():
        if not unfinished(home):
            return
        discard_opening(home.folder)
        purge_copies(store.database)
        with store.database.writing(RECORDS) as table:
            table.delete("kind = ''")
        store.database.scrub(RECORDS)
        home.index.purge()
        for name in (RECORDS, *home.index.tables):
            _keep_one_version(store.database, name)
            store.database.remove_strays(name)
        store.write([Marker(id="marker:erased", value=new_id())], delete=[_UNFINISHED])


def _keep_one_version(database: Database, name: str) -> None:
    """LanceDB picks old versions by the clock, and so spares any that were written before it was set back."""
    import lance

    lance.dataset(database.folder / f"{name}.lance").cleanup_old_versions(retain_versions=1, delete_unverified=True)
