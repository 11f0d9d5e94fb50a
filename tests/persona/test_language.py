from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.language.dates import anchor, last_day, undated
from assistant.persona import own_words
from assistant.persona.atomic import RELATIONS, as_head, as_sentence
from assistant.persona.describing import describe
from assistant.persona.reading import ToRead, read
from tests.scripted import ScriptedModels

WEDNESDAY = date(2025, 3, 12)


@pytest.mark.parametrize(
    ("note", "facts"),
    [
        ("User lives in Leeds and has a dog", ["I live in Leeds and have a dog."]),
        ("The user's sister is a vet", ["My sister is a vet."]),
        ("Prefers short answers", ["I prefer short answers."]),
        ("Remember that I row. I ski too", ["I row.", "I ski too."]),
        ("My wife and I keep hens.", ["My wife and I keep hens."]),
        ("Occupation: PhD student", ["Occupation: PhD student."]),
        ("The spare key is with Priya", ["The spare key is with Priya."]),
    ],
)
def test_notes_are_put_in_the_first_person_or_kept_whole(note, facts):
    assert own_words.dictated(note) == facts


@pytest.mark.parametrize(
    ("statement", "tense", "dated"),
    [
        ("I ran a race yesterday.", "past", "I ran a race on 11 March 2025."),
        ("I got married on Saturday.", "past", "I got married on 8 March 2025."),
        ("I quit three months ago.", "past", "I quit in December 2024."),
        ("I ran it in two days.", "past", "I ran it in two days."),
        ("I got married in May.", "past", "I got married in May 2024."),
        ("I swim on Monday.", "present", "I swim on Monday."),
        ("I ski in February.", "present", "I ski in February."),
        ("I'm in Bern this week.", "present", "I'm in Bern in the week of 10 March 2025."),
        ("I'm flying to Rome on Friday.", "future", "I'm flying to Rome on 14 March 2025."),
        ("I'm flying to Rome in February.", "future", "I'm flying to Rome in February 2026."),
    ],
)
def test_relative_times_become_dates_and_habits_do_not(statement, tense, dated):
    assert anchor(statement, WEDNESDAY, tense) == dated


@pytest.mark.parametrize(
    ("plan", "last"),
    [
        ("I'm flying to Rome on Friday.", date(2025, 3, 14)),
        ("I'm in Bern this week.", date(2025, 3, 16)),
        ("I sit the exam on 3 February.", date(2026, 2, 3)),
        ("I sit the exam on 31 February.", None),
        ("I'm planning to repaint the hall.", None),
    ],
)
def test_a_plan_is_over_on_the_next_day_that_it_names(plan, last):
    assert last_day(plan, WEDNESDAY) == last


@given(st.integers(0, 3000), st.sampled_from(["yesterday", "last week", "last month", "two days ago", "last weekend"]))
def test_dates_can_always_be_taken_out_again(days, when):
    assert undated(anchor(f"I sold my bike {when}.", WEDNESDAY + timedelta(days=days), "past")) == "I sold my bike."


def test_facts_go_to_atomic_and_back():
    assert as_head("I often walk my dog.") == "PersonX often walks PersonX's dog"
    assert as_head("My dog is old.") is None
    assert as_sentence("xWant", "to feed his dog") == "I want to feed my dog."
    assert as_sentence("xEffect", "PersonX gets tired") == "I get tired."
    assert as_sentence("oWant", "to thank PersonX") == "Others want to thank me."
    assert as_sentence("xAttr", "none") is None


PIECES = (
    "I|I'm|my|My sister Ana|and|but|because|,|.|?|:|\"|'|\n|moved to|Porto|she|it|no more|yesterday|in 999 years"
    "|999 years ago|in May|31 June|User|is|as a|999|✨|(|\\1"
)


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES.split("|")) | st.text(max_size=6), max_size=14).map(" ".join))
def test_any_text_gives_whole_sentences_or_nothing(text):
    models = ScriptedModels()
    models.chat().completions.extend([text, text])
    found = [*own_words.kept(models, text), *own_words.dictated(text, ["Ana"]), *read(models, ToRead(text))]
    for statement in found:
        assert statement.endswith(".") and "\n" not in statement
        assert describe(models, statement, ask_model=False).category
        assert len(own_words.quote(statement, text)) <= len(text)
        assert all(anchor(statement, WEDNESDAY, tense).endswith(".") for tense in ("past", "present", "future"))
        assert (last_day(statement, WEDNESDAY) or WEDNESDAY) >= WEDNESDAY
        assert (as_head(statement) or "PersonX").startswith("PersonX")
    assert all((as_sentence(relation, text) or ".").endswith(".") for relation in RELATIONS)


def test_a_weekday_of_a_named_week_is_one_day():
    assert anchor("It is due Friday next week.", date(2026, 3, 10), "future") == "It is due on 20 March 2026."
