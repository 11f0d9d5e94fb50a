from datetime import timedelta

import pytest

from assistant import Assistant
from assistant.memory.home import Home


def reopened(home):
    return Assistant(Home.open(home.folder, home.settings, home.models, home.now))


def say(kith, text):
    kith.new_conversation()
    kith.ask(text)


@pytest.mark.parametrize(
    ("tell", "back"), [(say, {"hours": 2}), (Assistant.remember, {"hours": 2}), (Assistant.remember, {"days": 400})]
)
def test_a_clock_set_back_does_not_reverse_a_change(home, kith, clock, models, tell, back):
    models.nli().clashes.append(("Leeds", "Porto"))
    tell(kith, "I live in Leeds.")
    clock.time -= timedelta(**back)
    tell(later := reopened(home), "I moved to Porto.")
    later.run_jobs(only=["index", "extract", "refine"])
    assert [fact.text for fact in later.facts()] == ["I moved to Porto."]


def test_an_export_from_before_the_clock_was_set_back_undoes_no_edit(kith, clock, tmp_path):
    [fact] = kith.remember("I live in Leeds.")
    kith.export_file(tmp_path / "memory.jsonl")
    clock.advance(hours=-2)
    kith.beliefs.retract(fact.id)
    kith.import_file(tmp_path / "memory.jsonl")
    assert kith.facts() == []


def test_a_clock_that_was_years_ahead_does_not_date_what_comes_after(kith, clock):
    clock.advance(days=4000)
    kith.remember("I row.")
    clock.advance(days=-4000)
    assert kith.remember("I ski.")[0].said_at <= clock.time
