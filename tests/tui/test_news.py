"""What the app tells of changes and of the work behind them."""

import pytest

from assistant.core.events import Progress, Rest
from assistant.tui.waiting import Paces
from tests.tui.life import misread

CHANGED = "◆ Changed: I live in Leeds. → I moved to Porto.  undo"


@pytest.mark.parametrize("other_news", ["", "kiln oboe canoe loom tent drum kite sled"])
async def test_a_correction_gets_one_line_with_undo(use, kith, models, other_news):
    models.nli().clashes.append(("Leeds", "Porto"))
    models.labels["requests"].append(("correction", "moved"))
    kith.remember("I live in Leeds.")
    async with use() as user:
        await user.sees("While you were away")
        await user.say("".join(f"I own one {thing}. " for thing in other_news.split()) + "I moved to Porto.")
        await user.sees(CHANGED)
        await user.app.chat.watcher.look()
        assert sum("Changed" in getattr(entry, "text", "") for entry in user.app.chat.transcript.entries) == 1
        await user.enter("/undo")
        await user.sees("Undone. True again: I live in Leeds.")
    assert "I live in Leeds." in [fact.text for fact in kith.facts()]


async def test_what_rereading_changes_is_left_to_the_digest(use, kith, home):
    misread(home, 3)
    async with use() as user:
        await user.app.chat.watcher.look()
        before = list(user.app.chat.transcript.entries)
        kith.reread()
        kith.run_jobs()
        await user.app.chat.watcher.look()
        assert user.app.chat.transcript.entries == before
        await user.enter("/digest")
        await user.sees("6 changes", "reread    I am junk 2. → withdrawn", "learned   I own book 2.")


async def test_a_long_backlog_shows_how_long_it_will_take(use, kith, home):
    misread(home, 30)
    kith.reread()
    async with use() as user:
        hear = user.app.chat.watcher._hear
        hear(Progress("extract", 10, 50, 4800))
        await user.sees("finding facts 10/50, about 1 h 20 min left")
        await user.enter("/jobs")
        await user.sees("░ 10/50, about 1 h 20 min left")
        hear(Rest("interrupted"))
        await user.sees("30 waiting, about 1 h left")


@pytest.mark.parametrize(
    ("seconds", "words"),
    [(None, ""), (3, ""), (40, "under a minute left"), (200, "about 3 min left"), (3590, "about 1 h left")],
)
def test_the_time_left_is_rounded(seconds, words):
    paces = Paces()
    paces.note(Progress("extract", 5, 10, seconds))
    paces.note(Progress("extract", 10, 10, 0))
    assert paces.time_left("extract", 5) == words
