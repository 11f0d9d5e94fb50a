from assistant import Assistant
from assistant.core.records import Turn
from tests.scripted import ScriptedModels
from tests.tui.driving import using
from tests.tui.life import conversation, fact, live


def believed(kith):
    return {fact.text for fact in kith.facts() if fact.origin != "inferred"}


async def test_facts_are_searched_edited_pinned_retracted_and_restored(use, kith, home):
    live(home)
    async with use() as user:
        await user.press("f2")
        await user.sees("4 facts")
        await user.press("slash", *"moved", "enter")
        await user.sees("1 fact", "Timeline", "I live in Leeds.")
        await user.press("u")
        await user.until(lambda: "I live in Leeds." in believed(kith))

        await user.press("e")
        await user.sees("your own words")
        await user.press("backspace")
        await user.enter(" in May.")
        await user.sees("▌ • I moved to Porto in May.")
        await user.press("p")
        await user.sees("▌ ★ I moved to Porto in May.")
        await user.press("w")
        await user.sees("▌ × I moved to Porto in May.")
        assert not any("Porto" in text for text in believed(kith))
        await user.press("u")
        await user.until(lambda: "I moved to Porto in May." in believed(kith))


async def test_a_guess_shows_only_in_the_story_of_its_fact_and_can_be_marked_wrong(use, kith, home):
    live(home)
    async with use() as user:
        await user.press("f2")
        await user.sees("4 facts")
        assert "Portuguese" not in user.screen
        await user.press("down", "down", "enter")
        await user.sees("Answers: Where do I live?", "Guesses", "~ I want to learn Portuguese.")
        await user.press("g")
        await user.sees("Which guess is wrong?")
        await user.press("enter")
        await user.no_longer_sees("Portuguese")
    assert all(fact.origin != "inferred" for fact in kith.facts())


async def test_a_conflict_is_settled_with_one_key_and_the_profile_is_edited(use, kith, home):
    live(home)
    async with use() as user:
        await user.sees("While you were away: 2 new facts, 1 change, 1 conflict.")
        await user.click("1 conflict")
        await user.press("f4")
        await user.sees("I love coffee.  or  I never drink coffee.")
        await user.press("n")
        await user.sees("Nothing to settle")
        assert {"I love coffee.", "I never drink coffee."} & believed(kith) == {"I never drink coffee."}

        await user.press("left")
        await user.sees("Lives in Porto.")
        await user.press("e")
        await user.sees("your own words")
        await user.enter(" Happily.")
        await user.sees("Your wording")
        assert "Neuroticism" not in user.screen
        await user.press("a")
        await user.sees("Routines", "Now", "Traits")
        await user.press("end", "enter")
        await user.sees("Set a trait")
        await user.press("end", "enter")
        await user.sees("Let Kith estimate it")
        await user.press("down", "down", "enter")
        await user.sees("■■■■■■■■│──────── low, set by you")
        await user.press("end", "e")
        await user.sees("Let Kith estimate it")
        await user.press("home", "enter")
        await user.no_longer_sees("Neuroticism")
    assert kith.profile().biography == "Lives in Porto. Happily."


async def test_what_is_learned_gets_a_line_with_undo(use, kith):
    async with use() as user:
        await user.say("I live in Leeds.")
        await user.enter("/jobs")
        await user.sees("1 waiting")
        await user.press("r")
        await user.until(lambda: believed(kith))
        await user.press("escape")
        await user.sees("Learned: I live in Leeds.  undo")
        await user.click("undo")
        await user.sees("No longer believed: I live in Leeds.")
        await user.enter("/remember I play the oboe.")
        await user.sees("I play the oboe.")
    assert believed(kith) == {"I play the oboe."}


async def test_a_source_opens_and_forgetting_clears_the_screen_and_history(use, kith, home):
    live(home)
    async with use() as user:
        await user.press("ctrl+o")
        await user.sees("3 conversations")
        await user.press("enter")
        await user.click("↳ You: “Big news")
        await user.sees("▌ You", "Kith  Congratulations!")
        await user.press("escape")

        await user.enter("/forget Biscuit")
        await user.sees("can't be undone")
        await user.press("enter", "escape")
        assert "My dog is called Biscuit." in believed(kith)
        await user.enter("/forget Biscuit")
        await user.sees("can't be undone")
        await user.press("y")
        await user.sees("Forgot")
        for _ in range(6):
            await user.press("up")
            assert "Biscuit" not in user.screen
    assert not any("Biscuit" in turn.text for turn in home.store.all(Turn))


async def test_a_locked_export_is_imported_in_another_home(use, home, tmp_path):
    live(home)
    path = tmp_path / "my memory.kith"
    async with use() as user:
        await user.enter(f"/export {path}")
        await user.sees("Export as")
        await user.press("down", "enter")
        for question in ("not even you", "passphrase again"):
            await user.sees(question)
            await user.enter("sesame")
        await user.sees("Wrote")
    other = Assistant.open(tmp_path / "other", _models=ScriptedModels())
    async with using(lambda: other) as user:
        await user.enter(f"/import {tmp_path / 'absent'}")
        await user.until(lambda: user.app.screen.query("Toast.-error"))
        await user.enter(f"/import '{path}'")
        await user.sees("This file is locked.")
        await user.enter("barley")
        await user.sees("does not open it")
        await user.enter("sesame")
        await user.sees("Would add")
        assert not other.facts()
        await user.press("y")
        await user.sees("Added")
    assert "I moved to Porto." in believed(other)


async def test_ten_thousand_facts_are_browsed(use, home):
    records = conversation("Many", home.now(), "Facts.")
    home.store.write([*records, *(fact(f"I own book {number}.", records[1]) for number in range(10_000))])
    async with use() as user:
        await user.press("f2")
        await user.sees("10,000 facts", "1 Facts", "6 People")
        await user.press("end")
        await user.until(lambda: user.app.screen.picker.index == 9999)
        await user.sees(f"▌ • {user.app.screen.current.text}")
        await user.press("slash")
        await user.paste("book 4321")
        await user.sees("1 fact", "I own book 4321.")
