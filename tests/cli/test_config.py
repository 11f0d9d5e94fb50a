import json
import os
import shlex
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from assistant.cli.root import app
from assistant.core.errors import InputError
from assistant.core.settings import load_settings
from assistant.core.settings.editing import list_settings


@pytest.fixture
def config(tmp_path, monkeypatch):
    monkeypatch.setenv("KITH_HOME", str(tmp_path))
    return lambda *words: CliRunner().invoke(app, ["config", *words], catch_exceptions=False).output


def test_set_get_and_unset_keep_the_comments(config, tmp_path):
    file = tmp_path / "config.toml"
    file.write_text("# mine\n[jobs]\nidle_seconds = 5  # impatient\n")
    config("set", "jobs.idle_seconds", "7.5")
    config("set", "models.gpu_layers", "-1")
    config("set", "models.server_model", "7")
    config("set", "facts.expand", "false")
    config("set", "preset", "standard")
    settings = load_settings(tmp_path)
    assert (settings.jobs.idle_seconds, settings.models.server_model, settings.facts.expand) == (7.5, "7", False)
    assert "# mine" in file.read_text() and "7.5  # impatient" in file.read_text()
    listed = {setting["key"]: setting for setting in json.loads(config("--json"))}
    sources = [listed[key]["source"] for key in ("facts.expand", "facts.mu", "preset")]
    assert sources == ["config.toml", "default", "KITH_PRESET"]
    config("unset", "facts.expand")
    assert config("get", "facts.expand") == "true\n"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("set", "jobs.idel_seconds", "5"), "no setting 'jobs.idel_seconds'. Did you mean 'jobs.idle_seconds'"),
        (("get", "theme"), "Did you mean 'interface.theme'"),
        (("unset", "colour"), "no setting 'colour'"),
        (("set", "jobs", "5"), "no setting 'jobs'"),
        (("set", "facts.mu", "2"), "'facts.mu' can't be '2'"),
        (("set", "preset", "huge"), "'standard', 'medium' or 'small'"),
    ],
)
def test_bad_keys_and_values_are_refused_by_name(config, tmp_path, words, message):
    with pytest.raises(InputError, match=message):
        config(*words)
    assert not list(tmp_path.iterdir())


def test_every_setting_is_described_and_takes_its_own_value_back(config, tmp_path):
    before = load_settings(tmp_path)
    for setting in list_settings(tmp_path):
        assert setting.description, setting.key
        config("set", setting.key, setting.value if isinstance(setting.value, str) else json.dumps(setting.value))
    assert load_settings(tmp_path) == before


def test_a_typo_made_in_the_editor_is_named_and_can_be_unset(config, monkeypatch):
    script = "import sys; open(sys.argv[1], 'w').write('colour = 1')"
    monkeypatch.setenv("VISUAL", shlex.join([sys.executable, "-c", script]))
    with pytest.raises(InputError, match="no setting 'colour'"):
        config("edit")
    config("unset", "colour")
    assert "interface.theme" in config()


def test_an_editor_whose_path_has_a_space_needs_no_quotes(config, monkeypatch, tmp_path):
    windows = os.name == "nt"
    editor = tmp_path / ("my editor.cmd" if windows else "my editor")
    editor.write_text("@exit 3" if windows else "#!/bin/sh\nexit 3", encoding="utf-8")
    editor.chmod(0o700)
    monkeypatch.setenv("VISUAL", str(editor))
    with pytest.raises(InputError, match="ended with status 3"):
        config("edit")


@pytest.mark.parametrize(
    ("typed", "offered"), [("kith con", "config"), ("kith config set jobs.i", "jobs.idle_seconds")]
)
def test_the_shell_completes_commands_and_keys(typed, offered):
    asked = {"_KITH_COMPLETE": "complete_bash", "COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
    command = [sys.executable, "-c", "from assistant.cli import main; main()"]
    assert subprocess.check_output(command, env=os.environ | asked, text=True).split() == [offered]
