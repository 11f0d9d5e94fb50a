"""Extraction on Multi-Session Chat, judged by an NLI model that Kith did not use."""

from collections.abc import Sequence
from dataclasses import replace

from assistant.core.models import Nli
from assistant.core.records import Fact, Turn
from assistant.evaluation.multisession import Utterance, as_messages, read_episodes
from assistant.evaluation.report import Report, mean
from assistant.evaluation.run import Run
from assistant.language.dates import day
from assistant.language.terms import keywords

JUDGE = "bart-large-mnli"
_ENTAILED = 0.5
# Besides the facts from its own utterance, a persona is tried against this many others that share its words.
_OTHER_FACTS = 2


def evaluate(run: Run) -> Report:
    judge = replace(run, overrides={**run.overrides, "models.nli": JUDGE}).models.nli()
    conversations = run.sample(conversation for episode in read_episodes(run.data) for conversation in episode)

    def measure(conversation: Sequence[Utterance]) -> dict[str, list[bool]]:
        with run.kith(as_messages([conversation])) as kith:
            kith.run_jobs(only=["extract"])
            facts = kith.facts(history=True)
            turns = sorted(kith._home.store.all(Turn), key=lambda turn: turn.order)
        labelled = [
            (persona, turn) for said, turn in zip(conversation, turns, strict=True) for persona in said.personas
        ]
        return {
            "covered": [_entailed(judge, _premises(persona, turn, facts), persona) for persona, turn in labelled],
            "uttered": [_entailed(judge, [turn.text], persona) for persona, turn in labelled],
            "sourced": [_entailed(judge, [_fragment(fact, turns, last=1)], fact.text) for fact in facts],
            "grounded": [_entailed(judge, [_fragment(fact, turns)], fact.text) for fact in facts],
        }

    results = run.each("extraction", conversations, measure)
    pooled = {
        key: [value for result in results for value in result[key]]
        for key in ("covered", "uttered", "grounded", "sourced")
    }
    return Report(
        [
            mean("human personas entailed", "Kith's facts", pooled["covered"], target="0.62"),
            mean("human personas entailed", "the utterance itself", pooled["uttered"]),
            mean("facts entailed by their fragment", "Kith", pooled["grounded"], target="0.95"),
            mean("facts entailed by their own utterance", "Kith", pooled["sourced"]),
        ],
        [f"{len(conversations)} conversations, judged by {JUDGE}."],
    )


def _entailed(judge: Nli, premises: Sequence[str], hypothesis: str) -> bool:
    return any(judge.judge([(premise, hypothesis)])[0].entailment >= _ENTAILED for premise in premises)


def _premises(persona: str, turn: Turn, facts: Sequence[Fact]) -> list[str]:
    own = " ".join(fact.text for fact in facts if turn.id in fact.sources)
    sought = set(keywords(persona))
    shared = {f.text: len(sought.intersection(keywords(f.text))) for f in facts if f.speaker == turn.speaker}
    others = sorted((text for text, count in shared.items() if count and text != own), key=lambda text: -shared[text])
    return [text for text in (own, *others[:_OTHER_FACTS]) if text]


def _fragment(fact: Fact, turns: Sequence[Turn], last: int = 0) -> str:
    """The fact's dialogue, with its date if the fact has one, since "yesterday" was turned into that."""
    dialogue = " ".join(turn.text for turn in turns if turn.id in fact.fragment[-last:])
    return f"Today is {day(fact.said_at)}. {dialogue}" if str(fact.said_at.year) in fact.text else dialogue
