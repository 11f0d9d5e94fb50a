"""One pair of speakers' memory under one condition, built from their gold personas by Kith's own jobs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import TypedDict

from assistant import Assistant
from assistant.core.errors import ModelError
from assistant.core.records import Fact, Failure, Refinement, Turn
from assistant.evaluation.counting import CallCounter
from assistant.evaluation.multisession import Episode, Utterance, as_messages, said_at
from assistant.evaluation.policies import UNREFINED
from assistant.evaluation.run import Run, import_messages
from assistant.memory.home import Home
from assistant.persona.expand import proposals, worth_keeping
from assistant.persona.graph import one_pass
from assistant.persona.learn import Learning, Statement
from assistant.persona.readers import DICTATION

NO_MEMORY = "no memory"
# Recall reads a message with the one that it follows from.
_QUERY_UTTERANCES = 2

Personas = list[tuple[str, str]]
"""(speaker, text), best first."""


@dataclass(frozen=True)
class Condition:
    expanded: bool
    policy: str = UNREFINED

    @property
    def name(self) -> str:
        start = "COMET-EXP" if self.expanded else "GOLD"
        return start if self.policy == UNREFINED else f"{start} + {self.policy}"


class Pair(TypedDict):
    strategy: str
    across: bool
    """Whether the two were first said in different conversations."""
    guess: bool
    """Whether either is an inference."""
    retired: int
    """How many of the two are gone, and not merely reworded."""


class Interval(TypedDict):
    """What happened between one conversation and the next."""

    proposed: int
    kept: int
    """Inferences before and after the filters."""
    calls: int
    """Of the chat model, by the refine job."""
    pairs: list[Pair]
    single_pass: int
    """How many of `pairs` the paper's one pass over their graph would take."""
    recalled: list[Personas]
    """For each reply wanted in the next conversation."""


def remember_episode(
    run: Run, episode: Episode, condition: Condition, wanted: Sequence[Sequence[int]]
) -> list[Interval]:
    """`wanted` has, for each conversation after the first, the positions of the replies to recall personas for."""
    counter, intervals = CallCounter(run.models), []
    run, settings = replace(run, policy=condition.policy), {"facts.expand": condition.expanded}
    now: datetime = said_at(0, 0)
    with run.kith(settings=settings, models=counter.models, now=lambda: now) as kith:
        home = kith._home
        for number, positions in enumerate(wanted):
            now = said_at(number, len(episode[number]))
            import_messages(kith, as_messages([episode[number]], number))
            _learn_personas(home, episode[number], number)
            proposed, kept = _expand(kith)
            calls, earlier = counter.calls, set(home.store.ids(Refinement))
            kith.run_jobs(only=["index", "refine"])
            if failures := home.store.all(Failure):
                raise ModelError(f"The {failures[0].job} job failed: {failures[0].error}")
            made = [refinement for refinement in home.store.all(Refinement) if refinement.id not in earlier]
            graph = {(found.inputs[0], found.inputs[1]): found.contradiction for found in made}
            now = said_at(number + 1, 0)
            intervals.append(
                Interval(
                    proposed=proposed,
                    kept=kept,
                    calls=counter.calls - calls,
                    pairs=[_pair(home, refinement) for refinement in made],
                    single_pass=len(list(one_pass(graph))),
                    recalled=[_recall(kith, episode[number + 1][:position]) for position in positions],
                )
            )
    return intervals


def _learn_personas(home: Home, conversation: Sequence[Utterance], number: int) -> None:
    """The crowd workers' personas take the place of extraction. A fragment starts after the last turn that had one."""
    turns = {turn.external_id: turn for turn in home.store.all(Turn)}
    learning, fragment = Learning(home, DICTATION), list[str]()
    for position, said in enumerate(conversation):
        if turn := turns.get(f"{number}:{position}"):
            for persona in said.personas:
                learning.add(turn, Statement(persona, said.text), fragment)
            fragment = [] if said.personas else [*fragment, turn.id]
    home.store.write(learning.changed.values())


def _expand(kith: Assistant) -> tuple[int, int]:
    home = kith._home
    waiting = home.store.get_many(Fact, home.store.waiting("expand")).values()
    proposed = [(fact, proposals(home, fact)) for fact in waiting]
    kept = sum(len(worth_keeping(home.models, fact.text, found)) for fact, found in proposed)
    kith.run_jobs(only=["expand"])
    return sum(len(found) for _, found in proposed), kept


def _pair(home: Home, refinement: Refinement) -> Pair:
    facts = home.store.get_many(Fact, refinement.inputs).values()
    turns = home.store.get_many(Turn, [fact.sources[0] for fact in facts]).values()
    return Pair(
        strategy=refinement.strategy,
        across=len({turn.conversation for turn in turns}) > 1,
        guess=any(fact.origin == "inferred" for fact in facts),
        retired=len(refinement.retired) - len(refinement.outputs),
    )


def _recall(kith: Assistant, dialogue: Sequence[Utterance]) -> Personas:
    """Only current facts: a question about the past would otherwise bring back what a baseline removed."""
    current, k = {fact.id for fact in kith.facts()}, kith._home.settings.facts.k
    ended = len(kith.facts(history=True)) - len(current)
    hits = kith.recall(" ".join(said.text for said in dialogue[-_QUERY_UTTERANCES:]), k + ended, ["fact"])
    return [(hit.speaker, hit.text) for hit in hits if hit.id in current][:k]
