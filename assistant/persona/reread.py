"""Reading old turns again with a better reader. Whatever the user has had a say in stays as they left it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from assistant.core.errors import KithError
from assistant.core.records import READ_AGAIN, DialogueState, Fact, Marker, Refinement, Turn, derived_id
from assistant.language.dates import undated
from assistant.language.terms import keywords, term_set, words
from assistant.memory.erasure.survivors import REASON_FORGOTTEN
from assistant.memory.home import Home
from assistant.persona.history import retire
from assistant.persona.learn import Learning, Statement
from assistant.persona.readers import DICTATION, best_reader, improves_on, worse_than

_READER, _MODEL = "reader", "reader-model"
_TURNS_PER_WRITE = 2000
_SAYS_THE_SAME = 0.5


class EarlierReading:
    """The facts that were drawn from a turn before. False if there are none."""

    def __init__(self, home: Home, turn: Turn) -> None:
        self._home, self._turn = home, turn
        self._facts = drawn_from(home, turn.id)
        self.decisions: list[Refinement] = []

    def __bool__(self) -> bool:
        return bool(self._facts)

    def give_way(self, learning: Learning, found: Sequence[Statement]) -> list[Statement]:
        """Withdraw the facts that the new reading replaces, and return those of its statements that are to be added."""
        if not self._facts:
            return list(found)
        settled, dictated = _settled_by_user(self._home), self._turn.role == "note"
        theirs = [
            f for f in self._facts if dictated or f.reader == DICTATION or f.id in settled or f.pinned or f.edited
        ]
        wanted = [one for one in found if not any(self._alike(fact.text, one.text) for fact in theirs)]
        dropped = []
        for fact in (fact for fact in self._facts if fact.status != "retracted"):
            if fact in theirs or (fact.status == "current" and self._stands(fact, wanted)):
                learning.describe_again(fact)
                fact = learning.changed.get(fact.id, fact)
                # Left with a worse reader's name, it would have its turn queued again without end.
                if fact.reader != DICTATION and (dictated or improves_on(learning.reader, fact.reader)):
                    learning.put([replace(fact, reader=learning.reader)])
            elif len(fact.sources) > 1:
                learning.put([replace(fact, sources=tuple(id for id in fact.sources if id != self._turn.id))])
            else:
                dropped.append(fact)
        self._withdraw(learning, dropped)
        return wanted

    def _stands(self, fact: Fact, found: Sequence[Statement]) -> bool:
        """It was found again; or nothing was, and it is word for word what the user said."""
        spelled = words(undated(fact.text))
        if found:
            return any(words(one.text) == spelled for one in found)
        return fact.speaker == self._turn.speaker != "assistant" and words(self._turn.text) == spelled

    def _alike(self, fact: str, other: str) -> bool:
        if not self._home.models.has("nli"):
            # Erring towards alike leaves standing whatever the user has settled.
            return not term_set(undated(fact)).isdisjoint(keywords(other))
        verdicts = self._home.models.nli().judge([(undated(fact), other), (other, undated(fact))])
        return max(verdict.entailment for verdict in verdicts) >= _SAYS_THE_SAME

    def _withdraw(self, learning: Learning, facts: Sequence[Fact]) -> None:
        now = self._home.stamp()
        learning.put(retire(self._home, facts, "retracted", READ_AGAIN, now))
        if current := tuple(fact.id for fact in facts if fact.status == "current"):
            id = derived_id("reread", *current)
            decision = Refinement(
                id=id,
                strategy="removal",
                inputs=current,
                retired=current,
                rationale=READ_AGAIN,
                made_at=now,
                updated_at=now,
            )
            self.decisions.append(decision)


def waiting(home: Home) -> int:
    """1 if the reader may have improved. Whether it has is known only after the model's trials."""
    with suppress(KithError):
        changed = home.store.marker(_MODEL) != _chat_name(home) and home.store.count(Turn) > 0
        return int(changed or bool(_outdated(home, home.store.marker(_READER))))
    return 0


def step(home: Home) -> int:
    """Queue what a worse reader has read: every turn, or those whose facts came from another machine."""
    if not waiting(home):
        return 0
    reader, before = best_reader(home.models), home.store.marker(_READER) or ""
    if improves_on(reader, before):
        queue_all(home)
    _queue(home, iter(home.store.get_many(Turn, _outdated(home, reader)).values()))
    marks = {_READER: reader, _MODEL: _chat_name(home)}
    home.store.write(Marker(id=f"marker:{name}", value=value) for name, value in marks.items())
    return 1


def queue_all(home: Home) -> int:
    """Mark every message for reading, and return how many were not marked already."""
    read = {id for fact in home.store.all(Fact) if fact.reader != DICTATION for id in _sources(fact)}
    private = _in_users_own_dialogues(home)
    return _queue(
        home,
        (
            turn
            for turn in home.store.stream(Turn)
            if turn.id in read or (turn.role == "user" and not turn.unread and turn.conversation not in private)
        ),
    )


def _queue(home: Home, turns: Iterator[Turn]) -> int:
    count, unmarked = 0, (turn for turn in turns if "extract" not in turn.pending)
    while batch := list(islice(unmarked, _TURNS_PER_WRITE)):
        home.store.write([replace(turn, pending=(*turn.pending, "extract")) for turn in batch], unchanged=batch)
        count += len(batch)
    return count


def _outdated(home: Home, reader: str | None) -> set[str]:
    """The turns with facts that a worse reader drew, and which are not queued."""
    if not reader:
        return set()

    facts = home.store.grouped(Fact, _reader_of, worse_than(reader))
    turns = home.store.get_many(Turn, [id for fact in facts for id in fact.sources])
    return {id for id, turn in turns.items() if "extract" not in turn.pending}


def _reader_of(fact: Fact) -> list[str]:
    return [fact.reader] if fact.status == "current" and _sources(fact) else []


def drawn_from(home: Home, turn: str) -> list[Fact]:
    """The facts that were drawn from a turn, given its id."""
    return home.store.grouped(Fact, _sources, [turn])


def _sources(fact: Fact) -> tuple[str, ...]:
    return fact.sources if fact.origin != "inferred" else ()


def _settled_by_user(home: Home) -> set[str]:
    decisions = home.store.having(Refinement, _is_the_users)
    # What ended these has been forgotten, so nothing would end them a second time.
    past = {fact.id for fact in home.store.having(Fact, _is_unexplained)}
    return past | {id for decision in decisions for id in (*decision.inputs, *decision.outputs)}


def _is_the_users(decision: Refinement) -> bool:
    return decision.by == "user" or decision.undone


def _is_unexplained(fact: Fact) -> bool:
    return fact.reason == REASON_FORGOTTEN


def _in_users_own_dialogues(home: Home) -> set[str]:
    """Such a dialogue can forbid learning, and format 1 did not note on a turn that it had."""
    names = {path.stem for path in home.folder.glob("dialogues/*.toml")}
    return {one.conversation for one in home.store.all(DialogueState) if names & {*one.values.get("selections", ())}}


def _chat_name(home: Home) -> str:
    name = home.models.chat().name if home.models.has("chat") else ""
    return name if home.models.has("nli") else f"{name}, unchecked"
