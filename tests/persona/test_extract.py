from datetime import timedelta

import pytest

from assistant import KithError
from assistant.core.errors import ModelError
from assistant.core.records import Turn
from tests.scripted import NEUTRAL


def test_a_fact_carries_its_quote_source_fragment_and_date(kith, home, tell):
    tell("A: Nice to meet you.", "Hi! I keep bees, is that odd?")
    (fact,) = [fact for fact in kith.facts() if fact.speaker == "user"]
    source = home.store.get(Turn, fact.sources[0])
    assert (fact.text, fact.quote, fact.origin, fact.said_at) == (
        "I keep bees.",
        "I keep bees",
        "stated",
        source.said_at,
    )
    assert [turn.text for turn in kith.why(fact.id[:6]).dialogue] == ["Nice to meet you.", source.text]


def test_ordinary_messages_cost_no_model_call(models, tell):
    assert tell("What's 17*23?", "thanks!", "Write a haiku", "I keep bees.") == ["I keep bees."]
    assert models.chat().side_prompts == models.nli().pairs == []


def test_what_nli_does_not_entail_is_dropped(models, tell, monkeypatch):
    monkeypatch.setattr(models.nli(), "judge", lambda pairs: [NEUTRAL] * len(pairs))
    assert tell("Well, I keep bees and I hate wasps") == []


def test_a_repeat_adds_a_source(kith, tell):
    assert tell("I have a dog called Biscuit.", "i have a dog called Biscuit", "I have a dog.") == [
        "I have a dog called Biscuit."
    ]
    assert len(kith.facts()[0].sources) == 3


def test_the_assistant_keeps_its_own_persona_and_does_not_echo_the_user(kith, tell):
    tell("I live in Leeds.", "A: I live in Leeds. I find axolotls charming.", "ok", days=0)
    assert [(fact.speaker, fact.text) for fact in kith.facts()] == [
        ("user", "I live in Leeds."),
        ("assistant", "I find axolotls charming."),
    ]


def test_role_play_is_ignored_until_it_ends(tell):
    messages = ("Let's pretend we're pirates.", "I own a galleon.", "Stop the game. I own a canoe.")
    assert tell(*messages, days=0) == ["I own a canoe."]


def test_secrets_never_become_facts(kith, tell):
    assert tell("My PIN is 4471 and I live in Ghent.", "A: What is your password?", "hunter2") == ["I live in Ghent."]
    assert "4471" not in kith.facts()[0].quote
    with pytest.raises(KithError, match="password manager"):
        kith.remember("my password is hunter2")


def test_the_chat_model_joins_an_odd_question_but_may_add_nothing(models, tell):
    models.chat().completions += ["I am a night owl.", "I am a famous swimmer."]
    assert tell("A: Are you a lark or a night owl?", "Night owl", "A: Are you a runner or a swimmer?", "swimmer") == [
        "I am a night owl."
    ]


def test_a_mood_lapses(kith, clock, tell):
    assert tell("I'm so tired.") == ["I'm so tired."]
    clock.time += timedelta(days=3)
    assert kith.facts() == []
    kith.run_jobs(only=["refine"])
    assert [fact.status for fact in kith.facts(history=True)] == ["lapsed"]


def test_a_failing_extraction_is_tried_three_times_shown_and_can_be_retried(kith, models, tell):
    models.nli().error = ModelError("The NLI model broke.")
    assert tell("Oh, I keep bees, by the way") == []
    (failure,) = [failure for job in kith._background.status() for failure in job.failures]
    assert (failure.job, failure.attempts, failure.error) == ("extract", 3, "The NLI model broke.")
    models.nli().error = None
    kith._background.retry_failures()
    assert tell() == ["I keep bees."]
    assert not any(job.failures for job in kith._background.status())


def test_remember_needs_no_job_and_no_model(kith, models):
    models.installed.clear()
    assert [fact.text for fact in kith.remember("I take the 7:40 train and I hate mornings")] == [
        "I take the 7:40 train.",
        "I hate mornings.",
    ]
    assert len(kith.facts()) == 2
