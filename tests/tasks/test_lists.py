def items(kith):
    return [(item.list_name, item.text) for item in kith._planner.items()]


def test_adding_is_confirmed_and_can_be_amended(kith, talk):
    talk("add eggs, milk and bread to my shopping list", "not milk", "and butter")
    assert items(kith) == []
    talk("yes", "todo: ring mum and dad", "yes")
    assert items(kith) == [*(("shopping", text) for text in ("eggs", "bread", "butter")), ("to-do", "ring mum and dad")]


def test_the_list_and_the_items_are_asked_for(kith, talk):
    assert talk("put sun cream on the list").say.startswith("Which list")
    talk("packing", "yes", "add to my packing list", "a hat", "yes")
    assert items(kith) == [("packing", "sun cream"), ("packing", "a hat")]


def test_ticking_takes_the_closest_item_only(kith, talk):
    talk("add oat milk, milk and eggs to my shopping list", "yes", "tick off the milk", "yes")
    assert talk("what's on my shopping list?").say == "Your shopping list:\n- oat milk\n- eggs"
    assert "can't find “jam”" in talk("remove jam from my shopping list").say
    assert "already has" in talk("add Eggs to my shopping list").say
    talk("clear my shopping list", "no")
    assert len(items(kith)) == 2
    assert talk("clear my shopping list", "yes", "show my lists").say == "Your lists are empty."


def test_words_that_only_sound_like_a_list_go_to_chat(talk):
    for message in ("tick off the milk", "remove the last sentence", "put me on the waiting list"):
        assert talk(message).dialogue == "chat"
