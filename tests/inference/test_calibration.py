from dataclasses import replace

import pytest

from assistant.core.cancel import Cancelled
from assistant.core.errors import ModelError
from assistant.core.models import Skill
from assistant.core.settings import Settings
from assistant.inference import calibration
from assistant.inference.loader import open_models


class Trials:
    """A skill whose trials end as `outcomes` say. An exception among them is raised."""

    def __init__(self, *outcomes, mistakes_allowed=0):
        self.outcomes, self.run = list(outcomes), []
        trials = [lambda _, number=number: self._trial(number) for number in range(len(outcomes))]
        self.skill = Skill("juggling", 1, trials, mistakes_allowed)

    def _trial(self, number):
        self.run.append(number)
        if isinstance(self.outcomes[number], BaseException):
            raise self.outcomes[number]
        return self.outcomes[number]


@pytest.fixture
def passes(models, tmp_path, monkeypatch):
    """Calibrate as a new process would, with nothing but the folder to go on."""

    def calibrated(skill, model="one"):
        monkeypatch.setattr(calibration, "_known", {})
        return calibration.calibrate(models, model, skill, tmp_path / "cache").passed

    return calibrated


@pytest.mark.parametrize(
    ("outcomes", "allowed", "passed", "run"),
    [
        ((True, True, True), 0, True, 3),
        ((True, False, True), 0, False, 2),
        ((True, False, True), 1, True, 3),
        ((False, False, True), 1, False, 2),
    ],
)
def test_trials_run_once_and_only_until_the_verdict_is_certain(passes, outcomes, allowed, passed, run):
    trials = Trials(*outcomes, mistakes_allowed=allowed)
    assert [passes(trials.skill), passes(trials.skill)] == [passed, passed]
    assert trials.run == list(range(run))


def test_another_model_or_version_is_tried_afresh(passes):
    trials = Trials(False)
    assert not passes(trials.skill)
    trials.outcomes = [True]
    assert passes(trials.skill, model="two")
    assert passes(replace(trials.skill, version=2))
    assert not passes(trials.skill)


@pytest.mark.parametrize("interruption", [Cancelled(), ModelError("It crashed.")])
def test_an_interrupted_trial_is_no_failure_and_is_resumed(passes, interruption):
    trials = Trials(True, interruption, True)
    with pytest.raises(type(interruption)):
        passes(trials.skill)
    trials.outcomes[1] = True
    assert passes(trials.skill)
    assert trials.run == [0, 1, 1, 2]


@pytest.mark.parametrize("damage", [b"", b"\xff", b"7", b"[[true]]", b'[[true, "soon"]]'])
def test_a_damaged_record_is_made_again(passes, tmp_path, damage):
    trials = Trials(True)
    passes(trials.skill)
    (record,) = (tmp_path / "cache").iterdir()
    record.write_bytes(damage)
    assert passes(trials.skill)
    assert trials.run == [0, 0]


def test_where_nothing_can_be_written_a_process_still_tries_only_once(models, tmp_path):
    (tmp_path / "cache").write_text("a file")
    trials = Trials(True, True)
    assert all(calibration.calibrate(models, "one", trials.skill, tmp_path / "cache").passed for _ in range(2))
    assert trials.run == [0, 1]


def test_with_no_chat_model_a_skill_is_failed_untried(tmp_path):
    trials = Trials(True)
    assert not open_models(Settings(), tmp_path).calibration(trials.skill).passed
    assert trials.run == []
