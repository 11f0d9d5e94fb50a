import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from lancedb.merge import LanceMergeInsertBuilder

from assistant import Assistant
from assistant.core.errors import KithError, StoreError
from assistant.core.profile import ProfileLine
from assistant.core.records import Fact, Turn
from assistant.memory import health
from tests.memory import faults
from tests.memory.building import at, dialogue, fact, open_home


def faults_found(home):
    return [check.name for check in health.check(home) if not check.ok]


def test_a_kill_in_each_kind_of_work_loses_nothing(tmp_path):
    assert faults.run(tmp_path, kills=6, seed=1) > 20


@pytest.mark.slow
def test_two_hundred_kills_lose_nothing(tmp_path):
    acknowledged = faults.run(tmp_path, kills=200, seed=int(os.environ.get("KITH_TEST_SEED", 2)))
    print(f"{acknowledged} acknowledged writes, none lost")
    assert acknowledged > 700


def test_the_check_notices_a_lost_write(tmp_path):
    with pytest.raises(AssertionError, match="writes were lost"):
        faults.Trial(tmp_path / "home").verify({("record", "never-written")})


def test_writers_at_once_lose_and_double_nothing(tmp_path):
    context, running = faults.processes(), []
    for work, rounds in (("chat", 6), ("compaction", 6), ("forgetting", 2)):
        receiving, sending = context.Pipe(duplex=False)
        running.append(
            (context.Process(target=faults.victim, args=(tmp_path / "home", work, work, sending, rounds)), receiving)
        )
        running[-1][0].start()
        sending.close()
    heard = {message for _, pipe in running for message in faults.drain(pipe)}
    for process, _ in running:
        process.join()
        assert process.exitcode == 0
    faults.Trial(tmp_path / "home").verify(heard)
    assert open_home(tmp_path / "home").store.count(Turn) == 18


def on_a_full_disk(folder, pipe):
    """A limit on the size of a file fails a write as a full disk does, and needs no privileges."""
    import resource
    import signal

    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    kith, (_, most) = Assistant(open_home(folder)), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (64, most))
    attempts = (
        lambda: kith.ask("Hello"),
        lambda: kith.forget(matching="Leeds"),
        lambda: kith.export_file(folder / "memory.jsonl"),
    )
    for attempt in attempts:
        try:
            pipe.send(f"succeeded: {attempt()}")
        except KithError as error:
            pipe.send(str(error))
    pipe.send(kith.facts()[0].text)
    resource.setrlimit(resource.RLIMIT_FSIZE, (most, most))
    pipe.send(kith.ask("Hello again"))


@pytest.mark.skipif(sys.platform == "win32", reason="needs resource limits")
def test_a_full_disk_is_named_and_loses_nothing(home):
    home.store.write([*dialogue("a", "I live in Leeds."), fact("leeds", "I live in Leeds.", "a0")])
    receiving, sending = faults.processes().Pipe(duplex=False)
    process = faults.processes().Process(target=on_a_full_disk, args=(home.folder, sending))
    process.start()
    sending.close()
    chat, forget, export, read, later = faults.drain(receiving)
    process.join()
    assert "is full" in chat and "is full" in forget and "Nothing was changed" in export
    assert (read, bool(later)) == ("I live in Leeds.", True)
    assert [turn.text for turn in home.store.all(Turn)][:2] == ["I live in Leeds.", "Hello again"]
    assert faults_found(home) == []


@pytest.mark.parametrize("compacted", [False, True])
@pytest.mark.parametrize("left", [0, 40])
def test_an_empty_or_torn_newest_manifest_loses_nothing(home, compacted, left):
    for number in range(4):
        home.store.write([*dialogue(f"c{number}-", f"Message {number}"), fact("f", "I row.", pinned=number == 3)])
    home.store.write(delete=["c0-0"])
    if compacted:
        home.store.compact()
    for table in home.folder.glob("store/*.lance"):
        os.truncate(min(table.glob("_versions/*.manifest")), left)
    reopened = open_home(home.folder)
    assert [turn.text for turn in reopened.store.all(Turn)] == ["Message 1", "Message 2", "Message 3"]
    assert reopened.store.get(Fact, "f").pinned
    reopened.store.write(dialogue("z", "Zebras"))
    assert Assistant(reopened).recall("message 3")[0].text == "Message 3"
    assert faults_found(reopened) == [] and list(home.folder.glob("store/*.damaged")) == []


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_writes_and_tidying_reach_the_disk(tmp_path):
    """The storage option that turns on fsync is undocumented, so a new LanceDB may stop heeding it."""
    script = (
        "import sys, pathlib; from assistant.memory.store import Store; store = Store(pathlib.Path(sys.argv[1]))\n"
        "for n in range(9): store.mark('m' + str(n), '')"
    )
    trace = ["strace", "-f", "-y", "--seccomp-bpf", "-e", "trace=fsync,fdatasync", "-o", tmp_path / "trace"]
    if subprocess.run([*trace, "true"], capture_output=True).returncode:
        pytest.skip("tracing is not allowed here")
    subprocess.run([*trace, sys.executable, "-c", script, tmp_path / "home"], check=True)
    synced, files = (tmp_path / "trace").read_text(), list(tmp_path.glob("home/store/records.lance/data/*"))
    assert len(files) < 9, "no fragments were merged"
    assert synced.count("records.lance/data/") > 9 and synced.count("records.lance/_versions/") > 9


def test_single_writes_leave_few_files(home):
    most = 0
    for turn in dialogue("a", *(f"Message {number}" for number in range(24))):
        home.store.write([turn])
        most = max(most, sum(path.is_file() for path in home.folder.glob("store/records.lance/**/*")))
    assert most <= 15 and home.store.count(Turn) == 24


def test_the_doctor_finds_and_repairs_what_is_derived(home, kith):
    line = ProfileLine(id="p", heading="likes", text="I like tea.", facts=("absent",), updated_at=at(0))
    home.store.write([*dialogue("a", "I keep bees."), fact("bees", "I keep bees.", "a0")])
    assert faults_found(home) == []
    home.store.write([line, replace(line, id="mine", edited=True)], delete=["a"])
    for path in home.folder.glob("store/turn_passages.lance/data/*"):
        path.write_bytes(b"damaged")
    home = open_home(home.folder)
    assert faults_found(home) == ["links", "search"]
    Assistant.repair(home.folder)
    assert faults_found(home) == []
    assert [line.id for line in home.store.all(ProfileLine)] == ["mine"]
    assert {hit.id for hit in Assistant(home).recall("bees")} == {"a0", "bees"}


@pytest.mark.skipif(not shutil.which("unshare"), reason="needs Linux's unshare")
def test_a_really_full_disk_and_a_read_only_one_can_be_read_searched_and_exported(tmp_path):
    private = ["unshare", "--map-root-user", "--mount"]
    (disk := tmp_path / "disk").mkdir()
    if subprocess.run([*private, "mount", "-t", "tmpfs", "tmpfs", disk], capture_output=True).returncode:
        pytest.skip("a mount of one's own is not allowed here")
    script = [sys.executable, "-m", "tests.memory.unwritable", disk, tmp_path / "memory.jsonl"]
    subprocess.run([*private, *script], check=True, cwd=Path(__file__).parents[2])


def test_a_write_that_fails_after_its_commit_is_not_reported_as_failed(home, kith, monkeypatch):
    execute = LanceMergeInsertBuilder.execute

    def commit_and_fail(builder, rows):
        execute(builder, rows)
        raise OSError("No space left on device")

    monkeypatch.setattr(LanceMergeInsertBuilder, "execute", commit_and_fail)
    assert kith.remember("I row.") == kith.facts() and kith.recall("row")


def test_a_damaged_search_table_fails_the_search_and_not_the_write(home, kith):
    kith.remember("I row.")
    for path in home.folder.glob("store/fact_passages.lance/data/*"):
        path.write_bytes(b"damaged")
    with Assistant(open_home(home.folder)) as reopened:
        assert reopened.remember("I ski.")[0] in reopened.facts()
        with pytest.raises(StoreError, match="doctor --repair"):
            reopened.recall("ski")
