from dataclasses import replace
from datetime import date, timedelta

import pytest

from assistant import Assistant, Fact, KithError, Notice
from assistant.core.settings import Settings


@pytest.fixture
def week(kith, talk):
    """It is Tuesday 10 March."""
    kith.remember("I will fly to Riga on Friday at 4pm.")
    kith.remember("My niece's birthday is on 15 March.")
    talk("remind me tomorrow at 9am to stir", "add paint the gate to my to-do list", "add jam to my shopping list")
    kith.new_conversation()


def test_reminders_plans_birthdays_and_todos_form_one_agenda(kith, week):
    assert [(e.kind, e.day and e.day.day, e.at and e.at.hour) for e in kith.agenda()] == [
        ("reminder", 11, 9),
        ("plan", 13, 16),
        ("occasion", 15, None),
        ("todo", None, None),
    ]
    assert [e.kind for e in kith.agenda(date(2027, 3, 15), 1)] == ["occasion", "todo"]


@pytest.mark.parametrize(
    ("question", "named"),
    [
        ("what's coming up?", {"stir", "Riga", "birthday", "gate"}),
        ("anything tomorrow?", {"stir"}),
        ("am I free on Friday?", {"Riga"}),
        ("am I free on Thursday?", {"free"}),
        ("when am I meant to stir?", {"stir"}),
    ],
)
def test_questions_are_answered_from_the_store(kith, models, week, question, named):
    said = kith.ask(question)
    assert {word for word in ("stir", "Riga", "birthday", "gate", "jam", "free") if word in said} == named
    assert not models.chat().prompts


def test_past_and_retired_plans_drop_out(kith, home, clock, week):
    (flight,) = (fact for fact in home.store.all(Fact) if "Riga" in fact.text)
    home.store.write([replace(flight, status="superseded")])
    assert "plan" not in {entry.kind for entry in kith.agenda()}
    home.store.write([flight])
    clock.advance(days=4)
    assert [(e.kind, e.missed) for e in kith.agenda()] == [("reminder", True), ("occasion", False), ("todo", False)]


@pytest.mark.parametrize(("news", "days"), [("the regatta is cancelled", []), ("regatta has moved to Sunday", [15])])
def test_a_plan_that_is_called_off_drops_out_at_once_and_for_good(kith, talk, news, days):
    talk("I have the regatta on Saturday at 2pm", "I have a dentist appointment on Thursday at 9am")
    kith.run_jobs()
    talk("so nervous about the regatta", news)
    for _ in range(2):
        assert [entry.day.day for entry in kith.agenda()] == [12, *days]
        kith.run_jobs()
    kith.undo()
    assert 14 in [entry.day.day for entry in kith.agenda()]


@pytest.mark.parametrize("days", [0, -1, 10**9])
def test_an_impossible_span_is_refused(kith, days):
    with pytest.raises(KithError, match="can cover 1 to"):
        kith.agenda(days=days)


def test_the_day_opens_once_with_today_what_was_missed_and_one_question(kith, clock, week):
    kith.planner.remind("hop", clock.time + timedelta(days=5, hours=2))
    clock.advance(days=5)
    today, todo, missed, question = kith.open_day()
    assert today == "Today: My niece's birthday · 14:00 hop"
    assert (todo, missed) == ("To do: “paint the gate”", "Missed: “stir”, due on Wednesday 11 March at 09:00")
    assert "Riga" in question and kith.conversations.turns()[-1].text == question
    assert kith.open_day() == [] == kith.planner.take_due()
    kith.forget(matching="Riga")
    assert not kith.conversations.turns()


def test_the_opening_can_be_turned_off(home, week):
    with Assistant(replace(home, settings=Settings(interface={"open_day": False}))) as quiet:
        assert quiet.open_day() == []
    with Assistant(home) as usual:
        assert usual.open_day() == ["To do: “paint the gate”"]


def test_only_the_first_reminder_offers_the_service(kith, home):
    def notices(message):
        return [event.text for event in kith.chat(message) if isinstance(event, Notice)]

    assert not notices("add jam to my shopping list")
    assert "kith service install" in notices("remind me to stir at 5pm")[0]
    assert not notices("remind me to hop at 6pm") and not (home.folder / "service.json").exists()
