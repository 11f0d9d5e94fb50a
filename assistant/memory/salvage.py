"""Reading all that is left of a damaged table of records, file by file. Nothing here writes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from assistant.memory import recovery
from assistant.memory.database import is_lance_failure
from assistant.memory.rows import Row, is_sound

T = TypeVar("T")

# A file that fails in the middle is halved this often in search of the parts that can be read.
_HALVINGS = 10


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

    found, dataset = Salvage(), None
    for manifest in recovery.manifests(table):
        opened = attempt(lambda at=manifest: lance.dataset(table, version=recovery.version_of(at)))  # type: ignore[misc]
        found.damaged += [manifest] * (opened is None)
        dataset = opened if dataset is None else dataset
    for fragment in () if dataset is None else dataset.get_fragments():
        found.expected = (found.expected or 0) + fragment.metadata.num_rows
        _read_fragment(table, fragment, found)
    stepped_back = recovery.needs_recovery(table) or recovery.manifests(table)[:1] == found.damaged[:1]
    for path in recovery.files_after(table, dataset) if stepped_back else ():
        rows, whole = _read_file(path)
        found.rows |= {row["id"]: row for row in found.take(rows)}
        found.damaged += [path] * (not whole)
        found.expected = None
    if dataset is not None and not (stepped_back or found.expected):
        found.expected = 0
    return found


def overwritten(table: Path) -> Iterator[Row]:
    """Every sound row in any file, oldest first, and so the earlier forms of records too."""
    for path in recovery.data_files(table):
        yield from filter(is_sound, _read_file(path)[0])


def _read_fragment(table: Path, fragment: Any, found: Salvage) -> None:
    rows = attempt(lambda: fragment.to_table().to_pylist())
    if rows is not None and len(rows) == fragment.metadata.num_rows:
        found.rows |= {row["id"]: row for row in found.take(rows)}
        return
    path = table / "data" / fragment.metadata.files[0].path
    rows, whole = _read_file(path)
    found.doubtful += found.take(rows)
    # If the rows are all there, what failed is the list of those that were overwritten.
    deletions = fragment.deletion_file()
    found.damaged.append(table / "_deletions" / Path(deletions).name if whole and deletions else path)


def _read_file(path: Path) -> tuple[list[Row], bool]:
    """Its rows, and whether that is all of them."""
    from lance.file import LanceFileReader

    if (reader := attempt(lambda: LanceFileReader(str(path)))) is None:
        return [], False

    def read(start: int, count: int, halvings: int) -> list[Row]:
        rows: list[Row] | None = attempt(lambda: reader.read_range(start, count).to_table().to_pylist())
        if rows is not None or count < 2 or not halvings:
            return rows or []
        return read(start, half := count // 2, halvings - 1) + read(start + half, count - half, halvings - 1)

    rows = read(0, reader.num_rows(), _HALVINGS)
    return rows, len(rows) == reader.num_rows()


def attempt(read: Callable[[], T]) -> T | None:
    """None if LanceDB fails at it."""
    try:
        return read()
    except BaseException as error:
        if not is_lance_failure(error):
            raise
        return None
