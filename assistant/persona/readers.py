"""What may draw facts from a turn, and which is better than which. A fact's `reader` is one of these."""

from assistant.core.models import Models
from assistant.persona.arbiter import JUDGING
from assistant.persona.reading import READING

DICTATION = "dictation"
"""The user's own wording, which no reading improves on."""
SENTENCES, MODEL, STRONG_MODEL = "sentences-1", "model-1", "strong-model-1"
_WORST_FIRST = ("", SENTENCES, MODEL, STRONG_MODEL)
"""The first is the rules of format 1. To have every home read again, put a new name after the one that it improves."""


def best_reader(models: Models) -> str:
    # Without NLI, nothing could check what the chat model writes.
    if not (models.has("nli") and models.calibration(READING).passed):
        return SENTENCES
    return STRONG_MODEL if models.calibration(JUDGING).passed else MODEL


def worse_than(reader: str) -> tuple[str, ...]:
    return _WORST_FIRST[: _WORST_FIRST.index(reader)]


def improves_on(reader: str, other: str) -> bool:
    """A reader that this version has never heard of is taken to be a better one."""
    return other in _WORST_FIRST and other in worse_than(reader)
