"""One item of memory, as it is put in front of the model."""

from dataclasses import dataclass
from typing import Literal

from assistant.core.events import Hit
from assistant.core.records import Fact, derived_id

Provenance = Literal["user", "reply", "other", "document", "attachment"]


@dataclass(frozen=True)
class Excerpt:
    hit: Hit
    text: str
    """The hit's words, or those of them that matter, with any neighbouring turn that they lean on."""
    source: Provenance = "user"
    relevance: float = -10.0
    """The reranker's logit, or an estimate of it."""
    facts: tuple[Fact, ...] = ()
    """Those that were drawn from it, the best match for the request first."""
    ended: tuple[Fact, ...] = ()
    """Those of them that something later has replaced."""

    @property
    def premise(self) -> str:
        """All that it tells, for NLI: its words, and what has been read from them."""
        read = [fact.text for fact in self.facts if fact.text not in self.text]
        return " ".join([f"{self.hit.speaker}: {self.text}" if self.source == "other" else self.text, *read])

    @property
    def mark(self) -> str:
        """Tells whether the window already shows these words."""
        return derived_id(self.text.rstrip(". "), len(self.ended))


@dataclass(frozen=True)
class Evidence:
    """Everything that memory has to say about one message."""

    excerpts: tuple[Excerpt, ...] = ()
    """In order of importance, since the budget cuts from the end."""
    limits: tuple[Excerpt, ...] = ()
    """The allergies, diets and conditions of whoever a suggestion is for."""
    dated: bool = False
    """Whether the request names a time, so that an excerpt's date matters as well as its age."""
