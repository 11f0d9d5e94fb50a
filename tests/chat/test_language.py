"""Properties of the dates and figures that the reckoning rests on."""

from datetime import date, timedelta
from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st

from assistant.language import dates
from assistant.language.numbers import figures

days = st.dates(date(2000, 1, 1), date(2100, 1, 1))


@given(days, st.integers(2, 20_000))
def test_an_age_is_right_to_half_of_its_unit(today, gap):
    count, unit, ago = dates.age(today - timedelta(gap), today).split()
    length = dates.UNIT_DAYS[unit.removesuffix("s")]
    assert ago == "ago"
    assert abs(int(count) * length - gap) <= length / 2


@given(days, st.integers(1, 999), st.sampled_from(["day", "week"]))
def test_a_time_ago_is_read_back_as_it_was_written(today, count, unit):
    gap = count * dates.UNIT_DAYS[unit]
    assert dates.day_told_of(f"sold it {dates.duration(gap, unit)} ago", today) == today - timedelta(gap)


@given(
    days,
    st.sampled_from(["last", "this", "next", "on", "in", "since last"]),
    st.sampled_from(["night", "week", "weekend", "month", "year", "Monday", "Sunday", "February", "two days"]),
)
def test_what_is_told_of_never_happened_after_it_was_told(today, lead, time):
    assert today - timedelta(366) <= dates.day_told_of(f"I sold it {lead} {time}.", today) <= today


@given(st.lists(st.decimals(0, 10**9, places=2), max_size=5), st.sampled_from(["{}", "{:,}", "£{:,}", "{}kg"]))
def test_figures_are_found_in_order_however_they_are_written(numbers, form):
    found = figures(f"It was {', then '.join(map(form.format, numbers))}.")
    assert list(map(Decimal, found)) == numbers
    assert figures(" ".join(found)) == found
