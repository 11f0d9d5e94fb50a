import os
from dataclasses import replace

import pytest

from assistant.core.errors import StoreError
from assistant.core.records import Conversation, Tombstone
from assistant.core.settings import Settings
from assistant.memory import backups
from assistant.memory.rows import record_in
from tests.memory.building import dialogue, fact
from tests.memory.decoding import files_holding


def kept(home):
    return backups.listed(home.store.database.backups)


def held(backup):
    return {row["id"]: record_in(row) for row in backups.read(backup, 1).to_pylist()}


def limited(home, **limits):
    return replace(home, settings=Settings.model_validate({"backups": limits}))


def test_a_backup_is_made_when_there_is_something_new_and_the_hour_has_passed(home, kith, clock):
    def after_jobs():
        kith.run_jobs(only=["backup"])
        return [backup.id for backup in kept(home)]

    assert after_jobs() == []
    home.store.write(dialogue("a", "I row."))
    assert after_jobs() == [1]
    home.store.write(dialogue("b", "I ski."))
    assert after_jobs() == [1]
    clock.advance(hours=1)
    assert after_jobs() == [2, 1] and held(kept(home)[0]).keys() == {"a", "a0", "b", "b0"}
    clock.advance(days=1)
    assert after_jobs() == [2, 1]
    clock.advance(days=-30)
    home.store.write(dialogue("c", "I run."))
    assert after_jobs() == [3, 2]
    home.store.write(dialogue("imported", *["A line."] * 100))
    assert after_jobs() == [4, 3, 2]


def test_backups_are_bounded_in_number_and_size(home, clock):
    home.store.write(dialogue("a", "I row."))
    for _ in range(5):
        clock.advance(days=1)
        for _ in range(3):
            backups.back_up(limited(home, keep=4))
    assert [backup.id for backup in kept(home)] == [15, 14, 12, 9]
    size = backups.back_up(limited(home, megabytes=2.5 * kept(home)[0].size / 1e6)).size
    assert [backup.id for backup in kept(home)] == [16, 15]
    backups.back_up(limited(home, megabytes=size / 2e6))
    assert [backup.id for backup in kept(home)] == [17]
    home.store.write(dialogue("b", "I ski."))
    assert backups.waiting(limited(home, hours=0)) and not backups.waiting(limited(home, hours=0, keep=0))


def test_a_damaged_store_is_not_backed_up(home):
    home.store.write([fact("bad", "I ski.")])
    with home.store.database.writing("records") as table:
        table.update("id = 'bad'", {"body": "{"})
    with pytest.raises(StoreError, match="doctor --repair"):
        backups.step(home)
    assert kept(home) == []


def test_what_is_forgotten_while_a_backup_is_read_stays_out_of_it(home, kith, monkeypatch):
    home.store.write([*dialogue("a", "Zoltana rows."), *dialogue("b", "I ski.")])
    forgetting = [lambda: kith.forget(matching="Zoltana")]
    monkeypatch.setattr(backups, "is_sound", lambda row: forgetting.pop()() if forgetting else True)
    backups.step(home)
    assert not forgetting and files_holding(home.folder, "zoltana") == []


def test_forgetting_reaches_every_backup_and_leaves_the_rest_as_it_was(home, kith, clock):
    titled, *turns = dialogue("b", "I ski.")
    said = "Zoltana is my sister. I live in Leeds."
    facts = [fact("sister", "Zoltana is my sister.", "a0"), fact("leeds", "I live in Leeds.", "a0", quote=said)]
    skiing = fact("ski", "I ski.", "b0")
    home.store.write([*dialogue("a", said), *facts, replace(titled, title="Zoltana's trip"), *turns, skiing])
    backups.back_up(home)
    clock.advance(days=1)
    # Only the first backup still has the old title, which no search of the store would find.
    home.store.write([titled, replace(skiing, status="superseded", reason="Gave up."), *dialogue("c", "I run.")])
    backups.back_up(home)
    clock.advance(days=1)
    os.truncate(backups.back_up(home).path, 2000)
    assert len([path for path in files_holding(home.folder, "zoltana") if path.suffix == ".parquet"]) == 2

    kith.forget(ids=["sister"])
    kith.run_jobs(only=["compact"])

    assert files_holding(home.folder, "zoltana") == []
    second, first = map(held, kept(home))
    assert (first["ski"], second["ski"].status, "c0" in first, "c0" in second) == (skiing, "superseded", False, True)
    for records in (first, second):
        [source] = (records[id] for id in records["leeds"].sources)
        assert "I live in Leeds." in source.text and isinstance(records[source.conversation], Conversation)
        assert "sister" in {record.target for record in records.values() if isinstance(record, Tombstone)}
