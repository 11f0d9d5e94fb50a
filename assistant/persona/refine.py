"""The `refine` job: find which facts a new one contradicts, and refine them pair by pair."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from assistant.core.records import Fact, Refinement, Strategy, Turn, derived_id
from assistant.language.dates import day
from assistant.memory.home import CLOCK_SLACK, Home
from assistant.persona.evidence import Verdicts, weigh
from assistant.persona.graph import Edge, Graph, after, contradiction_graph, one_pass
from assistant.persona.history import retire
from assistant.persona.nominate import nominees
from assistant.persona.rewrite import circumstances
from assistant.persona.strategy import Decision, decide, of_one_matter

# There are several inferences to a statement and they matter far less, so each gets fewer comparisons.
_NOMINEES_OF_A_GUESS = 3
# How far from its quote a change is looked for, in characters.
_NEARBY = 80
# A new fact is refined well within this.
_LATELY = timedelta(days=7)


class Caffeine:
    """Kith's `Policy`."""

    def refine(self, home: Home, new: Sequence[Fact], at_once: bool) -> None:
        refiner = Refiner(home, at_once)
        graph = refiner.compare(new)
        while graph:
            for edge in list(one_pass(graph)):
                graph = after(graph, edge, refiner.refine(edge))

    def correct(self, home: Home, old: Fact, new: Fact) -> None:
        Refiner(home, at_once=True).correct(old, new)


def refine_facts(home: Home, new: Sequence[Fact], *, at_once: bool = False) -> None:
    """With `at_once`, they are compared with the facts still in the queue too."""
    (home.policy or Caffeine()).refine(home, new, at_once)
    home.store.unmark("refine", [fact.id for fact in new])


def replace_outright(home: Home, old: Fact, new: Fact) -> None:
    """For a plain correction, in which the user has said which fact is wrong. It needs no weighing."""
    (home.policy or Caffeine()).correct(home, old, new)


class Refiner:
    """Judges pairs of facts. Each judgement is one atomic write, and is never made twice."""

    def __init__(self, home: Home, at_once: bool) -> None:
        self._home, self._at_once = home, at_once
        self._now = home.stamp()
        self._facts = home.store.by_id(Fact)
        self._judged = home.store.by_id(Refinement)
        self._evidence: dict[Edge, Verdicts] = {}

    def compare(self, new: Sequence[Fact]) -> Graph:
        """Weigh each new fact against its nominees. Facts still in the queue will meet these when their turn comes."""
        batch, edges = {fact.id for fact in new}, set[Edge]()
        guessed = bool(self._home.store.grouped(Fact, _origin, ["inferred"], last=1))
        for fact in (self._facts[id] for id in batch if id in self._facts and _comparable(self._facts[id])):
            is_guess = fact.origin == "inferred"
            edges.update(self._edges(fact, batch, guesses=False, most=_NOMINEES_OF_A_GUESS if is_guess else None))
            if guessed and not is_guess:
                edges.update(self._edges(fact, batch, guesses=True, most=_NOMINEES_OF_A_GUESS))
        models, evidence = self._home.models, self._evidence
        for edge in sorted(edges):
            old, new_one = (self._root(self._facts[id]) for id in edge)
            if "inferred" in (old.origin, new_one.origin):
                evidence[edge] = weigh(models.nli(), old, new_one, "")
            elif of_one_matter(models, old, new_one):
                evidence[edge] = weigh(models.nli(), old, new_one, self._wording(self._facts[edge[1]]))
        deltas = {edge: found.delta for edge, found in evidence.items()}
        return contradiction_graph(deltas, self._home.settings.facts.mu)

    def correct(self, old: Fact, new: Fact) -> None:
        held = all(fact.id in self._facts and _comparable(self._facts[fact.id]) for fact in (old, new))
        if held and old.id != new.id and self._verdict_id(old, new) not in self._judged:
            self._evidence[old.id, new.id] = weigh(self._home.models.nli(), old, new, "")
            self.refine((old.id, new.id), Decision("resolution", "You corrected it."))

    def refine(self, edge: Edge, decided: Decision | None = None) -> set[str]:
        """Choose a strategy, unless that is `decided`, and carry it out. Returns the facts that it retired."""
        old, new = self.pair(edge)
        if guesses := [fact for fact in (old, new) if fact.origin == "inferred"]:
            kept = new if guesses[0] is old else old
            return self.write(edge, "resolution", f"This guess does not fit “{kept.text}”", guesses[:1])
        decision = decided or self._decide(edge)
        if decision.strategy == "resolution" and protected(old):
            rationale = "The newer one seems to replace the older, which you pinned or wrote yourself."
            decision = Decision("preservation", rationale, sure=False)
        if decision.strategy == "resolution":
            rationale = f"Replaced by “{self._root(new).text}”, said on {day(new.said_at)}. {decision.rationale}"
            return self.write(edge, "resolution", rationale, [old])
        plain = {
            fact: text
            for fact, text in zip((old, new), decision.wordings, strict=True)
            if text and fact.origin == "stated" and fact.status == "current" and not protected(fact)
        }
        outputs = [self._reworded(fact, text, (fact.id,)) for fact, text in plain.items()]
        return self.write(edge, decision.strategy, decision.rationale, list(plain), outputs, open=not decision.sure)

    def pair(self, edge: Edge) -> tuple[Fact, Fact]:
        """The older fact and the newer, as they now stand."""
        return self._facts[edge[0]], self._facts[edge[1]]

    def _decide(self, edge: Edge) -> Decision:
        home, (old, new) = self._home, map(self._root, self.pair(edge))
        scenes = circumstances(home, old), circumstances(home, new)
        return decide(home.models, old, new, self._evidence[edge], self._wording(self._facts[edge[1]]), scenes)

    def write(
        self,
        edge: Edge,
        strategy: Strategy,
        rationale: str,
        retired: Sequence[Fact] = (),
        outputs: Sequence[Fact] = (),
        *,
        open: bool = False,
    ) -> set[str]:
        pair, now = self.pair(edge), self._home.stamp()
        retired = [fact for fact in retired if fact.status == "current"]
        refinement = Refinement(
            id=self._verdict_id(*pair),
            strategy=strategy,
            inputs=edge,
            retired=tuple(fact.id for fact in retired),
            outputs=tuple(fact.id for fact in outputs),
            rationale=rationale,
            contradiction=round(self._evidence[edge].delta, 3),
            open=open,
            made_at=now,
            updated_at=now,
        )
        reworded = {output.parents[-1]: f"Reworded as “{output.text}”" for output in outputs}
        ended = [
            changed
            for fact in retired
            for changed in retire(self._home, [fact], "superseded", reworded.get(fact.id, rationale), pair[1].said_at)
        ]
        self._home.store.write([refinement, *ended, *outputs], unchanged=pair)
        self._facts |= {fact.id: fact for fact in (*ended, *outputs)}
        return {fact.id for fact in ended}

    def _edges(self, fact: Fact, batch: set[str], *, guesses: bool, most: int | None) -> Iterable[Edge]:
        def allowed(other: Fact) -> bool:
            # What is said in one breath was meant to hold together.
            apart = other.said_at != fact.said_at or set(other.sources).isdisjoint(fact.sources)
            ready = other.id in self._facts and (self._at_once or other.id in batch or "refine" not in other.pending)
            if not (apart and ready and other.id not in (fact.id, *fact.parents) and _comparable(other)):
                return False
            older, newer = sorted((fact, other), key=self._when)
            return (
                other.speaker == fact.speaker
                and (other.origin == "inferred") == guesses
                # A plan can be changed or called off, and ends nothing that lasts.
                and (newer.category != "plan" or older.category == "plan")
                and self._verdict_id(fact, other) not in self._judged
            )

        for other in nominees(self._home, fact, allowed)[:most]:
            tied = fact.said_at == other.said_at
            newer = self._place(fact) > self._place(other) if tied else self._when(fact) > self._when(other)
            yield (other.id, fact.id) if newer else (fact.id, other.id)

    def _when(self, fact: Fact) -> tuple[bool, datetime]:
        """What lies far ahead of the clock was said before it was set back, and so before what was said lately."""
        return self._now - _LATELY <= fact.said_at <= self._now + CLOCK_SLACK, fact.said_at

    def _place(self, fact: Fact) -> tuple[int, datetime, str]:
        """Breaks a tie: an import with no times gives its turns one time, and an order."""
        turn = self._home.store.get(Turn, fact.sources[-1]) if fact.sources else None
        return turn.position if turn else 0, fact.learned_at, fact.id

    def _root(self, fact: Fact) -> Fact:
        """The statement behind a reworded fact. It stands for it in comparisons, so that a verdict carries over."""
        while fact.origin == "refined" and fact.parents and fact.parents[-1] in self._facts:
            fact = self._facts[fact.parents[-1]]
        return fact

    def _verdict_id(self, one: Fact, other: Fact) -> str:
        return derived_id("refinement", *sorted((self._root(one).id, self._root(other).id)))

    def _reworded(self, fact: Fact, text: str, parents: tuple[str, ...]) -> Fact:
        now = self._home.stamp()
        id = derived_id("refined", *parents)
        return replace(
            fact,
            id=id,
            text=text,
            origin="refined",
            parents=parents,
            learned_at=now,
            updated_at=now,
            pending=tuple(dict.fromkeys((*fact.pending, "refine"))),
        )

    def _wording(self, fact: Fact) -> str:
        turn = self._home.store.get(Turn, fact.sources[0]) if fact.sources else None
        start = turn.text.lower().find(fact.quote.lower()[-20:]) if turn and fact.quote else -1
        if turn is None or start < 0:
            return fact.quote or fact.text
        return turn.text[max(0, start - len(fact.quote) - _NEARBY) : start + 20 + _NEARBY]


def _origin(fact: Fact) -> list[str]:
    return [fact.origin]


def protected(fact: Fact) -> bool:
    return fact.pinned or fact.edited


def _comparable(fact: Fact) -> bool:
    """A mood retires nothing, and lapses by itself."""
    return fact.status == "current" and fact.category != "mood"
