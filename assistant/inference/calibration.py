"""Running a skill's trials once for each chat model, and remembering how they went."""

import json
import time
from contextlib import suppress
from pathlib import Path

from assistant.core.durable import replacing
from assistant.core.models import Calibration, Models, Skill
from assistant.core.records import derived_id

Outcomes = list[tuple[bool, float]]
"""For each trial so far, whether it was passed, and its seconds."""

_known: dict[Path, Outcomes] = {}


def calibrate(models: Models, model: str, skill: Skill, folder: Path) -> Calibration:
    """Each trial is noted as it ends, so a keystroke loses one at most. They stop once the verdict is certain."""
    path = _path(model, skill, folder)
    while (verdict := known_calibration(model, skill, folder)) is None:
        outcomes = _known[path]
        start = time.monotonic()
        _known[path] = [*outcomes, (skill.trials[len(outcomes)](models), time.monotonic() - start)]
        # On a read-only disk, the next process runs the trials again.
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            with replacing(path) as out:
                out.write(json.dumps(_known[path]).encode())
    return verdict


def known_calibration(model: str, skill: Skill, folder: Path) -> Calibration | None:
    path = _path(model, skill, folder)
    if path not in _known:
        _known[path] = _read(path)
    outcomes = _known[path]
    if sum(not right for right, _ in outcomes) > skill.mistakes_allowed:
        return Calibration(False)
    return Calibration(True, outcomes[-1][1]) if len(outcomes) >= len(skill.trials) else None


def _path(model: str, skill: Skill, folder: Path) -> Path:
    return folder / f"{skill.name}-{derived_id(model, skill.version)}.json"


def _read(path: Path) -> Outcomes:
    try:
        return [(bool(right), float(seconds)) for right, seconds in json.loads(path.read_bytes())]
    except (OSError, ValueError, TypeError):
        return []
