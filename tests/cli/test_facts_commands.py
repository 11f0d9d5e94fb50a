import json
import subprocess
import sys

from tests.tui.life import conversation, fact, live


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
    # A dictated fact is stored at once, and left for `extract` to describe.
    assert (waiting["refine"], waiting["extract"], waiting["traits"]) == (1, 1, 0)


def test_guesses_are_folded_under_their_fact(cli, home):
    live(home)
    records = conversation("Stray", home.now(), "Hello.")
    home.store.write([*records, fact("I am a stray.", records[1], origin="inferred")])
    plain = cli("facts")[1]
    assert "I moved to Porto. (1 guess)" in plain and "Portuguese" not in plain and "stray" not in plain
    unfolded = [row.split("\t")[2] for row in cli("facts", "--guesses")[1].splitlines()]
    assert unfolded[unfolded.index("I moved to Porto.") + 1] == "I want to learn Portuguese. (a guess)"
    assert unfolded[-1].startswith("I am a stray.")

    listed = {one["text"]: one for one in json.loads(cli("facts", "--json")[1])}
    porto, guess = listed["I moved to Porto."], listed["I want to learn Portuguese."]
    assert (porto["category"], porto["question"], porto["person"]) == ("lasting", "Where do I live?", "")
    story = cli("why", porto["id"])[1]
    assert "Answers: Where do I live?" in story and f"Guesses:\n  {guess['id'][:8]}  {guess['text']}" in story
    assert json.loads(cli("why", porto["id"], "--json")[1])["guesses"] == [guess]
