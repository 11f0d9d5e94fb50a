"""Stores and exports made by earlier formats must always open."""

import json
import shutil
from pathlib import Path

import pytest

from assistant import Assistant
from assistant.core.records import KINDS
from assistant.memory import health
from tests.memory.building import open_home

FORMATS = sorted((Path(__file__).parent.parent / "fixtures").glob("format-*"))


def records(path):
    lines = map(json.loads, path.read_text("utf-8").splitlines())
    return {record["id"]: record for record in lines if "id" in record}


@pytest.mark.parametrize("way", ["store", "export"])
@pytest.mark.parametrize("fixture", FORMATS, ids=lambda path: path.name)
def test_every_field_of_every_record_comes_through(fixture, way, tmp_path):
    if way == "store":
        shutil.copytree(fixture / "home", tmp_path / "home")
    with Assistant(home := open_home(tmp_path / "home")) as kith:
        if way == "export":
            assert kith.import_file(fixture / "memory.jsonl").skipped == ()
        then, now = records(fixture / "memory.jsonl"), records(kith.export_file(tmp_path / "now.jsonl").path)
        assert {id: {name: now[id][name] for name in record} for id, record in then.items()} == then
        assert kith.recall("amber button")[0].speaker == "boiler.md"
        assert "I keep two hives of bees." in [fact.text for fact in kith.facts()]
        assert kith.ask("Hello")
        assert [check for check in health.check(home) if not check.ok] == []


def test_the_latest_fixture_has_every_kind_of_record():
    kinds = {record["kind"] for record in records(FORMATS[-1] / "memory.jsonl").values()}
    assert kinds == {kind for kind, cls in KINDS.items() if cls.portable}
