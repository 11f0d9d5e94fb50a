"""Facts that the user dictates. They are taken at their word, at once."""

from assistant.core.errors import InputError
from assistant.core.records import USER, Conversation, Fact, Record, Turn, new_id
from assistant.core.text import shorten, storable
from assistant.memory.home import Home
from assistant.persona.learn import Learning, Statement
from assistant.persona.notes import check_note
from assistant.persona.own_words import dictated, quote
from assistant.persona.readers import DICTATION
from assistant.persona.secrets import MASK, REFUSED, masked


def remember(home: Home, text: str, source: Turn | None = None, *, keep_secret: bool = False) -> list[Fact]:
    """Store the facts in `text`. Without a `source` turn in which it was said, it is logged as a note.

    Unless a secret is to be kept, a note that holds one is refused, and a turn gives only its other statements.
    """
    check_note(text := storable(text.strip()))
    if not (source.secret_kept if source else keep_secret):
        given, text = text, masked(home.models, text)
        if not source and text != given:
            raise InputError(REFUSED)
    records: list[Record] = []
    if source is None:
        now = home.stamp_turn()
        notes = Conversation(id=new_id(), started_at=now, updated_at=now, title=shorten(text, 60), source="notes")
        source = Turn(id=new_id(), conversation=notes.id, role="note", speaker=USER, text=text, said_at=now)
        records = [notes, source]
    with home.store.database.locked():
        learning = Learning(home, DICTATION, at_once=True)
        if not (ids := take_down(learning, source, text)):
            if MASK in text:
                raise InputError("A password, PIN or key is safer in a password manager, so I have not kept it.")
            raise InputError("There is nothing to remember in that. Give a sentence, such as “I live in Leeds”.")
        home.store.write([*records, *learning.changed.values()])
    return list(home.store.get_many(Fact, ids).values())


def take_down(learning: Learning, source: Turn, text: str) -> list[str]:
    """Add each statement of a note as it stands, unless it has been masked, and return the facts' ids."""
    found = dictated(text, learning.known.names(source.speaker))
    statements = [Statement(one, quote(one, text)) for one in found if MASK not in one]
    return [learning.add(source, statement).id for statement in statements]
