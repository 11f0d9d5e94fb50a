from itertools import count

import pytest

from assistant.core.records import Conversation, Turn, new_id
from tests.scripted import ENTAILS


@pytest.fixture
def tell(kith, home, clock):
    """Log messages a month apart, as a chat would, and run jobs. One starting with "A: " is the assistant's.

    With `days=0` they make one conversation. Returns the user's current facts.
    """

    def say(*messages, jobs=("index", "extract", "refine"), days=30, at=None):
        conversation, records = None, {}
        for message in messages:
            role = "assistant" if message.startswith("A: ") else "user"
            if conversation is None:
                clock.advance(days=days)
                conversation, positions = Conversation(id=new_id(), started_at=clock(), updated_at=clock()), count()
            turn = Turn(
                id=new_id(),
                conversation=conversation.id,
                role=role,
                speaker=role,
                text=message.removeprefix("A: "),
                said_at=at or clock(),
                position=next(positions),
                pending=("extract",),
            )
            records |= {conversation.id: conversation, turn.id: turn}
            if role == "user" and days:
                conversation = None
        home.store.write(records.values())
        kith.run_jobs(only=jobs)
        return [fact.text for fact in kith.facts() if fact.speaker == "user" and fact.origin != "inferred"]

    return say


@pytest.fixture
def answers(models, monkeypatch):
    """A table of what the chat model writes when its prompt ends with some words. Otherwise it finds nothing."""
    table, chat = {}, models.chat()

    def complete(messages, sampling, prefix=""):
        chat.side_prompts.append(list(messages))
        asked = messages[-1].content + prefix
        return next((answer for end, answer in table.items() if asked.endswith(end)), "none")

    monkeypatch.setattr(chat, "complete", complete)
    return table


@pytest.fixture
def reads(models, answers):
    """`answers`, from a model that is trusted to read messages."""
    models.skills.add("reading")
    return answers


@pytest.fixture
def entail(models, monkeypatch):
    """Have NLI find that whatever passes `test(premise, hypothesis)` is entailed. Both are in lower case."""

    def also(test):
        plain = models.nli()._verdict
        monkeypatch.setattr(models.nli(), "_verdict", lambda p, h: ENTAILS if test(p, h) else plain(p, h))

    return also


@pytest.fixture
def fact(kith):
    """The one fact, current or ended, that has some words."""

    def find(words):
        (found,) = [one for one in kith.facts(history=True) if words in one.text and one.origin != "inferred"]
        return found

    return find
