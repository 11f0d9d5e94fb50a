import pytest


def items(kith):
    return [(item.list_name, item.text) for item in kith.planner.items()]


def test_adding_is_done_at_once_and_can_be_amended(kith, talk):
    talk("add eggs, milk and bread to my shopping list", "not milk", "and butter", "yes", "todo: ring mum and dad")
    assert items(kith) == [*(("shopping", text) for text in ("eggs", "bread", "butter")), ("to-do", "ring mum and dad")]


def test_a_guessed_list_can_be_corrected_and_missing_items_are_asked_for(kith, talk):
    talk("put sun cream on the list", "no, put it on the packing list", "thanks", "start a camping list", "a hat")
    assert items(kith) == [("camping", "a hat"), ("packing", "sun cream")]


def test_ticking_takes_the_closest_item_only(kith, talk):
    talk("add oat milk, milk, rice and eggs to my shopping list", "tick off the milk", "got the rice")
    assert talk("what's on my shopping list?").say == "Your shopping list:\n- oat milk\n- eggs"
    assert "can't find “jam”" in talk("remove jam from my shopping list").say
    assert "already has" in talk("add Eggs to my shopping list").say
    talk("clear my shopping list", "no")
    assert len(items(kith)) == 2
    assert talk("clear my shopping list", "yes", "show my lists").say == "Your lists are empty."


@pytest.mark.parametrize(
    "message",
    ["put me on the waiting list", "I love eggs", "I couldn't get the eggs", "got the job"],
)
def test_words_that_only_sound_like_a_request_go_to_chat(kith, talk, message):
    assert talk("add eggs to my shopping list", message).say is None
    assert items(kith) == [("shopping", "eggs")]
