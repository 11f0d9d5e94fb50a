"""The front ends' handle on background work."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain

from assistant.core.events import Progress, Rest
from assistant.jobs.catalogue import JOBS
from assistant.jobs.idle import IdleWorker
from assistant.jobs.queue import Job, JobStatus, choose, drain, retry_failures, status
from assistant.memory.home import Home
from assistant.persona.reread import queue_all


class Jobs:
    def __init__(self, home: Home, first: Sequence[Job] = ()) -> None:
        """`first` are the jobs of packages that this one may not import."""
        self._home, self._jobs = home, (*first, *JOBS)
        self._worker: IdleWorker | None = None

    def run(self, only: Iterable[str] | None = None, report: Callable[[Progress], None] | None = None) -> None:
        home, chosen = self._home, choose(self._jobs, only)
        # A job that lacks its model fails, so it goes last, and holds up no other.
        lacking = [job for job in chosen if not all(map(home.models.has, job.needs))]
        for progress in chain(drain(home, [job for job in chosen if job not in lacking]), drain(home, lacking)):
            if report:
                report(progress)

    def status(self) -> list[JobStatus]:
        return status(self._home, self._jobs)

    def reread(self) -> int:
        return queue_all(self._home)

    def retry_failures(self) -> int:
        return retry_failures(self._home)

    def when_idle(self, report: Callable[[Progress | Rest], object]) -> IdleWorker:
        """From now on, work whenever the user is idle. Call the worker's `touch` at every keystroke."""
        self.close()
        self._worker = IdleWorker(self._home, self._jobs, report)
        return self._worker

    def close(self) -> None:
        if self._worker:
            self._worker.close()
