import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from assistant import Assistant, KithError
from assistant.core.cancel import current_cancel
from assistant.timer import notifying, ticking
from assistant.timer.state import State, read_state, write_state


@pytest.fixture
def tick(home, clock):
    """A tick, some minutes after the last write, with the store's clock."""
    write_state(home.folder, State())
    clock.time = clock.time.fromtimestamp(time.time(), clock.time.tzinfo)
    opened = []

    def open_kith(folder):
        opened.append(folder)
        return Assistant.open(folder, _models=home.models, _now=clock)

    def run(minutes=0):
        clock.advance(minutes=minutes)
        before = len(opened)
        ticking.tick(home.folder, open_kith, lambda: clock.time.timestamp())
        return len(opened) > before

    return run


@pytest.fixture
def shown(monkeypatch):
    seen = []
    monkeypatch.setattr(notifying, "notify", lambda title, text: seen.append((title, text)))
    return seen


def test_a_real_daemon_shows_a_reminder_once_whoever_fires_it(kith, tick, clock, desktop):
    desktop.start()
    kith.planner.remind("fish & <b>chips</b>\x1b[31m", clock.time + timedelta(minutes=5))
    tick()
    assert desktop.shown() == []
    clock.advance(minutes=5)
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(tick, [0, 0, 0]))
    assert desktop.shown() == [("Reminder", "fish &amp; &lt;b&gt;chips&lt;/b&gt;")]
    assert kith.planner.take_due() == []


def test_with_no_daemon_it_stays_due_and_the_cause_is_kept(kith, home, tick, clock, desktop):
    kith.planner.remind("stir", clock.time + timedelta(minutes=5))
    with pytest.raises(KithError, match=r"org\.freedesktop\.Notifications"):
        tick(minutes=60)
    assert "took no notification" in read_state(home.folder).trouble
    desktop.start()
    tick(minutes=1)
    ((title, text),) = desktop.shown()
    assert (title.startswith("Missed reminder, for "), text, read_state(home.folder).trouble) == (True, "stir", "")


def test_what_the_app_fired_is_not_shown_again(kith, tick, clock, shown):
    kith.planner.remind("stir", clock.time + timedelta(minutes=5))
    tick()
    clock.advance(minutes=6)
    assert len(kith.planner.take_due()) == 1
    tick()
    assert shown == []


def test_the_store_is_opened_only_for_a_change_a_reminder_or_work(kith, tick, clock, shown):
    kith.planner.remind("stir", clock.time + timedelta(minutes=30))
    assert [tick(), tick(1), tick(5), tick(5), tick(5)] == [True, False, True, False, False]
    kith.planner.remind("hop", clock.time + timedelta(minutes=2))
    tick(1)
    tick(2)
    assert [text for _, text in shown] == ["hop"]


def test_an_idle_tick_imports_neither_lancedb_nor_a_model(kith, home, tick, clock):
    kith.planner.remind("stir", clock.time + timedelta(days=1))
    tick(minutes=5)
    command = [sys.executable, "-X", "importtime", "-m", "assistant", "--home", str(home.folder), "service", "tick"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "assistant.timer.ticking" in imported
    assert not imported & {"lancedb", "pyarrow", "numpy", "onnxruntime", "llama_cpp", "assistant.api.assistant"}
    assert "stir" not in (home.folder / "service.json").read_text()


def test_idle_work_waits_for_mains_power_and_a_closed_app(kith, home, tick, monkeypatch):
    kith.ask("I keep bees.")
    monkeypatch.setattr(ticking, "on_battery", lambda: True)
    tick(minutes=5)
    monkeypatch.setattr(ticking, "on_battery", lambda: False)
    kith.jobs.when_idle(lambda _: None).hold()
    tick(minutes=5)
    assert home.store.waiting("extract")
    kith.close()
    tick(minutes=5)
    assert not home.store.waiting("extract")


def test_during_long_work_reminders_fire_and_an_app_that_opens_takes_over(kith, home, tick, clock, shown, monkeypatch):
    def long_work(_):
        clock.advance(minutes=30)
        while not shown:
            time.sleep(0.01)
        kith.jobs.when_idle(lambda _: None).hold()
        stopped = threading.Event()
        with current_cancel().interrupting(stopped.set):
            assert stopped.wait(30)
        current_cancel().check()

    kith.planner.remind("stir", clock.time + timedelta(minutes=20))
    monkeypatch.setattr(ticking, "_WATCH_SECONDS", 0.01)
    monkeypatch.setattr(Assistant, "run_jobs", long_work)
    tick(minutes=5)
    assert [text for _, text in shown] == ["stir"]
    assert not read_state(home.folder).worked


def test_a_tick_names_a_missing_or_damaged_installation(home):
    with pytest.raises(KithError, match="not installed"):
        ticking.tick(home.folder)
    (home.folder / "service.json").write_text("[")
    with pytest.raises(KithError, match=r"service\.json can't be read"):
        ticking.tick(home.folder)
