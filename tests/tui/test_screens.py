"""Snapshots, as text at 80x24 on a fixed clock. To accept a change, run with KITH_UPDATE_SNAPSHOTS=1."""

import os
from dataclasses import replace
from pathlib import Path

import pytest
from textual.filter import Monochrome

from assistant.core.profile import ProfileLine
from assistant.core.records import Refinement
from tests.tui.life import conversation, fact, live, meet

SNAPSHOTS = Path(__file__).parent / "snapshots"

# The keys that lead to each screen from the one before, and something that shows once it has loaded.
TOUR = [
    ("welcome", [], "While you were away"),
    ("commands", ["/", "c"], "/conflicts"),
    ("conversations", ["escape", "ctrl+o"], "Last active"),
    ("chat", ["enter"], "↳"),
    ("sources", ["ctrl+s"], "You said this"),
    ("facts", ["escape", "f2"], "You said this"),
    ("why", ["down", "down", "enter"], "Refinements"),
    ("profile", ["2"], "From these facts"),
    ("conflicts", ["3"], "Older"),
    ("digest", ["4"], "You said this"),
    ("jobs", ["5"], "Jobs start"),
    ("people", ["6"], "No longer so"),
    ("help", ["escape", "f1"], "Keys"),
]


@pytest.mark.parametrize("look", ["dark", "light without colour"])
async def test_the_main_screens(use, kith, home, monkeypatch, look):
    live(home)
    kith.run_jobs(["index"])
    kith.traits.set("openness", "high")
    if look != "dark":
        monkeypatch.setenv("NO_COLOR", "1")
    async with use(theme="" if look == "dark" else "kith-light") as user:
        assert any(isinstance(filter, Monochrome) for filter in user.app.get_line_filters()) == (look != "dark")
        for name, keys, loaded in TOUR:
            if name == "people":
                meet(home)
            await user.press(*keys)
            await user.sees(loaded)
            path = SNAPSHOTS / f"{name}.txt"
            if look == "dark" and os.environ.get("KITH_UPDATE_SNAPSHOTS"):
                await user.pilot.pause(0.5)
                path.write_text(user.screen + "\n", encoding="utf-8")
            await user.until(lambda path=path: user.screen + "\n" == path.read_text(encoding="utf-8"))


async def test_awkward_text_shows_as_it_is_on_every_screen(use, home, chat):
    raw, shown = "[/b] list[int] \x1b[31m東京\x1b]0;title\x07 $x", "[/b] list[int] 東京 $x"
    now = home.now()
    records = conversation(raw, now, raw, raw)
    older, newer = fact(raw, records[1], quote=raw), fact(f"{raw}!", records[1], person="p", person_name=raw)
    records[2] = replace(records[2], recalled=(older.id,))
    doubt = Refinement(
        id="r",
        strategy="preservation",
        inputs=(older.id, newer.id),
        open=True,
        rationale=raw,
        made_at=now,
        updated_at=now,
    )
    line = ProfileLine(id="l", heading="likes", text=raw, facts=(older.id,), updated_at=now)
    home.store.write([*records, older, newer, doubt, line])
    chat.stream = lambda *_: iter(
        ["See \x1b[", "1mthis:\n`", "`", "`py\nx = a[", "0]\n``", "`\nvector<int> &#x202e;done"]
    )
    async with use() as user:
        for keys, loaded, times in [
            (["ctrl+o"], "Last active", 4),
            (["enter"], "↳", 4),
            (["ctrl+s"], "You said this", 3),
            (["escape", "f2"], "2 facts", 4),
            (["e"], "your own words", 1),
            (["escape", "f"], "can't be undone", 1),
            (["escape", "2"], "From these facts", 3),
            (["3"], "Older", 5),
            (["4"], "changes", 4),
            (["6"], "1 person", 2),
        ]:
            await user.press(*keys)
            await user.sees(loaded)
            await user.until(lambda times=times: user.screen.count(shown) >= times)
            assert "\x1b" not in user.screen
        await user.press("escape")
        await user.say("Show me.")
        await user.sees("● See this:", "   x = a[0]", "vector<int> done")
        assert "`" not in user.screen
