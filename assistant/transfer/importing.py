"""`kith import`: tell what each file is from its content, read it, and merge it in."""

from collections.abc import Callable
from pathlib import Path

from assistant.core.errors import InputError
from assistant.core.events import Progress
from assistant.memory.home import Home
from assistant.transfer.formats import messages
from assistant.transfer.incoming import Skip, Unreadable
from assistant.transfer.intake import Intake
from assistant.transfer.items import read_items
from assistant.transfer.sources import sources
from assistant.transfer.summary import ImportSummary, Tally

__all__ = ["ImportSummary", "import_path"]


def import_path(
    home: Home,
    path: Path,
    *,
    dry_run: bool = False,
    passphrase: str | None = None,
    progress: Callable[[Progress], None] | None = None,
) -> ImportSummary:
    tally = Tally({"message list": None})
    intake = Intake(home, tally, dry_run)
    with sources(path) as found:
        for source in found:
            with source.text() as text:
                for line, item in read_items(source, text):
                    try:
                        for read in [item] if isinstance(item, Skip) else messages.read(item, lambda: None):
                            tally.skip(read, f"line {line}") if isinstance(read, Skip) else intake.add(read)
                    except Unreadable as error:
                        tally.skip(error.skip, f"line {line}")
    intake.flush()
    if not (tally.added or tally.already_there):
        raise InputError(f"There is nothing to import in {path}.")
    return tally.summary(dry_run)
