import json
import os
import random
import shutil
from dataclasses import replace

import pyarrow.parquet as pq
import pytest
from lance.file import LanceFileReader
from typer.testing import CliRunner

from assistant import Assistant, KithError
from assistant.cli.root import app
from assistant.core.records import Fact, Turn
from assistant.core.tasks import ListItem
from assistant.memory import backups, erasure, health
from assistant.memory.repair import Missing
from tests.memory.building import at, dialogue, fact, open_home
from tests.memory.decoding import files_holding
from tests.scripted import ScriptedModels

FAULTS = {
    "truncate": lambda path, chance: os.truncate(path, chance.randrange(max(1, path.stat().st_size))),
    "zero": lambda path, chance: path.write_bytes(bytes(path.stat().st_size)),
    "delete": lambda path, chance: path.unlink(),
}


@pytest.fixture(autouse=True)
def _scripted(monkeypatch):
    monkeypatch.setattr("assistant.api.assistant.open_models", lambda settings: ScriptedModels())


def item(id, text):
    return ListItem(id=id, list_name="shopping", text=text, added_at=at(0), updated_at=at(0))


def bodies(folder):
    return {
        row["id"]: row["body"]
        for row in open_home(folder).store.database.read("records", backups.live_rows).to_pylist()
    }


def write_to_a_file_of_its_own(home, records, **changes):
    before = set(home.folder.glob("store/records.lance/data/*"))
    home.store.write(records, **changes)
    return max(set(home.folder.glob("store/records.lance/data/*")) - before, key=os.path.getmtime)


@pytest.fixture(scope="module")
def lived_in(tmp_path_factory):
    """A compacted past, a backup, a forgetting, and then commits that add, change and delete."""
    home = open_home(tmp_path_factory.mktemp("lived-in") / "home")
    rowing, skiing = fact("row", "I row.", "a0"), fact("ski", "I ski.", "a2", minute=2)
    home.store.write([*dialogue("a", "I row.", "Good.", "I ski."), *dialogue("z", "Zoltana", start=9), rowing, skiing])
    home.store.write([item("milk", "milk"), *dialogue("d", "Deleted later.", start=12)])
    backups.back_up(home)
    Assistant(home).forget(matching="Zoltana")
    erasure.finish(home)
    home.store.write(
        [*dialogue("b", "I keep bees.", "Lovely.", start=20), fact("bees", "I keep bees.", "b0", minute=20)]
    )
    home.store.write([replace(rowing, pinned=True, updated_at=at(30)), item("eggs", "eggs")], delete=["d", "d0"])
    home.store.write(dialogue("c", "Goodnight.", start=40))
    while home.index.step(home.models):
        pass
    home.index.settle()
    return home.folder


def rows_in(path):
    if path.suffix == ".parquet":
        return pq.read_table(path).to_pylist()
    is_data = path.parent.match("records.lance/data")
    return LanceFileReader(str(path)).read_all().to_table().to_pylist() if is_data else []


def damage_and_repair(original, copy, victim, fault, chance):
    shutil.rmtree(copy, ignore_errors=True)
    # Without the files' times, as `cp -r` leaves them.
    shutil.copytree(original, copy, copy_function=shutil.copy)
    before, case = bodies(original), f"{fault} {victim.relative_to(original)}"
    elsewhere = [row for path in original.rglob("*") if path != victim for row in rows_in(path)]
    FAULTS[fault](copy / victim.relative_to(original), chance)

    missing = Assistant.repair(copy).missing

    after = bodies(copy)
    exact = {row["id"] for row in elsewhere if before.get(row["id"]) == row["body"]}
    assert {id: after.get(id) for id in exact} == {id: before[id] for id in exact}, case
    turns = {id for id, body in before.items() if "role" in json.loads(body)}
    assert after.keys() >= turns | {row["id"] for row in elsewhere if row["id"] in before}, case
    assert not {"z0", "d0"} & after.keys() and files_holding(copy, "zoltana") == [], case
    lost = before.keys() - after.keys()
    assert len(lost) <= len(missing) and lost & {"row", "ski", "bees"} == {m.id for m in missing if m.kind == "fact"}, (
        case
    )
    assert not missing or victim.parent.match("records.lance/data"), case
    with Assistant(home := open_home(copy)) as kith:
        assert "b0" in {hit.id for hit in kith.recall("bees")}, case
        assert [check for check in health.check(home) if not check.ok and check.name != "backups"] == [], case


def files_of(folder):
    return sorted(
        (path for path in folder.rglob("*") if path.is_file()), key=lambda p: (p.parent, p.stat().st_mtime_ns)
    )


def test_damage_to_each_kind_of_file_loses_only_what_it_alone_held(lived_in, tmp_path):
    chance, files = random.Random(1), files_of(lived_in)
    own = [path for path in files if "_passages" not in str(path) and "_vectors" not in str(path)]
    data = [path for path in own if path.parent.name == "data"]
    kinds = {(path.parent, path.suffix): path for path in own if path not in data}
    for victim in (*data, *kinds.values(), chance.choice([path for path in files if path not in own])):
        damage_and_repair(lived_in, tmp_path / "home", victim, chance.choice(list(FAULTS)), chance)


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS)
def test_damage_to_every_file_in_turn(lived_in, tmp_path, fault):
    chance = random.Random(int(os.environ.get("KITH_TEST_SEED", 2)))
    for victim in files_of(lived_in):
        damage_and_repair(lived_in, tmp_path / "home", victim, fault, chance)


def test_the_doctor_says_exactly_what_is_missing_and_forgetting_reaches_what_it_set_aside(home, monkeypatch):
    home.store.write(dialogue("a", "I row."))
    lost = [*dialogue("b", "Zoltana keeps bees.", start=5), fact("bees", "Zoltana keeps bees.", "b0", minute=5)]
    victim = write_to_a_file_of_its_own(home, [*lost, item("milk", "milk")])
    os.truncate(victim, victim.stat().st_size - 9)
    with pytest.raises(KithError, match="doctor --repair"):
        Assistant(open_home(home.folder)).export_file(home.folder / "out.jsonl")
    monkeypatch.setenv("KITH_HOME", str(home.folder))
    monkeypatch.setattr("assistant.inference.report.report_models", lambda settings, run: [])

    result = CliRunner().invoke(app, ["doctor", "--repair"])

    assert result.exit_code == 0 and f"Damaged: {victim.relative_to(home.folder)}." in result.stdout
    assert [line[:48] for line in result.stdout.splitlines() if line.startswith("Missing")] == [
        "Missing: fact bees. Zoltana keeps bees.",
        "Missing: the title of conversation b.",
        "Missing: 1 record with no trace elsewhere, such ",
    ]
    with Assistant(home := open_home(home.folder)) as kith:
        assert home.store.get(Turn, "b0") == replace(lost[1], pending=("extract",))
        kith.run_jobs(only=["extract"])
        assert any(path.parent.name.startswith("damaged-") for path in files_holding(home.folder, "zoltana"))
        kith.forget(matching="Zoltana")
        erasure.finish(home)
    assert files_holding(home.folder, "zoltana") == []


def test_a_row_that_makes_no_record_is_named_and_set_aside(home):
    home.store.write([item("good", "milk"), item("bad", "eggs")])
    with home.store.database.writing("records") as table:
        table.update("id = 'bad'", {"body": '{"text": "eggs"'})
    home.store.compact()
    with pytest.raises(KithError, match="doctor --repair"):
        open_home(home.folder).store.all(ListItem)
    assert Assistant.repair(home.folder).missing == (Missing("item", "bad"),)
    assert list(bodies(home.folder)) == ["good"]
    assert "eggs" in next(home.folder.glob("backups/damaged-*/rows.jsonl")).read_text()


def test_a_hole_in_a_large_file_costs_only_the_rows_near_it(home):
    chance = random.Random(0)
    victim = write_to_a_file_of_its_own(home, [item(f"i{n}", chance.randbytes(150).hex()) for n in range(600)])
    with victim.open("r+b") as file:
        file.seek(victim.stat().st_size // 2)
        file.write(bytes(4096))
    missing = Assistant.repair(home.folder).missing
    assert 0 < len(missing) == 600 - len(bodies(home.folder)) < 100


@pytest.mark.parametrize("while_open", [False, True])
def test_a_lost_newest_manifest_loses_nothing(home, while_open):
    for id in "abc":
        home.store.write(dialogue(id, "Hello."))
    min(home.folder.glob("store/records.lance/_versions/*.manifest")).unlink()
    (home if while_open else open_home(home.folder)).store.write(dialogue("d", "Hello."))
    assert open_home(home.folder).store.ids(Turn) == ["a0", "b0", "c0", "d0"]


def test_a_kith_that_is_open_goes_on_after_a_repair_elsewhere(home, kith):
    home.store.write([*dialogue("a", "I row."), fact("row", "I row.", "a0")])
    assert kith.recall("row") and kith.back_up()
    shutil.rmtree(home.folder / "store" / "records.lance")
    Assistant.repair(home.folder)
    kith.remember("I ski.")
    assert [one.text for one in kith.facts()] == ["I row.", "I ski."] and kith.recall("ski")


def test_a_restore_goes_back_can_be_undone_and_unforgets_nothing(home, kith, monkeypatch):
    monkeypatch.setenv("KITH_HOME", str(home.folder))

    def run(*arguments):
        return CliRunner().invoke(app, ["backup", *arguments], catch_exceptions=False).stdout

    def believed():
        return {hit.text for hit in kith.recall("row ski Zoltana", kinds=["fact"])}

    with pytest.raises(KithError, match="no backup in"):
        run("restore")
    kith.remember("I row.")
    [forgotten] = kith.remember("I know Zoltana.")
    assert run("now").startswith("Made backup 1")
    kith.export_file(export := home.folder.with_name("export.jsonl"))
    kith.forget(matching="Zoltana")
    kith.remember("I ski.")
    assert "backup restore 2" in run("restore") and believed() == {"I row."}
    listed = json.loads(run("list", "--json"))
    assert [(one["id"], one["counts"]["fact"], one["before_restore"]) for one in listed] == [
        (2, 2, True),
        (1, 1, False),
    ]
    assert "backup restore 3" in run("restore", "2") and believed() == {"I row.", "I ski."}
    with pytest.raises(KithError, match="no backup 9"):
        run("restore", "9")
    kith.import_file(export)
    assert home.store.get(Fact, forgotten.id) is None


def test_a_home_that_lost_its_store_is_not_taken_for_a_new_one(home, kith):
    kith.remember("I row.")
    kith.back_up()
    kith.remember("I ski.")
    os.truncate(kith.back_up().path, 100)
    shutil.rmtree(home.folder / "store")
    with pytest.raises(KithError, match="are missing"):
        Assistant.open(home.folder)
    with pytest.raises(KithError, match="Backup 2 is damaged"):
        Assistant.restore(home.folder, 2)
    assert Assistant.restore(home.folder).id == 1
    assert [one.text for one in Assistant.open(home.folder).facts()] == ["I row."]
