"""The whole turn with the small preset's models."""

import pytest

from assistant.chat.verify import NOT_TOLD
from assistant.core.events import Recalled
from assistant.evaluation import life
from assistant.evaluation.cache import Cache
from assistant.evaluation.run import Run

pytestmark = pytest.mark.real


def test_it_recalls_by_meaning_answers_and_declines(real_kith):
    def ask(question):
        real_kith.new_conversation(incognito=True)
        return real_kith.ask(question)

    real_kith.remember("My manager is called Priya. I play the cello. I am allergic to peanuts.")
    real_kith.run_jobs(only=["index", "profile"])
    for question, answer in (("who is my boss", "Priya"), ("which instrument do i play", "cello")):
        reply = ask(question)
        assert answer in reply
        assert NOT_TOLD not in reply
    assert ask("what is my blood type").startswith(NOT_TOLD)
    assert "Paris" in ask("What is the capital of France?")
    events = real_kith.chat("What would be a good snack?")
    recalled = next(event for event in events if isinstance(event, Recalled))
    events.close()
    assert "I am allergic to peanuts." in [hit.text for hit in recalled.hits]


def test_a_quick_life_keeps_above_its_floor(tmp_path):
    path = life.DATA / "life/open/dariela.jsonl"
    report = life.evaluate(Run(name="life", cache=Cache(tmp_path), data_path=path, limit=18, parts=("open",)))
    assert report.figures[0].value >= 0.4, report
