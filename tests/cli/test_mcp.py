import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from assistant import Assistant, KithError

mcp = pytest.importorskip("mcp")


async def test_the_tools_and_their_refusals(kith):
    from assistant.cli.mcp_server import build_server

    kith.profile_lines.add("likes", "oboe music")
    async with mcp.Client(build_server(kith)) as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert {name: list(tool.input_schema.get("properties", ())) for name, tool in tools.items()} == {
            "recall": ["query", "k", "kinds"],
            "remember": ["text"],
            "profile": [],
            "agenda": ["first", "days"],
            "reminders": [],
            "remind": ["text", "at", "repeat"],
            "cancel_reminder": ["id"],
        }
        profile = await client.call_tool("profile", {})
        assert profile.structured_content == {"lines": [{"heading": "likes", "text": "oboe music"}]}
        with pytest.raises(KithError) as refusal:
            kith.remember(" ")
        refused = await client.call_tool("remember", {"text": " "})
        assert refused.is_error and str(refusal.value) in refused.content[0].text
        assert (await client.call_tool("recall", {"query": "oboe", "k": 0})).is_error
        assert (await client.call_tool("recall", {"query": "oboe", "kinds": ["dream"]})).is_error


async def test_reminders_are_set_listed_and_cancelled(kith):
    from assistant.cli.mcp_server import build_server

    async with mcp.Client(build_server(kith)) as client:
        made = await client.call_tool("remind", {"text": "stir", "at": "2026-03-11T09:00", "repeat": "FREQ=WEEKLY"})
        assert (await client.call_tool("reminders", {})).structured_content == {"reminders": [made.structured_content]}
        agenda = (await client.call_tool("agenda", {"days": 14})).structured_content
        assert [entry["day"] for entry in agenda["entries"]] == ["2026-03-11", "2026-03-18"]
        past = await client.call_tool("remind", {"text": "hop", "at": "2020-01-01T09:00"})
        assert past.is_error and "has passed" in past.content[0].text
        await client.call_tool("cancel_reminder", {"id": made.structured_content["id"]})
    assert kith.planner.reminders() == []


@pytest.mark.real
async def test_another_assistant_shares_the_memory_over_stdio(tmp_path):
    asked = [sys.executable, "-m", "assistant", "--home", tmp_path.name, "mcp", "--print-config"]
    printed = subprocess.run(asked, cwd=tmp_path.parent, capture_output=True, check=True).stdout
    server = mcp.StdioServerParameters(**json.loads(printed)["mcpServers"]["kith"])
    assert Path(server.command).is_absolute()
    server.env |= {"PATH": "", "PYTHONPATH": os.environ.get("PYTHONPATH", "")}
    async with mcp.Client(server) as client:
        stored = await client.call_tool("remember", {"text": "My dog is called Biscuit."})
        found = await client.call_tool("recall", {"query": "What is my dog's name?", "kinds": ["fact"]})
    assert found.structured_content == stored.structured_content
    with Assistant.open(tmp_path) as kith:
        assert [fact.text for fact in kith.facts()] == ["My dog is called Biscuit."]
