import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant import Assistant, KithError
from assistant.core.records import Fact, Turn
from assistant.memory.groups import Groups
from assistant.persona import profile
from assistant.persona.readers import SENTENCES
from tests.memory.building import dialogue, fact, open_home
from tests.shapes import SHAPES


@pytest.mark.parametrize("size", [10_000, 1_000_000])
def test_a_paste_is_not_remembered_as_facts(home, kith, size):
    causes = {"log": "sentences", "csv": "table"}
    for shape, make in SHAPES.items():
        with pytest.raises(KithError, match=causes.get(shape, "over 1,000") if size < 20_000 else "20,000 at once"):
            kith.remember(make(size))
    assert home.store.count(Turn) == 0


def test_commas_in_prose_make_no_table(kith):
    assert len(kith.remember("I earn 1,200,000 yen.\nI like tea, figs, and jazz.\nI paid 2,400, then 3,100.")) == 3


def test_an_imported_table_or_run_on_note_makes_no_facts(home, kith, tmp_path):
    (path := tmp_path / "a.txt").write_text(SHAPES["csv"](10_000))
    with pytest.raises(KithError, match="table"):
        kith.import_file(path, text_as="facts")
    path.write_text(f"I row.\n{SHAPES['run-on'](10_000)}")
    kith.import_file(path, text_as="facts")
    kith.run_jobs(only=["extract"])
    assert [one.text for one in kith.facts()] == ["I row."] and home.store.count(Turn) == 2


def test_a_million_spaces_pass_through(kith, tmp_path):
    """A pattern that is quadratic in them would take hours."""
    (path := tmp_path / "a.jsonl").write_text(json.dumps({"role": "user", "content": SHAPES["spaces"](1_000_000)}))
    kith.import_file(path)
    kith.run_jobs(only=["extract", "traits"])
    assert kith.ask(SHAPES["spaces"](1_000_000))


def test_taking_in_a_message_looks_at_no_more_facts_among_more(tmp_path, monkeypatch):
    def looked_at(size):
        home, seen = open_home(tmp_path / str(size)), set()
        kinds = [{"category": "preference", "topic": "likes"}, {"category": "lasting", "topic": "possession"}]
        stored = [fact(f"f{n}", f"I like thing{n}.", reader=SENTENCES, **kinds[n % 2]) for n in range(size)]
        home.store.write([*dialogue("a", "Hello."), *stored])

        def take_in(text):
            kith.remember(f"I like {text}.")
            kith.ask(f"I like {text} pie.")
            kith.run_jobs(only=["extract", "refine", "profile", "expand"])

        kith = Assistant(home)
        take_in("plum")
        with monkeypatch.context() as patch:
            read = object.__getattribute__
            patch.setattr(Fact, "__getattribute__", lambda one, name: (seen.add(id(one)), read(one, name))[1])
            take_in("quince")
        assert {"I like quince.", "I like quince pie."} <= {line.text for line in kith.profile().lines}
        return len(seen)

    assert looked_at(600) < looked_at(220) + 100


@given(st.lists(st.tuples(st.sampled_from("abc"), st.text("xyz", max_size=3) | st.none())))
def test_groups_follow_every_change(changes):
    groups, held = Groups(lambda one: one.text), {}
    for id, text in changes:
        groups.remove(id) if text is None else groups.put(fact(id, text))
        held[id] = text or ""
    for key in "xyz":
        assert {one.id for one in groups.under([key])} == {id for id, text in held.items() if key in text}


def test_a_profile_that_is_kept_in_step_is_the_one_that_would_be_made_afresh(home):
    likes, job = {"category": "preference", "topic": "likes"}, {"category": "lasting", "topic": "job"}
    tea, jobs = (
        fact("tea", "I like tea.", **likes),
        [fact(f"j{n}", f"I do job {n}.", minute=n, **job) for n in range(3)],
    )
    steps = [
        ([tea, *jobs], []),
        ([fact("again", "I like tea!", **likes), replace(jobs[2], status="superseded")], []),
        ([replace(tea, topic="dislikes", text="I hate tea.")], ["again"]),
        ([], [profile._line_id("I hate tea."), "j1"]),
    ]
    for put, delete in steps:
        home.store.write(put, delete=delete)
        assert profile.step(home) and not profile.waiting(home) and not profile.waiting(open_home(home.folder))
    assert [line.text for line in profile.read_profile(home).lines] == ["I do job 0.", "I hate tea."]
