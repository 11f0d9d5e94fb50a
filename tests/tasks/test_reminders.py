import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from icalendar import Calendar
from typer.testing import CliRunner

from assistant import Assistant
from assistant.cli.root import app
from assistant.core.errors import StoreError
from assistant.core.tasks import UNDO, ListItem, Reminder
from assistant.dialogue.acting import BEYOND


def stored(kith):
    return [(r.text, f"{r.due_at:%m-%d %H:%M}") for r in kith.planner.reminders()]


def test_a_request_carries_across_processes_and_needs_no_model(tmp_path, models, clock):
    models.installed.clear()
    for message in ("nudge me to water the ferns", "tomorrow at 6pm", "make it 7", "yes"):
        with Assistant.open(tmp_path / "h", _models=models, _now=clock) as kith:
            assert kith.ask(message)
    assert stored(kith) == [("water the ferns", "03-11 19:00")]


def test_three_in_a_row_are_all_set_and_a_yes_is_harmless(kith, talk):
    assert "undo" in talk("remind me to call Jo at 5pm").say
    talk("remind me to stir at 6pm", "remind me to hop at 7pm", "yes", "yes")
    assert [text for text, _ in stored(kith)] == ["call Jo", "stir", "hop"]


@pytest.mark.parametrize("answer", ["no", "never mind", "forget that", "undo", "cancel that"])
def test_a_no_takes_back_only_the_last(kith, talk, answer):
    talk("remind me to stir at 4pm", "remind me to call Jo at 5pm", answer)
    assert stored(kith) == [("stir", "03-10 16:00")]


@pytest.mark.parametrize("subject", ["get the tyres done", "buy stamps after meeting Bea", "post the thank you cards"])
def test_a_subject_keeps_words_that_could_be_for_asking(kith, talk, subject):
    talk(f"remind me to {subject} tomorrow at 9am")
    assert stored(kith) == [(subject, "03-11 09:00")]


def test_a_polite_yes_changes_nothing(kith, talk):
    assert talk("remind me to stir at 4pm", "move it to 5pm", "yes please").say == "All set."
    assert stored(kith) == [("stir", "03-10 17:00")]


def test_a_no_to_something_else_takes_nothing_back_but_undo_does(kith, talk):
    talk("remind me to call Jo at 5pm", "how tall is Everest?", "no")
    assert stored(kith)
    talk("undo")
    assert not stored(kith)
    assert "no change" in talk("undo").say


def test_undo_leaves_what_has_changed_since(kith, talk):
    talk("remind me to call Jo at 5pm", "move it to 6pm")
    kith.planner.cancel(kith.planner.reminders()[0].id)
    assert "has changed since" in talk("undo").say
    assert not stored(kith)


def test_a_digression_is_answered_and_leads_back(kith, talk):
    move = talk("remind me to call Jo", "I had a lovely walk today")
    assert (move.say, move.may_tell_facts) == (None, True)
    assert "When should I remind you about “call Jo”?" in move.follow_up
    talk("5pm")
    assert stored(kith) == [("call Jo", "03-10 17:00")]


def test_no_request_is_dropped_in_silence(kith, talk, clock):
    assert "call Jo" in talk("remind me to call Jo", "what is a quasar?", "who found it?", "why?").follow_up
    talk("remind me to call Max")
    clock.advance(days=1)
    assert "call Max" in talk("what is a pulsar?").notices[0]
    assert not stored(kith)


@pytest.mark.parametrize("correction", ["no, call Bea", "not Jo, Bea", "I meant call Bea"])
def test_the_text_can_be_corrected(kith, talk, correction):
    talk("remind me to call Jo at 5pm", correction)
    assert stored(kith) == [("call Bea", "03-10 17:00")]


def test_another_request_leaves_the_question_open(kith, talk):
    talk("remind me to call Jo", "add eggs to my shopping list", "yes", "at 5pm")
    assert stored(kith) == [("call Jo", "03-10 17:00")]
    assert [item.text for item in kith.planner.items()] == ["eggs"]


def test_several_in_one_message_are_undone_together(kith, talk):
    talk("remind me to call Jo at 5pm and stir at 6pm, and add jam to my shopping list")
    assert stored(kith) == [("call Jo", "03-10 17:00"), ("stir", "03-10 18:00")]
    assert [item.text for item in kith.planner.items()] == ["jam"]
    talk("undo")
    assert not (stored(kith) or kith.planner.items())


def test_a_question_beside_a_request_is_answered_too(kith, models):
    models.chat().replies.append("Lima.")
    assert kith.ask("Remind me to stir at 5pm. What is the capital of Peru?").startswith("Lima.\n\nReminder set")
    assert models.chat().prompts[-1][-1].content.endswith("What is the capital of Peru?")
    assert stored(kith) == [("stir", "03-10 17:00")]


@pytest.mark.parametrize("when", ["on 30 February at 9am", "tomorrow at 25:00", "today at 8am"])
def test_an_impossible_time_is_asked_again(kith, talk, when):
    assert talk(f"remind me to stir {when}").say.endswith("When should I remind you about “stir”?")
    talk("Friday at 9am")
    assert stored(kith) == [("stir", "03-13 09:00")]


def test_a_failed_write_is_never_called_done(kith, home, monkeypatch):
    write = home.store.write

    def full(put=(), **others):
        if any(isinstance(record, Reminder) for record in put):
            raise StoreError("The disk is full.")
        write(put, **others)

    monkeypatch.setattr(home.store, "write", full)
    with pytest.raises(StoreError):
        kith.ask("remind me to stir at 5pm")
    assert [turn.role for turn in kith.conversations.turns()] == ["user"]
    said = kith.ask("add jam to my shopping list and remind me to stir at 5pm")
    assert "Added “jam”" in said and "The disk is full." in said and "Reminder set" not in said


def test_moving_cancelling_and_listing(kith, talk):
    talk("remind me to call Jo at 5pm", "yes", "make it 6", "remind me to call Max at 7pm")
    assert stored(kith) == [("call Jo", "03-10 18:00"), ("call Max", "03-10 19:00")]
    assert talk("cancel the call reminder").say.startswith("Which one")
    talk("the second one", "move the Jo one to Friday", "push it back half an hour")
    assert stored(kith) == [("call Jo", "03-13 18:30")]
    assert "Nothing was changed" in talk("cancel the reminder to call Dad").say
    assert "Friday 13 March at 18:30" in talk("what reminders do I have?").say
    talk("cancel all my reminders", "yes")
    assert not stored(kith)


def test_a_series_moves_whole_and_skips_one(kith, talk, clock):
    talk("remind me every Wednesday at 7pm to put the bins out", "push the bins reminder to Thursday 8am")
    assert (stored(kith)[0][1], kith.planner.reminders()[0].repeat) == ("03-12 08:00", "FREQ=WEEKLY;BYDAY=TH")
    assert "isn't due" in talk("skip the bins reminder on 25 March").say
    talk("skip the bins reminder on 26 March", "skip the bins one this week")
    assert stored(kith)[0][1] == "03-19 08:00"
    clock.advance(days=10)
    kith.planner.take_due()
    assert stored(kith)[0][1] == "04-02 08:00"


def test_missed_reminders_fire_once_and_a_snooze_leaves_the_series(kith, talk, clock):
    talk("remind me to stir at 5pm", "remind me every day at 9am to stretch")
    assert kith.planner.take_due() == []
    clock.advance(days=3)
    with ThreadPoolExecutor(4) as pool:
        fired = [r.text for due in pool.map(lambda _: kith.planner.take_due(), range(4)) for r in due]
    assert fired == ["stir", "stretch"]
    talk("snooze for 15 minutes")
    assert stored(kith) == [("stretch", "03-13 12:15")]
    clock.advance(minutes=20)
    assert len(kith.planner.take_due()) == 1
    assert stored(kith) == [("stretch", "03-14 09:00")]


def test_a_time_can_go_by_something_known_or_asked(kith, talk):
    kith.remember("Ola's birthday is on 20 March.")
    talk("remind me two days before Ola's birthday to buy a gift")
    assert talk("remind me the day before my flight to check in").say == "When is your flight?"
    talk("3 April")
    assert stored(kith) == [("buy a gift", "03-18 09:00"), ("check in", "04-02 09:00")]


def test_the_day_before_goes_by_what_was_just_told(kith, talk):
    talk("my viva is on 20 March", "remind me the day before at 5pm to iron", "remind me two days after to rest")
    assert stored(kith) == [("iron", "03-19 17:00"), ("rest", "03-22 09:00")]


@pytest.mark.parametrize("thanks", ["no worries", "no problem, thanks"])
def test_a_pleasantry_takes_nothing_back(kith, talk, thanks):
    talk("remind me to call Jo at 5pm", thanks)
    assert stored(kith)


def test_what_kith_cannot_do_is_declined_and_a_false_claim_withdrawn(kith, models):
    assert kith.ask("send an email to my landlord") == BEYOND
    models.chat().replies.append("I've cancelled it for you.")
    assert kith.ask("It would be nice if that went away.").startswith("I haven't done that.")


@pytest.mark.real
def test_a_target_is_found_by_meaning(real_kith):
    for message in ("remind me tomorrow at 9 to ring the GP", "remind me tomorrow at 10 to pay the gas bill"):
        real_kith.ask(message)
    assert "Nothing was changed" in real_kith.ask("cancel the phone bill reminder")
    real_kith.ask("cancel the doctor one")
    assert [reminder.text for reminder in real_kith.planner.reminders()] == ["pay the gas bill"]


@pytest.mark.real
@pytest.mark.parametrize(
    ("messages", "text"),
    [
        (["nudge me to water the ferns", "tomorrow at 6pm"], "water the ferns"),
        (["set a reminder", "buy twine", "saturday 11am"], "buy twine"),
        (["remind me in 20 minutes", "check the kiln"], "check the kiln"),
    ],
)
def test_an_answer_that_alone_would_be_a_request_still_answers(real_kith, messages, text):
    for message in messages:
        real_kith.ask(message)
    assert [reminder.text for reminder in real_kith.planner.reminders()] == [text]
    assert not real_kith.planner.items()


def test_the_calendar_keeps_zone_and_rule(kith, talk):
    talk("remind me every Monday at 9am New York time to plan, then act", "yes")
    calendar = Calendar.from_ical(kith.planner.icalendar())
    (event,) = calendar.walk("VEVENT")
    assert (event["summary"], event["rrule"]["BYDAY"]) == ("plan, then act", ["MO"])
    assert (event.start.hour, str(event.start.tzinfo)) == (9, "America/New_York")
    assert calendar.walk("VTIMEZONE") and event.walk("VALARM")


def test_the_calendar_holds_no_control_character(kith, clock):
    kith.planner.remind("stir\x1b[2J\x07 the\x9b pot\r\nEND:VEVENT", clock.time.replace(year=2027))
    text = kith.planner.icalendar()
    assert text.replace("\r\n", "").isprintable()
    assert [event["summary"] for event in Calendar.from_ical(text).walk("VEVENT")] == ["stir the pot END:VEVENT"]


def test_they_are_exported_merged_and_forgotten(kith, talk, tmp_path, models, clock):
    talk("remind me to call Zbigniew at 5pm", "yes", "add quinces to my shopping list", "yes")
    kith.export_file(tmp_path / "before.kith")
    talk("cross quinces off my shopping list", "yes")
    kith.import_file(tmp_path / "before.kith")
    assert not kith.planner.items()
    with Assistant.open(tmp_path / "other", _models=models, _now=clock) as other:
        other.import_file(tmp_path / "before.kith")
        assert stored(other) == [("call Zbigniew", "03-10 17:00")]
        other.forget(matching="Zbigniew")
        assert not stored(other)
        assert [item.text for item in other.planner.items()] == ["quinces"]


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
PIECES += "|Friday|before|not|no|UTC+14|midnight|for|days|13/13|,|yes|half|last|move it to|snooze|skip"
PIECES += "|undo|cancel|and|add|my list"


@settings(max_examples=15)
@given(st.lists(st.lists(st.sampled_from(PIECES.split("|")), min_size=1, max_size=6).map(" ".join), max_size=3))
def test_any_jumble_offers_undo_if_it_changes_something(kith, home, talk, messages):
    def held():
        records = (*home.store.all(Reminder), *home.store.all(ListItem))
        return {replace(one, updated_at=None) for one in records if one.status in ("waiting", "open")}

    kith.new_conversation()
    for message in ("remind me every day at 5pm to stir", *messages):
        before, move = held(), talk(message)
        said = move.say or move.follow_up
        assert held() == before or UNDO in said or said.startswith("Undone")
    if messages and UNDO in said and not kith._thread.waiting:
        talk("undo")
        assert held() == before
