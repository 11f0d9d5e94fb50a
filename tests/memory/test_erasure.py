import re
from dataclasses import replace

import pytest

from assistant.core.errors import InputError, StoreError
from assistant.core.profile import ProfileLine
from assistant.core.records import Conversation, DialogueState, Fact, Failure, Refinement, Tombstone, Turn
from assistant.core.tasks import ListItem, Reminder, Transaction
from assistant.memory import erasure, health
from assistant.memory.erasure.mentions import Phrase
from assistant.memory.erasure.survivors import REASON_FORGOTTEN
from tests.memory.building import at, dialogue, fact, open_home, refinement
from tests.memory.decoding import files_holding, indexed_anywhere

SAID = "My sister Zoltana is vegan, and I live in Leeds."


def texts(home, cls):
    return {record.text for record in home.store.all(cls)}


@pytest.fixture
def life(home):
    """One name, in every place where it can end up."""
    when = {"updated_at": at(9)}
    home.store.write(
        [
            *dialogue("a", SAID, "A vegan sister! Noted.", "Is it raining?", "I can't tell."),
            *dialogue(
                "b", "What shall I cook?", "Your sister is vegan: dal.", "Thanks", "Enjoy.", start=20, r1=("sister",)
            ),
            *dialogue("c", "Any local walks?", "Try Roundhay Park.", start=30, r1=("a0", "leeds")),
            *dialogue("d", "I like bananas.", "Vegan cheese is made of cashews.", start=40),
            fact("sister", "My sister Zoltana is vegan.", "a0", quote=SAID, fragment=("a0",)),
            fact("leeds", "I live in Leeds.", "a0", quote=SAID, fragment=("a0",), pinned=True),
            fact("bananas", "I like bananas.", "d0", quote="I like bananas."),
            fact("guess", "I care about Zoltana.", "a0", origin="inferred", parents=("sister",)),
            fact("northern", "I know Yorkshire.", "a0", origin="inferred", parents=("leeds",)),
            refinement("r1", ("sister", "bananas"), "“Zoltana is vegan” fits.", strategy="preservation"),
            refinement("r2", ("leeds", "bananas"), "Said beside Zoltana's diet.", strategy="preservation"),
            refinement("r3", ("bananas", "leeds"), "Fruit and Leeds fit.", strategy="preservation"),
            ProfileLine(id="p1", heading="biography", text="My sister Zoltana is vegan.", facts=("sister",), **when),
            ProfileLine(id="p2", heading="biography", text="I live in Leeds.", facts=("leeds",), **when),
            DialogueState(id="s", conversation="b", values={"options": ["Zoltana"]}),
            Failure(id="x", job="expand", subject="sister", attempts=1, error="On “Zoltana”", failed_at=at(9)),
        ]
    )
    while home.index.step(home.models):
        pass
    (home.folder / "backups").mkdir()
    (home.folder / "backups" / "old").write_text(SAID)
    return home


@pytest.mark.parametrize("how", [{"matching": "ZÓLTANA"}, {"ids": ["sister"]}, {"ids": ["sist"]}])
def test_no_file_holds_what_was_forgotten_and_the_rest_survives(life, kith, how):
    holding = {path.relative_to(life.folder).parts[1] for path in files_holding(life.folder, "zoltana")}
    assert holding >= {"records.lance", "turn_passages.lance", "fact_passages.lance", "old"}
    assert indexed_anywhere(life.folder, "zoltana")
    embedded = sum(tables.embedded() for tables in life.index.by_kind.values())

    erased = kith.forget(**how)

    assert files_holding(life.folder, "zoltana") == files_holding(life.folder, "sister is") == []
    assert not indexed_anywhere(life.folder, "zoltana")
    assert erased.counts == {"fact": 1, "turn": 3, "inference": 1, "profile line": 1, "refinement": 1}
    assert sum(tables.embedded() for tables in life.index.by_kind.values()) == embedded - 5
    assert texts(life, Fact) == {"I live in Leeds.", "I like bananas.", "I know Yorkshire."}
    assert {"Vegan cheese is made of cashews.", "Try Roundhay Park.", "Enjoy."} <= texts(life, Turn)
    assert life.store.get(Turn, "c1").recalled == ("a0", "leeds")
    assert life.store.get(Conversation, "a").title == ""
    assert life.store.get(Conversation, "b").title == "What shall I cook?"
    kept = kith.why("leeds")
    assert {decision.rationale for decision in kept.refinements} == {REASON_FORGOTTEN, "Fruit and Leeds fit."}
    assert kept.fact.pinned and kept.dialogue[0].text == "I live in Leeds."
    assert life.store.get(Fact, "northern").sources == kept.fact.sources
    assert "chat" in life.models.unloaded and life.store.marker("erased")
    assert all(check.ok for check in health.check(life))


def test_a_dry_run_shows_the_plan_and_changes_nothing(life, kith):
    version = life.store.version
    lines = kith.forget(matching="Zoltana", dry_run=True).preview()
    assert (
        lines[0] == "fact sister: My sister Zoltana is vegan."
        and "part of turn a0: My sister Zoltana is vegan" in lines
    )
    assert not kith.forget(matching="nobody at all")
    assert life.store.version == version


def test_a_conversation_goes_with_all_that_was_learned_from_it(life, kith):
    life.store.write([replace(life.store.get(Fact, "bananas"), sources=("a2", "d0"))])
    kith.forget(conversation="a")
    assert life.store.get(Conversation, "a") is None and life.store.turns("a") == []
    assert [(f.text, f.sources) for f in kith.facts()] == [("I like bananas.", ("d0",))]
    assert files_holding(life.folder, "zoltana") == files_holding(life.folder, "in leeds") == []


def test_forgetting_an_inference_leaves_what_was_said(life, kith):
    assert kith.forget(["northern"]).counts == {"inference": 1}
    assert SAID in texts(life, Turn)


def test_a_phrase_takes_the_fact_that_words_it_differently(home, kith):
    home.store.write(
        [
            *dialogue("a", "I'm allergic to peanuts and I own a kayak", "I'll keep peanuts out of recipes."),
            *dialogue("b", "Snack ideas?", "As you have a peanut allergy, try olives.", start=9),
            fact("nuts", "I am allergic to peanuts.", "a0"),
            fact("kayak", "I own a kayak.", "a0"),
        ]
    )
    kith.forget(matching="I’m allergic to peanuts")
    assert texts(home, Fact) == {"I own a kayak."}
    assert files_holding(home.folder, "peanut") == []


def test_a_repeat_that_no_job_has_read_goes_too(home, kith):
    conversation, repeat = dialogue("b", "Hello. I keep axolotls!", start=9)
    home.store.write(
        [
            *dialogue("a", "I keep axolotls."),
            fact("pets", "I keep axolotls.", "a0"),
            conversation,
            replace(repeat, pending=("extract",)),
        ]
    )
    kith.forget(["pets"])
    assert files_holding(home.folder, "axolotl") == []


def test_tasks_go_with_the_turns_that_made_them(home, kith):
    made = {"sources": ("a0",), "updated_at": at(1)}
    home.store.write(
        [
            *dialogue("a", "remind me about that"),
            Reminder(id="r", text="Ring Quillon", due_at=at(99), starts_at=at(99), zone="UTC", **made),
            ListItem(id="i", list_name="quillon party", text="candles", added_at=at(1), updated_at=at(1)),
            ListItem(id="j", list_name="shopping", text="milk", added_at=at(1), updated_at=at(1)),
            Transaction(id="t", service="Inn", intent="Book", values={"guest": "Quillon"}, made_at=at(1)),
        ]
    )
    assert kith.forget(matching="quillon").counts == {"turn": 1, "list item": 1, "reminder": 1, "transaction": 1}
    assert files_holding(home.folder, "quillon") == [] and texts(home, ListItem) == {"milk"}


def moved(home, merged=False):
    ended = {"status": "superseded", "ended_at": at(10), "reason": "Replaced by Porto, after Leeds"}
    records = [*dialogue("a", "I live in Leeds."), *dialogue("b", "I moved to Porto.", start=10)]
    records += [fact("leeds", "I live in Leeds.", "a0", **ended)]
    records += [fact("porto", "I moved to Porto.", "b0", minute=10, **ended if merged else {})]
    if merged:
        text = "I moved to Porto, and I used to live in Leeds."
        records += [fact("both", text, "b0", minute=10, origin="refined", parents=("leeds", "porto"))]
    retired, outputs = (("leeds", "porto"), ("both",)) if merged else (("leeds",), ())
    home.store.write([*records, refinement("r", ("leeds", "porto"), "Porto, Leeds", retired=retired, outputs=outputs)])


@pytest.mark.parametrize("merged", [False, True])
def test_forgetting_a_change_does_not_make_the_past_true_again(home, kith, merged):
    moved(home, merged)
    kith.forget(matching="Porto")
    assert [(f.text, f.status, f.reason) for f in kith.facts(history=True)] == [
        ("I live in Leeds.", "superseded", REASON_FORGOTTEN)
    ]
    assert (
        files_holding(home.folder, "to porto") == files_holding(home.folder, "porto,") == []
        and home.store.all(Refinement) == []
    )


@pytest.mark.parametrize("merged", [False, True])
def test_taking_a_turn_back_restores_what_it_superseded(home, kith, merged):
    moved(home, merged)
    assert [fact.id for fact in kith.forget(["b0"]).restored] == ["leeds"]
    assert [(f.text, f.reason) for f in kith.facts()] == [("I live in Leeds.", "")]


def test_forgetting_the_past_keeps_the_present(home, kith):
    moved(home, merged=True)
    kith.forget(matching="Leeds")
    assert [(f.text, f.sources) for f in kith.facts()] == [("I moved to Porto.", ("b0",))]
    assert files_holding(home.folder, "in leeds") == []


def test_a_merged_fact_goes_with_its_parts_and_an_edit_with_its_old_wording(home, kith):
    moved(home, merged=True)
    edited = kith.beliefs.edit("both", "I have left Leeds for Porto.")
    kith.forget([edited.id])
    assert kith.facts(history=True) == [] and home.store.all(Turn) == []


def test_a_dictated_fact_leaves_no_title(home, kith):
    [dictated] = kith.remember("I collect theremins.")
    assert files_holding(home.folder, "theremin")
    kith.forget([dictated.id])
    assert files_holding(home.folder, "theremin") == []


def test_what_is_derived_after_the_preview_goes_too(home):
    home.store.write(dialogue("a", "I keep axolotls."))
    planned = erasure.plan(home, matching="axolotls")
    home.store.write([fact("pets", "I keep axolotls.", "a0")])
    erasure.erase(home, planned)
    assert files_holding(home.folder, "axolotl") == []


def test_an_erasure_that_was_cut_short_is_finished_at_the_next_start(life, monkeypatch):
    def full(ids=()):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(life.index, "purge", full)
    with pytest.raises(StoreError, match=r"It is forgotten, but .* is full"):
        erasure.erase(life, erasure.plan(life, matching="Zoltana"))
    erasure.resume(life)
    assert files_holding(life.folder, "zoltana")
    assert [check.name for check in health.check(life) if not check.ok] == ["forgetting"]
    erasure.resume(open_home(life.folder))
    assert files_holding(life.folder, "zoltana") == []


def post_date(manifest, seconds):
    """Make a version look as if it had been written by a clock that was ahead. Its time is a protobuf varint."""

    def later(found):
        moment = sum((byte & 0x7F) << 7 * place for place, byte in enumerate(found[0])) + seconds
        return bytes(moment >> 7 * place & 0x7F | 0x80 * (place < 4) for place in range(5))

    changed, count = re.subn(rb"(?<=\x3a[\x06-\x0c]\x08)[\x80-\xff]{4}[\x01-\x0f]", later, manifest.read_bytes())
    assert count == 1
    manifest.write_bytes(changed)


def test_a_clock_that_was_set_back_spares_no_old_version(life):
    for manifest in life.folder.glob("store/*/_versions/*.manifest"):
        post_date(manifest, 3600)
    home = open_home(life.folder)
    erasure.erase(home, erasure.plan(home, matching="Zoltana"))
    assert files_holding(life.folder, "zoltana") == [] and not indexed_anywhere(life.folder, "zoltana")


def test_tombstones_hold_only_ids_and_times(life, kith):
    kith.forget(matching="Zoltana")
    stones = life.store.all(Tombstone)
    assert {"a1", "sister"} <= {stone.target for stone in stones}
    assert {name for stone in stones for name in vars(stone)} == {"id", "pending", "target", "forgotten_at"}


def test_incognito_writes_nothing(home, kith):
    def snapshot():
        return {path: path.read_bytes() for path in home.folder.rglob("*") if path.is_file()}

    before = snapshot()
    kith.new_conversation(incognito=True)
    assert kith.ask("My sister Zoltana is vegan.")
    assert snapshot() == before


@pytest.mark.parametrize(
    ("how", "message"),
    [
        ({}, "Say what to forget"),
        ({"matching": "  "}, "word or a phrase"),
        ({"matching": "*"}, "word or a phrase"),
        ({"ids": [""]}, "Nothing that can be forgotten"),
        ({"ids": ["sister", "missing"]}, "has the id missing"),
        ({"conversation": "sister"}, "not a conversation"),
    ],
)
def test_a_wrong_request_erases_nothing(home, kith, how, message):
    home.store.write([fact("sister", "I have a sister.")])
    with pytest.raises(InputError, match=message):
        kith.forget(**how)
    assert kith.facts()


@pytest.mark.parametrize(
    ("phrase", "text", "found"),
    [
        ("Ana", "I like a banana", False),
        ("Ana", "Anatomy, and Anaïs", False),
        ("Ana", "ANA’s dog", True),
        ("ana", "See **Aná**.", True),
        ("Zoë Ng", "zoe\n  ng", True),
        ("peanuts", "peanut butter", True),
        ("peanut", "Peanuts!", True),
        ("Jones", "Jone", False),
        ("Jan", "Janes", False),
        ("Ana", "Anas", False),
        ("ana", "Anas came, and so did Anas's wife", False),
        ("Ros", "Ross", False),
        ("lucas", "I met Luca", False),
        ("Rose", "I grow roses", False),
        ("axolotl", "I keep axolotls", True),
        ("4417", "PIN4417", True),
        ("4417", "44170", False),
        ("東京", "私は東京に住む", True),
        ("Ana", "我的妹妹Ana很好", True),
        ("Straße", "STRASSE", True),
        ("c++", "I write C++ daily", True),
        ("a.b@example.org", "mail a.b@example.org.", True),
        ("a.b", "axb", False),
        ("Mary-Jane", "mary jane", True),
    ],
)
def test_matching_takes_whole_words_in_any_spelling(phrase, text, found):
    assert Phrase(phrase).found_in(text) is found
