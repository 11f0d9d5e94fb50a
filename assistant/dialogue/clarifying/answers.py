"""Reading the answer to "Do you mean this?": a yes or a no, what is wanted, and what is not."""

import re
from dataclasses import dataclass
from typing import Literal

from assistant.dialogue.wording import is_all, opens, plain, says_no, says_yes
from assistant.language.terms import stems

Stance = Literal["yes", "no", "unsure", ""]

_UNSURE = (
    r"(?:(?:um+|hmm+|well|sorry|oh)\W+)*(?:(?:i(?:'?m| am) )?(?:not sure|unsure)"
    r"|(?:i )?(?:don'?t|do not) (?:know|mind|care|remember)|dunno|no idea|maybe|(?:it )?(?:doesn'?t|does not) matter)\b"
)
_ANY = (
    r"(?:no\W+)?(?:(?:just )?(?:any|all|both|either|everything|whichever|whatever)(?: (?:one|of them|will do|is fine))*"
    r"|just (?:answer|tell me|guess|pick(?: one)?|show me)(?: \w+){0,3}|you (?:pick|choose|decide)|skip(?: it| that)?)"
)
_OPENING = r"^(?:(?:yes|yeah|yep|yup|sure|no+|nope|nah|neither|sorry|actually|exactly|please|thanks|thank you)\b\W*)+"
# People leave out punctuation, so a refusal also ends where the next clause begins.
_REFUSAL = (
    r"\b(?:i(?:'?m| am)? )?(?:not|don'?t|do not|rather than|instead of)\b"
    r".*?(?=[,.;!?]|\b(?:but|just|only|i|im|id)\b|$)"
)
_PREAMBLE = (
    r"^(?:(?:but|i'?m|i'?d|i|am|was|would|just|only|really|mean|meant|want|need|like"
    r"|to (?:know|find|see|learn)(?: out)?|looking for|interested in|asking|about)\b[\s,]*)+"
)
# Words of asking and answering, which describe nothing.
FILLER = stems(
    "know look interested information info find learn refer specific see more mean search tell detail talk ask relate"
    " particular wonder try other another different else thing right correct exactly thanks ok okay im id dont"
)


@dataclass(frozen=True)
class Answer:
    stance: Stance
    wanted: str = ""
    """What the user describes, without the yes or no."""
    refused: str = ""


def read_answer(text: str) -> Answer:
    text = plain(text)
    if is_all(_ANY, text):
        return Answer("unsure")
    stance: Stance = ""
    if unsure := opens(_UNSURE, text):
        stance, text = "unsure", text[unsure.end() :]
    elif says_no(text) or opens(r"neither|none\b|(?:the other|another|a different) one|something else|not\b", text):
        stance = "no"
    elif says_yes(text) or opens(r"(?:yes|yeah|yep|yup)\b|that one\W*$", text):
        return Answer("yes", _described(text))
    refused = " ".join(re.findall(_REFUSAL, text, re.IGNORECASE))
    return Answer(stance, _described(text), refused)


def _described(text: str) -> str:
    for pattern in (_OPENING, _REFUSAL, _PREAMBLE):
        text = plain(re.sub(pattern, " ", text, flags=re.IGNORECASE)).strip(" ,.;:!?")
    return text if stems(text) - FILLER else ""
