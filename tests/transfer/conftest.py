import json

import pytest

from assistant.core.records import Turn
from assistant.transfer.documents import Documents


@pytest.fixture
def save(tmp_path):
    """Write bytes, text, or any other value as JSON."""

    def write(content, name="export.json"):
        path = tmp_path / "files" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        content = content if isinstance(content, str | bytes) else json.dumps(content)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def said(home):
    """The role and text of every stored turn, in order."""
    return lambda: [(turn.role, turn.text) for turn in sorted(home.store.all(Turn), key=lambda turn: turn.order)]


@pytest.fixture
def documents(home):
    return Documents(home)


@pytest.fixture
def vault(tmp_path):
    """The folder that `save` writes to."""
    (tmp_path / "files").mkdir(exist_ok=True)
    return tmp_path / "files"


@pytest.fixture
def stored(home):
    """The passages of each document, by its name."""

    def read():
        found = {}
        for turn in sorted(home.store.all(Turn), key=lambda turn: turn.position):
            if turn.role == "document":
                found.setdefault(turn.speaker, []).append(turn.text)
        return found

    return read
