"""Scores for a set of options from a server, which can only be asked to pick one."""

import math
import re
from collections.abc import Mapping, Sequence

from assistant.core.errors import UnusableAnswerError

BARE_CHOICE = 0.9
"""The probability given to the server's pick when it shows no probabilities: firm, but never certain."""


def option_scores(options: Sequence[str], answer: str, first_tokens: Mapping[str, float]) -> list[float]:
    """Log probabilities from the answer's likeliest first tokens, where those tell the options apart."""
    answer = answer.strip(" \n\"'`*").lower()
    named = [option for option in options if re.match(rf"{re.escape(option.lower())}(?!\w)", answer)]
    if not named:
        raise UnusableAnswerError("The chat server's model answered with none of the options: serve a stronger model.")
    chosen = max(named, key=len)
    shown = dict.fromkeys(options, 0.0)
    for token, log_probability in first_tokens.items():
        begun = [option for option in shown if token.strip() and option.lower().startswith(token.strip().lower())]
        if len(begun) == 1:
            shown[begun[0]] += math.exp(log_probability)
    if shown[chosen] and shown[chosen] == max(shown.values()):
        # An option that isn't shown is at most as likely as the last token that is.
        unseen = min(*first_tokens.values(), math.log(shown[chosen] * (1 - BARE_CHOICE)))
        return [math.log(shown[option]) if shown[option] else unseen for option in options]
    rest = (1 - BARE_CHOICE) / max(1, len(options) - 1)
    return [math.log(BARE_CHOICE if option == chosen else rest) for option in options]
