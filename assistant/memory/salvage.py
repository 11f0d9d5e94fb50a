"""Reading all that is left of a damaged table of records, file by file. Nothing here writes."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from assistant.memory import recovery
from assistant.memory.database import is_lance_failure
from assistant.memory.pieces import readable_rows
from assistant.memory.rows import Row, is_sound

T = TypeVar("T")


@dataclass
class Salvage:
    rows: dict[str, Row] = field(default_factory=dict)
    """The latest form of each record that could be read, by id. A blank says that its record was deleted."""
    doubtful: list[Row] = field(default_factory=list)
    """Rows of damaged fragments. Some may have been overwritten since, by one of `rows`."""
    garbled: list[Row] = field(default_factory=list)
    """Rows that were read, and make no record."""
    expected: int | None = None
    """How many rows the table had, if a manifest still says so."""
    damaged: list[Path] = field(default_factory=list)
    """Some of these may no longer exist."""

    def take(self, rows: list[Row]) -> Iterator[Row]:
        for row in rows:
            if is_sound(row):
                yield row
            else:
                self.garbled.append(row)


def salvage(table: Path) -> Salvage:
    import lance

    found, manifests = Salvage(), recovery.manifests(table)
    opened = {path: _attempt(partial(lance.dataset, table, version=recovery.version_of(path))) for path in manifests}
    found.damaged += [path for path, dataset in opened.items() if dataset is None]
    dataset = next((dataset for dataset in opened.values() if dataset is not None), None)
    for fragment in () if dataset is None else dataset.get_fragments():
        _read_fragment(table, fragment, found)
    if dataset is not None and opened[manifests[0]] is not None and not recovery.needs_recovery(table):
        found.expected = sum(fragment.metadata.num_rows for fragment in dataset.get_fragments())
        return found
    for path in recovery.files_after(table, dataset):
        rows = _rows_in(path)
        found.rows |= {row["id"]: row for row in found.take(rows)}
        found.damaged += [path] * (not rows)
    return found


def overwritten(table: Path, damaged: Collection[Path]) -> Iterator[Row]:
    """Every sound row in the other files, oldest first, and so the earlier forms of records too."""
    from lance.file import LanceFileReader

    def read(path: Path) -> Any:
        return LanceFileReader(str(path)).read_all().to_table().to_pylist()

    for path in recovery.data_files(table):
        yield from () if path in damaged else filter(is_sound, _attempt(partial(read, path)) or ())


def _read_fragment(table: Path, fragment: Any, found: Salvage) -> None:
    about, garbled = fragment.metadata, len(found.garbled)
    path = table / "data" / about.files[0].path
    # Unlike a scan, `take` reports a failure without aborting the process.
    rows = _attempt(lambda: fragment.take(list(range(about.num_rows))).to_pylist())
    if rows is not None and len(rows) == about.num_rows:
        found.rows |= {row["id"]: row for row in found.take(rows)}
        found.damaged += [path] * (len(found.garbled) > garbled)
        return
    found.doubtful += found.take(rows := _rows_in(path))
    # If the rows are all there, what failed is the list of those that were overwritten.
    deletions = len(rows) == about.physical_rows and fragment.deletion_file()
    found.damaged.append(table / "_deletions" / Path(deletions).name if deletions else path)


def _rows_in(path: Path) -> list[Row]:
    """Without its end, which says where its rows lie, nothing in a file can be read."""
    return readable_rows(path) if path.exists() and recovery.is_whole(path) else []


def _attempt(read: Callable[[], T]) -> T | None:
    """None if LanceDB fails at it."""
    try:
        return read()
    except BaseException as error:
        if not is_lance_failure(error):
            raise
        return None
