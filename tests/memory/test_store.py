import os
from dataclasses import replace

import pytest

from assistant.core.errors import StaleWriteError, StoreError
from assistant.core.records import Fact, Record, Turn
from tests.memory.building import dialogue, fact, open_home


def test_records_come_back_as_written_in_another_process(home):
    records = [*dialogue("it's", "O'Neill said “hi” 🙂\0", "Yes"), fact("f", "I row.", "it's0")]
    home.store.write(records)
    other = open_home(home.folder).store
    assert list(other.get_many(Record, [record.id for record in records]).values()) == records
    assert other.turns("it's", last=1) == records[2:3]
    assert other.get(Fact, "it's0") is None


def test_the_cache_follows_another_writer(home):
    other = open_home(home.folder).store
    home.store.write([fact("f", "I row.")])
    assert other.all(Fact)
    home.store.write([fact("g", "I ski.")], delete=["f"])
    assert [found.id for found in other.all(Fact)] == ["g"]


def test_what_is_derived_lasts_until_its_kind_is_written_by_anyone(home):
    store, reads = home.store, []

    def texts():
        return store.derived("texts", (Fact,), lambda: reads.append(1) or sorted(f.text for f in store.all(Fact)))

    store.write([fact("f", "I row.")])
    assert texts() == ["I row."]
    # Enough writes for the table to be tidied, which gives it versions of its own.
    for number in range(12):
        version = store.version
        store.write(dialogue(f"c{number}", "Hello."))
        assert store.version == version + 1
    store.compact()
    store.mark("passing", "")
    assert store.marker("passing") == ""
    store.write(delete=["marker:passing"])
    assert (texts(), len(reads)) == (["I row."], 1)
    store.write([fact("g", "I ski.")])
    assert texts() == ["I row.", "I ski."]
    store.write(delete=["f"])
    assert texts() == ["I ski."]
    open_home(home.folder).store.write(delete=["g"])
    assert texts() == []


def test_a_stale_write_changes_nothing(home):
    home.store.write([old := fact("f", "I row.", pending=("refine",))])
    home.store.write([replace(old, pinned=True)])
    with pytest.raises(StaleWriteError):
        home.store.write([fact("g", "I ski.")], unchanged=[old])
    home.store.write(done=("refine", ["f"]))
    with pytest.raises(StaleWriteError):
        home.store.write([fact("g", "I ski.")], done=("refine", ["f"]))
    assert home.store.all(Fact) == [replace(old, pinned=True, pending=())]


def test_work_waits_newest_first(home):
    _, *turns = dialogue("a", "one", "two", "three")
    home.store.write(replace(turn, pending=("extract",)) for turn in turns)
    home.store.unmark("extract", ["a1"])
    assert home.store.waiting("extract") == ["a2", "a0"] and home.store.count(Turn) == 3


@pytest.mark.skipif(os.name == "nt", reason="has no permission bits")
def test_only_the_owner_can_enter_the_store(home):
    assert (home.folder / "store").stat().st_mode & 0o777 == 0o700


def test_a_home_that_is_a_file_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StoreError, match="Choose another KITH_HOME"):
        open_home(tmp_path / "file")
