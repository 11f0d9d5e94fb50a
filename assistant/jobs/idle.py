"""Running the queue while the user is away from the keyboard. APScheduler is only the clock."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import psutil
from apscheduler.events import EVENT_JOB_ERROR, JobExecutionEvent
from apscheduler.schedulers.background import BackgroundScheduler

from assistant.core.cancel import Cancel, Cancelled
from assistant.core.errors import KithError
from assistant.core.events import Progress, Rest
from assistant.core.presence import app_lock, on_battery
from assistant.jobs.queue import Job, drain
from assistant.memory.home import Home

# Work can arrive with no keystroke here: from another terminal, a finished download, or the charger.
_LOOK_AGAIN_SECONDS = 120


class IdleWorker:
    """Starts work `jobs.idle_seconds` after the last `touch`, and drops it at the next.

    `report` is called on the worker's thread.
    """

    def __init__(self, home: Home, jobs: Sequence[Job], report: Callable[[Progress | Rest], object]) -> None:
        self._home, self._jobs, self._report = home, jobs, report
        self._cancel = Cancel()
        self._running = threading.Lock()
        self._presence = app_lock(home.folder)
        # With the default grace of one second, a run that fell due while the laptop slept would be dropped.
        defaults = {"misfire_grace_time": None, "coalesce": True, "max_instances": 2}
        self._clock = BackgroundScheduler(job_defaults=defaults, timezone=UTC)
        self._clock.add_listener(self._report_crash, EVENT_JOB_ERROR)
        self._clock.start()
        self.touch()

    def touch(self, wait: float | None = None) -> None:
        """The user did something: stop any work, and start again once they have been idle for `wait` seconds."""
        self.hold()
        with suppress(OSError):  # A second app has it, which keeps the timer away just as well.
            if not self._presence.is_locked:
                self._presence.acquire()
        self._cancel = Cancel()
        start = datetime.now(UTC) + timedelta(seconds=self._home.settings.jobs.idle_seconds if wait is None else wait)
        self._clock.add_job(
            self._work,
            "interval",
            args=[self._cancel],
            seconds=_LOOK_AGAIN_SECONDS,
            next_run_time=start,
            id="idle",
            replace_existing=True,
        )

    def hold(self) -> None:
        """Stop any work, and start none until the next `touch`."""
        self._cancel.cancel()

    def close(self) -> None:
        self.hold()
        self._presence.release(force=True)
        if self._clock.running:
            self._clock.shutdown(wait=False)

    def _work(self, cancel: Cancel) -> None:
        # A run that was just cancelled lets go within moments; one that is still working needs no second.
        if cancel.cancelled or not self._running.acquire(timeout=2):
            return
        try:
            with cancel.active():
                rest = self._drain()
        except Cancelled:
            rest = Rest("interrupted")
        except KithError as error:
            rest = Rest("failed", str(error))
        finally:
            self._running.release()
        if rest:
            self._report(rest)

    def _report_crash(self, event: JobExecutionEvent) -> None:
        """APScheduler only logs what a job raises, where nobody would see it."""
        self._report(Rest("failed", f"{event.exception!r}. `kith jobs run` shows the whole error."))

    def _drain(self) -> Rest | None:
        home = self._home
        ready = [job for job in self._jobs if all(home.models.has(role) for role in job.needs)]
        saving_power = not home.settings.jobs.on_battery and on_battery()
        allowed = [job for job in ready if not (job.heavy and saving_power)]
        worked = False
        for progress in drain(home, allowed):
            if not worked:
                _lower_priority()
            worked = True
            self._report(progress)
        if worked:
            home.models.unload("nli", "commonsense")
        if left := next((job for job in self._jobs if job not in allowed and job.waiting(home)), None):
            return Rest("battery" if left in ready else "models")
        return Rest("done") if worked else None


def _lower_priority() -> None:
    """Make this thread yield to other programs, where threads have a priority of their own (Linux)."""
    if psutil.LINUX:
        with suppress(psutil.Error):
            psutil.Process(threading.get_native_id()).nice(10)
