from assistant.core.errors import ModelError
from assistant.core.models import CUT_OFF
from assistant.core.records import Turn

MARK = "cut off at its limit"
OFFER = f"{MARK}  /continue"


def script(chat, *replies):
    waiting = iter(replies)

    def stream(*_):
        if isinstance(pieces := next(waiting), Exception):
            raise pieces
        yield from pieces

    chat.stream = stream


async def reopen(user):
    await user.press("ctrl+n")
    await user.no_longer_sees(MARK)
    await user.press("ctrl+o")
    await user.sees("Last active")
    await user.press("enter")


async def test_a_reply_that_was_cut_off_is_marked_and_continued(use, chat, home):
    script(chat, ["Once upon", CUT_OFF], ModelError("The model crashed."), [" a time."])
    async with use() as user:
        await user.say("Write a tale.")
        await user.sees(OFFER)
        await reopen(user)
        await user.sees(OFFER)
        await user.enter("/continue")
        await user.sees("The model crashed.", OFFER)
        await user.click("/continue")
        await user.sees("a time.", MARK)
        await user.replied()
        assert OFFER not in user.screen
        await user.enter("/continue")
        await user.sees("nothing to continue")
    assert sorted(turn.role for turn in home.store.all(Turn)) == ["assistant", "assistant", "user"]


async def test_the_offer_ends_with_the_next_message_in_incognito_too(use, chat):
    script(chat, ["Once upon", CUT_OFF], ["Very well."])
    async with use() as user:
        await user.enter("/incognito")
        await user.sees("INCOGNITO")
        await user.say("Write a tale.")
        await user.sees(OFFER)
        await user.say("Enough.")
        await user.sees("Very well.", MARK)
        assert OFFER not in user.screen


async def test_code_that_was_cut_off_goes_on_as_code(use, chat):
    script(chat, ["```py\nx = 1\n", CUT_OFF], ["y = a*b*c\n```\nThat is **all**."])
    async with use() as user:
        await user.say("Write code.")
        await user.enter("/continue")
        await user.sees("y = a*b*c", "That is all.")
        await user.replied()
        await reopen(user)
        await user.sees(MARK, "y = a*b*c", "That is all.")
