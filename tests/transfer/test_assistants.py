"""The exports of Gemini, DeepSeek, Jan and LM Studio, and Claude's newer ones."""

import json
import random
from copy import deepcopy

import pytest

from assistant.core.errors import InputError
from assistant.core.records import Conversation
from assistant.transfer.formats.recognise import Recogniser
from assistant.transfer.incoming import Enclosure, IncomingMessage, Skip
from assistant.transfer.sources import SourceFile
from tests.transfer.exports import NEW_YEAR, reasons
from tests.transfer.papers import zipped

NOT_WORDS = "picture, thinking or tool call within a message"
OTHER_BRANCH = "message on a branch that was not chosen"


def activity(title, time, html=None, header="Gemini Apps"):
    reply = {"safeHtmlItem": [{"html": html}]} if html else {}
    return {"header": header, "title": title, "time": f"2025-01-01T{time}:00Z", "products": [header], **reply}


def fragments(parent, second, **said):
    listed = [{"type": kind, "content": text} for kind, text in said.items()]
    return {"parent": parent, "message": {"inserted_at": f"2025-01-01T18:00:0{second}+08:00", "fragments": listed}}


def blocks(text):
    return [{"type": "text", "text": text}]


GEMINI = [
    activity("Prompted And in winter?", "15:00"),
    activity("Searched for socks", "10:20", header="Search"),
    activity("Prompted How deep?", "10:10", "<p>About <b>two</b> inches.</p><script>x()</script>"),
    activity("Prompted When do I plant garlic?", "10:00", "<p>In autumn.</p>") | {"attachedFiles": ["bed.jpg"]},
]
DEEPSEEK = {
    "id": "d",
    "title": "Knots",
    "inserted_at": "2025-01-01T18:00:00+08:00",
    "mapping": {
        "root": {"parent": None, "message": None},
        "1": fragments("root", 2, REQUEST="Which knot?"),
        "2": fragments("1", 1, RESPONSE="A reef."),
        "3": fragments("1", 3, THINK="Boats.", RESPONSE="A bowline."),
    },
}
JAN = [
    {"id": id, "thread_id": "t", "role": role, "content": blocks({"value": text}), "created_at": NEW_YEAR * 1000}
    for id, role, text in (("a", "user", "Name a fern"), ("b", "assistant", "<think>Hm</think>Bracken."))
]
STEPS = [
    {"type": "contentBlock", "style": {"type": "thinking"}, "content": blocks("Hm")},
    {"type": "contentBlock", "content": blocks("Basalt.")},
]
LM_STUDIO = {
    "name": "Rocks",
    "createdAt": NEW_YEAR * 1000,
    "messages": [
        {"versions": [{"role": "user", "content": blocks("Name a rock")}], "currentlySelected": 0},
        {"versions": [{"role": "assistant", "steps": steps} for steps in (STEPS, [])], "currentlySelected": 0},
    ],
}
CLAUDE_FILES = {
    "memory_files": [
        {
            "path": "/profile.md",
            "content": "---\nname: profile\n---\n- [stated] Keeps goats\n-\xa0[inferred]\xa0Is rich",
        },
        {"path": "/people/ivo.md", "content": "---\nname: Ivo\n---\n- [stated] Is allergic to wasps"},
    ]
}
MANIFEST = {"data_files": [{"export_url": "https://example.invalid/token", "filename": f"{n}.zip"} for n in "ab"]}


def test_gemini_is_put_in_order_and_cut_into_conversations_at_pauses(kith, home, save, said):
    takeout = {"Takeout/My Activity/Gemini Apps/MyActivity.json": json.dumps(GEMINI), "archive_browser.html": "<p>Hi"}
    summary = kith.import_file(save(zipped(takeout), "takeout.zip"))
    texts = ["When do I plant garlic?", "In autumn.", "How deep?", "About two inches.", "And in winter?"]
    assert [text for _, text in said()] == texts and len(home.store.all(Conversation)) == 2
    assert summary.formats == ("Gemini",) and sum(reasons(summary).values()) == 3
    assert kith.import_file(save(GEMINI)).added == {}


def test_gemini_as_a_web_page_says_how_to_get_json(kith, save):
    page = '<html><div class="outer-cell"><p class="mdl-typography--title">Gemini Apps</p>Prompted Hello</div>'
    with pytest.raises(InputError, match="choose JSON"):
        kith.import_file(save(page, "MyActivity.html"))


@pytest.mark.parametrize(
    ("name", "export", "dialogue", "left_out"),
    [
        ("DeepSeek", [DEEPSEEK], ["Which knot?", "A bowline."], {NOT_WORDS: 1, OTHER_BRANCH: 1}),
        ("Jan", "\n".join(map(json.dumps, JAN)), ["Name a fern", "Bracken."], {NOT_WORDS: 1}),
        ("LM Studio", LM_STUDIO, ["Name a rock", "Basalt."], {NOT_WORDS: 1, OTHER_BRANCH: 1}),
    ],
)
def test_the_chosen_words_are_taken_and_the_rest_is_counted(kith, home, save, said, name, export, dialogue, left_out):
    summary = kith.import_file(save(export))
    assert (summary.formats, reasons(summary)) == ((name,), left_out)
    assert said() == list(zip(("user", "assistant"), dialogue, strict=True))
    assert [one.started_at.timestamp() for one in home.store.all(Conversation)] == [NEW_YEAR]
    assert kith.import_file(save(export)).added == {}


def test_claudes_file_about_the_user_gives_facts_and_one_about_a_friend_is_a_document(kith, save, said, stored):
    summary = kith.import_file(save(CLAUDE_FILES))
    assert [text for role, text in said() if role == "note"] == list(summary.facts) == ["Keeps goats"]
    assert stored() == {"Claude/people/ivo.md": ["- Is allergic to wasps"]}
    assert reasons(summary)["memory that Claude inferred, and was not told"] == 1


def test_claudes_manifest_says_what_is_still_to_download_and_shows_no_link(kith, save, vault):
    with pytest.raises(InputError, match=r"download a\.zip, b\.zip") as raised:
        kith.import_file(save(MANIFEST, "manifest.json"))
    assert "token" not in str(raised.value)
    save(zipped({"memories.json": json.dumps(CLAUDE_FILES)}), "a.zip")
    assert "download b.zip from" in kith.import_file(vault).describe()


@pytest.mark.parametrize("export", [GEMINI, [DEEPSEEK], JAN, [LM_STUDIO], [CLAUDE_FILES], [MANIFEST]])
def test_any_field_may_be_missing_or_of_another_type(export):
    def slots(value):
        keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
        return [slot for key in keys for slot in ((value, key), *slots(value[key]))]

    chance = random.Random(0)
    for _ in range(400):
        holder, key = chance.choice(slots(damaged := deepcopy(export)))
        holder[key] = chance.choice((None, 7, "", "x", [], [7], {}, {"x": []}, True))
        if isinstance(holder, dict) and chance.random() < 0.3:
            del holder[key]
        recogniser = Recogniser(SourceFile("export.json", "/export.json", alone=True))
        found = [*recogniser.read(damaged), *recogniser.rest()]
        assert all(isinstance(one, Skip) or isinstance(one.text, str) for one in found), damaged
        assert damaged == [""] or any(isinstance(one, IncomingMessage | Enclosure | Skip) for one in found), damaged
