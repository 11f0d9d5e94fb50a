"""How much the chat model is given, and how much it may write: by its ability, its window and the machine's speed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from assistant.chat import prompt
from assistant.core.models import Message, Models, Sampling, Skill
from assistant.core.settings.recall import ChatSettings

# Kept free for the instruction of a second attempt at a reply.
SPARE_TOKENS = 96
# How long a model that can use long evidence may spend reading it.
_READING_SECONDS = 6
_LEAST_FOR_THE_ABLE = 600

_FILLER = [
    f"I {did} the {thing} on the {floor} floor."
    for floor in ("first", "second", "third", "top")
    for did in ("dusted", "washed")
    for thing in ("shelves", "windows", "landing", "cupboard")
]
_LONG_TRIAL_TOKENS = 800


def _trial(notes: Sequence[str], question: str, wanted: Sequence[str], unwanted: str, models: Models) -> bool:
    lines = [f'- {2 * (len(notes) - number)} weeks ago: "{note}"' for number, note in enumerate(notes)]
    asked = "\n".join([prompt.NOTES, *lines, "", question])
    messages = [Message("system", prompt.opening(able=True)), Message("user", asked)]
    answer = models.chat().complete(messages, Sampling(max_tokens=60)).lower()
    return all(word in answer for word in wanted) and unwanted not in answer


USING_EVIDENCE = Skill(
    "evidence",
    1,
    [
        partial(_trial, *trial)
        for trial in (
            (
                ["locker 14 is mine", "swapped lockers with Odile, hers was 31", "Odile's shift starts at 6"],
                "which locker does Odile have now? just the number",
                ["14"],
                "31",
            ),
            (
                ["my uncle Anselm keeps pigeons", "my godson is called Remy"],
                "what is my aunt called? if the notes don't say, answer UNKNOWN",
                ["unknown"],
                "remy",
            ),
            (
                ["planted a quince", "planted a medlar and a fig", "frost killed the fig, dug it up"],
                "which of my trees are still standing? names only",
                ["quince", "medlar"],
                "fig",
            ),
            (
                [
                    *_FILLER[:9],
                    "lent the ladder to Casimir",
                    *_FILLER[9:25],
                    "Casimir passed it on to Yara",
                    *_FILLER[25:],
                ],
                "who has my ladder? just the name",
                ["yara"],
                "casimir",
            ),
        )
    ],
)


@dataclass(frozen=True)
class Allowance:
    able: bool
    """Whether the model makes good use of long evidence. One that does not gets less of it, and worked examples."""
    evidence_tokens: int
    reply_tokens: int
    room: int
    """The most tokens that a prompt may have."""


def allowance(models: Models, settings: ChatSettings) -> Allowance:
    """A number that the user has set is kept to. The defaults are for a small model."""
    calibration, window = models.calibration(USING_EVIDENCE), models.chat().context_tokens
    evidence, reply = settings.recall_tokens, min(settings.reply_tokens, window // 4)
    if calibration.passed and "reply_tokens" not in settings.model_fields_set:
        reply = window // 4
    if calibration.passed and "recall_tokens" not in settings.model_fields_set:
        speed = _LONG_TRIAL_TOKENS / max(calibration.last_trial_seconds, 1e-3)
        evidence = max(_LEAST_FOR_THE_ABLE, min(int(speed * _READING_SECONDS), window // 4))
    room = window - reply - SPARE_TOKENS
    return Allowance(calibration.passed, min(evidence, room // 2), reply, room)
