import queue
import threading
from dataclasses import replace

import pytest

from assistant import KithError
from assistant.core.cancel import current_cancel
from assistant.core.errors import ModelError
from assistant.core.events import Rest
from assistant.core.records import Marker
from assistant.core.settings import Settings
from assistant.jobs import idle
from assistant.jobs.catalogue import JOBS
from assistant.jobs.idle import IdleWorker
from assistant.jobs.queue import Job, drain, marked_job, status

PATIENCE = 20


def mark(home, *ids):
    home.store.write(Marker(id=id, value="", pending=("work",)) for id in ids)


def finish(home, records):
    home.store.write(done=("work", [record.id for record in records]))


def next_rest(reports):
    while not isinstance(report := reports.get(timeout=PATIENCE), Rest):
        pass
    return report


@pytest.fixture
def start(home):
    eager = replace(home, settings=Settings.model_validate({"jobs": {"idle_seconds": 0.01}}))
    reports, workers = queue.Queue(), []

    def begin(*jobs):
        workers.append(IdleWorker(eager, jobs, reports.put))
        return workers[-1], reports

    yield begin
    for worker in workers:
        worker.close()


def test_one_bad_record_does_not_fail_its_batch(home):
    def work(home, records):
        if any(record.id == "bad" for record in records):
            raise ModelError("no")
        finish(home, records)

    mark(home, "a", "bad", "c")
    job = marked_job("work", work, batch=8)
    list(drain(home, [job]))
    (report,) = status(home, [job])
    assert (report.waiting, [(f.subject, f.attempts) for f in report.failures]) == (0, [("bad", 3)])


def test_a_missing_model_is_named_and_costs_no_attempt(home, models):
    del models.installed["nli"]
    mark(home, "a")
    job = marked_job("work", finish, batch=1, needs=("nli",))
    with pytest.raises(KithError, match="models setup"):
        list(drain(home, [job]))
    (report,) = status(home, [job])
    assert (report.waiting, report.failures, report.missing) == (1, (), ("nli",))


def test_a_chat_model_that_is_down_costs_no_attempt(home, models):
    def work(home, records):
        home.models.chat().complete([], None)
        finish(home, records)

    models.chat().completions.extend([ModelError("The server is down.")] * 10)
    mark(home, "a")
    job = marked_job("work", work, batch=1, needs=("nli",))
    with pytest.raises(KithError, match="server is down"):
        list(drain(home, [job]))
    (report,) = status(home, [job])
    assert (report.waiting, report.failures) == (1, ())
    models.chat().completions.clear()
    list(drain(home, [job]))
    assert home.store.waiting("work") == []


def test_an_unknown_job_is_refused_by_name(kith):
    with pytest.raises(KithError, match="no job 'dream'"):
        kith.run_jobs(only=["dream"])


def test_idle_work_runs_and_then_frees_its_models(home, models, start):
    mark(home, "a", "b")
    _, reports = start(marked_job("work", finish, batch=1))
    assert next_rest(reports) == Rest("done")
    assert home.store.waiting("work") == []
    assert "nli" in models.unloaded


def test_a_keystroke_pre_empts_work_which_then_resumes(home, start):
    started = threading.Event()

    def work(home, records):
        if not started.is_set():
            stopped = threading.Event()
            with current_cancel().interrupting(stopped.set):
                started.set()
                stopped.wait(PATIENCE)
            current_cancel().check()
        finish(home, records)

    mark(home, "a")
    worker, reports = start(marked_job("work", work, batch=1))
    assert started.wait(PATIENCE)
    worker.touch()
    assert [next_rest(reports), next_rest(reports)] == [Rest("interrupted"), Rest("done")]


def test_a_job_that_crashes_is_reported(start):
    _, reports = start(Job("faulty", lambda _: 1, lambda _: 1 / 0))
    rest = next_rest(reports)
    assert rest.why == "failed" and "ZeroDivisionError" in rest.detail


def test_a_run_that_fell_due_during_sleep_still_happens(home, start):
    worker, reports = start(marked_job("work", finish, batch=1))
    worker.hold()
    mark(home, "a")
    worker.touch(wait=-3660)
    while next_rest(reports) != Rest("done"):
        pass
    assert home.store.waiting("work") == []


def test_a_machine_with_no_power_supply_to_ask_is_on_mains(monkeypatch, tmp_path):
    monkeypatch.setattr(idle.psutil, "sensors_battery", (tmp_path / "absent").read_bytes)
    assert not idle.on_battery()


def test_heavy_work_waits_for_mains_power(home, start, monkeypatch):
    monkeypatch.setattr(idle, "on_battery", lambda: True)
    mark(home, "a")
    _, reports = start(marked_job("work", finish, batch=1), Job("heavy", lambda _: 1, lambda _: 1 / 0, heavy=True))
    assert next_rest(reports) == Rest("battery")
    assert home.store.waiting("work") == []


@pytest.mark.parametrize(("stored", "due"), [(100, 1), (5000, 0)])
def test_a_table_is_compacted_once_a_share_of_it_is_new(kith, home, stored, due):
    def waiting():
        return next(job.waiting for job in status(home, JOBS) if job.name == "compact")

    home.store.write(Marker(id=f"old {number}", value="") for number in range(stored))
    home.store.compact()
    for number in range(35):
        home.store.mark(f"new {number}", "")
    assert waiting() == due
    kith.run_jobs(only=["compact"])
    assert (waiting(), home.store.count(Marker) >= stored + 35) == (0, True)
