"""What the simulated user learns from, and in what order: people's answers, each beside one that it must reject."""

import random
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from assistant.evaluation.clariq.data import Asked, Case, Need, bare, stance

_KEPT_APART = 4
# Questions to one need are learned together, so that the need is read once for them all.
_TOGETHER = 4
_GROUPS_IN_A_STEP = 3


@dataclass(frozen=True)
class Lesson:
    asked: Asked
    answer: str
    distractor: str


def is_kept_apart(need: Need) -> bool:
    """One topic in four is never trained on. The rule is the same for every file, since files share topics."""
    return zlib.crc32(need.topic.encode()) % _KEPT_APART == 0


def steps(stages: Sequence[Sequence[Case]], limit: int | None, seed: int) -> list[list[Lesson]]:
    """Each stage's cases once, shuffled, one stage after another. A limit is shared among them by their size."""
    chance, left, planned = random.Random(seed), sum(map(len, stages)), []
    room = min(limit or left, left)
    for cases in filter(None, stages):
        groups, share = _groups(cases, chance), round(room * len(cases) / left)
        room, left = room - share, left - len(cases)
        for at in range(0, len(groups), _GROUPS_IN_A_STEP):
            if step := list(chain(*groups[at : at + _GROUPS_IN_A_STEP]))[:share]:
                planned.append(step)
                share -= len(step)
    return planned


def _groups(cases: Sequence[Case], chance: random.Random) -> list[list[Lesson]]:
    by_topic: dict[str, list[Case]] = {}
    conversations: dict[Need, dict[str, list[Case]]] = {}
    for case in cases:
        need, history = case.asked.need, case.asked.history
        by_topic.setdefault(need.topic, []).append(case)
        conversations.setdefault(need, {}).setdefault(history[0][0] if history else case.asked.question, []).append(
            case
        )
    groups = []
    for need, its in conversations.items():
        shuffled = chain(*chance.sample(list(its.values()), len(its)))
        lessons = [Lesson(c.asked, c.answer, _distractor(c, by_topic[need.topic], cases, chance)) for c in shuffled]
        groups += [lessons[at : at + _TOGETHER] for at in range(0, len(lessons), _TOGETHER)]
    return chance.sample(groups, len(groups))


def _distractor(case: Case, of_topic: Sequence[Case], every: Sequence[Case], chance: random.Random) -> str:
    """An answer on the same topic, which can't be told by its subject: to another need, or with another yes or no."""

    def is_wrong(other: Case) -> bool:
        differs = other.asked.need != case.asked.need or stance(other.answer) != stance(case.answer)
        return differs and bare(other.answer) != bare(case.answer)

    wrong = list(filter(is_wrong, of_topic)) or list(filter(is_wrong, every))
    return chance.choice(wrong).answer if wrong else ""
