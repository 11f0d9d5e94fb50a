"""The `extract` job: a gate chooses what is worth reading, and the best reader that the models allow reads it."""

from collections.abc import Sequence

from assistant.core.records import ASSISTANT, Fact, Record, Turn
from assistant.core.text import shorten
from assistant.language.sentences import sentences, statements
from assistant.memory.home import Home
from assistant.memory.neighbours import said_next_to, turns_before
from assistant.persona import own_words
from assistant.persona.amending import amended
from assistant.persona.describing import is_limit
from assistant.persona.gate import GAME_TURNS, SURELY_TELLS, news_in, worth_reading
from assistant.persona.learn import Learning, Statement
from assistant.persona.people import mentioned
from assistant.persona.readers import DICTATION, SENTENCES, best_reader
from assistant.persona.reading import ToRead, leans_on_context, read
from assistant.persona.refine import replace_outright
from assistant.persona.remember import take_down
from assistant.persona.reread import EarlierReading
from assistant.persona.secrets import holds_secret, masked

# Each word of context is read again with every message, and more of it tempts the model to repeat old facts.
_CONTEXT_CHARS = 200
_PEOPLE_SHOWN = 3
_CHATTER = 0.75


def extract_facts(home: Home, records: Sequence[Record]) -> None:
    """Read turns, and describe facts that were stored without waiting for the model.

    Each turn that cost a reading is committed by itself, so that a keystroke wastes one at most.
    """
    passed_over = []
    for turn in sorted((record for record in records if isinstance(record, Turn)), key=lambda turn: turn.order):
        if turn.role == "note":
            learning, former = Learning(home, DICTATION), EarlierReading(home, turn)
            former.give_way(learning, ()) if former else take_down(learning, turn, masked(home.models, turn.text))
            _commit(home, learning, [turn])
        elif not _read_turn(home, turn):
            passed_over.append(turn.id)
    if facts := [record for record in records if isinstance(record, Fact)]:
        learning = Learning(home, DICTATION)
        for fact in home.store.get_many(Fact, [fact.id for fact in facts]).values():
            learning.describe_again(fact)
        _commit(home, learning, facts)
    home.store.unmark("extract", passed_over)


def _read_turn(home: Home, turn: Turn) -> bool:
    """False if there was nothing to do. Kith's own replies are never read: what it says of itself is no fact."""
    skipped = turn.speaker == ASSISTANT or turn.unread
    earlier = [] if skipped else turns_before(home, turn, 2 * GAME_TURNS)
    pieces = [] if skipped else worth_reading(home.models, turn, earlier)
    former = EarlierReading(home, turn)
    if not (pieces or former):
        return False
    reader = best_reader(home.models)
    learning = Learning(home, reader)
    found = [
        Statement(fact, own_words.quote(fact, piece))
        for piece in (_without_secrets(home, one) for one in pieces)
        for fact in (_facts_in(home, reader, _passage(home, piece, turn, earlier, learning)) if piece else ())
        if not holds_secret(home.models, fact)
    ]
    may_amend = pieces and reader != SENTENCES and not holds_secret(home.models, turn.text)
    if amendment := amended(home, turn, learning.known) if may_amend else None:
        others = [one for one in found if not amendment.covers(one.text)]
        found = [Statement(amendment.text, own_words.quote(amendment.text, turn.text)), *others]
    added = {
        statement.text: learning.add(turn, statement, [one.id for one in earlier[-2:]])
        for statement in former.give_way(learning, found)
    }
    _commit(home, learning, [turn], former.decisions)
    if amendment and amendment.plain and amendment.text in added:
        replace_outright(home, amendment.was, added[amendment.text])
    return True


def _facts_in(home: Home, reader: str, passage: ToRead) -> list[str]:
    models = home.models
    if reader == SENTENCES:
        return own_words.kept(models, passage.message)
    facts = read(models, passage, surely_tells=news_in(models, passage.message) >= SURELY_TELLS)
    kinds = models.classify("messages", facts)
    facts = [fact for fact, kind in zip(facts, kinds, strict=True) if kind["nothing"] < _CHATTER]
    # A limit that the model has passed over is better kept in the user's own words than lost.
    if any(is_limit(models, *pair) for pair in zip(facts, models.classify("facts", facts), strict=True)):
        return facts
    return facts + own_words.limits(models, passage.message)


def _passage(home: Home, piece: str, turn: Turn, earlier: Sequence[Turn], learning: Learning) -> ToRead:
    before = []
    if leans_on_context(piece) and (last := said_next_to(home, turn)):
        before.append(shorten(last.text, _CONTEXT_CHARS))
    if earlier and earlier[-1].speaker != turn.speaker and earlier[-1].text.rstrip().endswith("?"):
        before.append(f'I was asked: "{shorten(sentences(earlier[-1].text)[-1], _CONTEXT_CHARS)}"')
    context = " ".join(one for one in before if not holds_secret(home.models, one))
    said = f"{context} {piece}"
    people = [one.introduction for one in mentioned(learning.known.people(turn.speaker, said), said)]
    return ToRead(piece, context, list(filter(None, people))[:_PEOPLE_SHOWN])


def _without_secrets(home: Home, piece: str) -> str:
    if not holds_secret(home.models, piece):
        return piece
    return " ".join(part for part in statements(piece) if not holds_secret(home.models, part))


def _commit(home: Home, learning: Learning, done: Sequence[Record], also: Sequence[Record] = ()) -> None:
    finished = ("extract", [record.id for record in done])
    # Part of a turn may have been forgotten while it was being read.
    read = [*learning.relied_on, *(record for record in done if isinstance(record, Turn))]
    home.store.write([*learning.changed.values(), *also], done=finished, unchanged=read)
