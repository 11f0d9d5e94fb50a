from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.dialogue.wording import says_yes
from assistant.evaluation.reminders import NOW
from assistant.evaluation.routing import labelled
from assistant.language.terms import spelt_words
from assistant.language.when.finding import mentions
from assistant.language.when.spoken import spoken_repeat
from assistant.tasks.actions.clauses import Clause
from assistant.tasks.actions.scheduling import text_and_time
from assistant.tasks.moments import next_repeat, schedule, slot_values

LONDON = ZoneInfo("Europe/London")
TUNED = [r for r in labelled("reminders.tsv") if r["split"] == "tuning" and "|" not in r["messages"]]


def understood(text, now=NOW):
    subject, when = text_and_time(Clause(text, mentions(text, now), "set", 1))
    return subject, *schedule(slot_values(when, now, {}, text), now)


@pytest.mark.parametrize("row", [r for r in TUNED if "hour" not in r["repeat"].lower()], ids=lambda r: r["messages"])
def test_phrasings(row):
    subject, first, rule = understood(row["messages"])
    assert spelt_words(subject) == spelt_words(row["text"])
    assert (f"{first.astimezone(LONDON):%Y-%m-%d %H:%M}", rule) == (row["due"], row["repeat"])


@settings(max_examples=60)
@given(st.datetimes(datetime(2026, 10, 24, 22), datetime(2026, 10, 25, 3)), st.integers(1, 600))  # noqa: DTZ001
def test_a_wait_is_real_time_while_the_clocks_go_back(start, minutes):
    now = start.replace(tzinfo=UTC, microsecond=0).astimezone(LONDON)
    _, first, _ = understood(f"remind me in {minutes} minutes to stir", now)
    assert first.timestamp() - now.timestamp() == minutes * 60


@settings(max_examples=60)
@given(st.dates(date(2026, 4, 1), date(2029, 1, 1)), st.integers(2, 23), st.integers(0, 59), st.booleans())
def test_any_written_date_and_time_comes_back(day, hour, minute, month_first):
    written = f"{day:%B} {day.day}, {day.year}" if month_first else f"{day.day} {day:%b} {day.year}"
    clock = f"{hour % 12 or 12}:{minute:02}{'pm' if hour >= 12 else 'am'}"
    subject, first, _ = understood(f"remind me to stir on {written} at {clock}")
    assert (subject, first.date(), first.hour, first.minute) == ("stir", day, hour, minute)


def test_a_repeat_keeps_its_time_of_day_across_daylight_saving():
    start = datetime(2026, 3, 28, 9, tzinfo=LONDON)
    following = next_repeat("FREQ=DAILY", start, start)
    assert following.hour == 9
    assert following.astimezone(UTC) - start.astimezone(UTC) == timedelta(hours=23)


def test_a_time_that_the_clocks_skip_comes_an_hour_later():
    assert understood("remind me on 29 March at 1:30am to stir")[1].isoformat() == "2026-03-29T02:30:00+01:00"


def test_numeric_dates_follow_the_zone():
    assert understood("remind me on 4/5 at 9am to stir")[1].month == 5
    assert understood("remind me on 4/5 at 9am to stir", NOW.astimezone(ZoneInfo("America/Chicago")))[1].month == 4


@pytest.mark.parametrize(
    ("rule", "said"),
    [
        ("FREQ=WEEKLY;INTERVAL=2;BYDAY=TU", "every other Tuesday"),
        ("FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR", "every weekday"),
        ("FREQ=MONTHLY;BYDAY=-1FR", "every month on the last Friday"),
        ("FREQ=DAILY;COUNT=5", "every day, 5 times"),
    ],
)
def test_rules_in_words(rule, said):
    assert spoken_repeat(rule) == said


def test_only_a_plain_yes_is_a_yes():
    assert all(map(says_yes, ["yes", "Yep, thanks", "that works for me", "do it", "Perfect. Is there wifi?"]))
    unsure = ["yes but later", "is that right?", "ok what else", "not right", "yesterday", "sure?", "good grief"]
    assert not any(map(says_yes, [*unsure, "yeah, no", "yes wait", ""]))
