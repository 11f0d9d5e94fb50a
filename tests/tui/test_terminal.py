"""The real command in a real pseudo-terminal, which shows what Pilot can't: lost frames, the editor, and quitting."""

import os
import shlex
import subprocess
import sys
import time

import psutil
import pytest

from assistant import Assistant
from assistant.core.records import Turn

pexpect, pyte = pytest.importorskip("pexpect"), pytest.importorskip("pyte")
KITH = [sys.executable, "-c", "from assistant.cli import main; main()"]


class Terminal:
    def __init__(self, environment):
        self.process = pexpect.spawn(KITH[0], KITH[1:], env=os.environ | environment, dimensions=(24, 80))
        self._screen = pyte.Screen(80, 24)
        self._stream = pyte.ByteStream(self._screen)

    def until(self, condition, patience=240):
        deadline = time.monotonic() + patience
        while not condition(text := "\n".join(self._screen.display)):
            assert time.monotonic() < deadline, text
            if self.process.expect([r"(?s).+", pexpect.TIMEOUT], timeout=1) == 0:
                self._stream.feed(self.process.after)


@pytest.mark.real
@pytest.mark.skipif(os.name == "nt", reason="needs a pty")
def test_a_whole_chat(tmp_path):
    editor = shlex.join([sys.executable, "-c", "import sys; open(sys.argv[1], 'a').write(' of France?')"])
    terminal = Terminal({"KITH_HOME": str(tmp_path), "TERM": "xterm-256color", "VISUAL": editor})
    try:
        # Typed as soon as the terminal is taken over, before anything is painted.
        terminal.process.expect_exact("\x1b[?2004h")
        terminal.process.send("What is the \x1b[200~capital\x1b[201~")
        terminal.until(lambda screen: "What is the capital" in screen)
        terminal.process.sendcontrol("g")
        terminal.until(lambda screen: "What is the capital of France?" in screen)
        terminal.process.send("\r")
        terminal.until(lambda screen: "Paris" in screen and "esc stop" not in screen)
        terminal.process.send("Write a very long story about a lighthouse.\r")
        terminal.until(lambda screen: "esc stop" in screen and "thinking" not in screen and "story" in screen)
        terminal.process.send("\x1b")
        terminal.until(lambda screen: "stopped" in screen and "esc stop" not in screen)
        children = psutil.Process(terminal.process.pid).children(recursive=True)
        assert children
        terminal.process.sendcontrol("q")
        terminal.process.expect(pexpect.EOF)
        assert terminal.process.wait() == 0
        _, alive = psutil.wait_procs(children, timeout=2)
        assert all(child.status() == psutil.STATUS_ZOMBIE for child in alive)
    finally:
        terminal.process.close(force=True)
    with Assistant.open(tmp_path) as kith:
        turns = kith._home.store.all(Turn)
    assert [turn.role for turn in turns] == ["user", "assistant"] * 2
    assert turns[0].text == "What is the capital of France?"


def test_without_a_terminal_it_points_to_ask():
    ended = subprocess.run(KITH, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
    assert (ended.returncode, ended.stdout) == (1, "")
    assert "kith ask" in ended.stderr
