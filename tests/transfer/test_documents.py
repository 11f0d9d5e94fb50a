"""Keeping the store in step with the user's files."""

import os
import random
import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest

from assistant.core.cancel import Cancel, Cancelled
from assistant.core.errors import InputError, StoreError
from assistant.memory import health
from assistant.transfer.documents import Documents, filing, syncing
from assistant.transfer.importing import import_path
from tests.memory.building import open_home
from tests.memory.decoding import files_holding, indexed_anywhere
from tests.transfer.papers import pdf, zipped

FORMAT_1 = Path(__file__).parent.parent / "fixtures" / "format-1"


@pytest.fixture
def opened(monkeypatch):
    """The names of the files that syncs have read."""
    names, read = [], syncing.read_document
    monkeypatch.setattr(syncing, "read_document", lambda source: names.append(source.name) or read(source))
    return names


def test_an_edit_replaces_the_old_wording_and_leaves_it_in_no_file(kith, home, documents, vault, save, stored):
    save("# Gate\n\nThe code is marzipan.\n\n# Bins\n\nOn Fridays.", "house.md")
    documents.add(vault)
    kith.run_jobs(only=["index"])
    save("# Gate\n\nThe code is nougat.\n\n# Bins\n\nOn Fridays.", "house.md")
    summary = documents.sync()
    assert (summary.updated, summary.added, summary.removed) == ({"document": 1}, {"passage": 1}, {"passage": 1})
    [hit, _] = kith.recall("gate code bins code gate")
    assert (hit.text, hit.external_id) == ("# Gate\n\nThe code is nougat.", "Gate")
    assert files_holding(home.folder, "marzipan") == [] and not indexed_anywhere(home.folder, "marzipan")


def test_a_wording_that_a_kill_left_on_disk_is_cleared_when_idle(kith, home, documents, save, monkeypatch):
    kith.import_file(save("The code is marzipan.", "house.md"))
    with monkeypatch.context() as patch:
        patch.setattr(filing, "clear_leftovers", lambda home: None)
        kith.import_file(save("The code is nougat.", "house.md"))
    assert files_holding(home.folder, "marzipan") and documents.step() == 1
    assert files_holding(home.folder, "marzipan") == [] and documents.waiting() == 0


def test_an_edit_can_be_undone_and_is_seen_even_with_the_same_size_and_time(documents, vault, save, stored):
    for text in ("Locker 14.", "Locker 41.", "Locker 14."):
        os.utime(save(text, "gym.md"), (1e9, 1e9))
        documents.add(vault)
        assert stored() == {"gym.md": [text]}


def test_a_rename_is_no_duplicate_and_a_deleted_file_goes(home, documents, vault, save, stored):
    save("Sow leeks in March.", "garden.md")
    save("Return the ladder to Quillon.", "errand.md")
    documents.add(vault)
    (vault / "garden.md").rename(vault / "allotment.md")
    (vault / "errand.md").unlink()
    summary = documents.sync()
    assert (summary.added, summary.updated, summary.removed["document"]) == ({}, {"document": 1}, 1)
    assert stored() == {"allotment.md": ["Sow leeks in March."]}
    assert files_holding(home.folder, "quillon") == files_holding(home.folder, "errand") == []


def test_unchanged_files_are_not_opened_and_nothing_is_written(home, documents, vault, save, opened):
    save("One.", "a.md")
    save(pdf(""), "scan.pdf")
    save("", "empty.md")
    documents.add(vault)
    version, opened[:] = home.store.version, []
    summary = Documents(home).sync()
    assert (opened, home.store.version, documents.waiting(), documents.step()) == ([], version, 0, 0)
    assert summary.already_there == {"document": 1} and "scan.pdf has no text" in summary.describe()
    save("Two.", "b.md")
    assert (documents.waiting(), documents.step(), documents.waiting(), opened) == (1, 1, 0, ["b.md"])


@pytest.mark.parametrize("leaves_mount_point", [False, True])
def test_a_missing_folder_loses_nothing(documents, vault, save, stored, leaves_mount_point):
    save("Spare key under the urn.", "keys.md")
    documents.add(vault)
    away = vault.rename(vault.with_name("away"))
    if leaves_mount_point:
        vault.mkdir()
    assert documents.waiting() == 0 and "missing folder" in documents.sync().describe()
    assert [(one.documents, one.missing) for one in documents.folders()] == [(1, True)]
    shutil.rmtree(vault, ignore_errors=True)
    away.rename(vault)
    assert documents.sync().already_there == {"document": 1} and list(stored()) == ["keys.md"]


def test_adding_the_mount_point_of_an_unplugged_drive_again_loses_nothing(documents, vault, save, stored):
    save("Spare key under the urn.", "keys.md")
    documents.add(vault)
    vault.rename(vault.with_name("away"))
    vault.mkdir()
    assert "missing folder" in documents.add(vault).describe() and list(stored()) == ["keys.md"]


def test_a_folder_that_was_moved_and_added_again_is_not_doubled(documents, vault, save, stored):
    save("Spare key under the urn.", "keys.md")
    documents.add(vault)
    documents.add(vault.rename(vault.with_name("moved")))
    documents.remove(vault)
    assert list(stored()) == ["keys.md"] and [one.path.name for one in documents.folders()] == ["moved"]


def test_deleting_the_last_file_of_a_folder_is_no_unplugging(documents, vault, save, stored):
    path = save("Only this.", "a.md")
    documents.add(vault)
    path.unlink()
    assert documents.sync().removed == {"document": 1, "passage": 1} and stored() == {}


@pytest.mark.parametrize("follow", [True, False])
def test_two_files_of_one_name_are_two_documents(kith, documents, save, stored, follow):
    take = documents.add if follow else kith.import_file
    take(save("Ring the vet.", "home/notes.md"))
    take(save("Send the invoice.", "work/notes.md"))
    take(save("Send the quote.", "work/notes.md"))
    assert stored() == {"notes.md": ["Ring the vet."], "work/notes.md": ["Send the quote."]}


def test_a_file_that_was_imported_and_then_followed_in_its_folder_is_one_document(kith, documents, vault, save, stored):
    kith.import_file(save("Ring the vet.", "pets/vet.md"))
    documents.add(vault / "pets")
    documents.add(vault)
    assert list(stored().values()) == [["Ring the vet."]]
    assert [one.path for one in documents.folders()] == [vault]


def test_a_newer_zip_of_the_same_notes_replaces_them(kith, save, stored):
    kith.import_file(save(zipped({"trip.md": "The ferry to Harris leaves Uig at nine."}), "export-1.zip"))
    kith.import_file(save(zipped({"trip.md": "The ferry to Harris leaves Uig at ten."}), "export-2.zip"))
    assert stored() == {"trip.md": ["The ferry to Harris leaves Uig at ten."]}


def test_a_document_of_the_first_release_is_replaced_by_its_edited_file(tmp_path, save):
    home = open_home(shutil.copytree(FORMAT_1 / "home", tmp_path / "old"))
    import_path(home, save("# Boiler\n\nHold the green button to reset it.", "boiler.md"))
    [boiler] = Documents(home).list()
    assert [turn.text for turn in home.store.turns(boiler.id)] == ["# Boiler\n\nHold the green button to reset it."]


def test_an_old_export_does_not_bring_back_a_replaced_wording(kith, save, stored, tmp_path):
    kith.import_file(save("Dentist at four.", "week.md"))
    kith.export_file(tmp_path / "old.jsonl")
    kith.import_file(save("Dentist at five.", "week.md"))
    kith.import_file(tmp_path / "old.jsonl")
    assert stored() == {"week.md": ["Dentist at five."]}


def test_a_dry_run_counts_a_replacement_and_makes_none(kith, save, stored):
    kith.import_file(save("Dentist at four.", "week.md"))
    summary = kith.import_file(save("Dentist at five.", "week.md"), dry_run=True)
    assert "Would remove 1 passage." in summary.describe() and stored() == {"week.md": ["Dentist at four."]}


def test_what_cannot_be_read_is_named_and_the_rest_is_taken(kith, documents, vault, save, stored, tmp_path):
    save("Fine.", "fine.md")
    save(b"caf\xe9 au lait", "latin.txt")
    save(b"PK\x03\x04 and no more", "half.zip")
    (vault / "loop").symlink_to(vault)
    (vault / "dangling.md").symlink_to(tmp_path / "nothing")
    for summary in (kith.import_file(vault), documents.add(vault), documents.sync()):
        assert all(name in summary.describe() for name in ("latin.txt", "half.zip", "loop", "dangling.md"))
    assert stored() == {"fine.md": ["Fine."]}


def test_a_file_or_subfolder_that_turns_unreadable_keeps_what_it_said(documents, vault, save, stored, monkeypatch):
    save("In a drawer.", "private/deeds.md")
    save(pdf("Signed."), "will.pdf")
    documents.add(vault)
    before, scandir = stored(), os.scandir

    def refusing(folder):
        if Path(folder).name == "private":
            raise PermissionError(13, "Permission denied")
        return scandir(folder)

    save(pdf("Signed.")[:60], "will.pdf")
    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", refusing)
        said = documents.sync().describe()
    assert "private can't be read: Permission denied" in said and "will.pdf is damaged" in said
    assert stored() == before and documents.waiting() == 0


def test_a_note_with_no_date_of_its_own_has_its_files_until_its_words_change(documents, vault, save):
    def dated(text, year):
        os.utime(save(text, "a.md"), (moment := datetime(year, 6, 1, tzinfo=UTC).timestamp(), moment))
        documents.add(vault)
        return documents.list()[0].dated.year

    assert [dated("One.", 2021), dated("One.", 2022), dated("Two.", 2023)] == [2021, 2021, 2023]


@pytest.mark.parametrize("which", ["kith", pytest.param("real_kith", marks=pytest.mark.real)])
def test_the_notes_of_a_day_come_before_one_that_names_the_day(request, vault, save, which):
    kith = request.getfixturevalue(which)
    for day in range(1, 10):
        save(f"Walked {day} miles.", f"2026-03-0{day}.md")
    save("---\ndate: 2025-01-01\n---\n# Meeting notes\n\nThe last review is on Thursday.", "old.md")
    kith.import_file(vault)
    assert (
        kith.recall("my notes from last Thursday", now=datetime(2026, 3, 10).astimezone())[0].text == "Walked 5 miles."
    )


def test_a_heading_finds_all_of_a_long_section(kith, save):
    kith.import_file(
        save("# Warranty\n\n" + "Terms apply here. " * 40 + "It lasts six years.\n\n# Care\n\nIt lasts.", "a.md")
    )
    assert "six years" in kith.recall("warranty lasts")[0].text


def test_open_checkboxes_are_found_and_listed_until_they_are_ticked(kith, documents, vault, save):
    save("# Bike\n\n- [ ] Fit mudguards\n- [x] Pump tyres", "2026-01-02.md")
    save("- [ ] Post the parcel", "2026-01-09.md")
    save("My notes say that the shop is open.", "shop.md")
    documents.add(vault)
    assert [(one.text, one.place) for one in documents.todos()] == [("Post the parcel", ""), ("Fit mudguards", "Bike")]
    assert {hit.speaker for hit in kith.recall("any open to-dos in my notes?", k=2)} == {
        "2026-01-02.md",
        "2026-01-09.md",
    }
    save("- [x] Post the parcel", "2026-01-09.md")
    documents.sync()
    assert [one.text for one in documents.todos()] == ["Fit mudguards"]


def test_removing_leaves_the_files_and_adding_again_undoes_it(kith, home, documents, vault, save, stored, tmp_path):
    path = save("Ask Quillon.", "notes/a.md")
    documents.add(path.parent)
    kith.import_file(save("Loose.", "loose.md"))
    assert [(one.name, one.followed) for one in documents.list()] == [("a.md", True), ("loose.md", False)]
    for what, cause in ((path, "would bring it back"), ("a.md", "would bring it back"), ("b.md", "No"), (" ", "Say")):
        with pytest.raises(InputError, match=cause):
            documents.remove(what)
    documents.remove(documents.list()[1].id[:8])
    assert documents.remove(path.parent).removed == {"document": 1, "passage": 1}
    assert (documents.sync().added, documents.list(), files_holding(home.folder, "quillon")) == ({}, [], [])
    documents.add(path.parent)
    assert stored() == {"a.md": ["Ask Quillon."]}


def test_one_followed_file_is_kept_in_step_until_it_is_deleted(documents, save, stored):
    save("Not asked for.", "other.md")
    documents.add(save("a,b", "table.csv"))
    path = save("c,d", "table.csv")
    documents.sync()
    assert stored() == {"table.csv": ["c,d"]}
    path.unlink()
    documents.sync()
    assert (stored(), documents.folders()) == ({}, [])


def test_a_path_that_cannot_be_read_is_not_followed(documents, vault, save):
    for path in (vault / "gone", save(pdf(""), "scan.pdf"), ""):
        with pytest.raises(InputError):
            documents.add(path)
    assert documents.folders() == []


def test_a_damaged_list_of_folders_is_not_taken_for_an_empty_one(home, documents):
    (home.folder / "followed.json").write_text("[{")
    with pytest.raises(StoreError, match="it is damaged"):
        documents.sync()


def test_an_interrupted_sync_goes_on_from_its_last_batch(documents, vault, save, stored, opened, monkeypatch):
    monkeypatch.setattr(filing, "BATCH_TURNS", 2)
    for name in "abcde":
        save(f"Note {name}.", f"{name}.md")
    with Cancel().active() as cancel, pytest.raises(Cancelled):
        documents.add(vault, progress=lambda progress: progress.done == 2 and cancel.cancel())
    opened.clear()
    documents.sync()
    assert opened == ["c.md", "d.md", "e.md"] and len(stored()) == 5


@pytest.mark.parametrize("seed", range(3))
def test_after_any_changes_the_store_says_what_the_files_say(home, documents, vault, save, stored, seed, monkeypatch):
    monkeypatch.setattr(filing, "BATCH_TURNS", 3)
    chance, names = random.Random(seed), [f"{folder}{name}.md" for folder in ("", "sub/") for name in "abc"]
    documents.add(vault)
    for _ in range(8):
        for _ in range(chance.randint(1, 5)):
            one, other = (vault / name for name in chance.sample(names, 2))
            other.parent.mkdir(exist_ok=True)
            if not one.exists() or chance.random() < 0.3:
                save("\n\n".join(f"# H\n\n{chance.randrange(3)}" for _ in range(chance.randrange(3))), one)
            else:
                chance.choice((os.replace, shutil.copy, lambda path, _: path.unlink()))(one, other)
        documents.sync()
        files = {name: text for name in names if (vault / name).exists() and (text := (vault / name).read_text())}
        assert {name: "\n\n".join(texts) for name, texts in stored().items()} == files
        assert documents.waiting() == 0
    assert [check for check in health.check(home) if not check.ok] == []
