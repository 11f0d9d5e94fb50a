"""Adding verified statements to what is known. A repeat or a paraphrase adds a source, not a fact."""

import heapq
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta

from assistant.core.records import Category, Fact, Tombstone, Turn, derived_id
from assistant.language.dates import Tense, anchor, last_day, undated
from assistant.language.terms import words
from assistant.memory.home import Home
from assistant.persona.describing import DESCRIBING, Description, describe
from assistant.persona.known import Known, stems
from assistant.persona.people import identify

ENTAILED = 0.9
"""On a sample of paraphrases and rewordings, the true ones scored at least 0.98 and the false ones at most 0.83."""

_PARAPHRASES_TRIED = 2
_MOOD_LASTS = timedelta(days=2)
# A plan with no date has usually happened, or been dropped, within a season.
_PLAN_LASTS = timedelta(days=90)
_TENSES: dict[Category, Tense] = {"event": "past", "plan": "future"}


@dataclass(frozen=True)
class Statement:
    text: str
    quote: str
    """The words that it was made from."""


class Learning:
    """The facts added or changed by some turns, to be written in one commit.

    With `at_once`, the chat model is not waited for: new facts are left for the `extract` job to describe.
    """

    def __init__(self, home: Home, reader: str, *, at_once: bool = False) -> None:
        self._home, self.reader, self._at_once = home, reader, at_once
        self.known = Known(home.store)
        self._stored, self.changed = self.known.stored, self.known.changed

    @property
    def relied_on(self) -> list[Fact]:
        """The stored facts that this rewrites, as they were read."""
        return [self._stored[id] for id in self.changed if id in self._stored]

    def put(self, facts: Iterable[Fact]) -> None:
        for fact in facts:
            self.known.put(fact)

    def add(self, turn: Turn, statement: Statement, fragment: Sequence[str] = ()) -> Fact:
        now = self._home.stamp()
        description = self._describe(statement.text)
        text = anchor(statement.text, turn.said_at.date(), _TENSES.get(description.category, "present"))
        expires_at = _expiry(description.category, statement.text, turn.said_at)
        if fact := self._repeated(text, turn):
            later = turn.said_at > fact.said_at and fact.expires_at and expires_at
            fact = replace(
                fact,
                sources=tuple(dict.fromkeys((*fact.sources, turn.id))),
                said_at=max(fact.said_at, turn.said_at),
                expires_at=expires_at if later else fact.expires_at,
                updated_at=now,
            )
        else:
            expands = description.category in ("lasting", "preference") and self._home.settings.facts.expand
            fact = Fact(
                # The id holds no trace of the words, so a tombstone for it gives nothing away.
                id=self._free_id(turn),
                text=text,
                speaker=turn.speaker,
                said_at=turn.said_at,
                learned_at=now,
                updated_at=now,
                sources=(turn.id,),
                quote=statement.quote,
                fragment=(*fragment, turn.id),
                expires_at=expires_at,
                reader=self.reader,
                pending=("extract",) * self._at_once + ("expand",) * expands + ("refine",),
            )
            fact = self._with(description, fact)
        self.put([fact])
        return fact

    def describe_again(self, fact: Fact) -> None:
        """For a fact that was dictated, edited or kept from an earlier reading. It lapses no sooner for this."""
        description = self._describe(fact.text)
        if fact.expires_at is None and description.category in ("plan", "mood"):
            description = replace(description, category="lasting")
        if (described := self._with(description, fact)) != fact:
            self.put([replace(described, updated_at=self._home.stamp())])

    def _describe(self, text: str) -> Description:
        models = self._home.models
        return describe(models, text, ask_model=not self._at_once and models.calibration(DESCRIBING).passed)

    def _with(self, description: Description, fact: Fact) -> Fact:
        name, role = description.name, description.role
        if role == "name" or (not role and (description.topic == "name" or name in self.known.names(fact.speaker))):
            name = role = ""
        fact = replace(fact, topic=description.topic, category=description.category, question=description.question)
        if not (name or role):
            return fact
        # A person who is already chosen stays, since the user may have merged or split them.
        person = fact.person or identify(self.known.people(fact.speaker, f"{name} {role}"), name, role, fact.id)
        return replace(fact, person=person, person_name=name, person_role=role)

    def _free_id(self, turn: Turn) -> str:
        number = 0
        while (id := derived_id("fact", turn.id, self.reader, number)) in self._stored or self._is_used(id):
            number += 1
        return id

    def _is_used(self, id: str) -> bool:
        """A turn outlives a fact that is forgotten, whose tombstone would bury another with its id."""
        return id in self.changed or self._home.store.get(Tombstone, derived_id("tombstone", id)) is not None

    def _repeated(self, text: str, turn: Turn) -> Fact | None:
        """The fact that already says all that `text` does."""
        # Said again after it ended, it is news. Said before, in an old export, it belongs to the ended fact.
        facts = [
            fact
            for fact in self.known.like(turn.speaker, text, stems(text))
            if fact.holds_at(turn.said_at)
            or (fact.status != "retracted" and fact.ended_at and turn.said_at < fact.ended_at)
        ]
        own = stems(text)
        alike = [fact for fact in facts if own & stems(fact.text)]
        if same := next((f for f in alike or facts if stems(f.text) == own and words(f.text) == words(text)), None):
            return same
        if not self._home.models.has("nli"):
            return None
        # A name, a number or a date of its own makes it news, whatever NLI says.
        particulars = stems(" ".join(w for w in text.split()[1:] if w != w.lower() or any(map(str.isdigit, w))))
        likely = [
            fact for fact in alike if particulars <= stems(fact.text) and 2 * len(own & stems(fact.text)) >= len(own)
        ]
        best = heapq.nlargest(_PARAPHRASES_TRIED, likely, key=lambda f: (len(own & stems(f.text)), f.said_at))
        return next((fact for fact in best if self._says(fact.text, text)), None)

    def _says(self, fact: str, text: str) -> bool:
        old, new = undated(fact), undated(text)
        # With words of its own, it must mean the same, not merely follow: "I love jazz" is more than "I love music".
        pairs = [(old, new)] if stems(new) <= stems(old) else [(old, new), (new, old)]
        return all(self._home.models.nli().judge([pair])[0].entailment >= ENTAILED for pair in pairs)


def _expiry(category: Category, text: str, said_at: datetime) -> datetime | None:
    if category == "plan" and (last := last_day(text, said_at.date())):
        return datetime.combine(last + timedelta(days=1), time(), said_at.tzinfo)
    return said_at + (_MOOD_LASTS if category == "mood" else _PLAN_LASTS) if category in ("mood", "plan") else None
