import json

import pytest

from assistant.core.records import Turn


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
