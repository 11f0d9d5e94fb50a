"""A correction in chat, which does not wait for the jobs."""

from dataclasses import replace

import pytest

from assistant.core.events import Changed, Token


@pytest.fixture(autouse=True)
def corrections(models):
    models.labels["requests"].append(("correction", "^wrong"))
    models.labels["messages"].append(("news", "^wrong"))
    models.nli().clashes.append(("Leeds", "Porto"))


def changes(kith, message):
    return [event for event in kith.chat(message) if isinstance(event, Changed)]


def believed(kith):
    return [fact.text for fact in kith.facts()]


def test_a_correction_takes_effect_before_the_reply_and_can_be_undone(kith, tell):
    tell("I live in Leeds.", "I keep bees.")
    events = [event for event in kith.chat("Wrong! I moved to Porto.") if isinstance(event, Changed | Token)]
    changed = events[0]
    assert isinstance(changed, Changed) and "Leeds" in changed.text and "Porto" in changed.text
    assert believed(kith) == ["I keep bees.", "I moved to Porto."]
    kith.undo(changed.id)
    assert tell() == ["I live in Leeds.", "I keep bees.", "I moved to Porto."]


def test_what_was_said_a_moment_ago_and_not_yet_read_can_be_corrected(kith):
    kith.ask("I live in Leeds.")
    assert len(changes(kith, "Wrong! I moved to Porto.")) == 1
    assert believed(kith) == ["I moved to Porto."]


def test_a_correction_that_replaces_nothing_announces_nothing(kith, tell):
    tell("I live in Leeds.")
    assert changes(kith, "Wrong! I keep bees.") == []
    assert believed(kith) == ["I live in Leeds.", "I keep bees."]


def test_other_news_waits_for_the_jobs(kith, tell):
    tell("I live in Leeds.")
    assert (changes(kith, "I moved to Porto."), believed(kith)) == ([], ["I live in Leeds."])
    assert tell() == ["I moved to Porto."]


def test_nothing_is_corrected_from_an_incognito_conversation(kith, tell):
    tell("I live in Leeds.")
    kith.new_conversation(incognito=True)
    assert (changes(kith, "Wrong! I moved to Porto."), tell()) == ([], ["I live in Leeds."])


def test_without_nli_a_correction_is_answered_and_waits(kith, models, tell):
    tell("I live in Leeds.")
    nli = models.installed.pop("nli")
    assert kith.ask("Wrong! I moved to Porto.")
    models.installed["nli"] = nli
    assert tell() == ["I moved to Porto."]


@pytest.fixture
def known(kith, tell, reads):
    """Facts that were read just as they were said."""

    def say(*facts):
        reads.update({f"Message: {fact}": fact for fact in facts})
        tell(*facts)

    return say


def test_a_correction_that_states_nothing_by_itself_amends_the_fact(kith, clock, known, reads):
    known("My cousin Petra lives in Leeds.", "I keep bees.")
    reads["Correction: Wrong, Porto not Leeds"] = "My cousin Petra lives in Porto."
    clock.advance(days=1)
    (changed,) = changes(kith, "Wrong, Porto not Leeds")
    assert believed(kith) == ["I keep bees.", "My cousin Petra lives in Porto."]
    kith.undo(changed.id)
    kith.run_jobs(only=["refine"])
    assert "My cousin Petra lives in Leeds." in believed(kith)


def test_an_amendment_with_a_word_of_the_models_own_is_refused(kith, clock, known, reads):
    known("My cousin Petra lives in Leeds.")
    reads["Correction: Wrong, not Leeds"] = "My cousin Petra lives in Porto."
    clock.advance(days=1)
    assert (changes(kith, "Wrong, not Leeds"), believed(kith)) == ([], ["My cousin Petra lives in Leeds."])


def test_a_pinned_fact_is_not_amended_without_asking(kith, home, clock, known, reads, fact):
    known("My cousin Petra lives in Leeds.")
    home.store.write([replace(fact("Leeds"), pinned=True)])
    reads["Correction: Wrong, Porto not Leeds"] = "My cousin Petra lives in Porto."
    clock.advance(days=1)
    assert changes(kith, "Wrong, Porto not Leeds") == []
    assert believed(kith) == ["My cousin Petra lives in Leeds.", "My cousin Petra lives in Porto."]


def test_a_plan_is_called_off_in_the_users_own_words(kith, models, clock, known):
    models.labels["wordings"].append(("replaces", "is off"))
    known("I fly to Tartu.", "I keep bees.")
    clock.advance(days=1)
    assert len(changes(kith, "Wrong, Tartu is off")) == 1
    assert believed(kith) == ["I keep bees.", "Wrong, Tartu is off."]
