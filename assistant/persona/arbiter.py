"""The chat model's say in a doubtful conflict, which it has to earn by passing a short calibration."""

import math
from dataclasses import replace
from typing import get_args

from assistant.core.models import ChatModel, Message
from assistant.memory.home import Home
from assistant.persona.strategy import Choice, Decision

# A model that picks at random gets ten of twelve right about once in two thousand tries.
_MISTAKES_ALLOWED = 2
_CONFIDENT = 0.8

_WORDS: dict[Choice, str] = {"resolution": "changed", "disambiguation": "depends", "preservation": "both"}
_RATIONALES: dict[Choice, str] = {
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

# Homes come and go within one process, in evaluations above all; the model stays the same.
_trusted: dict[str, bool] = {}


def arbitrate(home: Home, doubt: Decision, older: str, newer: str) -> Decision:
    """The chat model's decision, if it has earned a say and is confident. Otherwise the doubt stands."""
    if not home.models.has("chat") or not _is_trusted(home, chat := home.models.chat()):
        return doubt
    choice, probability = scored_choice(chat, older, newer)
    return (
        replace(doubt, strategy=choice, rationale=_RATIONALES[choice], sure=True)
        if probability >= _CONFIDENT
        else doubt
    )


def scored_choice(chat: ChatModel, older: str, newer: str) -> tuple[Choice, float]:
    prompt = [Message("system", _INSTRUCTION)]
    for first, second, answer in _EXAMPLES:
        prompt += [_question(first, second), Message("assistant", _WORDS[answer])]
    choices: tuple[Choice, ...] = get_args(Choice)
    scores = chat.score([*prompt, _question(older, newer)], [_WORDS[choice] for choice in choices])
    best = max(scores)
    return choices[scores.index(best)], 1 / sum(math.exp(score - best) for score in scores)


def passes_calibration(chat: ChatModel) -> bool:
    mistakes = 0
    for older, newer, answer in _CALIBRATION:
        mistakes += scored_choice(chat, older, newer)[0] != answer
        if mistakes > _MISTAKES_ALLOWED:
            return False
    return True


def _is_trusted(home: Home, chat: ChatModel) -> bool:
    marker = f"calibration:{chat.name}"
    if (verdict := home.store.marker(marker)) is None:
        if chat.name not in _trusted:
            _trusted[chat.name] = passes_calibration(chat)
        home.store.mark(marker, verdict := "passed" if _trusted[chat.name] else "failed")
    return verdict == "passed"


def _question(older: str, newer: str) -> Message:
    return Message("user", f"First: {older}\nSecond: {newer}")
