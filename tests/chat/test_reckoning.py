"""The model picks the items, and code does the arithmetic."""

import pytest

from assistant.chat.verify import NOT_TOLD
from assistant.core.events import Corrected
from assistant.language.numbers import figures

WRONG = "You have 999."


@pytest.fixture
def reckon(talk, models):
    """Ask a question of some kind, for which the model picks `picked` and then gives `reply`."""

    def ask(kind, question, picked, reply=WRONG):
        models.labels["requests"] = [(kind, f"^{question}$")]
        talk.chat.completions.append(picked)
        return talk.afresh(question, reply)

    return ask


@pytest.mark.parametrize(
    ("kind", "notes", "question", "picked", "result"),
    [
        ("sum", ["bike cost 1,200", "helmet cost 45.50"], "bike and helmet cost", "bike: 1200\nhelmet: 45.5", "1245.5"),
        ("difference", ["rent is 800", "rent now 875"], "how much did rent rise", "old: 800\nnew: 875", "75"),
        ("difference", ["race in 52:10", "race pb 49:55"], "race gain", "first: 52:10\nbest: 49:55", "2:15"),
        ("count", ["my cat Miso", "new cat, Tofu", "cat Udon came"], "how many cats", "Miso: 1\nTofu: 1\nUdon: 1", "3"),
        ("count", ["got four hens", "got two more hens"], "how many hens", "hens: 4\nmore hens: 2", "6"),
    ],
)
def test_code_works_out_the_figure(any_models, talk, told, reckon, kind, notes, question, picked, result):
    for number, note in enumerate(notes):
        told(note, 90 - 30 * number)
    reply = reckon(kind, question, picked)
    assert figures(reply)[0] == result
    assert "999" not in reply
    assert sorted(talk.recalled) == sorted(notes)
    assert result in figures(talk.message)
    assert reckon(kind, question, picked, f"It comes to {result}.") == f"It comes to {result}."
    assert not talk.of(Corrected)


@pytest.mark.parametrize(
    ("kind", "invented", "result"), [("sum", "lock: 70", "345"), ("sum", "bell: 45", "345"), ("count", "Rex: 1", "2")]
)
def test_an_item_that_no_note_bears_out_is_left_out(told, reckon, kind, invented, result):
    told("bike gear: frame 300", 60)
    told("bike gear: helmet 45", 30)
    real = "frame: 300\nhelmet: 45" if kind == "sum" else "frame: 1\nhelmet: 1"
    assert figures(reckon(kind, "all my bike gear", f"{real}\n{invented}"))[0] == result


@pytest.mark.parametrize("picked", ["", "no idea", "frame: lots\n: \nhelmet: NaN", "frame: 300\nlap: 4:10"])
def test_picks_that_make_no_sum_leave_the_answer_to_the_usual_check(told, reckon, picked):
    told("bike frame 300", 60)
    told("bike lap 4:10", 30)
    assert reckon("sum", "what did my bike cost", picked).startswith(NOT_TOLD)


@pytest.mark.parametrize(
    ("note", "question", "span"),
    [
        ("I passed the crane test.", "how many weeks since the crane test", "6 weeks"),
        ("I passed the crane test.", "how many days since the crane test", "42 days"),
        ("I passed the crane test two weeks ago.", "how many weeks since the crane test", "8 weeks"),
    ],
)
def test_time_since_an_event_counts_from_when_it_happened(told, reckon, note, question, span):
    told(note, 42)
    assert span in reckon("elapsed", question, "I passed the crane test.")


def test_time_between_two_events(told, reckon):
    told("I bought the kiln.", 50)
    told("I sold the dinghy.", 33)
    assert "17 days" in reckon("elapsed", "days between kiln and dinghy", "I sold the dinghy.\nI bought the kiln.")


def test_an_event_that_was_never_told_has_no_date(told, reckon):
    told("I bought the kiln.", 50)
    reply = reckon("elapsed", "days between kiln and wedding", "I bought the kiln.\nI attended a wedding.")
    assert reply.startswith(NOT_TOLD)


def test_events_are_ordered_by_when_they_happened_and_not_when_they_were_told(told, reckon):
    told("I sold the dinghy.", 33)
    told("I bought the kiln three months ago.", 5)
    reply = reckon("order", "dinghy or kiln first", "I sold the dinghy.\nI bought the kiln.", "The dinghy came first.")
    assert reply.index("kiln") < reply.index("dinghy")


def test_times_of_day_are_not_added_up_as_a_count(told, reckon):
    told("pottery class at 6:30", 9)
    told("archery class at 10:00", 5)
    assert "16:30" not in reckon("count", "how many class", "pottery: 6:30\narchery: 10:00")


def test_less_than_the_unit_asked_for_is_given_in_a_smaller_one(told, reckon):
    told("I bought the kiln.", 5)
    assert "5 days" in reckon("elapsed", "months since the kiln", "I bought the kiln.")
