"""Bringing the store into step with one followed folder or file."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager

from assistant.core.cancel import current_cancel
from assistant.core.errors import InputError
from assistant.core.events import Progress
from assistant.memory.home import Home
from assistant.transfer.documents.cards import Card, read_cards
from assistant.transfer.documents.changes import FolderChanges, compare
from assistant.transfer.documents.edition import Edition
from assistant.transfer.documents.filing import Filing
from assistant.transfer.documents.following import Followed
from assistant.transfer.incoming import UNREADABLE, Skip, UnreadableFile
from assistant.transfer.reading.files import read_document
from assistant.transfer.sources import sources
from assistant.transfer.summary import Tally

_NO_DOCUMENT = Skip("file that is no document", fault=False)
_MISSING = "missing folder, whose documents are kept"


@contextmanager
def looked_at(home: Home, followed: Followed) -> Iterator[FolderChanges | Skip]:
    """What has changed, or why that can't be told. No document is opened."""
    with ExitStack() as archives:
        if not followed.present_volume():
            yield Skip(_MISSING, followed.folder)
            return
        try:
            found = archives.enter_context(sources(path)) if (path := followed.path()) else []
        except InputError as error:
            yield Skip("unreadable folder or zip, whose documents are kept", str(error))
            return
        changes = compare(found, followed.place, read_cards(home.store))
        # A file that was imported by name may be one that no sync looks at.
        changes.vanished = [card for card in changes.vanished if card.followed]
        yield changes


def apply(
    home: Home,
    changes: FolderChanges,
    tally: Tally,
    progress: Callable[[Progress], None] | None,
    elsewhere: Iterable[Card] = (),
) -> None:
    """`elsewhere` are files of missing folders, which may have moved here."""
    for source in changes.others:
        tally.skip(source.fault or _NO_DOCUMENT)
    to_read = list(changes.changed)
    for source, card in changes.unchanged:
        if card.passing:
            to_read.append(source)
        elif card.fault:
            tally.skip(Skip(UNREADABLE, f"{source.name} {card.fault}"))
        else:
            tally.already_there["document"] += bool(card.passages)
    filing = Filing(home, tally, following=True)
    filing.note_absent([*changes.vanished, *elsewhere])
    with home.store.database.in_bulk():
        for done, source in enumerate(to_read):
            current_cancel().check()
            if progress:
                progress(Progress("documents", done, len(to_read)))
            try:
                filing.add(Edition(source, read_document(source)))
            except UnreadableFile as error:
                tally.skip(Skip(UNREADABLE, str(error)))
                filing.note_fault(source, error)
        filing.finish(gone=changes.vanished)
    if progress and to_read:
        progress(Progress("documents", len(to_read), len(to_read)))
