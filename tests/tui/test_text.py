import re
import subprocess
import sys
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st
from textual.style import Style

from assistant.tui.commands import COMMANDS, completions, parse
from assistant.tui.ink import ink

PIECES = [
    "```",
    "\n",
    "\n\n",
    "- ",
    "1. ",
    "> ",
    "# ",
    "|a|b|\n|-|-|\n",
    "**",
    "[x](y)",
    "[/b]",
    "東京",
    "\x1b[2J",
    "word ",
]


@given(st.text())
def test_ink_holds_nothing_that_a_terminal_obeys(text):
    assert not any(ord(character) < 32 and character != "\n" for character in ink(text).plain)


@given(st.sampled_from(list(COMMANDS)), st.text())
def test_a_draft_of_several_lines_is_never_a_command(name, rest):
    assert parse(f"/{name}") == (name, "")
    assert completions(f"/{name}")[0].name == name
    assert parse(f"/{name}\n{rest}") is None


async def test_a_reply_drawn_piece_by_piece_looks_as_if_drawn_at_once(use):
    from assistant.tui.widgets.markdown import MarkdownLines

    @given(st.lists(st.sampled_from(PIECES), max_size=12))
    def check(pieces):
        growing = MarkdownLines(Style())
        for end in range(len(pieces)):
            growing.draw("".join(pieces[:end]), 30)
        lines = growing.draw("".join(pieces), 30)
        assert lines == MarkdownLines(Style()).draw("".join(pieces), 30)
        assert all(line.cell_length <= 30 and "\x1b" not in line.text for line in lines)

    async with use():
        check()


def test_nothing_heavy_is_imported_before_the_first_paint():
    heavy = "{'pydantic', 'lancedb', 'numpy', 'markdown_it', 'apscheduler', 'assistant.api.assistant'}"
    code = f"import sys, assistant.tui.launch; print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "[]\n"


def test_the_manual_lists_every_command():
    manual = (Path(__file__).parents[2] / "docs" / "using.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(/.*?)` \|(.*?)\| (.*) \|$", manual, flags=re.MULTILINE)
    listed = [(usage, key.strip().lower(), re.sub(r"\[(.*?)\]\(.*?\)", r"\1", summary)) for usage, key, summary in rows]
    assert listed == [(command.usage, command.key, command.summary) for command in COMMANDS.values()]
