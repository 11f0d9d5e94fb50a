"""Looking up a speaker's own facts without going through them all."""

from collections.abc import Hashable, Iterable, Iterator
from functools import lru_cache

from assistant.core.records import Fact
from assistant.language.terms import keywords, term_set, words
from assistant.memory.groups import Groups
from assistant.memory.store import Store
from assistant.persona.people import Person, gathered, own_names

# A word that is in more facts than this tells little about which of them is meant.
_MOST_TO_A_STEM = 200


@lru_cache(maxsize=50_000)
def stems(text: str) -> frozenset[str]:
    return frozenset(keywords(text))


def _keys(fact: Fact) -> Iterator[Hashable]:
    if fact.origin != "inferred":
        yield from ((fact.speaker, "stem", stem) for stem in stems(fact.text))
        yield fact.speaker, "wording", " ".join(words(fact.text))
        if fact.person:
            yield fact.speaker, "person", fact.person
            yield from ((fact.speaker, "called", term) for term in term_set(f"{fact.person_name} {fact.person_role}"))
        elif fact.topic == "name":
            yield fact.speaker, "name", ""


class Known:
    """The facts as they were stored when this was made, with the changes that are `put` here. Never inferences."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.stored = store.by_id(Fact)
        self.changed: dict[str, Fact] = {}
        self._changes = Groups(_keys)

    def put(self, fact: Fact) -> None:
        self.changed[fact.id] = fact
        self._changes.put(fact)

    def like(self, speaker: str, text: str, among: Iterable[str]) -> list[Fact]:
        """Those in the very words of `text`, and the latest that have one of the stems `among`."""
        alike = self._under(speaker, "stem", sorted(among), _MOST_TO_A_STEM)
        return list(
            {one.id: one for one in (*self._under(speaker, "wording", [" ".join(words(text))]), *alike)}.values()
        )

    def people(self, speaker: str, text: str) -> list[Person]:
        """Those who have a word of `text` in a name or a relation."""
        ids = {fact.person for fact in self._under(speaker, "called", term_set(text))}
        return gathered(self._under(speaker, "person", ids))

    def names(self, speaker: str) -> list[str]:
        return own_names(self._under(speaker, "name", [""]))

    def _under(self, speaker: str, index: str, values: Iterable[str], last: int | None = None) -> list[Fact]:
        if not (keys := [(speaker, index, value) for value in values]):
            return []
        ids = (fact.id for fact in self._store.grouped(Fact, _keys, keys, last) if fact.id not in self.changed)
        return [*(self.stored[id] for id in ids if id in self.stored), *self._changes.under(keys, last)]
