import pytest

from assistant.core.records import Conversation, Turn, new_id


@pytest.fixture
def tell(kith, home, clock):
    """Log messages a month apart, as a chat would, and run jobs. One starting with "A: " is the assistant's."""

    def say(*messages, jobs=("index", "extract", "refine"), days=30, at=None):
        conversation = None
        for message in messages:
            role = "assistant" if message.startswith("A: ") else "user"
            if conversation is None:
                clock.advance(days=days)
                conversation = Conversation(id=new_id(), started_at=clock(), updated_at=clock())
            text = message.removeprefix("A: ")
            turn = Turn(
                id=new_id(),
                conversation=conversation.id,
                role=role,
                speaker=role,
                text=text,
                said_at=at or clock(),
                pending=("extract",),
            )
            home.store.write([conversation, turn])
            if role == "user" and days:
                conversation = None
        kith.run_jobs(only=jobs)
        return [fact.text for fact in kith.facts() if fact.speaker == "user" and fact.origin != "inferred"]

    return say
