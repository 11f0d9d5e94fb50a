"""Big Five estimates: gathered from cues when idle, shown with their evidence, and overruled by the user."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast, get_args

from assistant.core.errors import InputError
from assistant.core.records import USER, Turn, derived_id
from assistant.core.tasks import Level, Trait, TraitChoice, TraitCues
from assistant.core.text import shorten
from assistant.memory.home import Home
from assistant.persona.cues import CUES, Cue, cues_in

TRAITS: tuple[Trait, ...] = get_args(Trait)
CHOICES = ("high", "low", "off", "auto")

# Imagined evidence for neither pole. With it, one claim or three habits that nothing opposes reach `CONFIDENT`.
_DOUBT = 3.0
CONFIDENT = 0.5
# Only so many of the latest cues of a trait count, so that an estimate can follow a person who changes.
_CUES_COUNTED = 40
_EVIDENCE_SHOWN = 3
_QUOTE_WIDTH = 100


@dataclass(frozen=True)
class TraitSign:
    cue: str
    level: Level
    quote: str
    turn: str


@dataclass(frozen=True)
class TraitEstimate:
    trait: Trait
    level: Level | None
    """The user's choice, or else where the cues point, once they are clear enough."""
    confidence: float
    """From 0 to 1: the margin between the poles' cues, discounted while they are few. Not a probability."""
    choice: str
    """`high` or `low` if the user set it, `off` if they switched it off, otherwise `auto`."""
    evidence: tuple[TraitSign, ...] = ()


class Traits:
    def __init__(self, home: Home) -> None:
        self._home = home

    def estimates(self) -> list[TraitEstimate]:
        """All five traits, each with its latest evidence."""
        found = []
        for estimate, seen in self._weighed():
            turns = self._home.store.get_many(Turn, [turn for _, turn in seen[:_EVIDENCE_SHOWN]])
            evidence = tuple(
                TraitSign(cue.name, cue.level, shorten(turns[turn].text, _QUOTE_WIDTH), turn)
                for cue, turn in seen[:_EVIDENCE_SHOWN]
                if turn in turns
            )
            found.append(TraitEstimate(estimate.trait, estimate.level, estimate.confidence, estimate.choice, evidence))
        return found

    def in_use(self) -> dict[Trait, Level]:
        """The traits that shape replies in the current mode, surest first."""
        mode = self._home.settings.dialogue.style
        if mode == "neutral":
            return {}
        ranked = sorted((estimate for estimate, _ in self._weighed()), key=lambda estimate: -estimate.confidence)
        return {e.trait: e.level for e in ranked if e.level and (mode == "adaptive" or e.choice != "auto")}

    def set(self, trait: str, choice: str) -> None:
        """Declare a trait `high` or `low`, switch it `off`, or leave it to the cues with `auto`. `all` sets all."""
        if trait not in (*TRAITS, "all"):
            raise InputError(f"There is no trait '{trait}'. The traits are {', '.join(TRAITS)}.")
        if choice not in CHOICES:
            raise InputError(f"A trait can't be '{choice}'. Choose from {', '.join(CHOICES)}.")
        now = self._home.now()
        self._home.store.write(
            TraitChoice(id=derived_id("trait", name), trait=name, choice=cast(Level, choice), updated_at=now)
            for name in TRAITS
            if trait in (name, "all")
        )

    def _weighed(self) -> list[tuple[TraitEstimate, list[tuple[Cue, str]]]]:
        choices = _choices(self._home)
        known = {cue.name: cue for cue in CUES}
        records = sorted(self._home.store.all(TraitCues), key=lambda record: record.said_at, reverse=True)
        seen = [(known[name], turn) for r in records for name in r.cues if name in known for turn in r.sources]
        weighed = []
        for trait in TRAITS:
            choice = choices.get(trait, "auto")
            own = [(cue, turn) for cue, turn in seen if cue.trait == trait and choice != "off"][:_CUES_COUNTED]
            weighed.append((_estimate(trait, choice, [cue for cue, _ in own]), own))
        return weighed


def _choices(home: Home) -> dict[Trait, str]:
    return {record.trait: record.choice for record in home.store.all(TraitChoice)}


def _estimate(trait: Trait, choice: str, cues: Sequence[Cue]) -> TraitEstimate:
    if choice in ("high", "low"):
        return TraitEstimate(trait, cast(Level, choice), 1.0, choice)
    margin = sum(cue.weight if cue.level == "high" else -cue.weight for cue in cues)
    confidence = abs(margin) / (sum(cue.weight for cue in cues) + _DOUBT)
    level: Level = "high" if margin > 0 else "low"
    return TraitEstimate(trait, level if confidence >= CONFIDENT else None, confidence, choice)


def read_cues(home: Home, turns: Sequence[Turn]) -> None:
    """The idle job. Nothing is gathered outside the adaptive mode, nor about a trait that is switched off."""
    choices, adaptive = _choices(home), home.settings.dialogue.style == "adaptive"
    wanted = {cue.name for cue in CUES if adaptive and choices.get(cue.trait) != "off"}
    shown = [(turn, cues_in(home.models, turn.text)) for turn in turns if wanted and turn.speaker == USER]
    records = [
        TraitCues(id=derived_id("cues", turn.id), cues=cues, sources=(turn.id,), said_at=turn.said_at)
        for turn, names in shown
        if (cues := tuple(name for name in names if name in wanted))
    ]
    home.store.write(records, done=("traits", [turn.id for turn in turns]), unchanged=turns)
