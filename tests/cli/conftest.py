import io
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
