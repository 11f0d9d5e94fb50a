import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from icalendar import Calendar
from typer.testing import CliRunner

from assistant import Assistant
from assistant.cli.root import app
from assistant.core.errors import StoreError
from assistant.dialogue.tasks.engine import advance
from assistant.dialogue.tasks.reminders.service import Reminders
from assistant.dialogue.tasks.service import Frame


def stored(kith):
    return [(r.text, f"{r.due_at:%m-%d %H:%M}") for r in kith._planner.reminders()]


def test_a_task_carries_across_processes_and_needs_no_model(tmp_path, models, clock):
    models.installed.clear()
    for message in ("nudge me to water the ferns", "tomorrow at 6pm", "yes"):
        with Assistant.open(tmp_path / "h", _models=models, _now=clock) as kith:
            assert not stored(kith)
            reply = kith.ask(message)
    assert reply.startswith("Done")
    assert stored(kith) == [("water the ferns", "03-11 18:00")]


@pytest.mark.parametrize("answer", ["no", "never mind", "forget that", "yes but later", "what do you think?"])
def test_nothing_is_set_without_a_yes(kith, talk, answer):
    talk("remind me to call Jo at 5pm", answer)
    assert not stored(kith)


def test_a_digression_is_answered_and_leads_back(kith, talk):
    move = talk("remind me to call Jo", "I had a lovely walk today")
    assert (move.say, move.mine) == (None, True)
    assert "When should I remind you?" in move.follow_up
    talk("5pm", "how tall is Everest?", "great")
    assert not stored(kith)
    talk("yes")
    assert stored(kith) == [("call Jo", "03-10 17:00")]


def test_a_task_is_dropped_once_the_user_has_moved_on(kith, talk):
    assert "dropped" in talk("remind me to call Jo at 5pm", "what is a quasar?", "and a pulsar?", "why?").follow_up
    talk("yes")
    assert not stored(kith)


@pytest.mark.parametrize("correction", ["no, call Bea", "not Jo, Bea", "I meant call Bea"])
def test_the_text_can_be_corrected(kith, talk, correction):
    talk("remind me to call Jo at 5pm", correction, "yes")
    assert stored(kith) == [("call Bea", "03-10 17:00")]


def test_one_task_can_interrupt_another(kith, talk):
    talk("remind me to call Jo", "add eggs to my shopping list", "yes", "at 5pm", "yes")
    assert stored(kith) == [("call Jo", "03-10 17:00")]
    assert [item.text for item in kith._planner.items()] == ["eggs"]


def test_a_late_yes_sets_nothing(kith, talk, clock):
    talk("remind me to stir in 5 minutes")
    clock.advance(minutes=10)
    assert "has passed" in talk("yes").say
    talk("remind me to stir on Friday at 9am")
    clock.advance(days=1)
    talk("yes")
    assert not stored(kith)


@pytest.mark.parametrize("when", ["on 30 February at 9am", "tomorrow at 25:00", "today at 8am"])
def test_an_impossible_time_is_asked_again(kith, talk, when):
    assert talk(f"remind me to stir {when}").say.endswith("When should I remind you?")
    talk("Friday at 9am", "yes")
    assert stored(kith) == [("stir", "03-13 09:00")]


def test_a_failed_write_is_never_called_done(kith, talk, monkeypatch):
    def full(*_):
        raise StoreError("The disk is full.")

    talk("remind me to stir at 5pm")
    monkeypatch.setattr(Reminders, "call", full)
    with pytest.raises(StoreError):
        kith.ask("yes")
    assert not any("Done" in turn.text for turn in kith._thread.turns)


def test_moving_cancelling_and_listing(kith, talk):
    talk("remind me to call Jo at 5pm", "yes", "make it 6", "yes", "remind me to call Max at 7pm", "yes")
    assert stored(kith) == [("call Jo", "03-10 18:00"), ("call Max", "03-10 19:00")]
    assert talk("cancel the call reminder").say.startswith("Which one")
    talk("the second one", "yes", "move the Jo reminder to Friday", "yes")
    assert stored(kith) == [("call Jo", "03-13 18:00")]
    assert "no such reminder" in talk("cancel the dentist reminder").say
    assert "Friday 13 March at 18:00" in talk("what reminders do I have?").say
    talk("cancel all my reminders", "yes, cancel them")
    assert not stored(kith)


def test_missed_reminders_fire_once_and_repeats_move_on(kith, talk, clock):
    talk("remind me to stir at 5pm", "yes", "remind me every day at 9am to stretch", "yes")
    assert kith._planner.take_due() == []
    clock.advance(days=3)
    with ThreadPoolExecutor(4) as pool:
        fired = [r.text for due in pool.map(lambda _: kith._planner.take_due(), range(4)) for r in due]
    assert fired == ["stir", "stretch"]
    assert stored(kith) == [("stretch", "03-14 09:00")]
    talk("snooze for 15 minutes", "yes")
    assert stored(kith)[0] == ("stir", "03-13 12:15")


def test_the_calendar_keeps_zone_and_rule(kith, talk):
    talk("remind me every Monday at 9am New York time to plan, then act", "yes")
    calendar = Calendar.from_ical(kith._planner.icalendar())
    (event,) = calendar.walk("VEVENT")
    assert (event["summary"], event["rrule"]["BYDAY"]) == ("plan, then act", ["MO"])
    assert (event.start.hour, str(event.start.tzinfo)) == (9, "America/New_York")
    assert calendar.walk("VTIMEZONE") and event.walk("VALARM")


def test_they_are_exported_merged_and_forgotten(kith, talk, tmp_path, models, clock):
    talk("remind me to call Zbigniew at 5pm", "yes", "add quinces to my shopping list", "yes")
    kith.export_file(tmp_path / "before.kith")
    talk("cross quinces off my shopping list", "yes")
    kith.import_file(tmp_path / "before.kith")
    assert not kith._planner.items()
    with Assistant.open(tmp_path / "other", _models=models, _now=clock) as other:
        other.import_file(tmp_path / "before.kith")
        assert stored(other) == [("call Zbigniew", "03-10 17:00")]
        other.forget(matching="Zbigniew")
        assert not stored(other)
        assert [item.text for item in other._planner.items()] == ["quinces"]


def test_the_command_prints_local_iso_times(tmp_path, monkeypatch):
    monkeypatch.setenv("KITH_HOME", str(tmp_path))
    (tmp_path / "config.toml").write_text('[dialogue]\ntime_zone = "Asia/Kolkata"\n')
    run = lambda *args: CliRunner().invoke(app, args, catch_exceptions=False).stdout  # noqa: E731
    run("ask", "remind me to stir on 1 June 2099 at 6pm")
    run("ask", "yes")
    (reminder,) = json.loads(run("reminders", "--json"))
    assert (reminder["text"], reminder["due_at"]) == ("stir", "2099-06-01T18:00:00+05:30")
    assert "SUMMARY:stir" in run("reminders", "--ics", "-")
    run("reminders", "--cancel", reminder["id"][:6])
    assert json.loads(run("reminders", "--json")) == []


PIECES = "remind me|to stir|at|in|every|0|5|31|99|9999|pm|:61|tomorrow|Feb|the 31st|of every month|hours|years|until"
PIECES += "|Friday|before|not|no|UTC+14|midnight|for|days|13/13|,|yes|half|last"


@settings(max_examples=150)
@given(st.lists(st.lists(st.sampled_from(PIECES.split("|")), min_size=1, max_size=6).map(" ".join), max_size=4))
def test_any_jumble_gets_an_answer_and_only_a_yes_commits(home, messages):
    service, frame = Reminders(home), Frame(service="reminders", intent="Add")
    for message in messages:
        step = advance(service, frame, message)
        if step and step.call:
            assert frame.stage == "confirming"
            assert "yes" in message
        frame = step.frame if step else frame
        if frame is None:
            break
