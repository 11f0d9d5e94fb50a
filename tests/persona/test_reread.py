"""Old turns read again by a better reader."""

import shutil
from pathlib import Path

import pytest

from assistant import Assistant
from assistant.core.errors import ModelError
from assistant.core.records import Turn
from assistant.memory import health
from tests.memory.building import dialogue, open_home
from tests.memory.building import fact as old_fact

MESSAGE, JUNK, CLEAN = "ugh i keep bees lol", "Ugh i keep bees lol.", "I keep bees."


@pytest.fixture
def upgrade(models, answers, tell):
    """Install a chat model that can read, and run the jobs."""

    def run():
        answers.setdefault(MESSAGE, CLEAN)
        models.skills.add("reading")
        models.chat().name = "a-better-model"
        return tell()

    return run


def test_a_better_reader_replaces_junk_once(kith, models, tell, upgrade, fact):
    assert tell(MESSAGE) == [JUNK]
    assert upgrade() == [CLEAN]
    assert (fact(JUNK).status, fact(CLEAN).sources) == ("retracted", fact(JUNK).sources)
    assert tell() == [CLEAN]
    assert len(models.chat().side_prompts) == 1
    assert [job.name for job in kith.jobs.status() if job.waiting and job.name == "extract"] == []


def test_without_nli_only_the_users_own_words_are_kept_until_it_arrives(kith, models, answers, tell):
    answers[MESSAGE] = CLEAN
    models.skills.add("reading")
    nli = models.installed.pop("nli")
    with pytest.raises(ModelError):
        tell(MESSAGE, jobs=None)
    assert [fact.text for fact in kith.facts()] == [JUNK]
    assert models.chat().side_prompts == []
    assert {job.name for job in kith.jobs.status() if job.waiting} == {"refine", "expand"}
    models.installed["nli"] = nli
    assert tell() == [CLEAN]


def test_a_better_reader_finds_what_was_missed(models, answers, tell, upgrade):
    answers["Biscuit"] = "My dog is called Biscuit."
    assert tell("A: What is your dog called?", "Biscuit") == []
    assert upgrade() == ["My dog is called Biscuit."]


def test_a_fact_that_is_found_again_is_the_same_fact(kith, answers, tell, upgrade):
    answers[CLEAN] = CLEAN
    tell(CLEAN)
    (before,) = kith.facts()
    upgrade()
    assert [fact.id for fact in kith.facts(history=True)] == [before.id]


def test_a_worse_reader_does_not_read_again(models, tell, upgrade):
    assert upgrade() == []
    assert tell(MESSAGE) == [CLEAN]
    models.skills.clear()
    models.chat().name = "a-worse-model"
    assert tell() == [CLEAN]


@pytest.mark.parametrize(
    ("say", "left"),
    [
        (lambda kith, id: kith.beliefs.pin(id), [JUNK]),
        (lambda kith, id: kith.beliefs.edit(id, "I keep two hives."), ["I keep two hives."]),
        (lambda kith, id: kith.beliefs.retract(id), []),
        (lambda kith, id: kith.forget([id]), []),
    ],
    ids=["pin", "edit", "retract", "forget"],
)
def test_what_the_user_had_a_say_in_stays_as_they_left_it(kith, tell, upgrade, say, left):
    tell(MESSAGE)
    say(kith, kith.facts()[0].id)
    assert upgrade() == left
    kith.reread()
    assert tell() == left


def test_an_undone_change_is_not_made_again(kith, models, answers, tell, upgrade):
    models.nli().clashes.append(("Leeds", "Porto"))
    answers |= {"Leeds lol": "I live in Leeds.", "Porto lol": "I moved to Porto."}
    assert len(tell("i live in Leeds lol", "i moved to Porto lol")) == 1
    kith.undo()
    assert upgrade() == ["I live in Leeds lol.", "I moved to Porto lol."]


def test_a_change_is_still_a_change_after_both_sides_are_read_again(models, answers, tell, upgrade, fact):
    models.nli().clashes.append(("Leeds", "Porto"))
    answers |= {"Leeds lol": "I live in Leeds.", "Porto lol": "I moved to Porto."}
    tell("i live in Leeds lol", "i moved to Porto lol")
    assert upgrade() == ["I moved to Porto."]
    assert fact("I live in Leeds.").status == "superseded"


def test_a_change_is_still_a_change_when_both_sides_are_found_again(models, answers, tell, upgrade):
    models.nli().clashes.append(("Leeds", "Porto"))
    answers |= {"in Leeds.": "I live in Leeds.", "to Porto.": "I moved to Porto."}
    assert tell("I live in Leeds.", "I moved to Porto.") == upgrade() == ["I moved to Porto."]


def test_dictated_facts_and_unread_turns_are_left_alone(kith, home, models, clock, upgrade):
    kith.remember("ugh I row lol")
    command = Turn(id="t", conversation="c", role="user", speaker="user", text=MESSAGE, said_at=clock(), unread=True)
    home.store.write([command])
    assert upgrade() == ["Ugh I row lol."]
    assert (kith.reread(), models.chat().side_prompts) == (0, [])


def test_asking_for_it_queues_each_message_once_and_the_newest_is_read_first(kith, models, tell, reads):
    messages = [f"i saw {number} herons" for number in range(40)]
    tell(*messages, days=2)
    models.chat().side_prompts.clear()
    assert (kith.reread(), kith.reread()) == (40, 0)
    tell()
    read = [messages.index(asked[-1].content.rpartition(": ")[2]) for asked in models.chat().side_prompts]
    assert set(read) == set(range(40)) and read.index(39) < read.index(0)


def test_the_junk_of_an_earlier_version_goes_and_so_does_kiths_own_persona(kith, home, tell):
    home.store.write(
        [
            *dialogue("a", "Bit shellshocked. I keep bees.", "I find axolotls charming."),
            old_fact("junk", "I bit shellshocked.", "a0"),
            old_fact("guess", "I am tense.", "a0", origin="inferred", parents=("junk",)),
            old_fact("bees", CLEAN, "a0"),
            old_fact("own", "I find axolotls charming.", "a1", speaker="assistant"),
        ]
    )
    tell()
    assert [(fact.id, fact.category) for fact in kith.facts()] == [("bees", "lasting")]


def test_a_home_of_format_1_keeps_its_beliefs_through_the_jobs(tmp_path):
    shutil.copytree(Path(__file__).parents[1] / "fixtures" / "format-1" / "home", tmp_path / "home")
    with Assistant(home := open_home(tmp_path / "home")) as kith:
        home.models.nli().clashes.append(("Leeds", "Porto"))
        before = {fact.id: fact.text for fact in kith.facts() if fact.origin != "inferred"}
        kith.run_jobs()
        after = {fact.id: fact for fact in kith.facts() if fact.origin != "inferred"}
        assert {id: after[id].text for id in before if id in after} == before
        assert all(fact.category for fact in after.values())
        assert {"I live in Leeds.", "I keep bees."}.isdisjoint(fact.text for fact in after.values())
        assert "Porto" in kith.profile().biography
        assert [job.name for job in kith.jobs.status() if job.waiting or job.failures] == []
        assert [check for check in health.check(home) if not check.ok] == []


def test_undo_reverses_the_last_change_that_the_user_saw_and_not_a_rereading(kith, tell, upgrade):
    (rows,) = kith.remember("I row.")
    kith.beliefs.retract(rows.id)
    tell(MESSAGE)
    upgrade()
    kith.undo()
    assert tell() == ["I row.", CLEAN]


def test_a_fact_that_was_also_dictated_stays_as_it_was_dictated(kith, tell, upgrade):
    tell(MESSAGE)
    kith.remember(MESSAGE)
    assert JUNK in upgrade()


def test_forgetting_a_change_does_not_let_a_rereading_bring_back_the_past(kith, models, tell):
    models.nli().clashes.append(("Leeds", "Porto"))
    tell("I live in Leeds.", "I moved to Porto.")
    kith.forget(matching="Porto")
    assert kith.reread() == 1
    assert tell() == []
