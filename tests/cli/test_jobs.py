import json

from assistant.cli.output import progress_bars
from assistant.core.events import Progress
from tests.tui.life import misread


def test_rereading_replaces_junk_and_says_so(cli, home):
    assert "read again: 0." in cli("jobs", "reread")[1]
    misread(home, 2)
    code, out, _ = cli("jobs", "reread")
    assert code == 0
    assert "read again: 2." in out and "New facts: 2. Withdrawn: 2. Refinements: 0." in out
    assert [fact["text"] for fact in json.loads(cli("facts", "--json")[1])] == ["I own book 0.", "I own book 1."]


def test_a_bar_goes_on_showing_the_time_left_between_estimates(monkeypatch, capsys):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    with progress_bars() as report:
        report(Progress("extract", 100, 1000, 1800))
        report(Progress("extract", 400, 1000))
    assert "about 20 min left" in capsys.readouterr().err
