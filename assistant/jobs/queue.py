"""Background work, in small steps that can each be interrupted and repeated.

The queue is the `pending` marks on the records themselves, so a record and the work that it needs are stored,
merged and forgotten together.
"""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from assistant.core.cancel import current_cancel
from assistant.core.errors import InputError, ModelError, StaleWriteError
from assistant.core.events import Progress
from assistant.core.models import Message, ModelRole, Sampling
from assistant.core.records import Failure, Record, derived_id
from assistant.memory.home import Home

MAX_ATTEMPTS = 3


@dataclass(frozen=True)
class Job:
    name: str
    waiting: Callable[[Home], int]
    """How many items are left."""
    step: Callable[[Home], int]
    """Does a little of the work, and returns how many items that was: 0 when none are left."""
    needs: tuple[ModelRole, ...] = ()
    heavy: bool = False
    """Whether it runs the large models, and so waits for mains power."""
    precedes: str = ""
    """A job that rests on this one, so that asking for that runs both."""


@dataclass(frozen=True)
class JobStatus:
    name: str
    waiting: int
    failures: tuple[Failure, ...]
    missing: tuple[ModelRole, ...]
    """The models that must be installed before it can run."""


def marked_job(
    name: str,
    work: Callable[[Home, Sequence[Any]], None],
    batch: int,
    needs: tuple[ModelRole, ...] = (),
    uses: tuple[ModelRole, ...] = (),
) -> Job:
    """A job over the records marked with its name, newest first. `work` takes the marks off as it writes.

    It waits for the models that it `needs`, and does without those that it only `uses`.
    """

    def step(home: Home) -> int:
        ids = home.store.waiting(name)
        failed = {failure.subject: failure for failure in home.store.all(Failure) if failure.job == name}
        # After a failure records go one at a time, so that a bad one does not take its neighbours down with it.
        ids = [id for id in ids[:batch] if id in failed][:1] or ids[:batch]
        if not ids:
            return 0
        for role in (*needs, *filter(home.models.has, uses)):
            # A model that won't load is no fault of these records, and must not use up their attempts.
            getattr(home.models, role)()
        try:
            work(home, list(home.store.get_many(Record, ids).values()))
        except StaleWriteError:
            pass  # Whatever is still marked comes round again.
        except ModelError as error:
            _check_chat_model(home)
            _note_failure(home, name, ids, failed, error)
        else:
            home.store.write(delete=[failed[id].id for id in ids if id in failed])
        return len(ids)

    return Job(name, lambda home: len(home.store.waiting(name)), step, needs, heavy=bool(needs))


def _check_chat_model(home: Home) -> None:
    """Raises if it fails whatever it is asked, as when its server is down. That, too, is no fault of a record."""
    if home.models.has("chat"):
        home.models.chat().complete([Message("user", "Hello.")], Sampling(max_tokens=1))


def _note_failure(home: Home, job: str, ids: list[str], earlier: dict[str, Failure], error: ModelError) -> None:
    failures = [
        Failure(
            id=derived_id("failure", job, id),
            job=job,
            subject=id,
            attempts=earlier[id].attempts + 1 if id in earlier else 1,
            error=str(error),
            failed_at=home.now(),
        )
        for id in ids
    ]
    home.store.write(failures)
    home.store.unmark(job, [failure.subject for failure in failures if failure.attempts >= MAX_ATTEMPTS])


def retry_failures(home: Home) -> int:
    """Queue again whatever was given up on."""
    with home.store.database.locked():
        failures = home.store.all(Failure)
        subjects = home.store.get_many(Record, [failure.subject for failure in failures])
        for failure in failures:
            if (record := subjects.get(failure.subject)) and failure.job not in record.pending:
                subjects[record.id] = replace(record, pending=(*record.pending, failure.job))
        home.store.write(subjects.values(), delete=[failure.id for failure in failures])
    return len(failures)


def choose(jobs: Sequence[Job], only: Iterable[str] | None) -> list[Job]:
    if only is None:
        return list(jobs)
    names = {name.strip() for name in (only.split(",") if isinstance(only, str) else only)}
    if unknown := sorted(names - {job.name for job in jobs}):
        raise InputError(
            f"There is no job '{unknown[0]}'. The jobs are {', '.join(dict.fromkeys(job.name for job in jobs))}."
        )
    return [job for job in jobs if job.name in names or job.precedes in names]


def status(home: Home, jobs: Sequence[Job]) -> list[JobStatus]:
    failures = home.store.all(Failure)
    return [
        JobStatus(
            job.name,
            job.waiting(home),
            tuple(failure for failure in failures if failure.job == job.name),
            tuple(role for role in job.needs if not home.models.has(role)),
        )
        for job in dict.fromkeys(jobs)
    ]


# A long import must not keep today's facts from being refined: each job gets this many steps, then the next.
_STEPS_PER_ROUND = 25
# Work is timed for this long before Kith says how long the rest will take.
_TIMED_SECONDS = 5


def drain(home: Home, jobs: Sequence[Job]) -> Iterator[Progress]:
    """Run the jobs in order, round after round, until none has anything left to do."""
    done = dict.fromkeys((job.name for job in jobs), 0)
    spent = dict.fromkeys(done, 0.0)
    busy = True
    while busy:
        busy = False
        for job in jobs:
            if not (waiting := job.waiting(home)):
                continue
            total = done[job.name] + waiting
            yield Progress(job.name, done[job.name], total)
            for _ in range(_STEPS_PER_ROUND):
                current_cancel().check()
                start = time.monotonic()
                if not (count := job.step(home)):
                    break
                busy = True
                spent[job.name] += time.monotonic() - start
                done[job.name] = min(total, done[job.name] + count)
                left = spent[job.name] / done[job.name] * (total - done[job.name])
                yield Progress(job.name, done[job.name], total, left if spent[job.name] >= _TIMED_SECONDS else None)
