from datetime import timedelta

import pytest

from assistant import Assistant
from assistant.core.events import Recalled, Replied
from tests.recall.conftest import believe, tell

__all__ = ["believe", "tell"]


class Talk:
    """Takes turns through an `Assistant`, and keeps the events of the last."""

    def __init__(self, home, clock):
        self._home, self._clock, self.kith = home, clock, None
        self.chat = home.models.chat()
        self.reopen()
        self.kith.new_conversation()

    def reopen(self, settings=None):
        if self.kith:
            self.kith.close()
        self.kith = Assistant.open(self._home.folder, settings=settings, _models=self._home.models, _now=self._clock)

    def __call__(self, text, *replies, attachment="", files=()):
        self.chat.replies.clear()
        self.chat.replies.extend(replies)
        self.events = list(self.kith.chat(text, attachment=attachment, files=files))
        return self.of(Replied)[-1].text

    def afresh(self, text, *replies):
        """In a conversation of its own that leaves nothing behind."""
        self.kith.new_conversation(incognito=True)
        return self(text, *replies)

    def of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def recalled(self):
        return [hit.text for event in self.of(Recalled) for hit in event.hits]

    @property
    def message(self):
        """The last message, as the model read it."""
        return self.chat.prompts[-1][-1].content

    @property
    def prompt(self):
        return "\n".join(message.content for message in self.chat.prompts[-1])

    def line_with(self, words):
        (line,) = [line for line in self.message.splitlines() if words in line]
        return line


@pytest.fixture
def talk(home, clock):
    talking = Talk(home, clock)
    yield talking
    talking.kith.close()


@pytest.fixture
def told(home, tell):
    """Store one message of some days ago, and return its turn."""
    return lambda text, days_ago: tell(text, at=home.now() - timedelta(days=days_ago))[0]


@pytest.fixture(params=["all models", "chat alone"])
def any_models(request, models):
    if request.param == "chat alone":
        models.installed = {"chat": models.chat()}
