"""Signs of the Big Five in how someone writes and in what they say about themselves, read by labelled examples."""

import re
from dataclasses import dataclass

from assistant.core.models import Labels, Models
from assistant.core.tasks import Level, Trait
from assistant.language.sentences import sentences

# Saying what one is like counts for more than one habit of typing.
_MANNER, _CLAIM = 1.0, 3.0
# In cross-validation on the examples, nine in ten of the sentences that are this likely to show a pole do show it.
# One claim is enough to change the style, so it has to be surer still.
_SHOWS, _CLAIMS = 0.6, 0.7
# Beyond this, a message is more likely pasted than typed.
_LONGEST, _MOST_SENTENCES = 600, 6
_QUOTED = re.compile(r'```.*?```|"[^"]*"|“[^”]*”|^>[^\n]*', re.DOTALL | re.MULTILINE)

_POLES: dict[tuple[Trait, Level], tuple[str, str]] = {
    ("openness", "high"): ("calls themselves curious", "seeks the new"),
    ("openness", "low"): ("calls themselves traditional", "keeps to the familiar"),
    ("conscientiousness", "high"): ("calls themselves organised", "plans and checks"),
    ("conscientiousness", "low"): ("calls themselves messy", "takes things as they come"),
    ("extraversion", "high"): ("calls themselves outgoing", "writes with energy"),
    ("extraversion", "low"): ("calls themselves quiet", "prefers quiet"),
    ("agreeableness", "high"): ("calls themselves kind", "writes warmly"),
    ("agreeableness", "low"): ("calls themselves blunt", "writes bluntly"),
    ("neuroticism", "high"): ("calls themselves a worrier", "voices worry"),
    ("neuroticism", "low"): ("calls themselves calm", "stays calm"),
}
"""Each pole's claim and its manner, which are the labels of `inference/examples/cues.tsv`."""


@dataclass(frozen=True)
class Cue:
    name: str
    """Stored with each turn that shows it, so never changed."""
    trait: Trait
    level: Level
    weight: float


CUES = tuple(
    Cue(name, *pole, weight)
    for pole, names in _POLES.items()
    for name, weight in zip(names, (_CLAIM, _MANNER), strict=True)
)


def cues_in(models: Models, text: str) -> tuple[str, ...]:
    """The names of the cues that a message shows. Quotations and code are someone else's words."""
    own = sentences(_QUOTED.sub(" ", text[:_LONGEST]))[:_MOST_SENTENCES]
    return tuple(dict.fromkeys(filter(None, map(_shown, models.classify("cues", own)))))


def _shown(labels: Labels) -> str:
    for claim, manner in _POLES.values():
        if labels.of(claim, manner) >= _SHOWS:
            return claim if labels[claim] >= _CLAIMS else manner
    return ""
