"""How far a forgetting reaches. Nothing here writes."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property

from assistant.core.profile import ProfileLine
from assistant.core.records import (
    Conversation,
    DialogueState,
    Fact,
    Failure,
    Marker,
    Record,
    Refinement,
    Tombstone,
    Turn,
)
from assistant.core.tasks import TraitCues
from assistant.language.terms import keywords
from assistant.memory.erasure.echoes import Echoes
from assistant.memory.erasure.lookup import turns_with
from assistant.memory.erasure.mentions import Phrase, Telltale, erasable_by, holds, prose
from assistant.memory.erasure.tombstones import buried, cut_from, was_trimmed
from assistant.memory.erasure.trimming import gist, holding, parts_of, still_tells, telling, without
from assistant.memory.store import Store


@dataclass(frozen=True)
class StoreView:
    """A store as it is, or as it would be after a merge."""

    records: Mapping[str, Record]
    """All but the turns, which may be too many to hold."""

    @cached_property
    def facts(self) -> list[Fact]:
        return [record for record in self.records.values() if isinstance(record, Fact)]

    @cached_property
    def drawn_from(self) -> Mapping[str, list[Fact]]:
        """For each turn, the facts that name it as a source."""
        found = defaultdict(list)
        for fact in self.facts:
            for id in fact.sources:
                found[id].append(fact)
        return dict(found)

    @cached_property
    def dependants(self) -> list[Record]:
        """The records that can rest on others."""
        return [r for r in self.records.values() if not isinstance(r, Conversation | Tombstone | Marker)]

    def siblings(self, turns: Iterable[str]) -> list[Fact]:
        return list({fact.id: fact for id in turns for fact in self.drawn_from.get(id, ())}.values())

    def telling(self, turn: Turn, made: Record) -> list[str]:
        """The statements of a turn from which a fact or a task was made."""
        others = [fact.text for fact in self.siblings([turn.id]) if fact.id != made.id and not _derived(fact)]
        text = getattr(made, "text", None) or " ".join(prose(made))
        return telling(parts_of(replace(turn, attachment="")), text, others)


@dataclass
class Reach:
    gone: dict[str, Record] = field(default_factory=dict)
    dead: set[str] = field(default_factory=set)
    """The ids of `gone`, and of what a tombstone names."""
    whole: set[str] = field(default_factory=set)
    """The ids of the turns that were named, and go with all that was made of them."""
    turns: dict[str, Turn] = field(default_factory=dict)
    cuts: dict[str, set[str]] = field(default_factory=dict)
    """The turns from which statements were picked out, as they were, and the gists of those statements."""
    trimmed: dict[str, Turn] = field(default_factory=dict)
    """What is left of those that stay."""
    spared: list[Fact] = field(default_factory=list)
    """Facts that lose every source, and have nothing to do with what is forgotten."""
    citing: list[Turn] = field(default_factory=list)
    """The surviving replies for which something was recalled."""

    def add(self, records: Iterable[Record]) -> None:
        for record in records:
            self.gone[record.id] = record
            self.dead.add(record.id)
            self.trimmed.pop(record.id, None)

    def cut(self, turn: Turn, gists: Iterable[str]) -> None:
        """A reply goes whole, since the rest of it may say the same in other words."""
        self.turns[turn.id] = turn
        self.cuts.setdefault(turn.id, set()).update(gists)
        if turn.id not in self.dead and turn.role != "assistant" and (rest := without(turn, self.cuts[turn.id])):
            self.trimmed[turn.id] = rest
        else:
            self.add([turn])

    def parts_cut(self, turn: Turn) -> list[str]:
        return [part for part in parts_of(turn) if gist(part) in self.cuts.get(turn.id, ())]

    def lost(self) -> list[tuple[Turn, list[str]]]:
        """Each turn that loses anything, as it was, with the statements that go."""
        whole = [(turn, parts_of(turn)) for turn in self.gone.values() if isinstance(turn, Turn)]
        return whole + [(self.turns[id], self.parts_cut(self.turns[id])) for id in self.trimmed]

    def backs(self, source: str, fact: Fact) -> bool:
        """Whether a turn can still be a fact's source."""
        rest = self.trimmed.get(source)
        return source not in self.dead and (rest is None or _derived(fact) or still_tells(rest, fact))


def reach_of_request(
    store: Store,
    memory: StoreView,
    named: Sequence[Record],
    phrases: Sequence[Phrase],
    also: Sequence[tuple[Record, str]] = (),
    unticked: Set[str] = frozenset(),
) -> Reach:
    """A turn that is named goes with all that was learned from it. Any other loses only what holds the matter.

    `also` are more records, or the gists of statements in them, that go without taking their sources. The replies
    `unticked` stay, even if they repeat one of those.
    """
    whole = {record.id for record in named if isinstance(record, Turn)}
    reach = Reach(whole=whole)
    reach.add(named)
    for turn in turns_with(store, [phrase.clue for phrase in phrases]):
        _cut_phrases(reach, turn, phrases)
    reach.add(record for record in memory.records.values() if erasable_by(record, phrases))
    for phrase in phrases:
        reach.add(_paraphrases(memory, phrase, reach.cuts.keys() - whole))
    reach.add(_earlier_wordings(memory, [record for record in reach.gone.values() if isinstance(record, Fact)]))
    made = [record for record in reach.gone.values() if _own_sources(memory, record)]
    _cut_sources(store, memory, reach, made)
    facts = [record for record in reach.gone.values() if isinstance(record, Fact) and not _derived(record)]
    for fact in facts:
        reach.add(_restatements(memory, fact))
    for record, part in also:
        if part and isinstance(record, Turn):
            reach.cut(record, [part])
        else:
            reach.add([record])
    reach.add(_earlier_wordings(memory, [record for record, _ in also if isinstance(record, Fact)]))
    _follow(memory, reach, whole)
    echoes = _echoes(reach, whole, made)
    for turn, said in echoes.sweep(store, facts, reach.dead, reach.citing):
        if turn.id in unticked:
            reach.citing.append(turn)
        else:
            reach.cut(turn, said)
    _follow(memory, reach, whole)
    return reach


def reach_of_tombstones(memory: StoreView, turns: Callable[[], Iterable[Turn]]) -> Reach:
    """What was forgotten on one laptop, and whatever the other had derived from it."""
    stones = {record.target: record for record in memory.records.values() if isinstance(record, Tombstone)}
    reach = Reach(dead=stones.keys() - memory.records.keys())
    if not stones:
        return reach
    reach.add(record for record in memory.records.values() if record.portable and buried(record, stones))
    for turn in turns():
        if buried(turn, stones):
            reach.add([turn])
        elif was_trimmed(turn.id, stones):
            reach.cut(turn, cut_from(turn, stones))
    _follow(memory, reach, None)
    echoes = _echoes(reach, reach.dead, ())
    for turn in turns():
        if turn.recalled and turn.id not in reach.dead:
            if echoes.recalled_in(turn):
                reach.add([turn])
            else:
                reach.citing.append(turn)
    _follow(memory, reach, None)
    return reach


def _cut_phrases(reach: Reach, turn: Turn, phrases: Sequence[Phrase]) -> None:
    if erasable_by(turn, phrases):
        reach.cut(turn, (gist(part) for phrase in phrases for part in holding(parts_of(turn), phrase)))
        # It is the speaker's name, or the file's.
        if (rest := reach.trimmed.get(turn.id)) and erasable_by(rest, phrases):
            reach.add([turn])
    elif holds(turn.external_id, phrases) or holds(turn.external_conversation, phrases):
        reach.citing.append(turn)


def _cut_sources(store: Store, memory: StoreView, reach: Reach, made: Sequence[Record]) -> None:
    """Take out of each turn the statements that some facts and tasks were made from."""
    wanted = defaultdict[str, list[Record]](list)
    for record in made:
        for id in _own_sources(memory, record):
            wanted[id].append(record)
    for turn in store.get_many(Turn, wanted).values():
        parts = [part for record in wanted[turn.id] for part in memory.telling(turn, record)]
        if parts or turn.id in reach.cuts:
            reach.cut(turn, map(gist, parts))
        else:
            # It has no word in common with what was made of it, like the "yes" that answers a question.
            reach.add([turn])


def _own_sources(memory: StoreView, record: Record) -> set[str]:
    """The turns in which it was said. A refined fact's are mostly its parents', and an inference was never said."""
    sources = set(getattr(record, "sources", ()))
    if isinstance(record, Fact) and _derived(record):
        inherited = [getattr(memory.records.get(id), "sources", ()) for id in record.parents]
        return set() if record.origin == "inferred" else sources.difference(*inherited)
    return sources


def _paraphrases(memory: StoreView, phrase: Phrase, turns: Iterable[str]) -> list[Fact]:
    """The facts from those turns that put a statement differently, as "I am" for "I'm"."""
    said = phrase.statement
    drawn = [(fact, Telltale.of(fact.text)) for fact in memory.siblings(turns)] if phrase.length > 1 else []
    return [
        fact
        for fact, its in drawn
        if (shared := said.shared_with(its)) and (shared == said.stems or 2 * len(shared) > len(its.stems))
    ]


def _restatements(memory: StoreView, forgotten: Fact) -> list[Fact]:
    """The facts from the same turns that hold all of a forgotten one."""
    said = Telltale.of(forgotten.text)
    siblings = memory.siblings(forgotten.sources) if said.stems else []
    return [fact for fact in siblings if said.shared_with(Telltale.whole(fact.text)) == said.stems]


def _earlier_wordings(memory: StoreView, facts: list[Fact]) -> list[Fact]:
    """What an edited or refined fact was made from, unless the part that is to go has been named."""
    found = {fact.id: fact for fact in facts}
    waiting = [fact for fact in facts if fact.origin != "inferred"]
    while waiting:
        fact = waiting.pop()
        parents = [parent for id in fact.parents if isinstance(parent := memory.records.get(id), Fact)]
        if not any(parent.id in found for parent in parents):
            said = Telltale.whole(fact.text)
            parents = [parent for parent in parents if Telltale.of(parent.text).echoed_by(said)] or parents
            found.update((parent.id, parent) for parent in parents)
            waiting += [parent for parent in parents if parent.origin != "inferred"]
    return list(found.values())


def _follow(memory: StoreView, reach: Reach, whole: set[str] | None) -> None:
    """Add whatever can't stand without what has gone.

    All that was made of the turns `whole` goes with them. In a merge, so do the facts of any turn or statement that
    has gone: one that was meant to stay has another source by now.
    """
    while fallen := [r for r in memory.dependants if r.id not in reach.dead and _falls(r, reach, whole)]:
        reach.add(fallen)
    touched = memory.siblings([*reach.dead, *reach.trimmed])
    reach.spared = [fact for fact in touched if fact.id not in reach.dead and _unsourced(fact, reach)]


def _unsourced(fact: Fact, reach: Reach) -> bool:
    return bool(fact.sources) and not _derived(fact) and not any(reach.backs(id, fact) for id in fact.sources)


def _derived(fact: Fact) -> bool:
    return fact.origin != "stated" and bool(fact.parents)


def _falls(record: Record, reach: Reach, whole: set[str] | None) -> bool:
    dead = reach.dead
    match record:
        case Fact() if _derived(record):
            # A disambiguated fact holds words from the turns that led up to it.
            lent = record.fragment[:-1] if record.origin == "refined" and len(record.parents) == 1 else ()
            return not (dead.isdisjoint((*record.parents, *lent)) and reach.trimmed.keys().isdisjoint(lent))
        case Fact():
            return (
                _unsourced(record, reach)
                if whole is None
                else bool(record.sources) and whole.issuperset(record.sources)
            )
        case Refinement():
            return not dead.isdisjoint((*record.inputs, *record.outputs, *record.retired))
        case ProfileLine():
            return not dead.isdisjoint(record.facts)
        case Failure():
            return record.subject in dead or record.subject in reach.trimmed
        case DialogueState():
            return record.conversation in dead or not dead.isdisjoint(prose(record))
        case TraitCues():
            return not dead.isdisjoint(record.sources)
    # A task outlives a turn that went for another's sake. One that was forgotten elsewhere has its own tombstone.
    return whole is not None and not whole.isdisjoint(getattr(record, "sources", ()))


def _echoes(reach: Reach, whole: set[str], made: Sequence[Record]) -> Echoes:
    echoes = Echoes(frozenset(keywords(" ".join(fact.text for fact in reach.spared))))
    for record in reach.gone.values():
        if isinstance(record, Fact) and record.origin != "inferred":
            echoes.watch_for(record)
    for record in made:
        if not isinstance(record, Fact):
            echoes.watch_for(record)
    for turn, parts in reach.lost():
        said = parts if turn.id in whole else reach.parts_cut(turn)
        echoes.watch_after(turn, said, in_view=turn.conversation not in reach.dead)
    return echoes
