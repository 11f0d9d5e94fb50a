import io
import json
import subprocess
import sys

import pytest

from assistant import Assistant
from assistant.cli import main


@pytest.fixture
def cli(home, monkeypatch, capsys):
    monkeypatch.setattr(Assistant, "open", lambda: Assistant(home))

    def call(*arguments, stdin=""):
        monkeypatch.setattr(sys, "argv", ["kith", *arguments])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return call


def test_help_imports_nothing_heavy():
    probe = "import sys, assistant.cli.root; print(*sys.modules)"
    loaded = set(
        subprocess.run([sys.executable, "-c", probe], capture_output=True, text=True, check=True).stdout.split()
    )
    assert "typer" in loaded
    assert not loaded & {"lancedb", "pyarrow", "numpy", "pydantic", "textual", "onnxruntime", "llama_cpp"}


def test_a_change_can_be_listed_explained_and_undone(cli, models):
    models.nli().clashes.append(("Leeds", "Porto"))
    cli("remember", "I live in Leeds")
    cli("remember", "I moved to Porto")
    assert "Refinements: 1" in cli("jobs", "run", "--only", "index,refine")[1]
    assert "Leeds" not in cli("facts")[1]
    leeds = json.loads(cli("facts", "--history", "--json")[1])[0]
    assert leeds["reason"] in cli("facts", "--history")[1]
    assert "resolution: Replaced by “I moved to Porto.”" in cli("why", leeds["id"][:8])[1]
    assert "Current again: I live in Leeds." in cli("undo")[1]
    assert json.loads(cli("why", leeds["id"], "--json")[1])["refinements"][0]["undone"]


def test_ask_reads_a_pipe_and_prints_plain_text(cli, models):
    models.chat().replies.append("It adds \x1b[31ma line.")
    assert cli("ask", "summarise", stdin="+ a new line")[:2] == (0, "It adds a line.\n")
    assert "+ a new line" in models.chat().prompts[-1][-1].content


def test_failures_exit_1_with_their_cause_and_wrong_calls_2(cli):
    code, out, err = cli("why", "nothing")
    assert (code, out) == (1, "")
    assert "no fact nothing" in err
    assert cli("ask")[0] == 2


def test_status_shows_what_waits(cli):
    cli("remember", "I keep bees")
    waiting = {job["name"]: job["waiting"] for job in json.loads(cli("jobs", "status", "--json")[1])}
    assert (waiting["refine"], waiting["extract"]) == (1, 0)
