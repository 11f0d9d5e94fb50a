"""Facts that the user dictates. They are taken at their word, at once."""

from assistant.core.errors import InputError
from assistant.core.records import USER, Conversation, Fact, Record, Turn, new_id
from assistant.core.text import shorten, storable
from assistant.memory.home import Home
from assistant.persona.language.statements import noted
from assistant.persona.learn import Learning
from assistant.persona.secrets import holds_secret


def remember(home: Home, text: str, source: Turn | None = None) -> list[Fact]:
    """Store the facts in `text`. Without a `source` turn in which it was said, it is logged as a note."""
    text = storable(text.strip())
    if holds_secret(text):
        raise InputError("That looks like a password, PIN or key. Kith never keeps those: use a password manager.")
    if not (found := noted(text)):
        raise InputError("There is nothing to remember in that. Give a sentence, such as “I live in Leeds”.")
    records: list[Record] = []
    if source is None:
        now = home.now()
        notes = Conversation(id=new_id(), started_at=now, updated_at=now, title=shorten(text, 60), source="notes")
        source = Turn(id=new_id(), conversation=notes.id, role="note", speaker=USER, text=text, said_at=now)
        records = [notes, source]
    with home.store.database.locked():
        learning = Learning(home)
        ids = dict.fromkeys(learning.add(source, number, statement).id for number, statement in enumerate(found))
        home.store.write([*records, *learning.changed.values()])
    return list(home.store.get_many(Fact, ids).values())
