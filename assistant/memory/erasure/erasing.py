"""Carrying out an erasure: one commit, and then the removal of every old copy."""

from collections.abc import Sequence
from contextlib import suppress

from assistant.core.errors import StoreError
from assistant.core.opening import discard_opening
from assistant.core.records import Fact, Marker, Record, Turn, new_id
from assistant.memory.copies import purge_copies
from assistant.memory.database import RECORDS
from assistant.memory.erasure.outcome import Erasure
from assistant.memory.erasure.planning import up_to_date
from assistant.memory.erasure.tombstones import tombstone
from assistant.memory.home import Home

_UNFINISHED = "marker:erasing"


def erase(home: Home, planned: Erasure) -> None:
    """Carry out a plan, and end the chat model's process, so that nothing that it has read outlives it."""
    with home.store.database.locked():
        if planned := up_to_date(home, planned):
            commit(home, _written(home, planned, planned._hashes), [record.id for record in planned.records])
    if planned:
        home.models.unload("chat")


def take_back(home: Home, planned: Erasure) -> None:
    """For a message that is about to be sent again. The old files are left to `finish`, and the model stays loaded."""
    with home.store.database.locked():
        if planned := up_to_date(home, planned):
            _write(home, _written(home, planned, ()), [record.id for record in planned.records])
    if planned and home.models.has("chat"):
        home.models.chat().clear()


def _written(home: Home, planned: Erasure, hashes: Sequence[str]) -> list[Record]:
    now, targets = home.now(), [*(record.id for record in planned.records if record.portable), *hashes]
    return [*(tombstone(target, now) for target in targets), *planned._rewritten]


def commit(home: Home, put: Sequence[Record], delete: Sequence[str]) -> None:
    """Write and delete at once, and then leave no file that holds what was there before."""
    with home.store.database.locked():
        _write(home, put, delete)
        try:
            finish(home)
        except StoreError as error:
            raise StoreError(
                f"It is forgotten, but old files still hold it until Kith can next rewrite them. {error}"
            ) from error


def _write(home: Home, put: Sequence[Record], delete: Sequence[str]) -> None:
    """The mark lists the turns and facts that change, whose former words a kill could leave in the search tables."""
    changed = [*_changed(home), *(record.id for record in put if isinstance(record, Turn | Fact))]
    marks = [Marker(id=_UNFINISHED, value=" ".join(changed)), Marker(id="marker:erased", value=new_id())]
    home.store.write([*put, *marks], delete=delete)


def _changed(home: Home) -> list[str]:
    mark = home.store.get(Marker, _UNFINISHED)
    return mark.value.split() if mark else []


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
        store.compact([RECORDS])
        home.index.purge(_changed(home))
        store.write([Marker(id="marker:erased", value=new_id())], delete=[_UNFINISHED])
