import json
import os
import shutil
import subprocess
import time
from contextlib import ExitStack, contextmanager

import pytest

# No service folders, so that the bus starts nothing by itself.
BUS = """<busconfig><type>session</type><listen>unix:path={socket}</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>"""


def needs(*programs):
    if missing := [program for program in programs if not shutil.which(program)]:
        pytest.skip(f"needs {', '.join(missing)}")


@contextmanager
def running(*command):
    """Yields the first line that it prints."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            yield lambda: process.stdout.readline().strip()
        finally:
            process.terminate()


class Desktop:
    """A session bus of the test's own. `start` puts dunst on it, with a virtual screen."""

    def __init__(self, stack, monkeypatch):
        self._stack, self._monkeypatch = stack, monkeypatch

    def start(self):
        display = self._stack.enter_context(running("Xvfb", "-displayfd", "1", "-nolisten", "tcp"))()
        self._monkeypatch.setenv("DISPLAY", f":{display}")
        self._stack.enter_context(running("dunst", "-config", os.devnull))
        deadline = time.monotonic() + 30
        while subprocess.run(["dunstctl", "count"], capture_output=True).returncode:
            assert time.monotonic() < deadline, "dunst did not start"
            time.sleep(0.05)

    def shown(self):
        subprocess.run(["dunstctl", "close-all"], check=True)
        history = json.loads(subprocess.run(["dunstctl", "history"], capture_output=True, check=True).stdout)
        return sorted((one["summary"]["data"], one["body"]["data"]) for one in history["data"][0])


@pytest.fixture
def desktop(tmp_path_factory, monkeypatch):
    needs("dbus-daemon", "dunst", "dunstctl", "Xvfb")
    folder = tmp_path_factory.mktemp("bus")
    (folder / "bus.conf").write_text(BUS.format(socket=folder / "s"))
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    with ExitStack() as stack:
        bus = running("dbus-daemon", "--nofork", "--print-address", f"--config-file={folder / 'bus.conf'}")
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", stack.enter_context(bus)())
        yield Desktop(stack, monkeypatch)
