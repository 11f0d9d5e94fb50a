"""The whole product, with the small preset's real models."""

import json
import os
import queue
import subprocess
import sys

import pytest

from assistant import Assistant, Token
from assistant.core.events import Rest

pytestmark = pytest.mark.real

# Loaded by every Python process of the test, the model's child included.
TRIPWIRE = """
import os, sys

def watch(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        with open(os.environ["TRIPWIRE"], "a") as log:
            print(event, arguments, file=log)
        raise OSError("the network is off")

sys.addaudithook(watch)
"""
CHAT_AND_JOBS = """
import psutil, sys
from assistant import Assistant

with Assistant.open() as kith:
    kith.ask("I keep bees and I live in Ghent.")
    kith.run_jobs(only=["index", "extract", "refine", "profile", "compact"])
    kith.ask("Where do I live?")
    print([fact.text for fact in kith.facts()])
    # Native libraries are out of the audit hook's sight, but their sockets are not.
    me = psutil.Process()
    assert [c for process in (me, *me.children(recursive=True)) for c in process.net_connections("inet")] == []
    assert not {"torch", "transformers", "huggingface_hub"} & set(sys.modules)
"""


def run(*arguments, **environment):
    done = subprocess.run(
        [sys.executable, *arguments],
        env={**os.environ, **{name: str(value) for name, value in environment.items()}},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def stated(kith):
    return [fact for fact in kith.facts(history=True) if fact.speaker == "user" and fact.origin != "inferred"]


def test_being_remembered_moving_house_and_changing_laptops(tmp_path):
    settings = {"jobs.idle_seconds": 0.1, "jobs.on_battery": True, "chat.temperature": 0}
    with Assistant.open(tmp_path / "old", settings=settings) as kith:
        events = list(kith.chat("My dog is called Biscuit and I live in Leeds."))
        assert sum(isinstance(event, Token) for event in events) > 1

    with Assistant.open(tmp_path / "old", settings=settings) as kith:
        kith.new_conversation()
        assert "Biscuit" in kith.ask("What is my dog called?")
        kith.ask("I moved to Porto.")
        reports = queue.Queue()
        kith.jobs.when_idle(reports.put)
        while not isinstance(report := reports.get(timeout=600), Rest):
            pass
        kith.jobs.close()
        assert report == Rest("done")
        assert "Porto" in kith.profile().biography
        assert not any(fact.origin == "inferred" for fact in kith.facts(history=True)), "this model is not to guess"
        kith.new_conversation()
        assert "Porto" in kith.ask("Where do I live?")
        kith.export_file(tmp_path / "memory.jsonl")
        before = stated(kith), kith.profile()

    run("-m", "assistant", "import", str(tmp_path / "memory.jsonl"), KITH_HOME=tmp_path / "new")
    history = json.loads(run("-m", "assistant", "facts", "--history", "--json", KITH_HOME=tmp_path / "new"))
    (leeds,) = [fact for fact in history if fact["text"] == "I live in Leeds." and fact["speaker"] == "user"]
    assert leeds["status"] == "superseded"
    assert "Porto" in leeds["reason"]
    with Assistant.open(tmp_path / "new") as kith:
        assert (stated(kith), kith.profile()) == before


def test_a_chat_and_its_jobs_open_no_connection(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(TRIPWIRE)
    watched = {"PYTHONPATH": tmp_path, "TRIPWIRE": tmp_path / "log", "KITH_HOME": tmp_path / "home"}
    assert "Ghent" in run("-c", CHAT_AND_JOBS, **watched)
    assert not (tmp_path / "log").exists()
    # The control: the tripwire does catch an attempt.
    run(
        "-c",
        "import socket, contextlib\nwith contextlib.suppress(OSError): socket.gethostbyname('localhost')",
        **watched,
    )
    assert (tmp_path / "log").exists()
