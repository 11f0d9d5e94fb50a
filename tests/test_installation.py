"""The commands that Kith advises fit the way that it was installed."""

import json
import re
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from assistant.core.installation import Installation

ROOT = Path(__file__).parent.parent
COPY = Installation("pip", "/src/kith", python="/env/python", platform="linux")
CPU = "--torch-backend cpu"


@pytest.mark.parametrize(
    ("differences", "extra", "advice"),
    [
        ({}, "mcp", "`/env/python -m pip install '/src/kith[mcp]'`"),
        ({"editable": True}, "eval", "`/env/python -m pip install --editable '/src/kith[eval]'`"),
        ({"source": ""}, "mcp", "`/env/python -m pip install '.[mcp]'` in a clone of Kith"),
        (
            {},
            "convert",
            f"`/env/python -m pip install uv`, then `/env/python -m uv pip install --python /env/python {CPU} "
            "'/src/kith[convert]'`",
        ),
        ({"installer": "uv"}, "mcp", "`uv pip install --python /env/python '/src/kith[mcp]'`"),
        ({"installer": "uv tool", "extras": {"convert"}}, "mcp", f"`uv tool install {CPU} '/src/kith[convert,mcp]'`"),
        (
            {"installer": "uv tool", "source": "git+https://example.invalid/kith@v1", "platform": "darwin"},
            "convert",
            "`uv tool install 'kith-assistant[convert] @ git+https://example.invalid/kith@v1'`",
        ),
        (
            {"installer": "pipx"},
            "convert",
            f"`pipx run uv pip install --python /env/python {CPU} '/src/kith[convert]'`",
        ),
        (
            {"installer": "pipx", "source": r"C:\My code\kith", "platform": "win32", "extras": {"mcp"}},
            "convert",
            r'`pipx install --force "C:\My code\kith[convert,mcp]"`',
        ),
    ],
)
def test_adding_an_extra(differences, extra, advice):
    assert replace(COPY, **differences).adding(extra) == advice


@pytest.mark.parametrize("installer", ["pip", "pipx", "uv", "uv tool"])
def test_a_library_is_rebuilt_within_kiths_own_bounds(installer):
    advice = replace(COPY, installer=installer).rebuilding("llama-cpp-python")
    assert advice.startswith(f"`{'/env/python' if installer == 'pip' else installer}")
    assert "llama-cpp-python" in advice and "--no-cache" in advice and advice.endswith(" /src/kith`")


@pytest.mark.parametrize(
    ("mark", "by", "installer"),
    [
        ("uv-receipt.toml", "uv", "uv tool"),
        ("pipx_metadata.json", "uv", "pipx"),
        ("x", "uv", "uv"),
        ("x", "pip", "pip"),
    ],
)
def test_the_installer_and_the_source_are_read_from_the_environment(tmp_path, monkeypatch, mark, by, installer):
    (clone := tmp_path / "a clone").mkdir()
    (tmp_path / mark).touch()
    for name in ("kith_assistant", "mcp"):
        (record := tmp_path / f"{name}-1.dist-info").mkdir()
        (record / "METADATA").write_text(f"Name: {name}\n")
        (record / "INSTALLER").write_text(by)
        (record / "direct_url.json").write_text(json.dumps({"url": clone.as_uri(), "dir_info": {"editable": True}}))
    with monkeypatch.context() as patch:
        patch.setattr(sys, "prefix", str(tmp_path))
        patch.setattr(sys, "path", [str(tmp_path)])
        found = Installation.of_this_copy()
        clone.rmdir()
        assert Installation.of_this_copy().source == ""
    assert found == Installation(installer, str(clone), editable=True, extras=frozenset({"mcp"}))


def test_nothing_advises_fetching_kith_by_its_name():
    files = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("assistant/**/*.py")]
    by_name = re.compile(r"(?:install|add|uvx|run) (?:-\S+ )*[\"']?kith-assistant(?!\S* @)")
    assert [file.name for file in files if by_name.search(file.read_text(encoding="utf-8"))] == []
