"""A correction in chat, which does not wait for the jobs."""

import pytest

from assistant.core.events import Changed, Token


@pytest.fixture(autouse=True)
def corrections(models):
    models.labels["requests"].append(("correction", "^wrong"))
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
