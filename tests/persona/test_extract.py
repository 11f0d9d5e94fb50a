from datetime import date

import pytest

from assistant import KithError
from assistant.core.errors import ModelError
from assistant.core.records import Turn


def test_a_fact_carries_its_quote_source_fragment_and_date(kith, home, tell):
    tell("A: Nice to meet you.", "Hi! I keep bees. Is that odd?")
    (fact,) = kith.facts()
    source = home.store.get(Turn, fact.sources[0])
    assert (fact.text, fact.quote, fact.origin, fact.said_at) == (
        "I keep bees.",
        "I keep bees",
        "stated",
        source.said_at,
    )
    assert [turn.text for turn in kith.why(fact.id[:6]).dialogue] == ["Nice to meet you.", source.text]


def test_a_repeat_adds_a_source(kith, tell):
    assert tell("I have a dog called Biscuit.", "i have a dog called Biscuit", "I have a dog.") == [
        "I have a dog called Biscuit."
    ]
    assert len(kith.facts()[0].sources) == 3


def test_secrets_never_become_facts(kith, tell):
    assert tell("My PIN is 4471 and I live in Ghent.", "A: What is your password?", "hunter2") == ["I live in Ghent."]
    assert "4471" not in kith.facts()[0].quote
    with pytest.raises(KithError, match="password manager"):
        kith.remember("my password is hunter2")


def test_the_answer_to_a_question_about_a_password_is_no_fact(tell, reads):
    reads["hunter2"] = "My password is hunter2."
    assert tell("A: What is your password?", "hunter2") == []


def test_only_plans_and_moods_lapse(kith, models, clock, tell):
    models.labels["facts"] += [("event", "ran a race"), ("allergy", "sesame")]
    categories = {
        "I live in Leeds.": "lasting",
        "Sesame will put my son in hospital.": "limit",
        "I love jazz.": "preference",
        "I want you to be brief.": "instruction",
        "I ran a race.": "event",
        "I will repaint the hall.": "plan",
        "I'm so tired.": "mood",
    }
    tell(*categories, days=0)
    assert {fact.text: fact.category for fact in kith.facts()} == categories
    clock.advance(days=14)
    assert [fact.text for fact in kith.facts()] == list(categories)[:-1]
    clock.advance(days=3650)
    assert tell() == list(categories)[:-2]
    assert [fact.category for fact in kith.facts(history=True) if fact.status == "lapsed"] == ["plan", "mood"]


def test_the_chat_model_alone_cannot_make_a_fact_lapse(models, tell, answers, fact):
    models.skills |= {"describing", "judging"}
    answers["I keep bees."] = "What do I keep? | plan | me"
    tell("I keep bees.")
    assert (fact("bees").question, fact("bees").category, fact("bees").expires_at) == (
        "What do I keep?",
        "lasting",
        None,
    )


@pytest.mark.parametrize(("today", "year"), [(date(2026, 3, 10), 2026), (date(2026, 10, 14), 2027)])
def test_a_plan_in_may_is_for_the_next_may(kith, clock, tell, today, year):
    clock.time = clock.time.replace(month=today.month, day=today.day)
    assert tell("I'm flying to Oulu in May.", days=0) == [f"I'm flying to Oulu in May {year}."]
    clock.time = clock.time.replace(year=year, month=5, day=31)
    assert len(kith.facts()) == 1
    clock.advance(days=1)
    assert kith.facts() == []


def test_the_question_is_a_search_key_for_the_fact_and_its_turn(kith, models, tell, answers, fact):
    models.skills.add("describing")
    answers["I drive cranes."] = "What is my occupation? | lasting | me"
    tell("I keep bees.", "I drive cranes.", "I like plums.")
    cranes = fact("cranes")
    assert [(hit.id, hit.text) for hit in kith.recall("occupation", 1, ["fact"])] == [(cranes.id, cranes.text)]
    assert [hit.id for hit in kith.recall("occupation", 1, ["turn"])] == list(cranes.sources)


def test_a_failing_extraction_is_tried_three_times_shown_and_can_be_retried(kith, models, tell, reads):
    reads["by the way"] = "I keep bees."
    models.nli().error = ModelError("The NLI model broke.")
    assert tell("Oh, I keep bees, by the way") == []
    (failure,) = [failure for job in kith.jobs.status() for failure in job.failures]
    assert (failure.job, failure.attempts, failure.error) == ("extract", 3, "The NLI model broke.")
    models.nli().error = None
    kith.jobs.retry_failures()
    assert tell() == ["I keep bees."]
    assert not any(job.failures for job in kith.jobs.status())


def test_remember_needs_no_job_and_no_model(kith, models):
    models.installed.clear()
    assert [fact.text for fact in kith.remember("I take the 7:40 train and I hate mornings")] == [
        "I take the 7:40 train.",
        "I hate mornings.",
    ]
    assert len(kith.facts()) == 2


def test_a_dictated_fact_gets_its_question_later(kith, models, tell, answers, fact):
    models.skills.add("describing")
    answers["I drive cranes."] = "What is my job? | lasting | me"
    kith.remember("I drive cranes.")
    assert models.chat().side_prompts == []
    assert tell() == ["I drive cranes."]
    assert fact("cranes").question == "What is my job?"


def test_the_user_and_their_name_are_one_person(kith):
    kith.remember("My name is Odile.")
    notes = ("The user keeps bees", "Odile lives in Nantes", "Odile's dog is old", "Petra lives in Tartu")
    assert [fact.text for note in notes for fact in kith.remember(note)] == [
        "I keep bees.",
        "I live in Nantes.",
        "My dog is old.",
        "Petra lives in Tartu.",
    ]
    assert "Odile" not in [person.name for person in kith.people()]
