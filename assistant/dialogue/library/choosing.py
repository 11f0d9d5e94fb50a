"""Asking the chat model to choose between dialogues."""

import math
import random
from collections.abc import Mapping, Sequence

from assistant.core.errors import ModelError
from assistant.core.models import Message
from assistant.core.records import Turn
from assistant.core.text import shorten
from assistant.dialogue.library.dialogue import Dialogue
from assistant.memory.home import Home
from assistant.persona.profile import read_profile

BASE_PROMPT = (
    "You choose what an assistant does next. Keep the talk coherent and worthwhile, and avoid repeats. "
    "If unsure, choose one that asks what the user wants or learns about them."
)
_TURN_WIDTH, _BIOGRAPHY_WIDTH = 300, 160
# Options are scored by their number's one token, and "10" would start with "1".
MOST_OPTIONS = 9


def prompt(home: Home, options: Sequence[Dialogue], turns: Sequence[Turn], history: Sequence[str]) -> str:
    """The six parts: base prompt, library, transcript, additional information, earlier selections, instruction."""
    settings, count = home.settings.dialogue, home.models.chat().count_tokens
    lines: list[str] = []
    spent = 0
    for turn in reversed(turns[-settings.selector_turns :]):
        line = f"{turn.role.capitalize()}: {shorten(turn.text, _TURN_WIDTH)}"
        if (spent := spent + count(line)) > settings.selector_tokens and lines:
            break
        lines.insert(0, line)
    information = f"{shorten(read_profile(home).biography, _BIOGRAPHY_WIDTH)} {settings.selector_information}".strip()
    return "\n\n".join(
        [
            settings.selector_prompt or BASE_PROMPT,
            "\n".join(["Dialogues:", *(f"{n}. {option.description}" for n, option in enumerate(options, 1))]),
            "\n".join(["Conversation:", *lines]),
            f"About the user: {information or 'nothing yet'}",
            f"Chosen before: {', '.join(history) or 'none'}",
            "Which dialogue fits the user's last message? Answer with its number.",
        ]
    )


def choose(
    home: Home, options: Sequence[Dialogue], turns: Sequence[Turn], history: Sequence[str], prior: Mapping[str, float]
) -> Dialogue:
    """The numbers are scored, so no other answer is possible. `prior` weighs each option by the evidence so far."""
    options = options[:MOST_OPTIONS]
    asked = [Message("user", prompt(home, options, turns, history))]
    scores = home.models.chat().score(asked, [str(number) for number in range(1, len(options) + 1)])
    weighed = [score + math.log(prior.get(option.name, 1)) for score, option in zip(scores, options, strict=True)]
    if any(map(math.isnan, weighed)) or not math.isfinite(best := max(weighed)):
        raise ModelError("The chat model gave no usable score to any dialogue.")
    if temperature := home.settings.dialogue.selector_temperature:
        return random.choices(options, [math.exp((score - best) / temperature) for score in weighed])[0]
    return options[weighed.index(best)]
