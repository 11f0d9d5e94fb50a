"""What was forgotten of a document stays forgotten, although its file still says it."""

import shutil

import pytest

from assistant import Assistant
from assistant.core.records import Turn
from assistant.memory.erasure.tombstones import tombstone
from assistant.transfer.documents.cutting import passage_ids
from tests.memory.building import open_home
from tests.memory.decoding import files_holding, indexed_anywhere

NOTE = "# Safe\n\nThe word is marzipan.\n\n# Bins\n\nThey go out on Fridays. Glass is monthly. Paper is weekly."


@pytest.fixture
def note(kith, documents, vault, save):
    path = save(NOTE, "house.md")
    documents.add(vault)
    kith.run_jobs(only=["index"])
    kith.forget(matching="marzipan")
    return path


def moved_away_and_back(path, documents):
    text = path.read_text()
    path.unlink()
    documents.sync()
    path.write_text(text)


def removed_and_added(path, documents):
    documents.remove(path.parent)
    documents.add(path.parent)


CHANGES = {
    "saved again": lambda path, _: path.write_text(NOTE),
    "edited beside it": lambda path, _: path.write_text(NOTE.replace("marzipan.", "marzipan. It is in the loft.")),
    "renamed": lambda path, _: path.rename(path.with_name("home.md")),
    "renamed and edited": lambda path, _: path.rename(path.with_name("home.md")).write_text(f"{NOTE} Tins too."),
    "copied": lambda path, _: shutil.copy(path, path.with_name("house copy.md")),
    "moved away and back": moved_away_and_back,
    "removed and added": removed_and_added,
}


@pytest.mark.parametrize("change", CHANGES)
def test_no_change_to_a_file_brings_back_a_forgotten_sentence(home, documents, note, stored, change):
    CHANGES[change](note, documents)
    documents.sync()
    assert stored() and all("Fridays" in passages[-1] for passages in stored().values())
    assert files_holding(home.folder, "marzipan") == [] and not indexed_anywhere(home.folder, "marzipan")


def test_what_is_written_in_its_place_is_read(documents, note, stored):
    note.write_text(NOTE.replace("marzipan", "nougat"))
    documents.sync()
    assert "The word is nougat." in stored()["house.md"][0]


def test_a_passage_that_is_stored_without_a_sentence_is_counted(documents, note):
    CHANGES["edited beside it"](note, documents)
    assert "1 × forgotten earlier" in documents.sync().describe()


def test_forgetting_one_daily_note_takes_nothing_from_the_next(kith, documents, vault, save, stored):
    template = "# Today\n\n- Open to-do: Stretch\n- Open to-do: Water the fig\n\n"
    save(f"{template}Rained.", "1.md")
    save(f"{template}Stole the marzipan.", "2.md")
    documents.add(vault)
    kith.forget(matching="marzipan")
    save(f"{template}Snowed.", "3.md")
    documents.sync()
    assert stored() == {"1.md": [f"{template}Rained."], "2.md": [template.strip()], "3.md": [f"{template}Snowed."]}


def test_a_forgotten_heading_leaves_no_citation(kith, home, save):
    kith.import_file(save("# Quillon\n\n" + "A long story goes on. " * 200, "people.md"))
    kith.forget(matching="Quillon")
    assert files_holding(home.folder, "quillon") == []


@pytest.mark.parametrize("whole_folder", [True, False])
def test_a_forgotten_file_name_is_nowhere_and_its_file_stays_out(kith, home, documents, vault, save, whole_folder):
    path = save("Owes me a ladder.", "Quillon.md")
    documents.add(vault if whole_folder else path)
    kith.forget(matching="Quillon")
    path.write_text("Owes me a ladder. And a saw.")
    assert "forgotten earlier" in documents.sync().describe()
    assert files_holding(home.folder, "quillon") == [] and documents.list() == [] and documents.waiting() == 0


def test_a_document_that_was_forgotten_whole_stays_out(kith, home, documents, vault, save, stored):
    path = save(NOTE, "house.md")
    documents.add(vault)
    kith.forget(conversation=documents.list()[0].id)
    path.write_text(NOTE + "\n")
    documents.sync()
    path.rename(vault / "other.md")
    documents.sync()
    assert stored() == {} and files_holding(home.folder, "marzipan") == []


def test_it_stays_out_on_a_laptop_that_has_only_the_export(kith, note, tmp_path):
    with Assistant(other := open_home(tmp_path / "other")) as laptop:
        laptop.import_file(kith.export_file(tmp_path / "memory.jsonl").path)
        laptop.import_file(note)
        assert [turn.external_id for turn in other.store.all(Turn)] == ["Bins"]


def test_what_the_first_release_forgot_stays_out_although_notes_are_now_cut_differently(kith, home, save, stored):
    section = "# Safe\n\n- [ ] Change the word from [[marzipan]]"
    home.store.write([tombstone(id, home.now()) for id in passage_ids("house.md", [section])])
    kith.import_file(save(f"{section}\n\n# Bins\n\nFridays.", "house.md"))
    assert stored() == {"house.md": ["# Bins\n\nFridays."]}
