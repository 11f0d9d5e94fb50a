"""A LanceDB folder with one lock, durable writes and errors that name their cause."""

import os
import re
import shutil
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock, Timeout

from assistant.core.errors import DamageError, StoreError, UnwritableError
from assistant.core.opening import discard_opening
from assistant.memory import recovery
from assistant.memory.allocator import return_large_blocks
from assistant.memory.rest_client import defer_rest_client

# LanceDB reads this once, as it loads; its warnings would otherwise be drawn over the TUI.
os.environ.setdefault("LANCEDB_LOG", "error")
os.environ.setdefault("LANCE_LOG", "error")
defer_rest_client()
import lancedb as lancedb  # noqa: E402

T = TypeVar("T")

BACKUPS = "backups"
RECORDS = "records"
"""The one table that is not derived from another."""

# LanceDB does not fsync by default, and heeds this option per table but not per connection.
_DURABLE = {"local_fsync": "true"}
# Longer than any compaction or erasure, so that only a stuck process makes another give up.
_LOCK_SECONDS = 120
# Every write leaves three files behind, and a compacted table has only about ten. These keep it within twice that.
_MOST_VERSIONS = 2
_MOST_SMALL_FRAGMENTS = 5
# No fragment grows much beyond this, so that tidying, or removing a row for good, costs the same in any store.
_SETTLED_ROWS = 4000
# Compaction rewrites whole indexes. Waiting for a share of it to change makes the cost of a row the same at any size.
_UNTIDY_WRITES, _UNTIDY_SHARE = 30, 0.02
# Left to itself, LanceDB caches gigabytes, most of it for versions long gone. This holds the indexes of 100,000 turns.
_INDEX_CACHE_BYTES, _METADATA_CACHE_BYTES = 96 * 2**20, 8 * 2**20
# LanceDB has no exception type of its own, so the system's words are all that there is to go by.
_PANICS = ("PanicException", "RustPanic")
_FULL = re.compile(r"no space left|not enough space|quota exceeded|file too large", re.IGNORECASE)
_READ_ONLY = re.compile(r"read-only file system|permission denied|access is denied|not permitted", re.IGNORECASE)


def is_lance_failure(error: BaseException) -> bool:
    """A damaged file can also make Rust panic, which is raised as classes that can't be imported."""
    return isinstance(error, RuntimeError | ValueError | OSError) or type(error).__name__ in _PANICS


def quoted(value: str) -> str:
    """An SQL string literal. Predicates are kept verbatim in the table's history: never put the user's words in one."""
    return "'" + value.replace("'", "''") + "'"


def one_of(column: str, values: Iterable[str]) -> str:
    listed = ", ".join(quoted(value) for value in values)
    return f"{column} IN ({listed})" if listed else "false"


def _share_of_new_rows(table: Any) -> float:
    """The share of rows in the smallest fragments, leaving out the largest of those, which compaction can't avoid."""
    sizes = sorted(fragment.physical_rows for fragment in table.to_lance().get_fragments())
    small = [size for size in sizes if size < _SETTLED_ROWS]
    return float(sum(small[:-1]) / max(1, sum(sizes)))


class Database:
    """The tables of one home. Safe across threads and processes as long as all changes go through `writing`."""

    def __init__(self, home: Path, *, recover: bool = True) -> None:
        """Only a repair does without `recover`."""
        self.folder = home / "store"
        self.backups = home / BACKUPS
        try:
            # LanceDB's files are world-readable, so the folder is what keeps them private.
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.folder.mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise StoreError(f"Can't keep memory in {home}: {error.strerror}. Choose another KITH_HOME.") from error
        with suppress(OSError):
            self.folder.chmod(self.folder.stat().st_mode & 0o700)
        self._lock = FileLock(home / "store.lock", mode=0o600)
        self._lock_refused = OSError()
        return_large_blocks()
        caches = lancedb.Session(_INDEX_CACHE_BYTES, _METADATA_CACHE_BYTES)
        self._connection = lancedb.connect(self.folder, read_consistency_interval=timedelta(0), session=caches)
        self._tables: dict[str, Any] = {}
        self._writes: Counter[str] = Counter()
        self._in_bulk, self._recovers = False, recover
        self._recover()

    def needs_recovery(self, name: str) -> bool:
        return recovery.needs_recovery(self.path(name))

    def _recover(self) -> None:
        for folder in {self.path(RECORDS), *self.folder.glob("*.lance")} if self._recovers else ():
            if not recovery.needs_recovery(folder):
                continue
            with self.changing():
                # Another process may only have been creating the table.
                if not recovery.needs_recovery(folder):
                    continue
                self._tables.pop(folder.stem, None)
                if folder.stem == RECORDS:
                    self.empty_trash()
                    recovery.recover_records(folder, self._upsert)
                else:
                    # Going back a version would leave it out of step with the records, from which it is rebuilt.
                    self.drop(folder.stem)

    def _upsert(self, rows: Any) -> None:
        table = self.table(RECORDS, None if self.exists(RECORDS) else rows.schema)
        table.merge_insert("id").when_matched_update_all().when_not_matched_insert_all().execute(rows)

    def overwrite(self, rows: Any, damaged: Iterable[Path]) -> None:
        """Make `rows` the only records, in one commit, whatever state the table is in, and remove its other files."""
        import lance

        table = self.path(RECORDS)
        with self.changing():
            self._tables.pop(RECORDS, None)
            self.empty_trash()
            # It may hold words that the records no longer do, where no forgetting would think to look.
            discard_opening(self.folder.parent)
            manifests = [path for path in damaged if path.suffix == ".manifest"]
            if stepping_back := manifests or self.needs_recovery(RECORDS):
                recovery.step_back(table, manifests)
            written = lance.write_dataset(rows, table, mode="overwrite", storage_options=_DURABLE)
            if stepping_back:
                recovery.finish(table)
            written.cleanup_old_versions(retain_versions=1, delete_unverified=True)

    def path(self, name: str) -> Path:
        return self.folder / f"{name}.lance"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold the home's one lock, which a thread may take again, and explain any failure of LanceDB.

        Where the lock's file can't be written, this goes on without it, and `changing` refuses.
        """
        try:
            with ExitStack() as stack:
                try:
                    stack.enter_context(self._lock.acquire(timeout=_LOCK_SECONDS, poll_interval=0.01))
                except OSError as error:
                    if not isinstance(self._explained(error), UnwritableError):
                        raise
                    self._lock_refused = error
                yield
        except Timeout as error:
            raise StoreError(f"Another Kith has held {self.folder} for two minutes. Close it and retry.") from error
        except BaseException as error:
            if not is_lance_failure(error):
                raise
            raise self._explained(error) from error

    @contextmanager
    def changing(self) -> Iterator[None]:
        """The lock, for a change to any file."""
        with self.locked():
            if not self._lock.is_locked:
                raise self._explained(self._lock_refused)
            yield

    def exists(self, name: str) -> bool:
        return self.path(name).is_dir()

    def table(self, name: str, schema: Any = None) -> Any:
        """Open a table; given a schema, create it if it is missing."""
        if name not in self._tables:
            with self.locked() if schema is None else self.changing():
                if schema is None:
                    table = self._connection.open_table(name, storage_options=_DURABLE)
                else:
                    table = self._connection.create_table(name, schema=schema, exist_ok=True, storage_options=_DURABLE)
                # Counting from what earlier processes left keeps a run of one-shot commands compact too.
                self._writes[name] = len(list(self.path(name).glob("data/*.lance"))) - 1
                self._tables[name] = table
        return self._tables[name]

    def drop(self, name: str) -> None:
        with self.changing():
            self._tables.pop(name, None)
            self._writes.pop(name, None)
            self.empty_trash()
            if self.exists(name):
                # Renamed first, so that a kill never leaves half a table.
                shutil.rmtree(self.path(name).rename(self.folder / f"{name}.trash"))

    def empty_trash(self) -> None:
        """Remove what is left of dropped tables."""
        for folder in self.folder.glob("*.trash"):
            shutil.rmtree(folder)

    def read(self, name: str, query: Callable[[Any], T]) -> T:
        """Run a query on a table without waiting for writers."""
        try:
            return query(self.table(name))
        except BaseException as error:
            if not is_lance_failure(error):
                raise
            # Compaction may have removed the version in mid-read, or another process replaced the table.
            with self.locked():
                self._tables.pop(name, None)
                self._recover()
                return query(self.table(name))

    @contextmanager
    def writing(self, name: str) -> Iterator[Any]:
        """A table to change, under the lock. It is tidied first when due, so a failure there loses nothing."""
        with self.changing():
            # A commit on top of a lost one would hide the loss for good.
            if name == RECORDS and self.needs_recovery(name):
                self._recover()
            table = self.table(name)
            if not self._in_bulk and len(list(self.path(name).glob("_versions/*.manifest"))) > _MOST_VERSIONS:
                self._tidy(name)
            yield table
            self._writes[name] += 1

    @contextmanager
    def in_bulk(self) -> Iterator[None]:
        """Put off tidying, which a few large writes don't need, and whose library takes 50 MB of memory."""
        self._in_bulk = True
        try:
            yield
        finally:
            self._in_bulk = False

    def _tidy(self, name: str) -> None:
        """Merge the latest small fragments and drop old versions. Unlike `compact`, it doesn't wait for the indexes."""
        import lance

        dataset = lance.dataset(self.path(name), storage_options=_DURABLE)
        latest = dataset.get_fragments()[-_MOST_SMALL_FRAGMENTS - 1 :]
        if sum(fragment.physical_rows < _SETTLED_ROWS for fragment in latest) > _MOST_SMALL_FRAGMENTS:
            dataset.optimize.compact_files(target_rows_per_fragment=_SETTLED_ROWS)
        dataset.cleanup_old_versions(retain_versions=1, delete_unverified=True)

    def written(self, times: int = 1) -> list[str]:
        """The open tables that have had at least this many writes since they were compacted."""
        return [name for name, count in self._writes.items() if count >= times]

    def untidy(self) -> list[str]:
        """The open tables that have changed enough to be worth compacting."""
        return [name for name in self.written(_UNTIDY_WRITES) if self.read(name, _share_of_new_rows) >= _UNTIDY_SHARE]

    def compact(self, name: str) -> None:
        """Merge a table's small fragments, bring its indexes up to date, and drop its old versions."""
        with self.changing(), warnings.catch_warnings():
            # The warning is about concurrent writers and readers: the lock and `read` deal with them.
            warnings.filterwarnings("ignore", "optimize.cleanup_older_than")
            # Under the lock no write is in flight, so a file that no version names is the litter of a kill.
            options = {"delete_unverified": True, "compaction_options": {"target_rows_per_fragment": _SETTLED_ROWS}}
            self.table(name).optimize(cleanup_older_than=timedelta(0), **options)
            self._writes[name] = 0

    def scrub(self, name: str, *, reindex: bool = True) -> None:
        """Leave no file with a deleted or overwritten row in it. Only the fragments that have one are rewritten.

        An index of the table must hold no words. Old versions go by count, since their age follows the clock.
        """
        import lance

        with self.writing(name):
            dataset = lance.dataset(self.path(name), storage_options=_DURABLE)
            dataset.optimize.compact_files(target_rows_per_fragment=_SETTLED_ROWS, materialize_deletions_threshold=0.0)
            if reindex:
                dataset.optimize.optimize_indices()
            dataset.cleanup_old_versions(retain_versions=1, delete_unverified=True)
        self._writes[name] = 0
        self.remove_half_written(name)

    def remove_half_written(self, name: str) -> None:
        """Remove the half-written files of killed processes, which LanceDB's own clean-up passes over."""
        with self.changing():
            for path in list(self.path(name).rglob("*")):
                if path.is_file() and (path.name.startswith(".tmp") or "#" in path.name):
                    path.unlink()

    def _explained(self, error: BaseException) -> StoreError:
        if _FULL.search(str(error)):
            return UnwritableError(f"The disk that holds {self.folder} is full. Free some space and try again.")
        if _READ_ONLY.search(str(error)):
            return UnwritableError(
                f"{self.folder} is read-only, or not open to your account. Change that, or copy the home elsewhere."
            )
        cause = re.split(r", (?:location: )?\S*/\S+\.rs:\d+", str(error))[0]
        return DamageError(f"The memory in {self.folder} can't be used ({cause}).")
