import json
import zipfile
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.core.errors import InputError
from assistant.core.records import Turn
from assistant.transfer import intake, items, limits
from assistant.transfer.formats.recognise import Recogniser
from assistant.transfer.incoming import IncomingMessage, Skip, Unreadable
from assistant.transfer.sources import sources
from assistant.transfer.times import read_time
from tests.transfer import exports

MESSAGES = [
    {"role": "user", "content": "Café at ten?", "at": "2025-03-31T10:00:00Z", "conversation": "c", "id": 1},
    {"role": "assistant", "content": "Yes.", "at": "2025-03-31T10:01:00Z", "conversation": "c", "name": "Mel"},
]


def lines(*messages):
    return "".join(json.dumps(message, ensure_ascii=False) + "\n" for message in messages)


def user(content, **fields):
    return {"role": "user", "content": content, **fields}


def test_a_message_keeps_its_fields_and_can_be_found_at_once(kith, home, save):
    progress = []
    kith.import_file(save(lines(*MESSAGES), "log.jsonl"), progress=progress.append)
    assert [(t.speaker, t.position, t.pending) for t in home.store.all(Turn)] == [
        ("user", 0, ("extract", "traits")),
        ("Mel", 1, ("extract",)),
    ]
    hit = kith.recall("cafe")[0]
    assert (hit.external_id, hit.external_conversation, hit.said_at) == (
        "1",
        "c",
        datetime(2025, 3, 31, 10, tzinfo=UTC),
    )
    assert progress[0].done == 0 and progress[-1].done == progress[-1].total > 0


def test_a_file_as_people_save_it_reads_like_a_clean_one(kith, save):
    clean = lines(*MESSAGES)
    kith.import_file(save(clean, "clean.jsonl"))
    for saved in [
        clean.encode("utf-8-sig"),
        clean.encode("utf-16"),
        clean.encode("utf-16-be"),
        clean.replace("\n", "\r\n"),
        clean.replace("\n", "\r"),
        "\n \n" + clean.replace("\n", "\n\n"),
        clean.replace('"user"', '" User"').replace('"assistant"', '"ASSISTANT"').replace('"role"', '"Role"'),
        clean.replace("2025-03-31T10:00:00Z", "31 March 2025 12:00 +0200").replace(
            '"2025-03-31T10:01:00Z"', "1743415260000"
        ),
        json.dumps(MESSAGES),
        clean.replace('"id": 1', '"id": 1.0'),
        json.dumps(MESSAGES, indent=2),
        json.dumps({"messages": MESSAGES}, indent=2),
        "".join(json.dumps(message, indent=2) for message in MESSAGES),
    ]:
        summary = kith.import_file(save(saved, "saved.txt"))
        assert (summary.added, summary.already_there, summary.skipped) == ({}, {"turn": 2}, ()), saved


@pytest.mark.parametrize("body", [lines(*MESSAGES), json.dumps(MESSAGES, indent=2)])
def test_json_in_a_code_fence_under_a_comment(kith, save, body):
    summary = kith.import_file(save(f"// copied from a chat\n```json\n{body}\n```\n"))
    assert (summary.added, summary.skipped) == ({"conversation": 1, "turn": 2}, ())


def test_a_lone_surrogate_is_replaced(kith, save, said):
    kith.import_file(save(json.dumps([user("half \ud83d an emoji", name="\udc00", conversation="\ud800")])))
    assert said() == [("user", "half \ufffd an emoji")]


def test_repeats_are_kept_and_reused_ids_do_not_collide(kith, save, said, monkeypatch):
    monkeypatch.setattr(intake, "BATCH_TURNS", 2)
    first = [user(text, id="1", conversation="c") for text in ("Tea?", "yes", "yes")]
    second = [user(text, id="1", conversation="c") for text in ("Coffee?", "yes")]
    assert kith.import_file(save(lines(*first))).added == {"conversation": 1, "turn": 3}
    assert kith.import_file(save(lines(*second))).added == {"conversation": 1, "turn": 2}
    assert kith.import_file(save(lines(*first, user("More", conversation="c")))).added == {"turn": 1}
    assert len(said()) == 6


def test_a_dry_run_counts_the_same_and_writes_nothing(kith, home, save):
    path, version = save(lines(*MESSAGES)), home.store.version
    preview = kith.import_file(path, dry_run=True)
    assert home.store.version == version and "Would add 1 conversation, 2 turns." in preview.describe()
    assert kith.import_file(path).added == preview.added


def test_importing_again_does_not_bring_back_what_was_forgotten(kith, save, said):
    path = save(lines(user("Zoltana is my sister"), user("I row")))
    kith.import_file(path)
    kith.forget(matching="Zoltana")
    assert "1 × forgotten earlier" in kith.import_file(path).describe()
    assert said() == [("user", "I row")]
    assert [conversation.title for conversation in kith.conversations.listed()] == [""]


def test_an_imported_conversation_is_forgotten_by_its_own_name_or_by_one_of_its_turns(kith, save, said):
    kith.import_file(save(lines(*MESSAGES, user("I row", conversation="d"), user("I ski", conversation="e"))))
    kith.forget(conversation="c")
    kith.forget(conversation=kith.recall("row")[0].id[:8])
    assert said() == [("user", "I ski")]


def test_bad_lines_are_named_and_the_rest_is_taken(kith, save):
    bad = lines(user("a"), {"role": "Bob", "content": "b"}, {"role": "user"}, user("c", at="soon")) + '{"role": oops\n'
    summary = kith.import_file(save(bad, "log.jsonl"))
    assert summary.added["turn"] == 1
    assert [(s.reason, s.examples[0].split(":")[0]) for s in summary.skipped] == [
        ("unknown role", "log.jsonl, line 2"),
        ("no `content`", "log.jsonl, line 3"),
        ("unreadable time", "log.jsonl, line 4"),
        ("not valid JSON", "log.jsonl, line 5"),
    ]


def test_an_ambiguous_date_is_settled_by_the_file_or_named(kith, home, save):
    with pytest.raises(InputError, match=r"ambiguous date .*line 2: in “01/02/2025”"):
        kith.import_file(save("\n" + lines(user("a", at="01/02/2025"))))
    kith.import_file(save(lines(user("a", at="01/02/2025"), user("b", at="13/02/2025"))))
    assert [turn.said_at.month for turn in home.store.all(Turn)] == [2, 2]


@pytest.mark.parametrize(
    "spelling",
    [
        "2025-03-04T10:00:00.000Z",
        "2025/03/04 (Tue) 11:00 +01:00",
        "Tue, 04 Mar 2025 10:00:00 GMT",
        "Tue Mar 04 2025 12:00:00 GMT+0200 (Eastern European Standard Time)",
        "March 4th, 2025 at 5:00 AM EST",
        1741082400,
        "1741082400000",
    ],
)
def test_spellings_of_one_moment(spelling):
    assert read_time(spelling) == datetime(2025, 3, 4, 10, tzinfo=UTC)


@pytest.mark.parametrize(
    "spelling",
    ["March 4", "10:00", "2025", 45720, "4 March 2025 10:00 IST", True, [1], 1e300, "0001-01-01T00:00+05:00"],
)
def test_a_time_is_never_guessed(spelling):
    with pytest.raises(Unreadable):
        read_time(spelling)


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("", "a.jsonl", "nothing to import"),
        ("[]", "a.json", "nothing to import"),
        (" \n", "a.txt", "empty file"),
        ('{"colour": "red"}', "a.json", "not a message"),
        ("hello", "a.jsonl", "not valid JSON"),
        ('[{"role": "user", "cont', "a.json", "ends too soon"),
        (lines({"role": "system", "content": "x"}), "a.jsonl", "system, tool"),
        (lines(user("café")).encode("cp1252"), "a.jsonl", "save it as UTF-8"),
        (b"%PDF-1.4\n\xe2\xe3", "a.pdf", "damaged or cut short"),
        (b"PK\x03\x04 cut short", "a.zip", "damaged or unfinished zip"),
        ("[" * 100_000, "a.json", "levels deep"),
        ('{"a":' * 150 + "1" + "}" * 150, "a.json", "levels deep"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_importing_nothing_is_an_error(kith, home, save, content, name, message):
    with pytest.raises(InputError, match=message):
        kith.import_file(save(content, name))
    assert home.store.count(Turn) == 0


def test_a_missing_path_is_named(kith, tmp_path):
    with pytest.raises(InputError, match=r"absent\.json"):
        kith.import_file(tmp_path / "absent.json")


def test_limits_of_size_and_compression(kith, save, tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("conversations.json", " " * 2**24)
    with pytest.raises(InputError, match="compressed more than"):
        kith.import_file(tmp_path / "bomb.zip")
    monkeypatch.setattr(limits, "MAX_ITEM_CHARACTERS", 1000)
    for content in (lines(user("x" * 2000)), json.dumps([user("x" * 2**19)])):
        with pytest.raises(InputError, match="line 1: one item is over"):
            kith.import_file(save(content))
    monkeypatch.setattr(limits, "MAX_BYTES", 10)
    with pytest.raises(InputError, match="in parts"):
        kith.import_file(save(lines(*MESSAGES)))


def test_no_archive_path_is_written_to(kith, tmp_path):
    (tmp_path / "inner").mkdir()
    with zipfile.ZipFile(tmp_path / "inner" / "a.zip", "w") as archive:
        archive.writestr("../escaped.jsonl", lines(*MESSAGES))
    assert kith.import_file(tmp_path / "inner" / "a.zip").added["turn"] == 2
    assert list(tmp_path.rglob("escaped*")) == []


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=30),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=60)
@given(
    st.lists(st.dictionaries(st.text(max_size=5), VALUES), max_size=5), st.sampled_from([None, 1]), st.integers(1, 40)
)
def test_an_array_reads_the_same_wherever_the_chunks_end(tmp_path, values, indent, chunk):
    (tmp_path / "a.json").write_text(json.dumps(values, indent=indent))
    with pytest.MonkeyPatch.context() as patch, sources(tmp_path / "a.json") as [source], source.text() as text:
        patch.setattr(items, "_CHUNK", chunk)
        assert [item for _, item in items.read_items(source, text)] == values


@settings(max_examples=400)
@given(st.data())
def test_any_field_of_any_export_can_be_of_any_type(tmp_path, data):
    samples = [exports.chatgpt(), exports.claude()[0], exports.openwebui(), exports.MEM0, exports.letta(), MESSAGES[0]]
    item = place = json.loads(json.dumps(data.draw(st.sampled_from(samples))))
    while True:
        key = data.draw(st.sampled_from(list(place) if isinstance(place, dict) else range(len(place))))
        if not (place[key] and isinstance(place[key], dict | list) and data.draw(st.integers(0, 5))):
            break
        place = place[key]
    place[key] = data.draw(VALUES)
    (tmp_path / "a.json").write_text(json.dumps(item))
    with sources(tmp_path / "a.json") as [source]:
        for found in Recogniser(source).read(item):
            assert isinstance(found, Skip) or (isinstance(found, IncomingMessage) and isinstance(found.text, str))
