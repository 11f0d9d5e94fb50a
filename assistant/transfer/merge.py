"""Merging a memory file into the store, so that two laptops end up the same whichever imports first."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from assistant.core.records import Conversation, Fact, Marker, Record, Tombstone, Turn
from assistant.memory import erasure
from assistant.memory.erasure.reach import Reach, StoreView, reach_of_tombstones
from assistant.memory.erasure.survivors import survivors
from assistant.memory.erasure.tombstones import tombstone
from assistant.memory.home import Home
from assistant.memory.store import Store
from assistant.transfer import memory_file
from assistant.transfer.documents.cards import replaced_passages
from assistant.transfer.incoming import Skip
from assistant.transfer.intake import BATCH_CHARACTERS, BATCH_TURNS, FORGOTTEN
from assistant.transfer.memory_file import encode
from assistant.transfer.reconcile import reconcile
from assistant.transfer.sources import SourceFile
from assistant.transfer.summary import Tally, label

_CROSS_CHECKS = "cross-checks"
_CLASH = Skip("its id belongs to another kind of record")
_REPLACED = Skip("passage that an edit of its file has replaced here", fault=False)


def without_cross_checks(store: Store, records: Iterable[Record]) -> Iterator[Record]:
    """The records without the `refine` marks that a merge put on them, which concern this store alone."""
    marked = set((store.marker(_CROSS_CHECKS) or "").split())
    for record in records:
        if record.id in marked and "refine" in record.pending:
            record = replace(record, pending=tuple(job for job in record.pending if job != "refine"))
        yield record


class Merge:
    """The union of both sides is worked out first, so that what was forgotten never reaches the disk.

    Turns are streamed and written in batches, and all else in one last commit. After a kill, importing again finishes.
    """

    def __init__(self, home: Home, source: SourceFile, tally: Tally, dry_run: bool) -> None:
        self._home, self._store, self._source, self._tally, self._dry_run = home, home.store, source, tally, dry_run
        self._theirs: dict[str, Record] = {}
        self._their_turns: set[str] = set()

    def run(self, report: Callable[[float], None]) -> None:
        self._check()
        with self._store.database.locked():
            stored = erasure.all_but_turns(self._store)
            ours = {record.id: record for record in without_cross_checks(self._store, stored.values())}
            union = dict(ours)
            for id in self._clashes(ours):
                self._tally.skip(_CLASH, self._source.name)
                self._theirs.pop(id, None)
                self._their_turns.discard(id)
            for id, record in self._theirs.items():
                union[id] = reconcile(ours[id], record) if id in ours else record
            memory = StoreView(union)
            reach = reach_of_tombstones(memory, self._all_turns)
            final = {id: record for id, record in union.items() if id not in reach.dead}
            final |= _aftermath(memory, reach, self._all_turns)
            self._write_turns(final, stored, reach, report)
            self._write_rest(final, ours, stored, reach)

    def _check(self) -> None:
        """Read the whole file before anything is written."""
        replaced = replaced_passages(self._store)
        for line, found in memory_file.read(self._source):
            if isinstance(found, Skip):
                self._tally.skip(found, f"{self._source.name}, line {line}")
            elif found.id in replaced:
                self._tally.skip(_REPLACED)
            elif isinstance(found, Turn):
                self._their_turns.add(found.id)
            elif (known := self._theirs.get(found.id, found)).kind == found.kind:
                self._theirs[found.id] = found if known is found else reconcile(known, found)
            else:
                self._tally.skip(_CLASH, f"{self._source.name}, line {line}")

    def _clashes(self, ours: dict[str, Record]) -> set[str]:
        clashes = {id for id, record in self._theirs.items() if ours.get(id, record).kind != record.kind}
        clashes |= self._theirs.keys() & {*self._store.ids(Turn), *self._their_turns}
        return clashes | (self._their_turns & ours.keys())

    def _batches(self) -> Iterator[list[tuple[Turn, Turn | None]]]:
        """Each turn of the file as it will be, with what is stored under its id."""
        batch: dict[str, Turn] = {}
        characters = 0
        for _, found in memory_file.read(self._source):
            if isinstance(found, Turn) and found.id in self._their_turns:
                batch[found.id] = reconcile(batch[found.id], found) if found.id in batch else found
                characters += len(found.text) + len(found.attachment)
                if len(batch) >= BATCH_TURNS or characters >= BATCH_CHARACTERS:
                    yield self._paired(batch)
                    batch, characters = {}, 0
        yield self._paired(batch)

    def _paired(self, batch: dict[str, Turn]) -> list[tuple[Turn, Turn | None]]:
        stored = self._store.get_many(Turn, batch)
        return [
            (reconcile(stored[id], turn), stored[id]) if id in stored else (turn, None) for id, turn in batch.items()
        ]

    def _all_turns(self) -> Iterator[Turn]:
        yield from (turn for batch in self._batches() for turn, _ in batch)
        if not self._their_turns.issuperset(self._store.ids(Turn)):
            yield from (turn for turn in self._store.stream(Turn) if turn.id not in self._their_turns)

    def _write_turns(
        self, final: dict[str, Record], stored: dict[str, Record], reach: Reach, report: Callable[[float], None]
    ) -> None:
        done = 0
        if not self._dry_run:
            self._store.write(r for r in final.values() if isinstance(r, Conversation) and r.id not in stored)
        for batch in self._batches():
            changed = []
            for turn, before in batch:
                if before and turn.id in reach.trimmed:
                    # Its former words have to leave the disk, in the commit that sees to that.
                    final.setdefault(turn.id, turn)
                    self._theirs[turn.id] = turn
                elif turn.id not in reach.dead and self._count(after := final.pop(turn.id, turn), before):
                    changed.append(after)
            if not self._dry_run:
                self._store.write(changed)
            done += len(batch)
            report(done / max(1, len(self._their_turns)))

    def _write_rest(
        self, final: dict[str, Record], ours: dict[str, Record], stored: dict[str, Record], reach: Reach
    ) -> None:
        turns = [record.id for record in (*final.values(), *reach.gone.values()) if isinstance(record, Turn)]
        before = {**ours, **self._store.get_many(Turn, turns)}
        touched = [record for id, record in final.items() if id in self._theirs or record != before.get(id)]
        put = [record for record in touched if self._count(record, before.get(record.id))]
        erased = [record for id, record in reach.gone.items() if id in before and id not in final]
        trimmed = [record for record in put if record.id in reach.trimmed and record.id in before]
        self._tally.erased.update(label(record) for record in (*erased, *trimmed) if record.portable)
        for _ in (id for id in reach.gone if id not in before and id not in final):
            self._tally.skip(FORGOTTEN)
        if self._dry_run:
            return
        # What a tombstone has changed must leave the old versions of the table too.
        redacted = any(isinstance(record, Tombstone) for record in put) and any(r.id in before for r in put)
        put = self._cross_checked(put, ours, stored)
        if erased or trimmed or redacted:
            erasure.commit(self._home, put, [record.id for record in erased])
            self._home.models.unload("chat")
        else:
            self._store.write(put)

    def _count(self, after: Record, before: Record | None) -> bool:
        """Whether the record has to be written."""
        same = before is not None and encode(before) == encode(after)
        tally = self._tally
        (tally.already_there if same else tally.added if before is None else tally.updated)[label(after)] += 1
        return not same

    def _cross_checked(self, put: list[Record], ours: dict[str, Record], stored: dict[str, Record]) -> list[Record]:
        """Queue the facts that arrive to be compared with those that the other laptop has never seen."""
        waiting = {id for id, record in stored.items() if record.pending != ours[id].pending}
        if any(_is_current(record) and id not in self._theirs for id, record in ours.items()):
            arrived = [record for record in put if _is_current(record) and not _is_current(ours.get(record.id))]
            waiting |= {record.id for record in arrived if "refine" not in record.pending}
        marked = [
            replace(r, pending=(*r.pending, "refine")) if r.id in waiting and "refine" not in r.pending else r
            for r in put
        ]
        value = " ".join(sorted(waiting))
        unchanged = value == (self._store.marker(_CROSS_CHECKS) or "")
        return marked if unchanged else [*marked, Marker(id=f"marker:{_CROSS_CHECKS}", value=value)]


def _is_current(record: Record | None) -> bool:
    return isinstance(record, Fact) and record.status == "current"


def _aftermath(memory: StoreView, reach: Reach, turns: Callable[[], Iterable[Turn]]) -> dict[str, Record]:
    """What the tombstones change. It is dated by them, not by the clock, so both laptops write the same."""
    stones = {record.target: record for record in memory.records.values() if isinstance(record, Tombstone)}
    if not stones:
        return {}
    moment = max(stone.forgotten_at for stone in stones.values())
    changed = [tombstone(id, moment) for id, record in reach.gone.items() if record.portable and id not in stones]
    return {record.id: record for record in (*changed, *survivors(memory, reach, moment), *_resumed(reach, turns))}


def _resumed(reach: Reach, turns: Callable[[], Iterable[Turn]]) -> list[Conversation]:
    """A deleted conversation that went on elsewhere starts again there, without its old title."""
    deleted = {id: record for id, record in reach.gone.items() if isinstance(record, Conversation)}
    later = [t for t in (turns() if deleted else ()) if t.conversation in deleted and t.id not in reach.dead]
    first = {turn.conversation: turn.said_at for turn in sorted(later, key=lambda turn: turn.order, reverse=True)}
    return [replace(deleted[id], started_at=at, updated_at=at, title="") for id, at in first.items()]
