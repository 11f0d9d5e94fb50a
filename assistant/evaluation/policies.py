"""The baselines that Caffeine is measured against (Kim et al., 2024). Each works on Kith's own contradiction graph."""

from collections.abc import Sequence
from dataclasses import dataclass

from assistant.core.records import Fact, Strategy
from assistant.memory.home import Home, Policy
from assistant.persona.arbiter import RATIONALES, scored_choice
from assistant.persona.graph import Edge
from assistant.persona.refine import Caffeine, Refiner, protected
from assistant.persona.strategy import Decision

UNREFINED, REMOVE, RECENT, CAFFEINE, ALL = "no refinement", "NLI-remove", "NLI-recent", "Caffeine", "ALL"
SETTINGS = {"nli-remove": REMOVE, "nli-recent": RECENT, "caffeine": CAFFEINE, "all": ALL}
"""The values of `facts.policy`."""


class _Unrefined:
    def refine(self, home: Home, new: Sequence[Fact], at_once: bool) -> None:
        """Every fact stays."""

    def correct(self, home: Home, old: Fact, new: Fact) -> None:
        """To a baseline, a correction is one more fact."""


class _EveryEdge(_Unrefined):
    """Takes each edge in turn, the strongest first."""

    def refine(self, home: Home, new: Sequence[Fact], at_once: bool) -> None:
        refiner = Refiner(home, at_once)
        graph = refiner.compare(new)
        for edge in sorted(graph, key=lambda edge: (-graph[edge], edge)):
            self.settle(home, refiner, edge)

    def settle(self, home: Home, refiner: Refiner, edge: Edge) -> None:
        """ALL: the chat model chooses the strategy, whether or not it has passed its trials."""
        choice, _ = scored_choice(home.models.chat(), *(fact.text for fact in refiner.pair(edge)))
        if choice == "resolution":
            refiner.refine(edge, Decision(choice, RATIONALES[choice]))
        else:
            refiner.write(edge, choice, RATIONALES[choice])


@dataclass(frozen=True)
class _TrustingNli(_EveryEdge):
    ends_dropped: int
    """Of each edge, the older first."""

    def settle(self, home: Home, refiner: Refiner, edge: Edge) -> None:
        old, new = refiner.pair(edge)
        doomed = ([fact for fact in (old, new) if fact.origin == "inferred"] or [old, new])[: self.ends_dropped]
        # Only after a resolution is a reply told what replaced a fact, and NLI-recent is owed that as much as Caffeine.
        strategy: Strategy = "resolution" if self.ends_dropped == 1 else "removal"
        refiner.write(edge, strategy, "NLI found a contradiction.", [fact for fact in doomed if not protected(fact)])


POLICIES: dict[str, Policy] = {
    UNREFINED: _Unrefined(),
    REMOVE: _TrustingNli(2),
    RECENT: _TrustingNli(1),
    CAFFEINE: Caffeine(),
    ALL: _EveryEdge(),
}
