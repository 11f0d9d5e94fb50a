"""The chat model's say in a conflict, which it has to earn by passing a short calibration."""

import math
from functools import partial
from typing import Literal, get_args

from assistant.core.errors import UnusableAnswerError
from assistant.core.models import ChatModel, Message, Models, Skill

Choice = Literal["resolution", "disambiguation", "preservation"]

_WORDS: dict[Choice, str] = {"resolution": "changed", "disambiguation": "depends", "preservation": "both"}
RATIONALES: dict[Choice, str] = {
    "resolution": "The chat model judged that this is one matter, which changed over time.",
    "disambiguation": "The chat model judged that each holds in its own circumstances.",
    "preservation": "The chat model judged that both can be true at once.",
}
_INSTRUCTION = (
    "One person said two things, at different times. Answer with one word. changed: the second replaces the first."
    " depends: each is true in a different situation. both: they do not conflict."
)
_EXAMPLES: tuple[tuple[str, str, Choice], ...] = (
    ("I keep goldfish.", "I keep a parrot.", "preservation"),
    ("I walk to the office.", "I take the ferry to the office.", "resolution"),
    ("I am talkative.", "I keep quiet in meetings.", "disambiguation"),
    ("I am an apprentice.", "I am a master carpenter.", "resolution"),
    ("I like plums.", "I like figs.", "preservation"),
)
_CALIBRATION: tuple[tuple[str, str, Choice], ...] = (
    ("I have a beard.", "I am clean-shaven.", "resolution"),
    ("I am a beekeeper.", "I am a grandmother.", "preservation"),
    ("I am tidy.", "My workshop is always a mess.", "disambiguation"),
    ("I am in debt.", "I owe nobody anything.", "resolution"),
    ("I can juggle.", "I can whistle.", "preservation"),
    ("I sleep well.", "I never sleep on planes.", "disambiguation"),
    ("I am an only child.", "I have a baby brother.", "resolution"),
    ("I own a canoe.", "I own a tent.", "preservation"),
    ("I am brave.", "I panic at the dentist.", "disambiguation"),
    ("I share a room.", "I have a room to myself.", "resolution"),
    ("I visit Wales often.", "I visit Spain often.", "preservation"),
    ("I spend little.", "I spend a fortune at Christmas.", "disambiguation"),
)


def scored_choice(chat: ChatModel, older: str, newer: str) -> tuple[Choice, float]:
    prompt = [Message("system", _INSTRUCTION)]
    for first, second, answer in _EXAMPLES:
        prompt += [_question(first, second), Message("assistant", _WORDS[answer])]
    choices: tuple[Choice, ...] = get_args(Choice)
    scores = chat.score([*prompt, _question(older, newer)], [_WORDS[choice] for choice in choices])
    best = max(scores)
    return choices[scores.index(best)], 1 / sum(math.exp(score - best) for score in scores)


def _question(older: str, newer: str) -> Message:
    return Message("user", f"First: {older}\nSecond: {newer}")


def _trial(older: str, newer: str, answer: Choice, models: Models) -> bool:
    try:
        return scored_choice(models.chat(), older, newer)[0] == answer
    except UnusableAnswerError:
        return False


# A model that picks at random gets ten of twelve right about once in two thousand tries.
JUDGING = Skill("judging", 1, [partial(_trial, *trial) for trial in _CALIBRATION], mistakes_allowed=2)
