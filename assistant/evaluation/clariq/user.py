"""A simulated user with a hidden need, after USi. NLI decides yes or no, the chat model words it, and code checks."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from assistant.core.models import Message, Models, Sampling
from assistant.dialogue.clarifying.answers import FILLER
from assistant.dialogue.wording import holds, opens, plain
from assistant.evaluation.clariq.data import Exchange, Need
from assistant.language.sentences import request_sentences
from assistant.language.terms import spelt_words, stems

Reading = Literal["repeated", "off-topic", "open", "yes", "no"]

# Chosen on ClariQ's training set, where people say no to nearly three closed questions in four.
_ENTAILS = 0.7
_TEMPERATURE, _DRAFTS, _ANSWER_TOKENS = 0.7, 2, 24
# A draft may bring one word of its own, but no more: a small model soon invents another need.
_OWN_WORDS = 1
_OPEN = r"(?:what|which|who|whose|where|when|why|how)\b"
_DENIAL = r"\b(?:not|never)\b|n't\b"
_ASKS_IF = (
    r"^(?:then |so |and |or )?(?:are|do|would|did|were) you (?:like|want|need|mean|looking for|interested in"
    r"|referring to|be interested in)?"
)
_FINDS = (
    r"(?i)^(?:find|get|take me to|go to|(?:i'm |i am )?looking for|i(?:'d| would)? (?:want|like|need)(?: to find)?) "
)
_OPENINGS: dict[Reading, str] = {"yes": "Yes, I", "no": "No, I", "off-topic": "No, I", "open": "I"}
_ROLE = "You are searching for something. Answer each question in one short sentence that says what you need."
_SHOWN = (
    ("Find timetables of the ferry to Skye.", "do you want to book a hotel", "No, I need the Skye ferry timetables."),
    ("How is cheddar aged?", "are you interested in making cheddar", "Yes, I want to know how it is aged."),
    ("Find reviews of folding bicycles.", "which brand do you prefer", "I am looking for folding bicycle reviews."),
)


@dataclass(frozen=True)
class Said:
    text: str
    reading: Reading
    sampled: bool = False
    """Whether the chat model's words passed the check. If not, code has restated the need."""


@dataclass(frozen=True)
class SimulatedUser:
    models: Models
    need: Need
    seed: int = 0

    def answer(self, question: str, history: Sequence[Exchange] = ()) -> Said:
        question = _last_question(question)
        if (before := _answered(question, history)) is not None:
            return Said(before, "repeated")
        reading = self._read(question, history)
        opening, messages = _OPENINGS[reading], self._prompt(question, history)
        for draft in range(_DRAFTS):
            seed = zlib.crc32(repr((self.seed, draft, self.need, question)).encode()) >> 1
            sampling = Sampling(max_tokens=_ANSWER_TOKENS, temperature=_TEMPERATURE, stop=("\n",), seed=seed)
            rest = next(iter(request_sentences(self.models.chat().complete(messages, sampling, opening))), "")
            if self._faithful(rest, question, reading):
                return Said(plain(opening + rest), reading, sampled=True)
        return Said(opening + restated(self.need.text), reading)

    def yes_or_no(self, question: str, history: Sequence[Exchange] = ()) -> str:
        """The answer of a user who volunteers nothing."""
        reading = self._read(_last_question(question), history)
        return "I don't know." if reading == "open" else "Yes." if reading == "yes" else "No."

    def _read(self, question: str, history: Sequence[Exchange]) -> Reading:
        said = " ".join((self.need.request, self.need.text, *(answer for _, answer in history)))
        asked = stems(question) - FILLER
        if opens(_OPEN, question):
            return "open"
        offered = re.sub(_ASKS_IF, "", question, flags=re.IGNORECASE).strip(" ?“”")
        new = asked - stems(self.need.request)
        if new and new <= stems(self.need.text):
            return "yes"
        if (
            self.models.nli().judge([(f"I want this: {self.need.text}", f"I want {offered}.")])[0].entailment
            >= _ENTAILS
        ):
            return "yes"
        return "off-topic" if asked.isdisjoint(stems(said)) else "no"

    def _prompt(self, question: str, history: Sequence[Exchange]) -> list[Message]:
        messages = [Message("system", _ROLE)]
        turns = [*_SHOWN, *((self.need.text, asked, answer) for asked, answer in history)]
        for need, asked, answer in turns:
            messages += [_asking(need, _last_question(asked)), Message("assistant", answer)]
        return [*messages, _asking(self.need.text, question)]

    def _faithful(self, draft: str, question: str, reading: Reading) -> bool:
        """Whether it tells something of the need that the request did not, and next to nothing else."""
        said, need, request = stems(draft) - FILLER, stems(self.need.text) - FILLER, stems(self.need.request)
        own = said - need - request
        tells = draft[:1] in (" ", "'") and not said.isdisjoint(need - request or need)
        # A correction has to bring the conversation back to its subject.
        strays = reading == "off-topic" and said.isdisjoint(request) and not need.isdisjoint(request)
        echoes = reading != "yes" and not own.isdisjoint(stems(question))
        denies = holds(_DENIAL, draft) and not holds(_DENIAL, self.need.text)
        return tells and not (strays or echoes or denies) and len(own) <= _OWN_WORDS


def restated(need: str) -> str:
    """What follows "I" in a sentence that gives the need in its own words."""
    wanted = re.sub(_FINDS, "", need).rstrip(".?")
    lead = " want to know" if need.endswith("?") else " want" if wanted.startswith("to ") else " am looking for"
    return f"{lead} {wanted[:1].lower() + wanted[1:] if need.endswith('?') else wanted}."


def _asking(need: str, question: str) -> Message:
    return Message("user", f"Question: {question}\nYour need: {need}")


def _last_question(text: str) -> str:
    """Without a remark that leads up to it."""
    return re.sub(r"^[^“?]*?\w{3}\. (?=[A-Z].*\?$)", "", plain(text))


def _answered(question: str, history: Sequence[Exchange]) -> str | None:
    def gist(text: str) -> object:
        return bool(opens(_OPEN, text)) and spelt_words(text)[0], stems(text) - FILLER or spelt_words(text)

    return next((answer for asked, answer in history if gist(_last_question(asked)) == gist(question)), None)
