"""The simulated user until one is trained. NLI decides yes or no, the chat model words it, and code checks."""

import re
import zlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from assistant.core.models import Message, Models, Sampling
from assistant.dialogue.clarifying.answers import FILLER
from assistant.dialogue.wording import holds, opens, plain
from assistant.evaluation.clariq.data import Asked, Exchange, Need
from assistant.evaluation.run import Run
from assistant.language.sentences import request_sentences
from assistant.language.terms import spelt_words, stems

Reading = Literal["off-topic", "open", "yes", "no"]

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


class Prompted:
    name, version = "simulated user", "prompted"
    taught: Collection[str] = ()

    def __init__(self, run: Run) -> None:
        self._run = run

    def answers(self, asked: Sequence[Asked], label: str = "") -> list[str]:
        def answer(one: Asked) -> str:
            return _Seeker(self._run.models, one.need, self._run.seed).answer(one.question, one.history)

        return self._run.each(label, asked, answer) if label else list(map(answer, asked))

    def yes_or_no(self, asked: Asked) -> str:
        reading = _Seeker(self._run.models, asked.need, self._run.seed).read(asked.question, asked.history)
        return "I don't know." if reading == "open" else "Yes." if reading == "yes" else "No."


@dataclass(frozen=True)
class _Seeker:
    models: Models
    need: Need
    seed: int

    def answer(self, question: str, history: Sequence[Exchange]) -> str:
        if (before := _answered(question, history)) is not None:
            return before
        reading = self.read(question, history)
        opening, messages = _OPENINGS[reading], self._prompt(question, history)
        for draft in range(_DRAFTS):
            seed = zlib.crc32(repr((self.seed, draft, self.need, question)).encode()) >> 1
            sampling = Sampling(max_tokens=_ANSWER_TOKENS, temperature=_TEMPERATURE, stop=("\n",), seed=seed)
            whole = opening + self.models.chat().complete(messages, sampling, opening)
            rest = request_sentences(whole)[0].removeprefix(opening)
            if self._faithful(rest, question, reading):
                return plain(opening + rest)
        return opening + restated(self.need.text)

    def read(self, question: str, history: Sequence[Exchange]) -> Reading:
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
            messages += [_asking(need, asked), Message("assistant", answer)]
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


def _answered(question: str, history: Sequence[Exchange]) -> str | None:
    def gist(text: str) -> object:
        return bool(opens(_OPEN, text)) and spelt_words(text)[0], stems(text) - FILLER or spelt_words(text)

    return next((answer for asked, answer in history if gist(asked) == gist(question)), None)
