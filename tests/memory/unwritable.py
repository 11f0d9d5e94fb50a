"""Run in a mount namespace of its own, this uses a home on a small disk that it fills, and then makes read-only."""

import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest

from assistant import Assistant, KithError
from assistant.core.records import Turn
from assistant.memory import health
from tests.memory.building import open_home

PAGE = 4096


def fill(disk, leaving=0):
    with suppress(OSError), (disk / "filler").open("ab", buffering=0) as filler:
        while True:
            filler.write(bytes(2**20))
    os.truncate(disk / "filler", (disk / "filler").stat().st_size - leaving)


def use(folder, export, cause):
    with Assistant(home := open_home(folder)) as kith:
        with pytest.raises(KithError, match=cause):
            kith.remember("I play the oboe.")
        for fact in kith.facts():
            assert fact.id in {hit.id for hit in kith.recall(fact.text, kinds=["fact"])}
        assert kith.export_file(export).written["note"] == home.store.count(Turn)
        kith.new_conversation(incognito=True)
        assert kith.ask("Hello") == "Noted."


def main(disk, export):
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", disk], check=True)
    tempfile.tempdir = os.environ["TMPDIR"] = str(disk)
    kith, unindexed = Assistant(open_home(folder := disk / "home")), False
    kith.remember("I keep bees.")
    # A write fails at another step with each page less. Go on until one leaves its record unsearchable.
    for pages in range(12):
        fill(disk, leaving=pages * PAGE)
        try:
            reported = bool(kith.remember(text := f"I own {pages} goats."))
        except KithError as error:
            reported = False
            assert "is full" in str(error)
        assert reported == (text in {fact.text for fact in kith.facts()}), f"{pages} pages free"
        if unindexed := reported and kith._home.index.by_kind["fact"].records() < len(kith.facts()):
            break
    assert unindexed
    # Tidying makes room for a few more writes.
    with suppress(KithError):
        for number in range(9):
            fill(disk)
            kith.remember(f"I own {number} hens.")
    fill(disk)
    use(folder, export, "is full")
    (disk / "filler").unlink()
    subprocess.run(["mount", "-o", "remount,ro", disk], check=True)
    use(folder, export, "read-only")
    subprocess.run(["mount", "-o", "remount,rw", disk], check=True)
    assert [check for check in health.check(open_home(folder)) if not check.ok] == []


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
