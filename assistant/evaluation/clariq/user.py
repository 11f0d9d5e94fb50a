"""The simulated user that the parts question: the fine-tuned one once it has been trained, or else the prompted one."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple
from functools import partial
from pathlib import Path
from typing import Protocol

from assistant.core.errors import InputError
from assistant.core.events import Progress
from assistant.core.installation import Installation
from assistant.evaluation.clariq.data import Asked, Case, stance
from assistant.evaluation.clariq.prompted import Prompted
from assistant.evaluation.run import Run, code_digest
from assistant.inference.runtimes import thread_count

FINE_TUNED = "fine-tuned"
# Reading the weights is most of what one answer costs, so several are written at once.
_AT_ONCE = 20


class User(Protocol):
    name: str
    """Of its rows."""
    version: str
    """Changes whenever it is trained again."""
    taught: Collection[str]
    """The topics that it may not be tested on."""

    def answers(self, asked: Sequence[Asked], label: str = "") -> list[str]:
        """With a label, progress is shown."""

    def yes_or_no(self, asked: Asked) -> str:
        """The answer of a user who volunteers nothing."""


class FineTuned:
    name = FINE_TUNED

    def __init__(self, run: Run) -> None:
        with needing_torch():
            import torch

            from assistant.evaluation.clariq.weights import load
            from assistant.evaluation.clariq.writing import write
        torch.set_num_threads(thread_count(run.settings.models))
        network, beside = load(trained_file(run))
        self._run, self._write = run, partial(write, network)
        self.version: str = beside["name"]
        self.taught: Collection[str] = frozenset(beside["topics"])

    def answers(self, asked: Sequence[Asked], label: str = "") -> list[str]:
        distinct = list(dict.fromkeys(asked))
        said: dict[Asked, str] = {}
        for at in range(0, len(distinct), _AT_ONCE):
            batch = distinct[at : at + _AT_ONCE]
            said.update(zip(batch, self._cached(batch), strict=True))
            if label:
                self._run.progress(Progress(label, len(said), len(distinct)))
        return [said[one] for one in asked]

    def yes_or_no(self, asked: Asked) -> str:
        return "Yes." if stance(self.answers([asked])[0]) == "yes" else "No."

    def _cached(self, batch: Sequence[Asked]) -> list[str]:
        keyed = {astuple(one): one for one in batch}
        return self._run.cache.each(
            (self.name, self.version, code_digest()), list(keyed), lambda new: self._write([keyed[key] for key in new])
        )


def simulated_user(run: Run) -> User:
    return FineTuned(run) if trained_file(run).exists() else Prompted(run)


def untaught(user: User, cases: Sequence[Case]) -> list[Case]:
    if not (left := [case for case in cases if case.asked.need.topic not in user.taught]):
        raise InputError("The simulated user was trained on every topic of that file. Give --data another.")
    return left


def trained_file(run: Run) -> Path:
    return run.cache.folder / "clariq-user.pt"


@contextmanager
def needing_torch() -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        mend = Installation.of_this_copy().adding("convert")
        raise InputError(f"The fine-tuned user needs {error.name}. Run {mend}.") from error
