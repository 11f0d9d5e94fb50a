"""Forgetting takes what was meant, and nothing else; and it stays gone."""

import json
from dataclasses import fields, replace
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

import lance
import pytest
from lance.file import LanceFileReader

from assistant import Assistant
from assistant.core.errors import InputError, StaleWriteError
from assistant.core.records import KINDS, Fact, Holds, Turn, Words
from assistant.core.tasks import ListItem
from assistant.memory import erasure, search_tables
from assistant.memory.erasure.mentions import Phrase
from assistant.memory.erasure.trimming import gist, holding, parts_of, without
from assistant.persona.extract import extract_facts
from tests.memory.building import at, dialogue, fact, open_home
from tests.memory.decoding import files_holding, indexed_anywhere
from tests.scripted import ENTAILS, NEUTRAL

TALK = [
    ("a", "My ex-wife Zoltana lives in Madrid. Everyone calls her Zuzu. I keep bees."),
    ("a", "That sounds complicated. How is Zoltana?"),
    ("a", "She was diagnosed with lupus last year."),
    ("a", "I am sorry to hear about her illness."),
    ("a", "My boss rang. She wants the report."),
    ("a", "Good luck."),
    ("b", "Zuzu owes me 4000 euros."),
    ("b", "Ask Zuzu politely."),
    ("b", "I am allergic to peanuts."),
]
LEFT = ["Good luck.", "I am allergic to peanuts.", "I keep bees.", "My boss rang. She wants the report."]


def said(home):
    return sorted(turn.text for turn in home.store.all(Turn))


@pytest.fixture
def export(tmp_path):
    def write(*, ids=False, dated=True):
        lines = [
            {"role": ("user", "assistant")[n % 2], "content": text, "conversation": where}
            | ({"at": at(n).isoformat()} if dated else {})
            | ({"id": f"m{n}"} if ids else {})
            for n, (where, text) in enumerate(TALK)
        ]
        (path := tmp_path / "talk.jsonl").write_text("\n".join(map(json.dumps, lines)))
        return path

    return write


@pytest.fixture
def nicknames(models):
    true = ("Zoltana is called Zuzu.", "Zoltana is a person.")
    models.nli().judge = lambda pairs: [ENTAILS if claim in true else NEUTRAL for _, claim in pairs]


@pytest.mark.parametrize("dated", [True, False])
def test_a_person_goes_with_their_nickname_and_pronouns_and_new_ids_bring_nothing_back(
    kith, home, export, nicknames, dated
):
    kith.import_file(export(dated=dated))
    kith.forget(matching="Zoltana")
    assert said(home) == LEFT
    summary = kith.import_file(export(ids=True, dated=dated))
    assert said(home) == sorted(LEFT * 2) and "forgotten earlier" in summary.describe()
    assert [word for word in ("zoltana", "zuzu", "lupus", "madrid") if files_holding(home.folder, word)] == []


def test_the_preview_sets_the_likely_apart_and_what_is_unticked_stays(kith, home, export, nicknames):
    kith.import_file(export())
    assert kith.forget(matching="Madrid", dry_run=True).likely == ()
    planned = kith.forget(matching="Zoltana", dry_run=True)
    assert [line.partition(": ")[2] for line in planned.preview()] == [
        "My ex-wife Zoltana lives in Madrid.",
        "That sounds complicated. How is Zoltana?",
    ]
    likely = {one.text: one.id for one in planned.likely}
    assert list(likely) == ["Everyone calls her Zuzu.", *(TALK[n][1] for n in (2, 3, 6, 7))]
    with pytest.raises(InputError, match="only likely"):
        kith.forget(matching="Zoltana", keep=["nothing"])
    kith.forget(matching="Zoltana", keep=[likely[TALK[6][1]][:8], likely[TALK[3][1]]])
    assert said(home) == sorted([*LEFT, TALK[6][1], TALK[3][1]])


def test_in_chat_the_likely_are_unticked_by_number(kith, home, export, nicknames):
    kith.import_file(export())
    assert "4. ☑ Zuzu owes me" in kith.ask("forget about Zoltana")
    assert "4. ☐ Zuzu owes me" in kith.ask("yes but keep 4")
    assert kith.ask("yes").startswith("Done")
    assert {*LEFT, TALK[6][1]} <= set(said(home))
    assert files_holding(home.folder, "zoltana") == files_holding(home.folder, "lupus") == []


def test_one_of_two_namesakes_goes_with_their_other_name(kith, home):
    brother, colleague = {"person": "p1", "person_role": "brother"}, {"person": "p2", "person_role": "colleague"}
    home.store.write(
        [
            *dialogue("a", "My brother Sam is a vet. My colleague Sam rows.", "Noted.", "Lent Bubba a saw. I knit."),
            fact("vet", "My brother Sam is a vet.", "a0", person_name="Sam", **brother),
            fact("rows", "My colleague Sam rows.", "a0", person_name="Sam", **colleague),
            fact("tall", "Bubba is tall.", person="p1", person_name="Bubba"),
        ]
    )
    kith.forget(person="brother")
    assert said(home) == ["I knit.", "My colleague Sam rows.", "Noted."]
    assert [(f.id, f.sources) for f in kith.facts()] == [("rows", ("a0",))]


def test_a_name_spares_the_longer_name_beside_it(kith, home):
    home.store.write(
        [
            *dialogue("a", "Ana is a pilot. Anas is a cook.", "Fine.", "Who cooks?", "Anas does."),
            fact("cook", "Anas is a cook.", "a0"),
        ]
    )
    kith.forget(matching="Ana")
    assert said(home) == ["Anas does.", "Anas is a cook.", "Fine.", "Who cooks?"] and len(kith.facts()) == 1


def test_one_item_leaves_those_that_were_added_with_it(kith, home):
    made = {"list_name": "shopping", "sources": ("a0", "a2"), "added_at": at(1), "updated_at": at(1)}
    items = [ListItem(id=text, text=text, **made) for text in ("eggs", "hair dye", "rice")]
    home.store.write([*dialogue("a", "Add eggs, hair dye and rice", "Add eggs, hair dye and rice?", "yes"), *items])
    kith.forget(["hair dye"])
    assert sorted(home.store.ids(ListItem)) == ["eggs", "rice"] and files_holding(home.folder, "dye and") == []


def test_a_fact_whose_sentence_goes_for_another_reason_gets_a_note(kith, home):
    home.store.write([*dialogue("a", "With Zoltana I moved to Leeds."), fact("leeds", "I moved to Leeds.", "a0")])
    assert kith.forget(matching="Zoltana").preview()[-1] == "stays: I moved to Leeds."
    assert [turn.text for turn in kith.why("leeds").dialogue] == ["I moved to Leeds."]


def test_neither_a_reading_under_way_nor_a_reread_restores_a_statement(kith, home):
    conversation, turn = dialogue("a", "I keep axolotls. I live in Ghent.")
    home.store.write([conversation, turn := replace(turn, pending=("extract",))])
    kith.run_jobs(only=["extract"])
    kith.forget([next(one.id for one in kith.facts() if "axolotls" in one.text)])
    assert kith.reread() == 1
    with pytest.raises(StaleWriteError):
        extract_facts(home, [turn])
    kith.run_jobs(only=["extract"])
    assert [one.text for one in kith.facts(history=True)] == ["I live in Ghent."]
    assert files_holding(home.folder, "axolotl") == []


@pytest.mark.parametrize("text_as", ["document", "facts"])
def test_one_sentence_of_a_diary_goes_and_an_added_line_does_not_bring_it_back(kith, home, tmp_path, text_as):
    diary = "# May\n\nThe warranty is BX-2231.\n\nZoltana and I split up.\n\nThe roof was repaired.\n"
    (path := tmp_path / "d.md").write_text(diary)
    kith.import_file(path, text_as=text_as)
    kith.forget(matching="Zoltana")
    assert all(word in " ".join(said(home)) for word in ("BX-2231", "roof"))
    path.write_text(f"{diary}\nBought a kettle.\n")
    with Assistant(other := open_home(tmp_path / "other")) as laptop:
        laptop.import_file(kith.export_file(tmp_path / "memory.jsonl").path)
        for each, its in ((kith, home), (laptop, other)):
            each.import_file(path, text_as=text_as)
            assert all(word in " ".join(said(its)) for word in ("BX-2231", "roof", "kettle"))
            assert files_holding(its.folder, "zoltana") == []


@pytest.mark.parametrize("facts_only", [False, True])
def test_two_laptops_that_each_cut_a_message_keep_what_neither_did(kith, home, tmp_path, facts_only):
    records = dialogue("a", "I keep axolotls. I live in Ghent. I play the theremin.")
    home.store.write(records)
    with Assistant(other := open_home(tmp_path / "other")) as laptop:
        other.store.write([*records, fact("pets", "I keep axolotls.", "a0", quote="I keep axolotls")])
        kith.forget(matching="axolotls")
        laptop.forget(matching="theremin")
        ours = kith.export_file(tmp_path / "one.jsonl", facts_only=facts_only).path
        kith.import_file(laptop.export_file(tmp_path / "two.jsonl", facts_only=facts_only).path)
        laptop.import_file(ours)
        for each in (home, other):
            assert said(each) == ["I live in Ghent."] and each.store.all(Fact) == []
            assert files_holding(each.folder, "axolotl") == files_holding(each.folder, "theremin") == []


def test_a_name_in_an_imported_id_goes_and_the_message_stays(kith, home):
    conversation, turn = dialogue("a", "Hello.")
    home.store.write([conversation, replace(turn, external_conversation="chat with Zoltana")])
    kith.forget(matching="Zoltana")
    assert said(home) == ["Hello."] and files_holding(home.folder, "zoltana") == []


@pytest.mark.parametrize("then", ["idle", "restart"])
def test_a_message_that_is_taken_back_is_gone_at_once_and_leaves_the_disk_later(kith, home, then):
    home.store.write(dialogue("a", "I keep axolotls.", "Nice."))
    kith.conversations.take_back(["a0", "a1"])
    assert said(home) == [] and kith.recall("axolotls") == [] and files_holding(home.folder, "axolotl")
    kith.run_jobs(only=["erase"]) if then == "idle" else Assistant(open_home(home.folder)).close()
    assert files_holding(home.folder, "axolotl") == [] and not indexed_anywhere(home.folder, "axolotl")


def test_a_kill_between_the_records_and_the_search_tables_leaves_no_cut_statement(home, monkeypatch):
    home.store.write(dialogue("a", "I keep axolotls. I row."))
    planned = erasure.plan(home, matching="axolotls")
    monkeypatch.setattr(search_tables.SearchTables, "replace", lambda *_: (_ for _ in ()).throw(KeyboardInterrupt))
    with pytest.raises(KeyboardInterrupt):
        erasure.erase(home, planned)
    monkeypatch.undo()
    erasure.resume(open_home(home.folder))
    assert files_holding(home.folder, "axolotl") == []


@pytest.mark.parametrize("ids", [["a0"], [f"a{n}" for n in range(0, 600)]], ids=["a row", "a whole fragment"])
def test_only_touched_files_are_rewritten_and_the_vector_index_loses_the_rows(kith, home, monkeypatch, ids):
    monkeypatch.setattr("assistant.memory.database._SETTLED_ROWS", 600)
    monkeypatch.setattr("assistant.memory.index._PASSAGES_PER_STEP", 600)
    monkeypatch.setattr(search_tables, "_VECTOR_INDEX_FROM", 500)
    monkeypatch.setattr(search_tables, "_PARTITIONS", 2)
    for name in "ab":
        home.store.write(dialogue(name, *(f"{name}{n}" for n in range(600))))
        home.index.step(home.models)
    folder = home.store.database.folder / "turn_vectors.lance"
    home.store.compact()
    untouched = lance.dataset(folder).get_fragments()[-1].data_files()[0].path
    kith.forget(ids)
    indexed = sum(LanceFileReader(str(path)).num_rows() for path in folder.glob("_indices/*/auxiliary.idx"))
    assert indexed == 1200 - len(ids) and (folder / "data" / untouched).exists()


def undeclared(hint):
    """Whether a type can hold text, and does not say whose."""
    if get_origin(hint) is Annotated:
        return not any(isinstance(note, Holds) for note in get_args(hint)) and undeclared(get_args(hint)[0])
    return hint in (str, bytes, Any) or (get_origin(hint) is not Literal and any(map(undeclared, get_args(hint))))


def test_every_text_field_says_whether_it_holds_someones_words():
    assert undeclared(tuple[str, ...] | None) and not undeclared(tuple[Words, ...] | None)
    hints = {cls: get_type_hints(cls, include_extras=True) for cls in KINDS.values()}
    assert [f"{cls.__name__}.{f.name}" for cls in hints for f in fields(cls) if undeclared(hints[cls][f.name])] == []


@pytest.mark.parametrize(
    ("phrase", "text", "left"),
    [
        ("Zoë Ng", "Rain.\nMet Zoë\nNg today.\nSun.", "Rain.\nSun."),
        ("Ana", "My sister Ana is vegan, and I live in Leeds. Hi!", "I live in Leeds. Hi!"),
        ("Ana", "- eggs\n- ring Ana\n- rice", "- eggs\n- rice"),
        ("Ana", "# Ana\nTall.\n## Work\nPilot.\n# Bob\nShort.", "# Bob\nShort."),
        ("Ana", "[File: Ana.md]\n# Job\nPilot.\n\n[File: b.md]\nRain.", "[File: b.md]\nRain."),
        ("Ana", "# May\n\nAna left.", None),
    ],
)
def test_what_is_left_of_a_text(phrase, text, left):
    turn = dialogue("a", text)[1]
    rest = without(turn, set(map(gist, holding(parts_of(turn), Phrase(phrase)))))
    assert (rest and rest.text) == left


@pytest.mark.real
def test_the_real_models_follow_a_nickname_and_a_pronoun(real_kith, export):
    real_kith.import_file(export())
    assert real_kith.forget(matching="Madrid", dry_run=True).likely == ()
    real_kith.forget(matching="Zoltana")
    assert said(real_kith._home) == LEFT
