import pytest

from assistant import Assistant, Heard, KithError, Replied, Token
from assistant.core.errors import ModelError
from assistant.core.records import Turn


def log(home):
    return [(turn.role, turn.text) for turn in home.store.all(Turn)]


def test_a_message_is_stored_before_it_is_acknowledged(kith, home):
    assert isinstance(next(kith.chat("Tell me about owls")), Heard)
    assert log(home) == [("user", "Tell me about owls")]


def test_stopping_keeps_what_was_said(kith, home, models):
    models.chat().replies.append("Owls hunt at night. They fly silently. They swallow mice whole.")
    for event in kith.chat("Tell me about owls"):
        if isinstance(event, Token):
            kith.stop()
    assert isinstance(event, Replied)
    assert event.stopped
    assert log(home)[-1] == ("assistant", event.text)
    assert "mice" not in event.text


def test_a_failed_reply_loses_nothing_and_the_next_works(kith, home, models):
    models.chat().replies += [ModelError("It crashed."), "Owls hunt."]
    with pytest.raises(KithError, match="crashed"):
        kith.ask("Tell me about owls")
    assert kith.ask("Tell me about owls again") == "Owls hunt."
    assert len(log(home)) == 3


def test_the_latest_conversation_is_continued_unless_a_new_one_is_asked_for(kith, home):
    kith.ask("Tell me about owls")
    with Assistant(home) as later:
        later.ask("Tell me about bats")
        assert len(later.conversations.listed()) == 1
        later.new_conversation()
        later.ask("Tell me about moths")
        assert [found.title for found in later.conversations.listed()] == [
            "Tell me about moths",
            "Tell me about owls",
        ]


def test_piped_text_is_not_mined(kith):
    kith.ask("summarise", attachment="I live in Lima.")
    kith.ask("", attachment="I live in Quito.")
    kith.run_jobs()
    assert kith.facts() == []


def test_incognito_writes_nothing(kith, home):
    kith.ask("Tell me about owls")
    files = {path: path.stat().st_mtime_ns for path in home.store.database.folder.rglob("*")}
    kith.new_conversation(incognito=True)
    assert kith.ask("I live in Lima.")
    assert files == {path: path.stat().st_mtime_ns for path in home.store.database.folder.rglob("*")}


def test_an_empty_message_is_refused(kith):
    with pytest.raises(KithError, match="empty"):
        kith.ask("  ")
