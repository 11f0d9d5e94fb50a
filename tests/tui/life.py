"""A memory with some of everything in it, written directly so that no model decides what the screens show."""

from datetime import timedelta

from assistant.core.profile import ProfileLine
from assistant.core.records import Conversation, Fact, Refinement, Turn, derived_id


def conversation(name, start, *texts, recalled=()):
    turns = [
        Turn(
            id=derived_id(name, index),
            conversation=derived_id(name),
            role="assistant" if index % 2 else "user",
            speaker="assistant" if index % 2 else "user",
            text=text,
            said_at=start,
            position=index,
            recalled=recalled if index % 2 else (),
        )
        for index, text in enumerate(texts)
    ]
    return [Conversation(id=derived_id(name), title=name, started_at=start, updated_at=start), *turns]


def fact(text, turn, **fields):
    times = dict.fromkeys(("said_at", "learned_at", "updated_at"), turn.said_at + timedelta(seconds=len(text)))
    return Fact(id=derived_id("fact", text), text=text, speaker="user", sources=(turn.id,), **times | fields)


def live(home):
    now = home.now()
    first = conversation(
        "Hello",
        now - timedelta(days=40),
        "Hi! I live in Leeds, and my dog is called Biscuit.",
        "Nice to meet you both.",
        "I love coffee.",
        "Noted.",
    )
    second = conversation(
        "The move",
        now - timedelta(days=1),
        "Big news: I moved to Porto last week.",
        "Congratulations!",
        "I never drink coffee.",
        "Noted.",
    )
    reason = "You said that you moved."
    leeds = fact("I live in Leeds.", first[1], status="superseded", reason=reason, ended_at=second[1].said_at)
    dog = fact("My dog is called Biscuit.", first[1], quote="my dog is called Biscuit", pinned=True)
    porto = fact(
        "I moved to Porto.", second[1], quote="I moved to Porto", category="lasting", question="Where do I live?"
    )
    guess = fact("I want to learn Portuguese.", second[1], origin="inferred", parents=(porto.id,))
    loves, never = fact("I love coffee.", first[3]), fact("I never drink coffee.", second[3])
    third = conversation(
        "A walk",
        now - timedelta(hours=1),
        "Where could I walk the dog?",
        "Try these with **Biscuit**:\n\n- the *Parque da Cidade*\n- the river\n\n"
        "```python\nwalks: list[int] = [1, 2]\n```",
        recalled=(dog.id, second[1].id),
    )
    then = {"made_at": now - timedelta(hours=20), "updated_at": now}
    moved = Refinement(
        id="moved", strategy="resolution", inputs=(leeds.id, porto.id), retired=(leeds.id,), rationale=reason, **then
    )
    doubt = Refinement(
        id="doubt", strategy="preservation", inputs=(loves.id, never.id), open=True, rationale="These disagree.", **then
    )
    lines = [
        ProfileLine(id="bio", heading="biography", text="Lives in Porto.", facts=(porto.id,), updated_at=now),
        ProfileLine(id="likes", heading="likes", text="coffee", facts=(loves.id,), updated_at=now),
    ]
    home.store.write([*first, *second, *third, leeds, dog, porto, guess, loves, never, moved, doubt, *lines])


def meet(home):
    """Ola is Aleksandra too. Nothing says that Tom is the boss."""
    records = conversation("People", home.now() - timedelta(days=60), "Let me tell you about everyone.")

    def about(person, name, role, text, **fields):
        return fact(text, records[1], person=derived_id(person), person_name=name, person_role=role, **fields)

    facts = [
        about("ola", "Ola", "sister", "Ola is my sister."),
        about("ola", "Ola", "", "Ola is a student nurse.", status="superseded", reason="She graduated."),
        about("ola", "Ola", "", "Ola is a nurse in Bergen."),
        about("ola", "Aleksandra", "", "Aleksandra plays the cello."),
        about("tom", "Tom", "", "Tom keeps bees."),
        about("boss", "", "boss", "My boss is from Cork."),
    ]
    home.store.write([*records, *facts])


def misread(home, messages):
    """Old messages, from each of which an earlier reader drew junk."""
    for number in range(messages):
        records = conversation(f"Book {number}", home.now() - timedelta(days=60), f"I own book {number}.")
        home.store.write([*records, fact(f"I am junk {number}.", records[1])])
