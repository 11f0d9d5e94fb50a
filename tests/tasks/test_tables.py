import pytest

from assistant.core.errors import InputError
from assistant.dialogue.tasks.table.files import read_rows, read_schema
from assistant.dialogue.tasks.table.table import Table

CLEAN = "restaurant_name,city,has_terrace\nAmber Lantern,Leeds,no\nSalt Heron,Hull,yes\n"


@pytest.fixture
def table(library):
    return library / "services" / "restaurants" / "records.csv"


@pytest.fixture
def rows(table):
    def read(content):
        table.write_bytes(content.encode() if isinstance(content, str) else content)
        return Table(schema := read_schema(table.parent), read_rows(table.parent, schema)).rows

    return read


@pytest.mark.parametrize("separator", [",", ";", "\t", " | "])
@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("restaurant_name,city,has_terrace", "\ufeff Restaurant\xa0Name ,CITY,Has terrace?"),
        f"Places to eat; by city,,\nCity,,\n,,\n\n{CLEAN}".replace("\n", "\r\n"),
        CLEAN.replace("\n", ",,\n").replace("\nSalt", "\n,,,,\nrestaurant_name,city,has_terrace,,\nSalt"),
        "".join(f",{line}\r" for line in CLEAN.splitlines()),
        CLEAN.replace("Amber Lantern", '"Amber\nLantern "').replace("no\n", "FALSE\n").replace("yes\n", "Y"),
    ],
    ids=["headings", "title", "empty cells", "indented", "cells"],
)
def test_a_table_reads_the_same_however_it_was_saved(rows, saved, separator):
    assert rows(saved.replace(",", separator)) == [
        {"restaurant_name": "Amber Lantern", "city": "Leeds", "has_terrace": "False"},
        {"restaurant_name": "Salt Heron", "city": "Hull", "has_terrace": "True"},
    ]


@pytest.mark.parametrize(
    "days", ["2026-04-03 2026/4/13", "03/04/2026 13/04/2026", "4/3/26 4/13/26", "3-Apr-26 13.04.2026"]
)
def test_dates_times_and_counts_are_compared_in_one_form(rows, days):
    first, second = days.split()
    assert rows(f"date;time;number of seats\n{first};7:30 PM;4,0\n{second};09:00:00;2\nMondays;late;many") == [
        {"date": "2026-04-03", "time": "19:30", "number_of_seats": "4"},
        {"date": "2026-04-13", "time": "09:00", "number_of_seats": "2"},
        {"date": "Mondays", "time": "late", "number_of_seats": "many"},
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('city,cuisine\nLeeds,Thai\nHull,"Thai\nYork,Greek\n', "line 3: a quote is never closed"),
        ("Title\ncity;cuisine\nLeeds;Thai;hot\n", "line 3: more cells than headings"),
        ("City,city\nLeeds,Hull\n", "two columns for the slot city"),
        ("date\n03/04/2026\n", "the day or the month may come first in “03/04/2026”"),
        ("city\nMálaga\n".encode("cp1252"), "CSV UTF-8"),
        ("", "no record"),
    ],
)
def test_a_table_that_cannot_be_read_names_the_cause(rows, content, cause):
    with pytest.raises(InputError, match=cause):
        rows(content)


def test_a_column_that_may_be_meant_for_a_slot_is_not_lost_silently(table, talk):
    whole = table.read_text()
    table.write_text(whole.replace("phone_number", "Tel"))
    move = talk("find me a Thai restaurant in Leeds")
    assert "Amber Lantern" in move.say
    assert "“Tel”" in move.notices[0] and "phone_number" in move.notices[0]
    table.write_text(whole.replace("has_terrace", "has_terrace,Remarks"))
    assert talk("hello there").notices == ()
