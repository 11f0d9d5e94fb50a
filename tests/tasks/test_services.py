import pytest

from assistant.core.tasks import Transaction
from assistant.dialogue.tasks.table.files import read_rows, read_schema
from assistant.evaluation.sgd.checks import unsupported

pytestmark = pytest.mark.usefixtures("library")


def test_search_browse_correct_and_book(home, talk):
    assert talk("find me a Thai restaurant").say == "City to eat in?"
    assert "Amber Lantern" in talk("Leeds").say
    assert talk("what's their phone number?").say == "Amber Lantern (phone number: 0113 496 0101)."
    assert "Basil Ferry" in talk("anything else?").say
    assert "no others" in talk("another one?").say
    assert "1, 2, 3, 4, 5 or 6" in talk("book it for nine people on Friday at 7pm").say
    talk("four", "no, make it half past 8")
    assert home.store.all(Transaction) == []
    assert talk("yes").say.startswith("Done")
    (made,) = home.store.all(Transaction)
    wanted = {"restaurant_name": "Basil Ferry", "city": "Leeds", "date": "2026-03-13", "time": "20:30"}
    assert made.values == wanted | {"number_of_seats": "4"}
    assert "Basil Ferry" in talk("show my bookings").say


def test_an_empty_result_says_what_there_is(talk):
    said = talk("find a Thai restaurant in Hull").say
    assert said == "I found nothing with city: Hull; cuisine: Thai. For city I have Leeds."
    assert "For cuisine I have Thai and Italian" in talk("any seafood restaurants in Leeds?").say


def test_what_the_table_lacks_is_neither_stated_nor_booked(home, talk):
    assert "has terrace: not listed" in talk("find an Italian restaurant in Sheffield", "is there a terrace?").say
    assert "found nothing" in talk("never mind", "book a table at Chez Nous in Leeds tomorrow at 7pm").say
    talk("yes")
    assert home.store.all(Transaction) == []


def test_a_value_from_memory_is_offered_not_assumed(kith, talk):
    kith.remember("I live in Sheffield")
    assert "Shall I use Sheffield?" in talk("find me an Italian restaurant").say
    assert talk("no").say == "City to eat in?"
    assert "Nonna Pia" in talk("cancel", "find me an Italian restaurant", "yes").say


def test_style_changes_no_value(kith, talk):
    def conversation():
        kith.new_conversation()
        return [talk(message).say for message in ("book Forno Lento in Leeds", "tomorrow at 7pm", "yes")]

    neutral = conversation()
    kith.traits.set("extraversion", "high")
    assert conversation() == [f"Great! {neutral[0]}", *neutral[1:]]


@pytest.mark.parametrize(
    ("name", "text", "told"),
    [
        ("schema.json", '{\n"service_name": }', "schema.json, line 2"),
        (
            "schema.json",
            '{"service_name": "x", "slots": [], "intents": [{"name": "A", "required_slots": ["b"]}]}',
            "'b'",
        ),
        ("records.csv", "city,cuisine\nLeeds,Thai\nLeeds,Thai,spicy\n", "records.csv, line 3"),
        ("records.csv", "town\nLeeds\n", "no record with any of the schema's slots"),
    ],
)
def test_a_bad_file_is_named_and_chat_goes_on(library, talk, name, text, told):
    (library / "services" / "restaurants" / name).write_text(text)
    move = talk("find me a Thai restaurant in Leeds")
    assert told in " ".join([*move.notices, move.say or ""])
    assert talk("the weather is lovely").dialogue == "chat"


def test_the_truthfulness_check_catches_an_invented_value(library):
    schema = read_schema(folder := library / "services" / "restaurants")
    rows = read_rows(folder, schema)
    assert unsupported("Salt Heron (city: Sheffield; cuisine: Seafood).", schema, rows, []) == []
    assert unsupported("Salt Heron (city: Leeds). Done.", schema, rows, []) == ["city: Leeds", "Done"]
