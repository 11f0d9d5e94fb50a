"""All that the front ends do, through names that `assistant` exports."""

import pytest

from assistant import KithError


def test_a_fact_can_be_pinned_reworded_and_marked_wrong(kith):
    (fact,) = kith.remember("I keep bees.")
    kith.beliefs.pin(fact.id[:8])
    edited = kith.beliefs.edit(fact.id, "I keep two hives.")
    assert [(one.text, one.pinned) for one in kith.facts()] == [("I keep two hives.", True)]
    with pytest.raises(KithError, match="already ended"):
        kith.beliefs.retract(fact.id)
    kith.beliefs.retract(edited.id)
    assert [one.status for one in kith.beliefs.get([fact.id, edited.id, "gone"])] == ["superseded", "retracted"]
    with pytest.raises(KithError, match="not 'neither'"):
        kith.beliefs.settle("any", "neither")


@pytest.mark.parametrize("incognito", [False, True])
def test_turns_can_be_read_and_taken_back(kith, incognito):
    kith.conversations.start(incognito=incognito)
    for text in ("The ferry was late.", "The tram was early."):
        kith.ask(text)
    kith.conversations.take_back([turn.id for turn in kith.conversations.turns(last=2)])
    assert [turn.text for turn in kith.conversations.turns()] == ["The ferry was late.", "Noted."]
    assert len(kith.conversations.listed()) == (not incognito)


def test_a_conversation_is_found_by_its_words_and_resumed(kith):
    for text in ("The ferry was late.", "The tram was early."):
        kith.new_conversation()
        kith.ask(text)
    (found,) = kith.conversations.listed("ferry")
    kith.conversations.rename(found.id, "Crossing")
    kith.conversations.resume(found.id)
    assert (kith.conversations.current, kith.conversations.title()) == (found.id, "Crossing")
    assert [one.text for one in kith.conversations.sources([found.found])] == ["The ferry was late."]


def test_news_tells_each_change_and_each_forgetting_once(kith):
    feed = kith.news()
    kith.remember("I keep bees.")
    assert [(one.kind, one.text) for one in feed.look().changes] == [("learned", "I keep bees.")]
    assert feed.look().changes == ()
    kith.forget(matching="bees")
    assert [feed.look().erased, feed.look().erased] == [True, False]


@pytest.mark.parametrize("job", ["lapse", "refine"])
def test_a_plan_lapses_by_its_own_job_or_with_refining(kith, clock, job):
    kith.remember("I will fly to Riga on Friday.")
    clock.advance(days=10)
    assert [one.waiting for one in kith.jobs.status() if one.name == "lapse"] == [1]
    kith.run_jobs([job])
    assert [fact.status for fact in kith.facts(history=True)] == ["lapsed"]
