from assistant.core.records import Turn
from tests.memory.building import dialogue, fact
from tests.tui.life import meet


def known(kith):
    return sorted((person.name, person.relation, len(person.facts)) for person in kith.people())


async def test_people_are_merged_and_split(use, kith, home):
    meet(home)
    async with use() as user:
        await user.enter("/people")
        await user.sees("6 People", "3 people")
        await user.press("down", "s")
        await user.sees("there is only one")
        await user.press("m")
        await user.sees("Tom is the same person as")
        await user.press("down", "enter")
        await user.sees("2 people", "▌ Tom")
        assert known(kith) == [("Ola", "sister", 4), ("Tom", "boss", 2)]

        await user.press("home", "s")
        await user.sees("about someone else", "[ ] All 3 facts that say “Ola”")
        await user.press("down", "space", "down", "space")
        await user.until(lambda: user.screen.count("[x]") == 2)
        await user.press("enter")
        await user.sees("3 people")
        assert known(kith) == [("Ola", "", 2), ("Ola", "sister", 2), ("Tom", "boss", 2)]

        await user.press("slash", *"boss")
        await user.sees("1 person", "Tom keeps bees.")


async def test_with_nobody_known_the_keys_do_nothing(use):
    async with use() as user:
        await user.press("f2")
        await user.sees("No facts yet")
        await user.press("left")
        await user.sees("Nobody yet")
        await user.press("m", "s", "right")
        await user.sees("No facts yet")


async def test_a_person_is_forgotten_but_for_what_is_unticked(use, kith, home):
    about = {"person": "p1", "person_name": "Ola", "person_role": "sister"}
    said = "Ola is a vet. She is ill. She owes rent. I row."
    home.store.write([*dialogue("a", said), fact("vet", "Ola is a vet.", "a0", **about)])
    async with use() as user:
        await user.enter("/people")
        await user.sees("1 person")
        await user.press("f")
        await user.sees("Forget 1 fact, part of 1 turn?", "[x] She is ill.")
        await user.press("down", "space")
        await user.sees("[ ] She owes rent.")
        await user.press("y")
        await user.sees("Nobody yet")
    assert home.store.get(Turn, "a0").text == "She owes rent. I row."
