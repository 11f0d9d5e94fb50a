import json

import pytest
from typer.testing import CliRunner

from assistant import Assistant
from assistant.cli import doctor, forget, transfer
from assistant.cli.root import app
from assistant.core.errors import InputError
from assistant.inference import report
from tests.memory.decoding import files_holding


@pytest.fixture
def run(home, monkeypatch):
    for module in (transfer, forget, doctor):
        monkeypatch.setattr(module, "open_kith", lambda: Assistant(home))
    monkeypatch.delenv("KITH_PASSPHRASE", raising=False)
    return lambda *arguments, typed=None: CliRunner().invoke(
        app, list(map(str, arguments)), typed, catch_exceptions=False
    )


def test_import_previews_then_adds_then_says_that_nothing_is_new(run, save):
    path = save("Sam rows.", "sam.txt")
    assert "Would add 1 document, 1 passage." in run("import", path, "--dry-run").stdout
    assert json.loads(run("import", path, "--as", "facts", "--json").stdout)["added"] == {"conversation": 1, "note": 1}
    assert "Nothing new to import.\nAlready there: 1 note." in run("import", path, "--as", "facts").stdout


def test_export_goes_by_the_name_and_never_writes_a_secret_file_in_the_clear(run, kith, tmp_path):
    kith.remember("I row.")
    assert "1 fact" in run("export", tmp_path / "me.md").stdout
    assert (tmp_path / "me.md").read_text("utf-8").startswith("# What Kith remembers")
    with pytest.raises(InputError, match="KITH_PASSPHRASE"):
        run("export", tmp_path / "me.jsonl.age")
    assert not (tmp_path / "me.jsonl.age").exists()
    assert run("export", tmp_path / "me.jsonl", "--since", "yesterday").exit_code == 2


def test_forget_shows_what_would_go_and_erases_only_on_a_yes(run, kith):
    kith.remember("I row.")
    assert run("forget").exit_code == 2
    assert "I row." in run("forget", "--matching", "row", "--dry-run").stdout
    for typed in ("n\n", ""):
        with pytest.raises(InputError, match="Nothing was erased"):
            run("forget", "--matching", "row", typed=typed)
    assert kith.facts()
    assert "Erased 1 fact, 1 turn." in run("forget", kith.facts()[0].id[:8], typed="y\n").stdout
    with pytest.raises(InputError, match="Nothing in memory matches"):
        run("forget", "--matching", "row", "--yes")


def test_doctor_reports_and_repairs(run, kith, monkeypatch):
    monkeypatch.setattr(report, "report_models", lambda settings, run: [])
    monkeypatch.setenv("KITH_HOME", str(kith.folder))
    kith.remember("I row.")
    found = json.loads(run("doctor", "--repair", "--json").stdout)
    assert found["ok"] and "Rebuilt the search tables" in found["repairs"][0]
    assert "turns: 1, facts: 1" in found["store"][0]["detail"]


@pytest.mark.real
def test_imported_then_learned_then_forgotten_with_real_models(real_kith, save):
    said = "My sister Zoltana is a vegan chef, and I play the cello."
    real_kith.import_file(save(json.dumps({"role": "user", "content": said})))
    real_kith.run_jobs(only=["index", "extract", "refine", "profile"])
    assert any("Zoltana" in fact.text for fact in real_kith.facts())
    real_kith.forget(matching="zoltana")
    assert [fact.text for fact in real_kith.facts()] == ["I play the cello."]
    assert files_holding(real_kith.folder, "zoltana") == []
    assert "cello" in real_kith.recall("Which instrument?")[0].text
