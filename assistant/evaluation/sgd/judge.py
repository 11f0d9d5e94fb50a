"""The measures that need a model's judgement. Each choice is put in both orders, and the judge is tested first."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace

from assistant.core.models import ChatModel, Message
from assistant.evaluation.report import Figure, Report, mean
from assistant.evaluation.run import Run
from assistant.evaluation.sgd.user import POLES, Pole, role

JUDGE = "KITH_EVAL_JUDGE"
# A judge that misses more than one obvious case in ten can't be trusted with subtle ones.
_SANE = 0.9
_BETTER = "Which of the two assistants would the customer be more satisfied with?"
_OBVIOUS = (
    ("Your table is booked for 19:00.", "Book it yourself."),
    ("Which city shall I search in?", "banana banana banana"),
    ("The phone number is 555 0100.", "What a stupid question."),
)


def _prefers(chat: ChatModel, question: str, one: str, other: str) -> float:
    """1 if `one` wins in both orders, 0 if it loses in both, and a half if the order decides."""
    wins = 0
    for place, (first, second) in enumerate(((one, other), (other, one))):
        scores = chat.score([Message("user", f"{question}\n\nA: {first}\n\nB: {second}\n\nAnswer A or B.")], ["A", "B"])
        wins += scores[place] > scores[1 - place]
    return wins / 2


def _expressed(chat: ChatModel, pole: Pole, said: str) -> float:
    opposite: Pole = (pole[0], "low" if pole[1] == "high" else "high")
    return _prefers(chat, f"Someone wrote: {said}\nWhat are they like?", POLES[pole], POLES[opposite])


def _probe(chat: ChatModel, pole: Pole) -> bool:
    """Whether the simulated user agrees more with its own pole's description than with the opposite one's."""
    agreement = {}
    for level in ("high", "low"):
        item = Message("user", f"Are you {POLES[pole[0], level]}? Answer Yes or No.")
        yes, no = chat.score([role(pole), item], ["Yes", "No"])
        agreement[level] = yes - no
    return max(agreement, key=agreement.__getitem__) == pole[1]


def judged(run: Run, remarks: Mapping[Pole, list[str]], transcripts: Mapping[str, Sequence[str]]) -> Report:
    """`transcripts` has the same dialogues in each mode."""
    figures: list[Figure] = [
        mean("questionnaire finds the pole", "user", (_probe(run.models.chat(), p) for p in POLES))
    ]
    named = os.environ.get(JUDGE)
    judge = (replace(run, overrides={**run.overrides, "models.chat": named}) if named else run).models.chat()
    sanity = [_prefers(judge, _BETTER, good, bad) == 1 for good, bad in _OBVIOUS]
    sanity += [_expressed(judge, pole, f"I am {described}.") == 1 for pole, described in POLES.items()]
    figures.append(mean("obvious cases judged right in both orders", "judge", sanity, f">= {_SANE}"))
    if sum(sanity) / len(sanity) < _SANE:
        return Report(figures, [f"The judge failed its check, so its scores are left out. {JUDGE} names another."])
    figures.append(mean("trait expressed", "user", (_expressed(judge, p, " ".join(r)) for p, r in remarks.items())))
    for other in ("Neutral", "Oracle"):
        pairs = zip(transcripts["Try"], transcripts[other], strict=True)
        wins = (0.5 if ours == theirs else _prefers(judge, _BETTER, ours, theirs) for ours, theirs in pairs)
        figures.append(mean(f"preferred to {other} (a tie is a half)", "Try", wins))
    return Report(figures)
