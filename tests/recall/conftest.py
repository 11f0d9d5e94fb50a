from itertools import count

import pytest

from assistant.core.records import Fact, Turn


@pytest.fixture
def tell(home):
    """Store texts as the turns of a new conversation, and return them."""
    conversations = count()

    def store(*texts, role="user", speaker=None, at=None, attachment=""):
        conversation = f"c{next(conversations)}"
        turns = []
        for position, text in enumerate(texts):
            said_by, said = text if isinstance(text, tuple) else (role, text)
            turns.append(
                Turn(
                    id=f"{conversation}-{position}",
                    conversation=conversation,
                    role=said_by,
                    speaker=speaker or said_by,
                    text=said,
                    said_at=at or home.now(),
                    position=position,
                    attachment=attachment,
                )
            )
        home.store.write(turns)
        return turns

    return store


@pytest.fixture
def believe(home):
    """Store a fact as it is, and return it."""
    numbers = count()

    def store(text, **fields):
        now = home.now()
        given = {"id": f"f{next(numbers)}", "speaker": "user", "said_at": now, "learned_at": now, "updated_at": now}
        fact = Fact(text=text, **given | fields)
        home.store.write([fact])
        return fact

    return store


@pytest.fixture
def embed(home):
    def run():
        while home.index.step(home.models):
            pass

    return run


@pytest.fixture
def talk(home, models):
    """Take turns with the replier alone, in one conversation, with no selector in the way."""
    from assistant.core.events import Corrected, Token
    from assistant.dialogue.move import Move
    from assistant.dialogue.reply import Replier
    from assistant.dialogue.thread import Thread

    class Talk:
        def __init__(self):
            self.chat, self.replier, self.thread = models.chat(), Replier(home), Thread(home)

        def __call__(self, text, *replies, attachment="", **move):
            self.chat.replies.clear()
            self.chat.replies.extend(replies)
            self.thread.refresh()
            turn = self.thread.append("user", text, attachment=attachment)
            self.events, reply = list(self.replier.reply(self.thread, turn, Move(**move))), ""
            for event in self.events:
                if isinstance(event, Corrected):
                    reply = event.text
                elif isinstance(event, Token):
                    reply += event.text
            self.thread.append("assistant", reply)
            self.replier.tidy(self.thread, move.get("style", ""))
            return reply

        def of(self, kind):
            return [event for event in self.events if isinstance(event, kind)]

        @property
        def message(self):
            return self.chat.prompts[-1][-1].content

    return Talk()
