"""Asking the chat model to choose between dialogues."""

import math
import random
from collections.abc import Mapping, Sequence
from functools import partial

from assistant.core.errors import ModelError
from assistant.core.models import Message, Models, Skill
from assistant.core.records import Turn
from assistant.core.text import shorten
from assistant.dialogue.library.dialogue import Dialogue
from assistant.dialogue.library.selector_model import selector_model
from assistant.dialogue.thread import Thread
from assistant.memory.home import Home
from assistant.persona.profile import read_profile

BASE_PROMPT = (
    "You choose what an assistant does next. Keep the talk coherent and worthwhile, and avoid repeats. "
    "If unsure, choose one that asks what the user wants or learns about them."
)
_TURN_WIDTH, _BIOGRAPHY_WIDTH = 300, 160
# Options are scored by their number's one token, and "10" would start with "1".
MOST_OPTIONS = 9
HISTORY = "selections"
_TALK = "Talk, or answer a question"


def prompt(home: Home, options: Sequence[str], turns: Sequence[Turn], history: Sequence[str]) -> str:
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
    return _written(settings.selector_prompt or BASE_PROMPT, options, lines, information, history)


def _written(base: str, options: Sequence[str], lines: Sequence[str], information: str, history: Sequence[str]) -> str:
    return "\n\n".join(
        [
            base,
            "\n".join(["Dialogues:", *(f"{n}. {option}" for n, option in enumerate(options, 1))]),
            "\n".join(["Conversation:", *lines]),
            f"About the user: {information or 'nothing yet'}",
            f"Chosen before: {', '.join(history) or 'none'}",
            "Which dialogue fits the user's last message? Answer with its number.",
        ]
    )


def confirms(home: Home, action: str, likely: float, thread: Thread) -> bool | None:
    """Whether the last message asks for an action rather than talk; None if the model has not earned a say.

    `likely` is what the examples made of it.
    """
    with selector_model(home) as its:
        if not its.models.calibration(CHOOSING).passed:
            return None
        asked = prompt(its, [action, _TALK], thread.turns, thread.state.get(HISTORY, []))
        act, talk = its.models.chat().score([Message("user", asked)], ["1", "2"])
    return act + math.log(likely) > talk + math.log(1 - likely)


def _trial(action: str, message: str, wanted: bool, models: Models) -> bool:
    asked = _written(BASE_PROMPT, [action, _TALK], [f"User: {message}"], "", [])
    act, talk = models.chat().score([Message("user", asked)], ["1", "2"])
    return (act > talk) == wanted


# In pairs, so that a model that always gives the same number fails at the second.
CHOOSING = Skill(
    "choosing",
    1,
    [
        partial(_trial, *trial)
        for trial in (
            ("Set a reminder", "my aunt's perfume reminds me of Malta", False),
            ("Set a reminder", "holler at me in an hour about the kiln", True),
            ("Add to the shopping list", "is quince worth buying?", False),
            ("Add to the shopping list", "quince paste wants buying, note it", True),
            ("Show what is on the user's agenda", "what happens on Twelfth Night?", False),
            ("Show what is on the user's agenda", "got much lined up, have I?", True),
        )
    ],
)


def choose(
    home: Home, options: Sequence[Dialogue], turns: Sequence[Turn], history: Sequence[str], prior: Mapping[str, float]
) -> Dialogue:
    """The numbers are scored, so no other answer is possible. `prior` weighs each option by the evidence so far."""
    options = options[:MOST_OPTIONS]
    with selector_model(home) as its:
        asked = [Message("user", prompt(its, [option.description for option in options], turns, history))]
        scores = its.models.chat().score(asked, [str(number) for number in range(1, len(options) + 1)])
    weighed = [score + math.log(prior.get(option.name, 1)) for score, option in zip(scores, options, strict=True)]
    if any(map(math.isnan, weighed)) or not math.isfinite(best := max(weighed)):
        raise ModelError("The chat model gave no usable score to any dialogue.")
    if temperature := home.settings.dialogue.selector_temperature:
        return random.choices(options, [math.exp((score - best) / temperature) for score in weighed])[0]
    return options[weighed.index(best)]
