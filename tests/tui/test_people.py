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
