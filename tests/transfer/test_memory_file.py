import itertools
import json
import os
from dataclasses import replace
from datetime import date, datetime, timedelta, timezone
from typing import get_type_hints

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant import Assistant
from assistant.core.errors import InputError, PassphraseNeeded
from assistant.core.profile import ProfileLine
from assistant.core.records import KINDS, Conversation, Fact, Turn
from assistant.core.tasks import ListItem
from assistant.transfer import memory_file
from assistant.transfer.reconcile import reconcile
from tests.memory.building import at, dialogue, fact, open_home, refinement
from tests.memory.decoding import files_holding

SAID = "My sister Zoltana is vegan, and I live in Leeds."
LIFE = [
    *dialogue("a", SAID, "Noted."),
    *dialogue("b", "I row.", "# Rowing\n```\nGood.", start=60 * 24 * 40),
    fact("sister", "My sister Zoltana is vegan.", "a0", quote=SAID),
    fact("leeds", "I live in Leeds.", "a0", quote=SAID),
    fact("rowing", "I row.", "b0", minute=60 * 24 * 40),
    ProfileLine(id="p", heading="biography", text="I live in Leeds.", facts=("leeds",), updated_at=at(1)),
    ListItem(id="milk", list_name="shopping", text="milk", added_at=at(1), updated_at=at(1)),
]


@pytest.fixture
def laptop(tmp_path, clock):
    """Opens another home, with these records."""
    numbers = itertools.count()

    def new(records=()):
        home = open_home(tmp_path / f"laptop-{next(numbers)}", clock)
        home.store.write(records)
        return Assistant(home)

    return new


@pytest.fixture
def export(tmp_path):
    numbers = itertools.count()
    return lambda kith, **options: kith.export_file(tmp_path / f"export-{next(numbers)}.jsonl", **options).path


def sync(one, other, export):
    """Swap exports, and check that both end up the same, and that doing it again changes nothing."""
    files = export(one), export(other)
    one.import_file(files[1])
    other.import_file(files[0])
    merged = export(one).read_text("utf-8")
    assert merged == export(other).read_text("utf-8")
    for file in files:
        again = one.import_file(file)
        assert (again.added, again.updated, again.erased) == ({}, {}, {})
    assert export(one).read_text("utf-8") == merged


ZONES = st.sampled_from([timezone(timedelta(minutes=minutes)) for minutes in (0, 330, -480)])
TIMES = st.builds(lambda minutes, zone: at(minutes).astimezone(zone), st.floats(-1e6, 1e6), ZONES)


@st.composite
def any_record(draw, cls):
    hints = get_type_hints(cls)
    dated = {name: TIMES for name, hint in hints.items() if hint in (datetime, datetime | None)}
    free = {name: ... for name in cls.__dataclass_fields__ if name not in {*dated, "id", "pending", "kind", "portable"}}
    free |= {"contradiction": st.floats(0, 1)} if "contradiction" in free else {}
    free |= {"position": st.integers(0, 99)} if "position" in free else {}
    pending = st.sampled_from([(), ("refine",), ("extract", "traits")])
    return draw(st.builds(cls, id=st.just(""), pending=pending, **dated, **free))


@settings(max_examples=8)
@given(
    st.tuples(
        *(
            st.lists(any_record(c), min_size=1, max_size=3)
            for c in KINDS.values()
            if c.portable and c.kind != "tombstone"
        )
    )
)
def test_export_import_export_gives_the_same_bytes(laptop, export, kinds):
    records = [replace(record, id=f"r{n}") for n, record in enumerate(itertools.chain(*kinds))]
    first, empty = export(laptop(records)), laptop()
    assert sum(empty.import_file(first).added.values()) == len(records)
    assert export(empty).read_bytes() == first.read_bytes()


VERSIONS = st.builds(
    lambda sources, minute, said, status, pending: replace(
        fact("f", "I row.", *sources, status=status, pending=pending), updated_at=at(minute), said_at=at(said)
    ),
    st.lists(st.sampled_from("abc"), unique=True),
    st.integers(0, 1),
    st.integers(0, 2),
    st.sampled_from(["current", "superseded"]),
    st.sampled_from([(), ("refine",), ("expand", "refine")]),
)


@given(VERSIONS, VERSIONS)
def test_reconciling_is_commutative_and_idempotent(one, other):
    merged = reconcile(one, other)
    assert merged == reconcile(other, one) == reconcile(merged, one) == reconcile(other, merged)
    assert set(merged.sources) == {*one.sources, *other.sources}


ACTIONS = st.lists(
    st.tuples(
        st.integers(0, 1),
        st.sampled_from(
            ["tell", "edit", "pin", "undo", "rename", "forget fact", "forget words", "forget chat", "guess"]
        ),
        st.integers(0, 5),
    ),
    min_size=3,
    max_size=6,
)


def act(kith, action, pick):
    facts, chats = kith.facts(), [chat.id for chat in kith.conversations.listed()]
    chosen = facts[pick % len(facts)] if facts else None
    if action == "tell" or not (chosen and chats):
        kith.remember(["I row.", "I keep bees and I play chess.", "I live in Leeds."][pick % 3])
    elif action == "edit":
        kith.beliefs.edit(chosen.id, f"I own {pick} kites.")
    elif action == "pin":
        kith.beliefs.pin(chosen.id)
    elif action == "undo":
        kith.undo(kith.beliefs.retract(chosen.id).id)
    elif action == "rename":
        kith.conversations.rename(chats[pick % len(chats)], f"Title {pick}")
    elif action == "guess":
        guess = replace(chosen, id=f"guess-{chosen.id}", text="I am keen.", origin="inferred", parents=(chosen.id,))
        kith._home.store.write([guess])
    elif action == "forget fact":
        kith.forget([chosen.id])
    elif action == "forget words":
        kith.forget(matching=["Zoltana", "Leeds", "bees"][pick % 3])
    else:
        kith.forget(conversation=chats[pick % len(chats)])


@settings(max_examples=int(os.environ.get("KITH_TEST_EXAMPLES", 6)))
@given(ACTIONS)
def test_two_laptops_that_diverged_end_up_the_same(laptop, export, actions):
    pair = laptop(LIFE), laptop(LIFE)
    for side, action, pick in actions:
        act(pair[side], action, pick)
    sync(*pair, export)


def test_a_forgetting_reaches_what_the_other_laptop_derived_and_spares_its_edits(laptop, export):
    one = laptop(LIFE)
    other = laptop(
        [
            *LIFE,
            *dialogue(
                "c", "Dinner?", "Zoltana is vegan, so dal.", "And wine?", "Red.", start=9, r1=("sister",), r3=("a0",)
            ),
            fact("guess", "I cook for Zoltana.", "a0", origin="inferred", parents=("sister",)),
            fact("extra", "I have a sister, Zoltana.", "a0"),
            refinement("r", ("sister", "rowing"), "Zoltana and rowing fit.", strategy="preservation"),
        ]
    )
    other.beliefs.pin("leeds")
    one.forget(matching="Zoltana")
    assert files_holding(other._home.folder, "zoltana")
    sync(one, other, export)
    for kith in (one, other):
        assert files_holding(kith.folder, "zoltana") == []
        assert [(fact.text, fact.pinned) for fact in kith.facts()] == [("I live in Leeds.", True), ("I row.", False)]
        assert [turn.text for turn in kith._home.store.turns("c")] == ["Dinner?", "And wine?", "Red."]


@pytest.mark.parametrize("options", [{}, {"facts_only": True}])
def test_an_older_export_does_not_bring_it_back(laptop, export, options):
    kith = laptop(LIFE)
    older = export(kith, **options)
    kith.forget(matching="Zoltana")
    summary = kith.import_file(older)
    assert (summary.added, summary.updated) == ({}, {}) and "forgotten earlier" in summary.describe()
    assert files_holding(kith.folder, "zoltana") == []
    assert "Zoltana" not in export(kith).read_text("utf-8")


def test_a_deleted_conversation_that_went_on_elsewhere_keeps_only_the_later_turns(laptop, export, clock):
    one, other = laptop(LIFE), laptop(LIFE)
    one.forget(conversation="a")
    other._home.store.write([replace(LIFE[1], id="a9", text="Still there?", said_at=clock(), position=2)])
    sync(one, other, export)
    assert [turn.text for turn in one._home.store.turns("a")] == ["Still there?"]
    assert one._home.store.get(Conversation, "a").title == ""


def test_facts_from_the_other_laptop_are_checked_against_these(laptop, export):
    one = laptop([*dialogue("a", "I live in Leeds."), fact("leeds", "I live in Leeds.", "a0")])
    other = laptop(
        [*dialogue("b", "I live in Porto now.", start=10**5), fact("porto", "I live in Porto now.", "b0", minute=10**5)]
    )
    sync(one, other, export)
    assert one._home.store.waiting("refine") == ["porto"]
    one._home.models.nli().clashes.append(("Leeds", "Porto"))
    one.run_jobs(only=["refine"])
    assert one._home.store.get(Fact, "leeds").status == "superseded"


def test_a_dry_run_of_a_merge_writes_nothing(laptop, export):
    one, other = laptop(LIFE), laptop([*LIFE, *dialogue("c", "Hello")])
    other.forget(matching="Zoltana")
    version, file = one._home.store.version, export(other)
    preview = one.import_file(file, dry_run=True)
    assert one._home.store.version == version and preview.erased == {"turn": 1, "fact": 1}
    assert replace(one.import_file(file), dry_run=True) == preview


def test_ranges_and_facts_only(laptop, export):
    kith = laptop(LIFE)

    def ids(**options):
        return {json.loads(line).get("id") for line in export(kith, **options).read_text("utf-8").splitlines()} - {None}

    assert ids(since=date(2026, 2, 1)) == {"b", "b0", "b1", "rowing"}
    assert ids(until=date(2026, 1, 5)) == {"a", "a0", "a1", "sister", "leeds", "p", "milk"}
    assert ids(facts_only=True) == {"sister", "leeds", "rowing", "p"}
    with pytest.raises(InputError, match="Swap"):
        ids(since=date(2026, 2, 1), until=date(2026, 1, 1))


def test_markdown_is_for_reading(laptop, export, tmp_path):
    kith = laptop(LIFE)
    page = kith.export_file(tmp_path / "memory.md", markdown=True).path
    for expected in ("- I row. (said 2026-02-14)", "## Profile: biography", "- [ ] milk", "> \\# Rowing\n"):
        assert expected in page.read_text("utf-8")
    with pytest.raises(InputError, match="export for reading"):
        kith.import_file(page)


def test_encryption(laptop, export):
    locked, empty = export(full := laptop(LIFE), passphrase="correct horse"), laptop()
    assert locked.read_bytes().startswith(b"age-encryption.org/v1") and b"Zoltana" not in locked.read_bytes()
    for passphrase, message in ((None, "is encrypted"), ("wrong", "passphrase is wrong")):
        with pytest.raises(PassphraseNeeded, match=message):
            empty.import_file(locked, passphrase=passphrase)
    empty.import_file(locked, passphrase="correct horse")
    assert empty.facts() == full.facts()


def test_a_failed_export_leaves_the_old_file(laptop, tmp_path, monkeypatch):
    def full(records):
        yield "part of it\n"
        raise OSError(28, "No space left on device")

    kith, path = laptop(LIFE), tmp_path / "memory.jsonl"
    before = kith.export_file(path).path.read_bytes()
    assert os.name == "nt" or path.stat().st_mode & 0o077 == 0
    monkeypatch.setattr(memory_file, "lines", full)
    with pytest.raises(InputError, match="No space left"):
        kith.export_file(path)
    assert path.read_bytes() == before and list(tmp_path.glob(".*")) == []
    for wrong in (tmp_path, tmp_path / "absent" / "a.jsonl", kith.folder / "store" / "migrations.txt"):
        with pytest.raises(InputError):
            kith.export_file(wrong)


def test_a_damaged_memory_file(laptop, export, save):
    text, kith = export(laptop(LIFE)).read_text("utf-8"), laptop()
    for damaged, message in ((text[:-40], "cut short"), (text.replace('"version": 1', '"version": 2'), "Upgrade Kith")):
        with pytest.raises(InputError, match=message):
            kith.import_file(save(damaged))
    assert kith._home.store.count(Turn) == 0
    edited = text.replace('"status": "open"', '"status": "lost"').replace("09:01:00Z", "09:01:00", 1)
    summary = kith.import_file(save(edited.replace("\n", "\r\n").encode("utf-16")))
    assert [skipped.reason for skipped in summary.skipped] == ["malformed turn", "malformed item"]
    assert len(kith.facts()) == 3
