"""Adding verified statements to what is known. A repeat or a paraphrase adds a source, not a fact."""

from collections.abc import Sequence
from dataclasses import replace

from assistant.core.records import ASSISTANT, Fact, Turn, derived_id
from assistant.memory.home import Home
from assistant.persona.language.claim import read_claim
from assistant.persona.language.dates import anchor, undated
from assistant.persona.language.references import acquaintances
from assistant.persona.language.statements import Statement
from assistant.persona.language.words import content, names, numbers, tokens

ENTAILED = 0.9
"""On a sample of proposed facts, the true ones scored at least 0.98 and the false ones at most 0.83."""

_PARAPHRASES_TRIED = 2


class Learning:
    """The facts added or confirmed by a batch of turns, to be written in one commit."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._stored = {fact.id: fact for fact in home.store.all(Fact) if fact.origin != "inferred"}
        self.changed: dict[str, Fact] = {}

    @property
    def relied_on(self) -> list[Fact]:
        """The stored facts that this rewrites, as they were read."""
        return [self._stored[id] for id in self.changed if id in self._stored]

    def of(self, speaker: str) -> list[Fact]:
        return [fact for fact in (self._stored | self.changed).values() if fact.speaker == speaker]

    def acquaintances(self, speaker: str) -> dict[str, str]:
        return acquaintances(fact.text for fact in self.of(speaker) if fact.status == "current")

    def add(self, turn: Turn, number: int, statement: Statement, fragment: Sequence[str] = ()) -> Fact:
        text, expires_at = anchor(statement.text, turn.said_at)
        now = self._home.now()
        # The id holds no trace of the words, so a tombstone for it gives nothing away.
        id = derived_id("fact", turn.id, number)
        if known := self._stored.get(id):
            return known
        if known := self._repeated(text, turn, passing=expires_at is not None):
            later = turn.said_at > known.said_at
            fact = replace(
                known,
                sources=tuple(dict.fromkeys((*known.sources, turn.id))),
                said_at=max(known.said_at, turn.said_at),
                expires_at=expires_at if later and known.expires_at else known.expires_at,
                updated_at=now,
            )
        else:
            worth_expanding = turn.speaker != ASSISTANT and expires_at is None and self._home.settings.facts.expand
            fact = Fact(
                id=id,
                text=text,
                speaker=turn.speaker,
                said_at=turn.said_at,
                learned_at=now,
                updated_at=now,
                sources=(turn.id,),
                quote=statement.quote,
                fragment=(*fragment, turn.id),
                expires_at=expires_at,
                pending=("expand", "refine") if worth_expanding else ("refine",),
            )
        self.changed[fact.id] = fact
        return fact

    def _repeated(self, text: str, turn: Turn, passing: bool) -> Fact | None:
        """The fact that already says all that `text` does."""
        # Said again after it ended, it is news. Said before, in an old export, it belongs to the ended fact.
        facts = [
            fact
            for fact in self.of(turn.speaker)
            if (fact.holds_at(turn.said_at) or (fact.ended_at and turn.said_at < fact.ended_at))
            and passing == (fact.expires_at is not None)
        ]
        spelled, claim, words = tokens(text), read_claim(text), content(text)
        details = names(text) | numbers(text)
        likely: list[tuple[float, Fact]] = []
        for fact in facts:
            its, its_words = read_claim(fact.text), content(fact.text)
            if words == its_words and tokens(fact.text) == spelled:
                return fact
            related = words & its_words or (claim.topics & its.topics and len(words) == len(its_words))
            if related and claim.negative == its.negative and details <= {*tokens(fact.text), *numbers(fact.text)}:
                likely.append((len(words & its_words) / len(words | its_words), fact))
        if not likely or not self._home.models.has("nli"):
            return None
        likely.sort(key=lambda pair: -pair[0])
        return next((fact for _, fact in likely[:_PARAPHRASES_TRIED] if self._says(fact, text)), None)

    def _says(self, fact: Fact, text: str) -> bool:
        old, new = read_claim(fact.text), read_claim(text)
        if not old.shares_subject(new) or old.event != new.event:
            return False
        no_new_word = content(undated(text)) <= content(old.told)
        if not no_new_word and abs(len(old.words) - len(new.words)) > 1:
            return False
        nli = self._home.models.nli()
        # With words of its own, it must mean the same, not merely follow: "I love jazz" is more than "I love music".
        pairs = [(old.told, new.text)] if no_new_word else [(old.told, new.text), (new.text, old.state)]
        return all(nli.judge([pair])[0].entailment >= ENTAILED for pair in pairs)
