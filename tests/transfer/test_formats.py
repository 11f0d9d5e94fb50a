import json
import zipfile
from datetime import UTC, datetime

import pytest

from assistant.core.errors import InputError
from assistant.core.records import Conversation, Turn
from tests.transfer import exports
from tests.transfer.exports import reasons


def test_chatgpt_keeps_the_chosen_branch_its_dates_and_the_custom_instructions(kith, home, save, said):
    summary = kith.import_file(save([exports.chatgpt(), exports.chatgpt("g2", is_do_not_remember=True)]))
    assert set(said()) == {
        ("note", "I teach geography."),
        ("note", "Keep answers short."),
        ("user", "What bird is this?"),
        ("assistant", "A wren."),
    }
    [reply] = [turn for turn in home.store.all(Turn) if turn.role == "assistant"]
    assert reply.said_at == datetime(2025, 1, 1, 10, 0, 4, tzinfo=UTC)
    assert (reply.external_id, reply.external_conversation, reply.position) == ("chosen", "g1", 1)
    assert home.store.get(Conversation, reply.conversation).title == "Birds"
    assert reasons(summary) == {
        "system, tool or hidden message": 4,
        "message on a branch that was not chosen": 1,
        "picture, thinking or tool call within a message": 1,
        "conversation marked “do not remember”": 1,
    }


def test_chatgpt_without_a_current_node_takes_the_latest_branch(kith, save, said):
    kith.import_file(save([exports.chatgpt(current_node=None, title=None, create_time=None)]))
    assert [text for role, text in said() if role == "assistant"] == ["A robin."]


def test_a_bad_conversation_does_not_stop_the_rest(kith, save):
    loop = {"title": "Loop", "current_node": "a", "mapping": {"a": {"parent": "b"}, "b": {"parent": "a"}}}
    summary = kith.import_file(save([loop, {"mapping": 7}, None, exports.chatgpt()]))
    assert summary.added["turn"] == 2
    assert reasons(summary)["malformed"] == 2 and "“Loop”, its messages form a loop" in summary.describe()


def test_a_split_export_reads_the_same_as_a_zip_and_as_a_folder(kith, save, tmp_path):
    parts = {
        "conversations-000.json": [exports.chatgpt("g1")],
        "conversations-001.json": [exports.chatgpt("g2")],
        "user.json": {"id": "u", "email": "someone@example.org"},
        "chat.html": "<html></html>",
    }
    with zipfile.ZipFile(tmp_path / "download", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.write(save(content, name), f"export/{name}")
    first, second = kith.import_file(tmp_path / "download"), kith.import_file(tmp_path / "files")
    assert first.added == {"conversation": 3, "note": 2, "turn": 4}
    assert not any(skipped.fault for skipped in first.skipped)
    assert second.added == {} and "Nothing new to import." in second.describe()


def test_claude_with_its_memories(kith, save, said):
    save(exports.claude(), "conversations.json")
    save([{"uuid": "p", "name": "A project", "docs": []}], "projects.json")
    summary = kith.import_file(save(exports.CLAUDE_MEMORIES, "memories.json").parent)
    assert said() == [
        ("user", "Which flour?"),
        ("assistant", "Rye."),
        ("note", "User is a baker."),
        ("note", "User has two cats."),
    ]
    assert summary.formats == ("Claude",) and reasons(summary)["empty conversation"] == 1


@pytest.mark.parametrize("wrap", [lambda chat: [{"chat": chat}], lambda chat: [chat], lambda chat: chat])
def test_open_webui_in_each_wrapping(kith, home, save, said, wrap):
    kith.import_file(save(json.dumps(wrap(exports.openwebui()), indent=2)))
    assert said() == [("user", "Name a moss"), ("assistant", "Sphagnum.")]
    assert {turn.said_at.date().isoformat() for turn in home.store.all(Turn)} == {"2025-01-01"}


def test_mem0_keeps_whose_memory_it_is(kith, home, save):
    kith.import_file(save(exports.MEM0))
    assert [(t.role, t.speaker, t.text, t.pending) for t in home.store.all(Turn)] == [
        ("note", "user", "Is vegetarian", ("extract",)),
        ("note", "assistant", "Suggested a curry", ()),
    ]


@pytest.mark.parametrize("encode", [json.dumps, lambda value: json.dumps(json.dumps(value))])
def test_letta_gives_blocks_and_sent_messages_but_no_thoughts_or_secrets(kith, save, said, encode):
    kith.import_file(save(encode(exports.letta()), "agent.af"))
    assert set(said()) == {
        ("note", "First name: Ines"),
        ("note", "I am curious."),
        ("user", "Good morning"),
        ("assistant", "Hello, Ines."),
    }


def test_a_pasted_list_of_facts_becomes_facts(kith, home, save):
    kith.import_file(
        save("Saved memories\n\n• Is vegan.\n2. Has a dog named Rex\n[2024-05-01] - User lives in Oslo.", "m.txt")
    )
    notes = {turn.text: turn for turn in home.store.all(Turn)}
    assert notes.keys() == {"Is vegan.", "Has a dog named Rex", "User lives in Oslo."}
    assert notes["User lives in Oslo."].said_at.year == 2024
    kith.run_jobs(only=["extract"])
    assert {"I am vegan.", "I live in Oslo."} <= {fact.text for fact in kith.facts()}


def test_documents_are_searched_by_name_and_never_mined(kith, home, save):
    save(
        "# Boiler\n\n## Reset\n\nI am a plumber. Hold the amber button.\n\n## Service\n\nEach March.", "house/boiler.md"
    )
    save("I am vegan.\nI live in Oslo.", "diary.txt")
    save("ignored", ".git/notes.txt")
    summary = kith.import_file(save(b"\x89PNG\0", "photo.png").parent)
    assert summary.added == {"document": 2, "passage": 3}
    [hit] = kith.recall("amber button", k=1)
    assert (hit.kind, hit.speaker) == ("document", "house/boiler.md")
    assert home.store.waiting("extract") == []


def test_a_changed_document_adds_only_what_changed(kith, save):
    kith.import_file(save("# A\n\nOne.\n\n# B\n\nTwo.", "notes.md"))
    summary = kith.import_file(save("# A\r\n\r\nOne.\r\n\r\n# B\r\n\r\nThree.", "notes.md"))
    assert (summary.added, summary.already_there) == ({"passage": 1}, {"passage": 1})


def test_the_user_can_say_how_text_is_read(kith, save):
    assert kith.import_file(save("Sam is vegan.", "a.txt"), text_as="facts").formats == ("list of facts",)
    assert kith.import_file(save("User is vegan.", "b.txt"), text_as="document").formats == ("document",)
    with pytest.raises(InputError, match="--as document"):
        kith.import_file(table := save("a,b\n1,2", "table.csv"))
    assert kith.import_file(table, text_as="document").added["passage"] == 1
