"""The `refine` job: find which facts a new one contradicts, and refine them pair by pair."""

import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from assistant.core.records import Fact, Refinement, Strategy, Tombstone, Turn, derived_id
from assistant.core.text import shorten
from assistant.memory.home import Home
from assistant.persona.arbiter import arbitrate, scored_choice
from assistant.persona.evidence import Evidence, Inquiry, weigh
from assistant.persona.graph import Edge, Graph, after, contradiction_graph, one_pass
from assistant.persona.history import retire
from assistant.persona.language.claim import Claim, read_claim
from assistant.persona.language.dates import day
from assistant.persona.nominate import Nominator
from assistant.persona.pool import Pool
from assistant.persona.rewrite import merged, qualified
from assistant.persona.secrets import holds_secret
from assistant.persona.strategy import Circumstances, Decision, decide

# There are several inferences to a statement and they matter far less, so each gets fewer comparisons.
_NOMINEES_OF_A_GUESS = 3
# How far from its quote the words that mark a change are looked for, in characters.
_NEARBY = 60

_using_pools = threading.Lock()


def refine_facts(home: Home, new: Sequence[Fact]) -> None:
    refiner = Refiner(home)
    evidence = refiner.compare(new)
    graph = contradiction_graph({edge: found.delta for edge, found in evidence.items()}, home.settings.facts.mu)
    policy = home.settings.facts.policy
    if policy == "caffeine":
        while graph:
            for edge in list(one_pass(graph)):
                graph = after(graph, edge, refiner.refine(edge, evidence[edge]))
    else:
        for edge in _strongest_first(graph):
            if policy == "all":
                refiner.refine(edge, evidence[edge], always_ask=True)
            else:
                refiner.remove(edge, evidence[edge], both=policy == "nli-remove")
    home.store.excuse("refine", [fact.id for fact in new])


def _strongest_first(graph: Graph) -> list[Edge]:
    return sorted(graph, key=lambda edge: (-graph[edge], edge))


class Refiner:
    """Judges pairs of facts. Each judgement is one atomic write, and is never made twice."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._facts = {fact.id: fact for fact in home.store.all(Fact)}
        self._judged = {refinement.id for refinement in home.store.all(Refinement)}
        self._nominator = Nominator(home)

    def compare(self, new: Sequence[Fact]) -> Mapping[Edge, Evidence]:
        """Weigh each new fact against its nominees. Facts still in the queue will meet these when their turn comes."""
        batch = {fact.id for fact in new}
        # A mood, trip or plan is only true for a while: it retires nothing, and lapses by itself.
        lasting = (fact for fact in self._facts.values() if fact.status == "current" and not fact.expires_at)
        current = [fact for fact in lasting if fact.id in batch or "refine" not in fact.pending]
        edges: set[Edge] = set()
        for speaker in {fact.speaker for fact in new}:
            with _using_pools:
                said, guessed = self._pools(speaker, [fact for fact in current if fact.speaker == speaker])
                for id in batch:
                    if id in said.by_id:
                        edges.update(self._edges(self._facts[id], said, None))
                        edges.update(self._edges(self._facts[id], guessed, _NOMINEES_OF_A_GUESS))
                    elif id in guessed.by_id:
                        edges.update(self._edges(self._facts[id], said, _NOMINEES_OF_A_GUESS))
        ordered = sorted(edges)
        claims = [(self._claim(self._facts[old]), self._claim(self._facts[new])) for old, new in ordered]
        return dict(zip(ordered, weigh(self._home.models.nli(), claims), strict=True))

    def refine(self, edge: Edge, evidence: Evidence, *, always_ask: bool = False) -> set[str]:
        """Choose a strategy and carry it out. Returns the facts that it retired."""
        old, new = self._facts[edge[0]], self._facts[edge[1]]
        if always_ask:
            # The ALL baseline puts every edge to the LLM, as in the paper. The answer has only the say it has earned.
            scored_choice(self._home.models.chat(), old.text, new.text)
        if guesses := [fact for fact in (old, new) if fact.origin == "inferred"]:
            kept = new if guesses[0] is old else old
            return self._write(edge, evidence, "resolution", f"This guess does not fit “{kept.text}”", guesses[:1])
        around = Circumstances(old.said_at, new.said_at, self._wording(new))
        decision = decide(evidence, around, Inquiry(self._home.models.nli()))
        if not decision.sure:
            decision = arbitrate(self._home, decision, old.text, new.text)
        if decision.strategy == "resolution" and _protected(old):
            rationale = "The newer one seems to replace the older, which you pinned or wrote yourself."
            decision = Decision("preservation", rationale, sure=False)
        if decision.strategy == "resolution":
            return self._resolve(edge, evidence, decision)
        if decision.strategy == "disambiguation":
            return self._disambiguate(edge, evidence, decision)
        return self._write(edge, evidence, decision.strategy, decision.rationale, open=not decision.sure)

    def remove(self, edge: Edge, evidence: Evidence, *, both: bool) -> None:
        """The baselines that trust NLI: drop both ends of an edge, or the older."""
        pair = [self._facts[id] for id in edge]
        doomed = [fact for fact in pair if fact.origin == "inferred"][: 2 if both else 1] or pair[: 2 if both else 1]
        rationale = f"NLI found that “{pair[0].text}” and “{pair[1].text}” contradict each other."
        self._write(edge, evidence, "removal", rationale, [fact for fact in doomed if not _protected(fact)])

    def _resolve(self, edge: Edge, evidence: Evidence, decision: Decision) -> set[str]:
        old, new = self._facts[edge[0]], self._facts[edge[1]]
        rationale = f"Replaced by “{self._root(new).text}”, said on {day(new.said_at)}. {decision.rationale}"
        mergeable = (
            new.origin == "stated"
            and new.status == old.status == "current"
            and not (_protected(new) or decision.corrects)
        )
        if mergeable and (text := merged(self._home.models, evidence.old, evidence.new, new.text)):
            return self._write(edge, evidence, "resolution", rationale, [old, new], [self._reworded(new, text, edge)])
        return self._write(edge, evidence, "resolution", rationale, [old])

    def _disambiguate(self, edge: Edge, evidence: Evidence, decision: Decision) -> set[str]:
        plain = [
            self._facts[id]
            for id, claim in zip(edge, (evidence.old, evidence.new), strict=True)
            if not claim.circumstance
        ]
        free = [fact for fact in plain if fact.origin == "stated" and fact.status == "current" and not _protected(fact)]
        rewritten = [
            (fact, text) for fact in free if (text := qualified(self._home.models, fact.text, self._dialogue(fact)))
        ]
        outputs = [self._reworded(fact, text, (fact.id,)) for fact, text in rewritten]
        return self._write(
            edge, evidence, "disambiguation", decision.rationale, [fact for fact, _ in rewritten], outputs
        )

    def _write(
        self,
        edge: Edge,
        evidence: Evidence,
        strategy: Strategy,
        rationale: str,
        retired: Sequence[Fact] = (),
        outputs: Sequence[Fact] = (),
        *,
        open: bool = False,
    ) -> set[str]:
        pair, now = [self._facts[id] for id in edge], self._home.now()
        retired = [fact for fact in retired if fact.status == "current"]
        refinement = Refinement(
            id=self._verdict_id(*pair),
            strategy=strategy,
            inputs=edge,
            retired=tuple(fact.id for fact in retired),
            outputs=tuple(fact.id for fact in outputs),
            rationale=rationale,
            contradiction=round(evidence.delta, 3),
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

    def _pools(self, speaker: str, facts: Sequence[Fact]) -> tuple[Pool, Pool]:
        """A speaker's statements and the guesses about them. The pools are kept until something is forgotten."""
        said, guessed = self._home.store.derived(("pools", speaker), (Tombstone,), lambda: (Pool(), Pool()))
        said.update((fact for fact in facts if fact.origin != "inferred"), self._claim)
        guessed.update((fact for fact in facts if fact.origin == "inferred"), self._claim)
        return said, guessed

    def _edges(self, fact: Fact, pool: Pool, most: int | None) -> Iterable[Edge]:
        def allowed(other: Fact) -> bool:
            # What is said in one breath was meant to hold together.
            apart = other.id != fact.id and (
                other.said_at != fact.said_at or set(other.sources).isdisjoint(fact.sources)
            )
            return apart and other.id not in fact.parents and self._verdict_id(fact, other) not in self._judged

        for other in self._nominator.nominees(self._claim(fact), pool, allowed)[:most]:
            tied = fact.said_at == other.said_at
            newer = self._place(fact) > self._place(other) if tied else fact.said_at > other.said_at
            yield (other.id, fact.id) if newer else (fact.id, other.id)

    def _place(self, fact: Fact) -> tuple[int, datetime, str]:
        """Breaks a tie: an import with no times gives its turns one time, and an order."""
        turn = self._home.store.get(Turn, fact.sources[-1]) if fact.sources else None
        return turn.position if turn else 0, fact.learned_at, fact.id

    def _root(self, fact: Fact) -> Fact:
        """The statement behind a reworded fact. It stands for it in comparisons, so that a verdict carries over."""
        while fact.origin == "refined" and fact.parents and fact.parents[-1] in self._facts:
            fact = self._facts[fact.parents[-1]]
        return fact

    def _claim(self, fact: Fact) -> Claim:
        return read_claim(self._root(fact).text if len(fact.parents) > 1 else fact.text)

    def _verdict_id(self, one: Fact, other: Fact) -> str:
        return derived_id("refinement", *sorted((self._root(one).id, self._root(other).id)))

    def _reworded(self, fact: Fact, text: str, parents: tuple[str, ...]) -> Fact:
        now = self._home.now()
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
            return f"{fact.text} {fact.quote}"
        return turn.text[max(0, start - len(fact.quote) - _NEARBY) : start + 20 + _NEARBY]

    def _dialogue(self, fact: Fact) -> str:
        turns = self._home.store.get_many(Turn, fact.fragment[-2:]).values()
        dialogue = " ".join(shorten(turn.text, 240) for turn in turns)
        return "" if holds_secret(dialogue) else dialogue


def _protected(fact: Fact) -> bool:
    return fact.pinned or fact.edited
