"""Killing a process in the middle of its work, and checking what it had said was done.

Victims are forked from a server that has imported Kith and opened nothing, which saves seconds on each.
"""

import json
import multiprocessing
import random
import shutil
import time
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from assistant import Assistant
from assistant.core.events import Heard, Replied
from assistant.core.paths import bundled
from assistant.core.records import Fact, Refinement, Turn
from assistant.memory import health
from assistant.memory.database import Database
from assistant.memory.home import local_now
from assistant.memory.migrate import applied, migrate
from tests.memory.building import open_home
from tests.memory.decoding import files_holding

CITIES = ("Leeds", "Porto", "Quito", "Hanoi")
# Changes every record, in several commits, as a real change of format might.
MIGRATION = """
def upgrade(table):
    records = table("records")
    for digit in "0123456789abcdef":
        records.update(f"id LIKE '{digit}%'", values_sql={"body": "concat(rtrim(body), ' ')"})
"""


def processes():
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__])
    return context


def chat(kith, name, done):
    for event in kith.chat(f"Message {name}"):
        if isinstance(event, Heard | Replied):
            done("record", event.id)


def refinement(kith, name, done):
    kith._home.models.nli().clashes[:] = [(a, b) for a in CITIES for b in CITIES if a < b]
    for fact in kith.remember(f"I live in {CITIES[len(kith._home.store.ids(Turn)) % len(CITIES)]} now."):
        done("record", fact.id)
    kith.run_jobs(only=["index", "refine"])
    for decision in kith._home.store.all(Refinement):
        done("record", decision.id)


def importing(kith, name, done):
    path = kith.folder.with_name("messages.jsonl")
    path.write_text("".join(json.dumps({"role": "user", "content": f"Line {n} of {name}"}) + "\n" for n in range(20)))
    kith.import_file(path)
    for n in range(20):
        done("text", f"Line {n} of {name}")


def compaction(kith, name, done):
    done("record", kith._thread.append("user", f"Before compaction {name}").id)
    kith._home.store.compact()


def forgetting(kith, name, done):
    kith.remember(f"I own a zq{name}x.")
    done("forgetting", f"zq{name}x")
    kith.forget(matching=f"zq{name}x")
    done("forgotten", f"zq{name}x")


def migration(kith, name, done):
    folder = kith.folder.with_name("migrations")
    (folder / f"m{len(list(folder.glob('m*.py'))) + 1:04}_touch.py").write_text(MIGRATION)
    migrate(kith._home.store.database, folder)


WORK = {work.__name__: work for work in (chat, refinement, importing, compaction, forgetting, migration)}


def victim(folder, work, name, pipe, rounds=None):
    with Assistant(open_home(folder, local_now)) as kith:
        for number in count() if rounds is None else range(rounds):
            pipe.send(("round", time.monotonic()))
            WORK[work](kith, f"{name}n{number}", lambda *acknowledged: pipe.send(acknowledged))


def drain(pipe):
    try:
        while True:
            yield pipe.recv()
    except (EOFError, OSError):
        return


@dataclass
class Trial:
    """One home, on which kill after kill lands."""

    folder: Path
    acknowledged: set = field(default_factory=set)

    def kill(self, work, name, chance):
        """Let one round finish, to learn how long it takes, and kill at a random point in the next."""
        if work == "migration":
            self._kill_migration(name, chance)
        else:
            self.verify(self._run(self.folder, work, name, chance))

    def _run(self, folder, work, name, chance):
        receiving, sending = processes().Pipe(duplex=False)
        process = processes().Process(target=victim, args=(folder, work, name, sending))
        process.start()
        sending.close()
        heard = []
        try:
            while len(starts := [value for kind, value in heard if kind == "round"]) < 2:
                heard.append(receiving.recv())
            time.sleep(chance.random() * (starts[1] - starts[0]))
            assert process.is_alive(), "the victim failed by itself"
        finally:
            process.kill()
            process.join()
        return {*heard, *drain(receiving)}

    def _kill_migration(self, name, chance):
        """On a copy, since this version could not open the store afterwards."""
        later = self.folder.with_name("later")
        shutil.rmtree(later, ignore_errors=True)
        shutil.copytree(self.folder, later / "home")
        migrations = Path(shutil.copytree(bundled("migrations"), later / "migrations"))
        self._run(later / "home", "migration", name, chance)
        database = Database(later / "home")
        migrate(database, migrations)
        assert applied(database) == sorted(path.stem for path in migrations.glob("m*.py"))
        assert (database.backups / "before-m0002_touch" / "records.lance").is_dir()
        (database.folder / "migrations.txt").write_text((self.folder / "store" / "migrations.txt").read_text())
        Trial(later / "home", self.acknowledged).verify(set())

    def verify(self, heard):
        self.acknowledged |= {(kind, value) for kind, value in heard if kind in ("record", "text")}
        with Assistant(home := open_home(self.folder, local_now)):
            turns, facts, decisions = (home.store.all(cls) for cls in (Turn, Fact, Refinement))
            held = {("record", record.id) for record in (*turns, *facts, *decisions)} | {
                ("text", t.text) for t in turns
            }
            assert self.acknowledged - held == set(), "acknowledged writes were lost"
            retired = {id for decision in decisions for id in decision.retired}
            assert retired == {fact.id for fact in facts if fact.status == "superseded"}, "half a refinement"
            for word in (value for kind, value in heard if kind == "forgetting"):
                left = [any(word in record.text for record in records) for records in (turns, facts)]
                assert left[0] == left[1], "half a forgetting"
                assert not (left[0] and ("forgotten", word) in heard), "an acknowledged forgetting was undone"
                assert left[0] or files_holding(self.folder, word) == [], "a forgetting was not finished"
            assert [check for check in health.check(home) if not check.ok] == []


def run(folder, kills, seed):
    """Kill each kind of work in turn, and return how many writes were acknowledged."""
    trial, chance = Trial(folder / "home"), random.Random(seed)
    for number in range(kills):
        trial.kill(list(WORK)[number % len(WORK)], f"k{number}", chance)
    return len(trial.acknowledged)
