"""Removing a document's replaced wording from the disk, where a later forgetting would not know to look for it."""

from assistant.core.records import Marker
from assistant.memory.database import RECORDS
from assistant.memory.home import Home

LEFTOVERS = "marker:leftovers"
"""Written with the deletion, so that after a kill the next import, sync or idle step finishes the work."""


def has_leftovers(home: Home) -> bool:
    return home.store.get(Marker, LEFTOVERS) is not None


def clear_leftovers(home: Home) -> None:
    """Unlike an erasure, this leaves the backups, the other search tables and the chat model alone."""
    store = home.store
    if has_leftovers(home):
        with store.database.locked():
            store.compact([RECORDS])
            home.index.heal()
            home.index.by_kind["document"].rewrite()
            store.write(delete=[LEFTOVERS])
