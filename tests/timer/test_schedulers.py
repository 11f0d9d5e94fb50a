import json
import os
import plistlib
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

from assistant import KithError
from assistant.cli.root import app
from assistant.timer import notifying
from assistant.timer.schedulers import scheduler_for
from assistant.timer.state import read_state

ODD = Path('/srv/my "100%" $HOME & <co>')
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="systemd is Linux's")


@pytest.fixture(autouse=True)
def _own_config(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd-analyze")
def test_systemd_accepts_the_units_and_reads_the_command_as_meant(tmp_path):
    units = []
    for path, content in scheduler_for(ODD, "linux").files.items():
        units.append(tmp_path / path.name)
        units[-1].write_bytes(content)

    def verify(level):
        environment = os.environ | {"XDG_RUNTIME_DIR": str(tmp_path), "SYSTEMD_LOG_LEVEL": level}
        return subprocess.run(["systemd-analyze", "verify", *units], env=environment, capture_output=True, text=True)

    done = verify("info")
    assert done.returncode == 0 and "kith" not in done.stderr
    # It prints the command as a shell would need it. Only when it runs it does it make one $ of two.
    assert r'--home "/srv/my \"100%\" \$\$HOME & <co>" service tick' in verify("debug").stdout


@pytest.mark.skipif(sys.platform == "win32", reason="needs a user id")
def test_the_launchd_agent_parses():
    scheduler = scheduler_for(ODD, "darwin")
    ((path, content),) = scheduler.files.items()
    agent = plistlib.loads(content)
    assert agent["ProgramArguments"][-4:] == ["--home", str(ODD), "service", "tick"]
    assert (path.name, agent["StartCalendarInterval"]) == (f"{agent['Label']}.plist", {})
    assert scheduler.stop[-1].endswith(agent["Label"])


def test_the_windows_task_parses_and_runs_on_battery():
    (content,) = scheduler_for(Path("/srv/a & b"), "win32").files.values()
    values = {node.tag.split("}")[1]: node.text for node in ElementTree.fromstring(content).iter()}
    assert (values["Interval"], values["DisallowStartIfOnBatteries"]) == ("PT1M", "false")
    assert values["Command"].endswith("pythonw.exe")
    assert values["Arguments"].endswith(f'--home "{Path("/srv/a & b")}" service tick')


def test_a_reminder_is_never_part_of_the_applescript():
    *script, title, text = notifying.applescript("Reminder", '" & (do shell script "x")')
    assert (title, text) == ("Reminder", '" & (do shell script "x")')
    assert "shell" not in " ".join(script)


def test_each_home_has_its_own_timer_and_a_line_break_is_refused():
    assert scheduler_for(Path("/a"), "linux").files.keys().isdisjoint(scheduler_for(Path("/b"), "linux").files)
    with pytest.raises(KithError, match="control character"):
        scheduler_for(Path("/a\nExecStart=/bin/false"))


@pytest.fixture
def service(tmp_path, monkeypatch):
    """`kith service`, with a systemctl that only notes what it is told."""
    control = tmp_path / "bin" / "systemctl"
    control.parent.mkdir()
    control.write_text(
        f'#!/bin/sh\necho "$2" >> {tmp_path}/told\n[ -z "$REFUSE" ] || {{ echo "$REFUSE" >&2; exit 1; }}\n'
    )
    control.chmod(0o700)
    monkeypatch.setenv("PATH", str(control.parent))
    monkeypatch.setenv("KITH_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(notifying, "notify", lambda *_: None)
    return lambda *words: CliRunner().invoke(app, ["service", *words], catch_exceptions=False).stdout


@on_linux
def test_install_status_and_uninstall(service, tmp_path):
    assert service("status").startswith("Not installed")
    service("install")
    status = json.loads(service("status", "--json"))
    assert (status["installed"], status["active"], len(status["files"])) == (True, True, 2)
    assert read_state(tmp_path / "home").environment["KITH_PRESET"] == "small"
    assert service("uninstall") == "Uninstalled.\n"
    assert (tmp_path / "told").read_text().split() == ["daemon-reload", "enable", "is-active", "disable"]
    assert not any(map(os.path.exists, status["files"])) and service("uninstall") == "It was not installed.\n"


@on_linux
def test_a_refusal_names_its_cause_and_leaves_nothing(service, tmp_path, monkeypatch):
    monkeypatch.setenv("REFUSE", "Failed to connect to bus")
    with pytest.raises(KithError, match="Failed to connect to bus"):
        service("install")
    assert not [path for name in ("config", "home") for path in (tmp_path / name).rglob("*") if path.is_file()]
