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
