"""What each operating system needs in order to run a command every minute, as one user."""

import os
import plistlib
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import escape

from platformdirs import user_config_path

from assistant.core.errors import InputError
from assistant.core.records import derived_id

Command = Sequence[str]
_PURPOSE = "Kith's reminders and idle work"


@dataclass(frozen=True)
class Scheduler:
    name: str
    files: Mapping[Path, bytes]
    start: Sequence[Command]
    stop: Command
    check: Command
    """Succeeds if the timer is registered."""


def scheduler_for(home: Path, platform: str = sys.platform) -> Scheduler:
    """Each home has a timer of its own."""
    if not f"{home}{sys.executable}".isprintable():
        raise InputError(f"A timer can't be set up for {str(home)!r}: the path has a control character in it.")
    name = f"kith-{derived_id('timer', str(home))[:8]}"
    # With -P, a folder called `assistant` in the scheduler's working directory is not taken for Kith.
    command = [sys.executable, "-P", "-m", "assistant", "--home", str(home), "service", "tick"]
    if platform == "darwin":
        return _launchd(name, command)
    return _task_scheduler(name, command, home) if platform == "win32" else _systemd(name, command)


def _systemd(name: str, command: Command) -> Scheduler:
    program, *arguments = (part.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%") for part in command)
    line = " ".join(f'"{part}"' for part in (program, *(argument.replace("$", "$$") for argument in arguments)))
    # At level notice, the journal is spared two lines a minute, and still gets the errors.
    service = (
        f"[Unit]\nDescription={_PURPOSE}\n\n[Service]\nType=oneshot\nExecStart={line}\n"
        "Nice=10\nSyslogLevel=warning\nLogLevelMax=notice\n"
    )
    timer = (
        f"[Unit]\nDescription={_PURPOSE}\n\n[Timer]\nOnCalendar=minutely\nAccuracySec=1s\n\n"
        "[Install]\nWantedBy=timers.target\n"
    )
    folder, control = user_config_path("systemd") / "user", ("systemctl", "--user")
    return Scheduler(
        "systemd",
        {folder / f"{name}.service": service.encode(), folder / f"{name}.timer": timer.encode()},
        start=[(*control, "daemon-reload"), (*control, "enable", "--now", f"{name}.timer")],
        stop=(*control, "disable", "--now", f"{name}.timer"),
        check=(*control, "is-active", f"{name}.timer"),
    )


def _launchd(name: str, command: Command) -> Scheduler:
    label, session = f"local.{name}", f"gui/{os.getuid()}"
    path = Path.home() / "Library" / "LaunchAgents" / f"{label}.plist"
    # A calendar entry with no fields is every minute, and also fires on waking.
    agent = {"Label": label, "ProgramArguments": list(command), "StartCalendarInterval": {}, "Nice": 10}
    return Scheduler(
        "launchd",
        {path: plistlib.dumps(agent)},
        start=[("launchctl", "bootstrap", session, str(path))],
        stop=("launchctl", "bootout", f"{session}/{label}"),
        check=("launchctl", "print", f"{session}/{label}"),
    )


def _task_scheduler(name: str, command: Command, home: Path) -> Scheduler:
    # pythonw opens no console. Left to its defaults, a task does not start on battery.
    task = f"""<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo><Description>{_PURPOSE}</Description></RegistrationInfo>
  <Triggers>
    <TimeTrigger>
      <Repetition><Interval>PT1M</Interval></Repetition>
      <StartBoundary>2026-01-01T00:00:00</StartBoundary>
    </TimeTrigger>
  </Triggers>
  <Principals><Principal id="User"><LogonType>InteractiveToken</LogonType></Principal></Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
  </Settings>
  <Actions Context="User">
    <Exec>
      <Command>{escape(str(Path(command[0]).with_name("pythonw.exe")))}</Command>
      <Arguments>{escape(subprocess.list2cmdline(command[1:]))}</Arguments>
    </Exec>
  </Actions>
</Task>
"""
    path = home / "service-task.xml"
    return Scheduler(
        "Task Scheduler",
        {path: task.encode("utf-16")},
        start=[("schtasks", "/Create", "/F", "/TN", name, "/XML", str(path))],
        stop=("schtasks", "/Delete", "/F", "/TN", name),
        check=("schtasks", "/Query", "/TN", name),
    )
