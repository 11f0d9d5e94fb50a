"""All that a chat model can be trusted with, and what Kith does with and without that trust."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from assistant.chat.allowance import USING_EVIDENCE
from assistant.core.errors import KithError
from assistant.core.models import Models
from assistant.dialogue.library.choosing import CHOOSING
from assistant.persona.arbiter import JUDGING
from assistant.persona.describing import DESCRIBING
from assistant.persona.expand import GUESSING
from assistant.persona.reading import READING

SKILLS = (
    (READING, "It reads your messages for facts.", "Your own sentences are kept as the facts."),
    (DESCRIBING, "It says what a fact answers, and whom it is about.", "Grammar finds the plainest people."),
    (JUDGING, "It decides whether one fact ends another.", "NLI decides whether one fact ends another."),
    (USING_EVIDENCE, "It gets long evidence, and may reply at length.", "It gets a few short excerpts."),
    (CHOOSING, "It settles whether a doubtful message asks for an action.", "Labelled examples decide alone."),
    (GUESSING, "It may stand in for the commonsense model.", "It draws no inferences."),
)


@dataclass(frozen=True)
class SkillReport:
    skill: str
    status: Literal["passed", "failed", "untried"]
    detail: str


def report_skills(models: Models, *, run: bool) -> Iterator[SkillReport]:
    """With `run`, the trials that are still to come are run now."""
    for skill, trusted, otherwise in SKILLS:
        try:
            calibration = models.calibration(skill) if run else models.known_calibration(skill)
        except KithError as error:
            yield SkillReport(skill.name, "untried", str(error))
            continue
        if calibration is None:
            yield SkillReport(skill.name, "untried", "Tried when first needed, or by `kith doctor --calibrate`.")
        elif calibration.passed:
            yield SkillReport(skill.name, "passed", trusted)
        else:
            yield SkillReport(skill.name, "failed", otherwise)
