"""How far a forgetting reaches. Nothing here writes."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from assistant.core.profile import ProfileLine
from assistant.core.records import DialogueState, Fact, Failure, Record, Refinement, Tombstone, Turn
from assistant.language.sentences import sentences
from assistant.language.terms import fold, keywords
from assistant.memory.erasure.mentions import Phrase, Statement, prose
from assistant.memory.erasure.tombstones import buried

# A shorter sentence with no name in it, such as "Thanks a lot", gives nothing away.
_TELLING_STEMS = 3
# About as far back as a prompt reaches. A later reply could know a turn only by recalling it.
_TURNS_IN_VIEW = 40


@dataclass(frozen=True)
class Memory:
    """A store as it is, or as it would be after a merge."""

    records: Mapping[str, Record]
    """All but the turns, which may be too many to hold."""
    turns: Callable[[], Iterable[Turn]]

    def facts(self) -> list[Fact]:
        return [record for record in self.records.values() if isinstance(record, Fact)]


@dataclass
class Reach:
    gone: dict[str, Record] = field(default_factory=dict)
    dead: set[str] = field(default_factory=set)
    """The ids of `gone`, and of what a tombstone names."""
    spared: list[Fact] = field(default_factory=list)
    """Facts that lose every source, and have nothing to do with what is forgotten."""
    citing: list[Turn] = field(default_factory=list)
    """The surviving replies for which something was recalled."""

    def add(self, records: Iterable[Record]) -> None:
        for record in records:
            self.gone[record.id] = record
            self.dead.add(record.id)


def reach_of_request(
    memory: Memory, named: list[Record], phrase: Phrase | None, fetch: Callable[[Iterable[str]], Iterable[Turn]]
) -> Reach:
    """A turn that is named goes with all that was learned from it. One that only holds the matter spares the rest."""
    reach = Reach()
    reach.add(named)
    whole = {record.id for record in named if isinstance(record, Turn)}
    if phrase:
        reach.add(turn for turn in memory.turns() if phrase.found_in_record(turn))
        reach.add(record for record in memory.records.values() if phrase.found_in_record(record) and _erasable(record))
        reach.add(_paraphrases(memory, phrase.statement, reach.dead - whole))
    reach.add(_earlier_wordings(memory, [record for record in reach.gone.values() if isinstance(record, Fact)]))
    facts = [record for record in reach.gone.values() if isinstance(record, Fact) and not _derived(record)]
    reach.add(fetch({id for record in reach.gone.values() for id in _own_sources(memory, record)}))
    for fact in facts:
        reach.add(_restatements(memory, fact))
    _follow(memory, reach, whole)
    _sweep_turns(memory, reach, _secrets(reach, whole, phrase), facts)
    _follow(memory, reach, whole)
    return reach


def reach_of_tombstones(memory: Memory) -> Reach:
    """What was forgotten on one laptop, and whatever the other had derived from it."""
    stones = {record.target: record for record in memory.records.values() if isinstance(record, Tombstone)}
    reach = Reach(dead=stones.keys() - memory.records.keys())
    if not stones:
        return reach
    reach.add(record for record in memory.records.values() if record.portable and buried(record, stones))
    reach.add(turn for turn in memory.turns() if buried(turn, stones))
    _follow(memory, reach, reach.dead)
    secrets = _secrets(reach, reach.dead, None)
    for turn in memory.turns():
        if turn.recalled and turn.id not in reach.dead:
            if _echoes(turn, [secret for id in turn.recalled for secret in secrets.get(id, ())]):
                reach.add([turn])
            else:
                reach.citing.append(turn)
    _follow(memory, reach, reach.dead)
    return reach


def _own_sources(memory: Memory, record: Record) -> set[str]:
    """The turns in which it was said. A refined fact's are mostly its parents', and an inference was never said."""
    sources = set(getattr(record, "sources", ()))
    if isinstance(record, Fact) and _derived(record):
        inherited = [getattr(memory.records.get(id), "sources", ()) for id in record.parents]
        return set() if record.origin == "inferred" else sources.difference(*inherited)
    return sources


def _erasable(record: Record) -> bool:
    """A conversation whose title matches loses only its title."""
    return not hasattr(record, "title")


def _paraphrases(memory: Memory, said: Statement, turns: set[str]) -> list[Fact]:
    """The facts from those turns that put a statement differently, as "I am" for "I'm"."""
    drawn = [(fact, Statement.of(fact.text).stems) for fact in memory.facts() if turns.intersection(fact.sources)]
    return [
        fact
        for fact, stems in drawn
        if said.stems and (said.stems <= stems or 2 * len(said.stems & stems) > len(stems))
    ]


def _restatements(memory: Memory, forgotten: Fact) -> list[Fact]:
    """The facts from the same turns that hold all of a forgotten one."""
    stems, turns = Statement.of(forgotten.text).stems, set(forgotten.sources)
    siblings = [fact for fact in memory.facts() if turns.intersection(fact.sources)]
    return [fact for fact in siblings if stems and stems.issubset(keywords(fact.text))]


def _earlier_wordings(memory: Memory, facts: list[Fact]) -> list[Fact]:
    """What an edited or refined fact was made from, unless the part that is to go has been named."""
    found = {fact.id: fact for fact in facts}
    waiting = [fact for fact in facts if fact.origin != "inferred"]
    while waiting:
        fact = waiting.pop()
        parents = [parent for id in fact.parents if isinstance(parent := memory.records.get(id), Fact)]
        if not any(parent.id in found for parent in parents):
            stems = frozenset(keywords(fact.text))
            parents = [parent for parent in parents if Statement.of(parent.text).echoed_by(stems)] or parents
            found.update((parent.id, parent) for parent in parents)
            waiting += [parent for parent in parents if parent.origin != "inferred"]
    return list(found.values())


def _follow(memory: Memory, reach: Reach, whole: set[str]) -> None:
    """Add whatever can't stand without what has gone."""
    while fallen := [r for r in memory.records.values() if r.id not in reach.dead and _falls(r, reach.dead, whole)]:
        reach.add(fallen)
    stated = [fact for fact in memory.facts() if fact.id not in reach.dead and not _derived(fact)]
    reach.spared = [fact for fact in stated if fact.sources and reach.dead.issuperset(fact.sources)]


def _derived(fact: Fact) -> bool:
    return fact.origin != "stated" and bool(fact.parents)


def _falls(record: Record, dead: set[str], whole: set[str]) -> bool:
    match record:
        case Fact() if _derived(record):
            return not dead.isdisjoint(record.parents)
        case Fact():
            return bool(record.sources) and whole.issuperset(record.sources)
        case Refinement():
            return not dead.isdisjoint((*record.inputs, *record.outputs, *record.retired))
        case ProfileLine():
            return not dead.isdisjoint(record.facts)
        case Failure():
            return record.subject in dead
        case DialogueState():
            return record.conversation in dead or not dead.isdisjoint(prose(record))
    return not dead.isdisjoint(getattr(record, "sources", ()))


def _secrets(reach: Reach, whole: set[str], phrase: Phrase | None) -> dict[str, list[Statement]]:
    """For each turn and fact that goes, the statements in it that no reply may repeat."""
    secrets: dict[str, list[Statement]] = defaultdict(list)
    known = frozenset(keywords(" ".join(fact.text for fact in reach.spared)))
    for record in reach.gone.values():
        if isinstance(record, Fact) and record.origin != "inferred":
            for id in (record.id, *record.sources):
                secrets[id].append(Statement.of(record.text, known))
        elif isinstance(record, Turn):
            said = [s for s in sentences(record.text) if record.id in whole or (phrase and phrase.found_in(s))]
            statements = [Statement.of(sentence, known) for sentence in said]
            secrets[record.id] += [s for s in statements if s.names or len(s.stems) >= _TELLING_STEMS]
    return secrets


def _sweep_turns(memory: Memory, reach: Reach, secrets: dict[str, list[Statement]], facts: list[Fact]) -> None:
    """Add the replies that repeat a secret, and the repeats of a fact that no job has read yet."""
    seen_from: dict[tuple[str, int], list[Turn]] = defaultdict(list)
    for record in reach.gone.values():
        if isinstance(record, Turn) and record.role != "assistant" and record.conversation not in reach.dead:
            for step in range(1, _TURNS_IN_VIEW + 1):
                seen_from[record.conversation, record.position + step].append(record)
    told = [Statement.of(fact.text) for fact in facts]
    for turn in memory.turns():
        if turn.id in reach.dead:
            continue
        earlier = seen_from.get((turn.conversation, turn.position), [])
        if _repeats(turn, earlier, secrets, told) if turn.role == "assistant" else _says_again(turn, facts):
            reach.add([turn])
        elif turn.recalled:
            reach.citing.append(turn)


def _repeats(reply: Turn, earlier: list[Turn], secrets: dict[str, list[Statement]], told: list[Statement]) -> bool:
    answered = [s for turn in earlier if turn.position == reply.position - 1 for s in secrets.get(turn.id, ())]
    # In the reply to the very message, any one word of it is telling.
    in_view = [s for id in (*reply.recalled, *(turn.id for turn in earlier)) for s in secrets.get(id, ())]
    return _echoes(reply, [*in_view, *(Statement(s.stems, s.stems) for s in answered)]) or any(
        statement.told_to_user_in(reply.text) for statement in told
    )


def _echoes(reply: Turn, statements: list[Statement]) -> bool:
    stems = frozenset(keywords(reply.text) if statements else ())
    return any(statement.echoed_by(stems) for statement in statements)


def _says_again(turn: Turn, facts: list[Fact]) -> bool:
    if not facts or "extract" not in turn.pending:
        return False
    folded = fold(turn.text)
    wordings = [fold(fact.text).rstrip(".!") for fact in facts if fact.speaker == turn.speaker]
    held = {wording for wording in wordings if wording in folded}
    return bool(held) and any(sentence.rstrip(".!") in held for sentence in sentences(folded))
