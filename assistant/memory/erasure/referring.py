"""What is only likely to be meant: a person's other names, and the statements that lean on a forgotten one."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from assistant.core.models import Labels
from assistant.core.records import Fact, Record, Turn, derived_id
from assistant.language.person import is_common_word
from assistant.language.terms import fold, keywords, words
from assistant.memory.erasure.lookup import turns_after, turns_with
from assistant.memory.erasure.mentions import Phrase, erasable_by, prose
from assistant.memory.erasure.reach import Reach, StoreView
from assistant.memory.erasure.trimming import gist, holding, parts_of, telling
from assistant.memory.home import Home

# "She" is taken to mean the same person until someone else is brought up, or this many statements have passed her by.
_PATIENCE = 3
# The turns that are read on from each mention.
_TURNS_READ = 12
# A probability at which a statement is worth showing as likely, or worth searching for another name.
_REFERS, _MAY_NAME = 0.5, 0.25
# NLI gave true nicknames at least 0.94, and the other names in their sentences at most 0.79.
_IS_CALLED = 0.85
# It gave the names of people and pets at least 0.93, and those of places, firms and drugs at most 0.84.
_IS_A_BEING = 0.88
_STATEMENTS_JUDGED = 3
_CAPITALISED = re.compile(r"\b[^\W\d_a-z][^\W\d_]+(?:[ -][^\W\d_a-z][^\W\d_]+)*")


@dataclass(frozen=True)
class Likely:
    """Something that goes unless it is unticked."""

    id: str
    text: str
    reason: str
    record: Record = field(repr=False)
    gist: str = field(default="", repr=False)
    """That of one statement of a turn. Empty for a whole record."""


@dataclass(frozen=True)
class Subject:
    """Whom or what a request names, going by the facts about people."""

    certain: tuple[str, ...] = ()
    """The words that mean it wherever they are."""
    likely: tuple[str, ...] = ()
    """Its other names, and what it is to the user."""
    facts: tuple[Fact, ...] = ()
    others: tuple[Fact, ...] = ()
    """The facts about other people."""


def subject_of(memory: StoreView, matching: str | None, person: str | None) -> Subject:
    """`person` is an id. A name or a relation that two people share is never certain to mean one of them."""
    about = [fact for fact in memory.facts if fact.person]
    called: dict[str, set[str]] = defaultdict(set)
    for fact in about:
        for label in (*fact.person_name.split(), fact.person_name, fact.person_role):
            called[fold(label)].add(fact.person)
    named = called.get(fold(matching.strip()), set()) if matching else set()
    meant = {person} if person else named
    facts = [fact for fact in about if fact.person in meant]
    names = [name for fact in facts if fact.person_name for name in (fact.person_name, fact.person_name.split()[0])]
    roles = [f"my {fact.person_role}" for fact in facts if fact.person_role and called[fold(fact.person_role)] <= meant]
    certain = [matching] * (matching is not None) + [name for name in names if person and called[fold(name)] <= meant]
    likely = [label for label in (*names, *roles) if fold(label) not in {fold(one or "") for one in certain}]
    return Subject(
        tuple(one for one in dict.fromkeys(certain) if one is not None),
        tuple(dict.fromkeys(likely)),
        tuple(facts),
        tuple(fact for fact in about if fact.person not in meant),
    )


class Referring:
    """Reads on from what is certain to go. The examples say what leans back, and NLI checks a name."""

    def __init__(self, home: Home, memory: StoreView, certain: Reach, subject: Subject) -> None:
        self._store, self._models, self._memory = home.store, home.models, memory
        self._certain, self._subject = certain, subject
        self._found: dict[str, Likely] = {}
        self._labels: dict[str, Labels] = {}
        self._names = {fold(name): name for name in (*subject.certain, *subject.likely)}
        self._is_person: bool | None = True if subject.facts else None if subject.certain else False
        self._mentions: list[tuple[Turn, str]] = []
        """The statements that hold one of the subject's names."""

    @property
    def other_names(self) -> list[str]:
        return [name for name in self._names.values() if name not in self._subject.certain]

    def likely(self) -> list[Likely]:
        certain, phrases = self._certain, [Phrase(name) for name in self._subject.certain]
        starts = [(turn, part) for turn in certain.turns.values() for part in certain.parts_cut(turn)]
        starts = [(turn, part) for turn, part in starts if turn.id not in certain.whole]
        self._mentions = [(turn, part) for turn, part in starts if any(one.found_in(part) for one in phrases)]
        for fact in self._subject.facts:
            starts += self._note_fact(fact)
        names = list(self._subject.likely)
        while starts or names:
            for name in names:
                starts += self._holding(name)
            names, starts = self._read_on(starts), []
        self._note_facts_drawn()
        return sorted(self._found.values(), key=_order)

    def _note(self, record: Record, reason: str, part: str = "") -> bool:
        """False if it goes anyway."""
        said = gist(part) if getattr(record, "role", "") != "assistant" else ""
        id = derived_id("part", record.id, said) if said else record.id
        if record.id in self._certain.dead or said in self._certain.cuts.get(record.id, ()) or id in self._found:
            return False
        self._found[id] = Likely(id, part if said else next(prose(record), ""), reason, record, said)
        return True

    def _note_fact(self, fact: Fact) -> list[tuple[Turn, str]]:
        reason = f"about {fact.person_name or f'your {fact.person_role}'}"
        if fact.origin == "inferred" or not self._note(fact, reason):
            return []
        said = [(turn, part) for turn in self._sources([fact]) for part in self._memory.telling(turn, fact)]
        return [(turn, part) for turn, part in said if self._note(turn, reason, part)]

    def _holding(self, name: str) -> list[tuple[Turn, str]]:
        """All that holds another name, except where it is known to be someone else's."""
        phrase, reason, found = Phrase(name), f"says “{name}”", []
        theirs = [
            fact for fact in self._subject.others if phrase.found_in(f"{fact.person_name}, my {fact.person_role}")
        ]
        taken = {
            (turn.id, part)
            for turn in self._sources(theirs)
            for fact in theirs
            if turn.id in fact.sources
            for part in self._memory.telling(turn, fact)
        }
        for record in self._memory.records.values():
            if erasable_by(record, [phrase]) and record.portable and record not in theirs and not _rests(record):
                self._note(record, reason)
        for turn in turns_with(self._store, [phrase.clue]):
            parts = holding(parts_of(turn), phrase) if erasable_by(turn, [phrase]) else []
            found += [(turn, part) for part in parts if (turn.id, part) not in taken and self._note(turn, reason, part)]
        self._mentions += found
        return found

    def _read_on(self, starts: Sequence[tuple[Turn, str]]) -> list[str]:
        """Note what leans on some statements, and return the new names that it gives the person."""
        turns = {turn.id: turn for turn, _ in starts}
        talks = [turn for turn in turns.values() if turn.role != "document"]
        later = {(t.conversation, t.position): t for t in turns_after(self._store, talks, _TURNS_READ)}
        mentions, names = {(turn.id, part) for turn, part in self._mentions}, list[str]()
        begun = {(turn.id, part) for turn, part in starts}
        parts = {id: parts_of(turn) for id, turn in turns.items()}
        for turn, part in starts:
            named, after = (turn.id, part) in mentions, _following(turn, parts[turn.id], part, later)
            if named and turn.role != "assistant":
                names += self._other_names(part, part)
            passed, context = 0, part
            for other, said in after:
                if (
                    (other.id, said) in begun
                    or other.id in self._certain.whole
                    or passed >= (_PATIENCE if named else 1)
                ):
                    break
                labels, replying = self._label(said), other.role == "assistant"
                if named and labels.of("person", "naming") >= _REFERS and self._person():
                    self._note(other, "same person?", said)
                    names += [] if replying else self._other_names(f"{context} {said}", said)
                    passed, context = 0, f"{part} {said}"
                elif replying:
                    continue
                elif not passed and labels["thing"] >= _REFERS:
                    self._note(other, "same matter?", said)
                else:
                    passed += _PATIENCE if labels.best == "other" else 1
        return names

    def _label(self, said: str) -> Labels:
        if said not in self._labels:
            [self._labels[said]] = self._models.classify("references", [said])
        return self._labels[said]

    def _person(self) -> bool:
        """Whether the words that were asked for are someone's name. "She" never means Madrid."""
        if self._is_person is None:
            name, said = self._subject.certain[0], [part for _, part in self._mentions[:_STATEMENTS_JUDGED]]
            self._is_person = any(name.title() in part for part in said) or not all(map(is_common_word, words(name)))
            if self._is_person and self._models.has("nli"):
                claims = [(one, f"{name.title()} is {kind}.") for one in said for kind in ("a person", "an animal")]
                self._is_person = any(v.entailment >= _IS_A_BEING for v in self._models.nli().judge(claims))
        return self._is_person

    def _other_names(self, context: str, said: str) -> list[str]:
        found = [name for name in _CAPITALISED.findall(said) if name.istitle() and keywords(name)]
        found = [n for n in found if fold(n) not in self._names and not (said.startswith(n) and is_common_word(n))]
        known = next((name for name in self._names.values() if Phrase(name).found_in(context)), "")
        if not (found and known and self._label(said)["naming"] >= _MAY_NAME and self._person()):
            return []
        if self._models.has("nli"):
            verdicts = self._models.nli().judge([(context, f"{known} is called {name}.") for name in found])
            found = [name for name, verdict in zip(found, verdicts, strict=True) if verdict.entailment >= _IS_CALLED]
        elif self._label(said).best != "naming":
            return []
        self._names |= {fold(name): name for name in found}
        return found

    def _note_facts_drawn(self) -> None:
        """A fact that was said nowhere but in statements that may go."""
        turns = {one.record.id: one.record for one in self._found.values() if isinstance(one.record, Turn)}
        going = {(one.record.id, one.gist) for one in self._found.values()}
        for fact in self._memory.facts:
            if fact.sources and not _rests(fact) and turns.keys() >= set(fact.sources):
                said = {(id, gist(part)) for id in fact.sources for part in telling(parts_of(turns[id]), fact.text)}
                if said & going:
                    self._note(fact, "fact from these")

    def _sources(self, facts: Iterable[Fact]) -> Iterable[Turn]:
        return self._store.get_many(Turn, [id for fact in facts for id in fact.sources]).values()


def _rests(record: Record) -> bool:
    """Whether it stands and falls with the facts that it was made from."""
    return getattr(record, "origin", "") == "inferred" or bool(getattr(record, "facts", ()))


def _following(
    turn: Turn, parts: list[str], part: str, later: Mapping[tuple[str, int], Turn]
) -> Iterator[tuple[Turn, str]]:
    """The statements after one, in order. Of a reply, only the first: a long one has pronouns of its own."""
    if turn.role != "assistant":
        yield from ((turn, parts[place]) for place in range(parts.index(part) + 1, len(parts)))
    for step in range(1, _TURNS_READ + 1):
        if other := later.get((turn.conversation, turn.position + step)):
            yield from ((other, said) for said in parts_of(other)[: 1 if other.role == "assistant" else None])


def _order(one: Likely) -> tuple[bool, float, int]:
    moment = one.record.moment
    return isinstance(one.record, Turn), moment.timestamp() if moment else 0, getattr(one.record, "position", 0)
