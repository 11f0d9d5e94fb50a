import threading
from dataclasses import replace
from datetime import timedelta

from assistant.core.cancel import current_cancel
from assistant.core.errors import ModelError, StoreError
from assistant.core.records import Turn
from assistant.core.tasks import Reminder
from assistant.tui.commands import COMMANDS
from assistant.tui.widgets.entries import Said
from tests.memory.decoding import files_holding
from tests.tui.driving import using
from tests.tui.life import conversation


def log(home):
    return [turn.text for turn in sorted(home.store.all(Turn), key=lambda turn: turn.order)]


async def test_a_message_sent_before_the_memory_is_open_is_answered(kith, chat, home):
    opening = threading.Event()
    chat.replies.append("Hello **there**.")
    async with using(lambda: opening.wait() and kith, wait=False) as user:
        await user.press("h", "i", "ctrl+j", "x", "enter", "o", "k")
        await user.sees("starting…", "❯ hi", "thinking")
        opening.set()
        await user.sees("● Hello there.")
        await user.replied()
        assert user.draft == "ok"
    assert log(home) == ["hi\nx", "Hello **there**."]


async def test_a_draft_is_read_at_the_end_of_a_word_without_a_pause(use, chat, monkeypatch):
    monkeypatch.setattr("assistant.tui.chat.talk._PAUSE_SECONDS", 3600)
    async with use() as user:
        await user.press("g", "o", " ", "o", "n")
        await user.until(lambda: chat.warmed)
        assert [messages[-1].content for messages in chat.warmed] == ["go"]


async def test_a_home_that_will_not_open_ends_the_app_with_the_reason():
    def refuse():
        raise StoreError("This memory is from a newer Kith.")

    async with using(refuse, wait=False) as user:
        await user.until(lambda: user.app.failure)
    assert (user.app.return_code, user.app.failure) == (1, "This memory is from a newer Kith.")


async def test_escape_keeps_what_was_said_and_hands_back_what_was_waiting(use, chat, home):
    def endless(messages, sampling):
        yield "Once upon a time. And then"
        stopped = threading.Event()
        with current_cancel().interrupting(stopped.set):
            stopped.wait(60)
        current_cancel().check()

    chat.stream = endless
    async with use() as user:
        await user.enter("Tell a tale.")
        await user.sees("Once upon a time.", "esc stop")
        await user.enter("And another.")
        await user.sees("1 waiting")
        await user.press("escape")
        await user.replied()
        await user.sees("stopped")
        assert user.draft == "And another."
    assert [text[:17] for text in log(home)] == ["Tell a tale.", "Once upon a time."]


async def test_retry_and_edit_replace_the_last_exchange(use, chat, home):
    chat.replies.extend([ModelError("The model crashed."), "First try.", "Second try.", "For the edit."])
    async with use() as user:
        await user.say("Name a colour.")
        await user.sees("The model crashed.")
        await user.click("retry")
        await user.sees("First try.")
        await user.press("ctrl+r")
        await user.sees("Second try.")
        await user.replied()
        assert "First try." not in user.screen
        assert log(home) == ["Name a colour.", "Second try."]

        await user.press("ctrl+up")
        await user.sees("editing your last message")
        await user.press("escape")
        assert (user.draft, len(log(home))) == ("", 2)
        await user.press("ctrl+up")
        await user.sees("editing your last message")
        await user.enter(" A dark one.")
        await user.sees("For the edit.")
        await user.replied()
    assert log(home) == ["Name a colour. A dark one.", "For the edit."]
    assert files_holding(home.folder, "second try") == []
    assert chat.cleared >= 3 and "chat" not in home.models.unloaded


async def test_pastes_are_one_draft_and_are_stored_whole(use, home):
    lines = ["/quit", *(f"line {number}" for number in range(39))]
    essay = " ".join(f"word{number}" for number in range(30_000))
    async with use() as user:
        await user.paste("\r".join(lines))
        assert (user.draft, log(home)) == ("\n".join(lines), [])
        await user.say("")
        await user.say(essay)
        await user.sees("30,000 words in all", "! ")
    assert log(home)[::2] == ["\n".join(lines), essay]


async def test_commands_complete_and_history_comes_from_the_log(use, kith, chat):
    kith.ask("Said yesterday.")
    chat.replies.append("Run:\n```sh\nls [ab]\n```\nor\n```sh\npwd\n```")
    async with use() as user:
        await user.press("/", "r", "e")
        await user.sees("/rename", "/retry", "/remember")
        await user.press("down", "down", "tab")
        assert user.draft == "/remember "
        await user.press("ctrl+c")
        await user.enter("/nonsense")
        await user.sees("There is no command /nonsense")
        assert user.draft == "/nonsense"
        await user.press("ctrl+c")

        await user.say("/etc/hosts is what?")
        await user.press("d", "up", "up")
        assert user.draft == "Said yesterday."
        await user.press("down", "down")
        assert user.draft == "d"
        await user.press("backspace")

        await user.enter("/code")
        await user.sees("Copy which block?")
        await user.press("enter")
        await user.until(lambda: user.app.clipboard == "ls [ab]")
        await user.press("ctrl+p", *"copy the last")
        await user.sees("Copy the last reply")
        await user.until(lambda: user.app.screen.query_one("CommandList").option_count == 1)
        await user.press("enter")
        await user.until(lambda: user.app.clipboard.startswith("Run:\n```sh"))

        await user.enter("/theme light")
        await user.until((kith.folder / "config.toml").is_file)
        assert user.app.theme == "kith-light"
        assert all(hasattr(user.app.chat.actions, f"_{name}") for name in COMMANDS.keys() - {"quit"})


async def test_incognito_is_plain_to_see_and_writes_nothing(use, chat, home):
    chat.replies.extend(["Mum's the word.", "Not a word."])
    async with use() as user:
        await user.enter("/incognito")
        await user.sees("INCOGNITO")
        version = home.store.version
        await user.say("The surprise is a zeppelin.")
        await user.press("ctrl+r")
        await user.sees("Not a word.")
        await user.replied()
        await user.enter("/incognito")
        await user.no_longer_sees("INCOGNITO")
        await user.press("up")
        assert "zeppelin" not in user.screen
    assert home.store.version == version


async def test_a_long_conversation_draws_only_what_is_scrolled_to(use, home):
    home.store.write(conversation("Long", home.now(), *(f"Message {number}." for number in range(2000))))
    async with use() as user:
        await user.press("ctrl+o")
        await user.sees("1 conversation", "Message 1999.")
        await user.press("enter")
        await user.sees("● Message 1999.")
        assert len(user.app.chat.transcript.entries) < 50
        for _ in range(20):
            await user.press("pageup")
            if len(user.app.chat.transcript.entries) > 50:
                break
        await user.sees("Message 1960.")
        await user.press("pageup")
        await user.sees("Message 1959.")
        assert len(user.app.chat.transcript.entries) < 100


async def test_a_long_chat_lets_go_of_what_is_far_above_until_it_is_scrolled_to(use, monkeypatch):
    monkeypatch.setattr("assistant.tui.chat.talk._MOST_MESSAGES_DRAWN", 12)
    async with use() as user:

        def drawn():
            return [entry.text for entry in user.app.chat.transcript.entries if isinstance(entry, Said)]

        remarks = [f"Remark {number}." for number in range(13)]
        for remark in remarks:
            await user.say(remark)
        await user.until(lambda: drawn() == remarks[-6:])
        await user.sees("Remark 12.")
        for _ in range(20):
            await user.press("pageup")
        await user.sees("Remark 0.")
        assert drawn() == remarks


async def test_conversations_are_searched_renamed_resumed_and_deleted(use, home):
    home.store.write(conversation("Cooking", home.now(), "How long for quinoa?", "Fifteen minutes."))
    home.store.write(conversation("Bikes", home.now(), "My chain squeaks.", "Oil it."))
    async with use() as user:
        await user.enter("/conversations quinoa")
        await user.sees("1 conversation", "Cooking", "Fifteen minutes.")
        await user.press("r")
        await user.sees("Title")
        await user.enter(" grains")
        await user.sees("▌ Cooking grains")
        await user.press("enter")
        await user.sees("kith  Cooking grains", "● Fifteen minutes.")
        await user.say("And rice?")
        assert len({turn.conversation for turn in home.store.all(Turn)}) == 2
        await user.enter("/delete")
        await user.sees("Forget 4 turns")
        await user.press("y")
        await user.sees("Forgot")
        await user.press("up", "up", "up")
        assert user.draft == "My chain squeaks."
    assert log(home) == ["My chain squeaks.", "Oil it."]


async def test_reminders_fire_and_missed_ones_show_at_start(use, home, clock):
    now = home.now()
    missed = Reminder(
        id="a", text="feed Biscuit", due_at=now - timedelta(days=1), starts_at=now, zone="UTC", updated_at=now
    )
    soon = replace(missed, id="b", text="water the ferns", due_at=now + timedelta(hours=1))
    home.store.write([missed, soon, replace(soon, id="c", text="call the bank")])
    async with use() as user:
        await user.sees(
            "Today: 13:00 call the bank · 13:00 water the ferns",
            "Missed: “feed Biscuit”, due on Monday 9 March at 12:00",
        )
        await user.enter("/reminders")
        await user.sees("Agenda", "water the ferns", "call the bank")
        await user.press("d")
        await user.no_longer_sees("call the bank")
        await user.press("escape")
        clock.advance(hours=1)
        user.app.chat.watcher.look_now()
        await user.sees("Reminder: water the ferns")
        assert "Reminder: call the bank" not in user.screen


async def test_undo_takes_back_an_action(use, kith):
    async with use() as user:
        await user.say("remind me to stir at 5pm")
        await user.sees("Reminder set", "kith service")
        await user.say("How tall is Everest?")
        await user.enter("/undo")
        await user.sees("Undone.")
    assert not kith.planner.reminders()


async def test_a_kept_secret_survives_a_retry_after_a_restart(use, kith):
    kith.ask("My PIN is 5582", keep_secret=True)
    first = kith.conversations.turns()[0]
    async with use() as user:
        await user.app.chat.talk.change(resume=first.conversation)
        await user.enter("/retry")
        await user.until(lambda: [turn.id != first.id for turn in kith.conversations.turns()] == [True, True])
    assert kith.conversations.turns()[0].text == "My PIN is 5582"


async def test_a_secret_leaves_the_screen_and_the_history_unless_it_is_kept(use):
    async with use() as user:
        await user.say("My PIN is 4471")
        await user.sees("My PIN is [secret]", "/keep")
        await user.press("up", "up")
        assert user.draft == "My PIN is [secret]" and "4471" not in user.screen
        await user.press("down")
        await user.enter("/keep My PIN is 5582")
        await user.until(lambda: user.screen.count("Noted.") == 2)
        assert "My PIN is 5582" in user.screen
