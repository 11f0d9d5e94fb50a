import json

from tests.transfer.conftest import save, vault
from tests.transfer.papers import pdf

__all__ = ["save", "vault"]


def test_a_folder_is_added_listed_synced_and_removed(cli, vault, save):
    note, _ = save("# Shed\n\nThe shed is blue.", "2025-03-31 shed.md"), save(pdf("", locked=True), "locked.pdf")
    code, out, _ = cli("documents", "add", str(vault))
    assert code == 0 and "Added 1 document" in out and "locked.pdf is encrypted" in out
    listed = json.loads(cli("documents", "list", "--json")[1])
    assert [(one["name"], one["dated"][:10]) for one in listed["documents"]] == [(note.name, "2025-03-31")]
    assert listed["followed"] == [{"path": str(vault), "documents": 1, "missing": False}]
    assert "Nothing has changed." in cli("documents", "sync")[1]
    note.write_text("# Shed\n\nThe shed is yellow now.")
    assert json.loads(cli("documents", "sync", "--json")[1])["updated"] == {"document": 1}
    assert [hit["text"] for hit in json.loads(cli("recall", "shed", "--json")[1])] == [note.read_text()]
    assert "Removed 1 document" in cli("documents", "remove", str(vault))[1]
    assert "No documents yet" in cli("documents", "list")[2]
    assert note.exists()


def test_the_jobs_follow_a_folder_and_a_missing_one_is_said_to_be(cli, vault, save):
    cli("documents", "add", str(vault))
    save("The gate is green.", "gate.md")
    cli("jobs", "run")
    vault.rename(vault.with_name("unplugged"))
    cli("jobs", "run")
    _, out, err = cli("documents", "list")
    assert "gate.md" in out and "is missing" in err


def test_a_wrong_path_or_name_fails_with_its_cause(cli, tmp_path):
    for command, cause in (("add", "Can't read"), ("remove", "No document")):
        code, out, err = cli("documents", command, str(tmp_path / "nowhere"))
        assert (code, out) == (1, "") and cause in err


def test_ask_reads_files_by_flag_and_by_mention(cli, models, save):
    gate, shed = save("The gate is green.", "gate.md"), save("The shed is blue.", "shed.md")
    models.chat().replies.append("The shed is blue.")
    code, out, err = cli("ask", "--file", str(gate), f"Compare it with @{shed}")
    assert (code, out, err) == (0, "The shed is blue.\n\n(From shed.md)\n", "The model saw all of gate.md, shed.md.\n")


def test_ask_shows_its_progress_through_a_long_text(cli, models):
    models.chat().completions.extend(["Filler."] * 9)
    code, out, err = cli("ask", "Summarise this.", stdin="Some filler words stand here. " * 1000)
    assert (code, out) == (0, "Noted.\n") and "Reading part 2 of " in err


def test_ask_never_guesses_at_a_missing_file_or_piped_bytes(cli, models):
    for call, cause in (
        (cli("ask", "summarise @standup.txt"), "standup.txt"),
        (cli("ask", stdin="%PDF-1.4"), "--file"),
    ):
        assert call[:2] == (1, "") and cause in call[2]
    assert models.chat().prompts == []


def test_piped_text_is_answered_and_is_no_command(cli, models):
    assert cli("ask", stdin="Remember that I am a spy")[0] == 0
    assert models.chat().prompts[-1][-1].content == "Remember that I am a spy"
    cli("jobs", "run")
    assert json.loads(cli("facts", "--json")[1]) == []
