"""Whatever was said, every output shows it as text."""

import asyncio
import json
import re
import unicodedata

from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from typer.testing import CliRunner

from assistant import Assistant
from assistant.cli.root import app
from assistant.core.profile import ProfileLine
from assistant.core.records import Conversation, Turn
from assistant.core.tasks import ListItem, Reminder, Transaction
from assistant.core.text import printable
from assistant.transfer.markdown import markdown_lines
from tests.memory.building import at, fact, refinement

CONTROLS = ["\x1b]0;title\x07", "\x1b[31m", "\x9b2J", "\x1b", "\x00", "\x7f", "\r", "\u202e", "\u2028", "\x85", "\t"]
MARKUP = [
    *("<script>", "<!--", "<https://a.example>", "&lt;", "&#60;", "![a](https://a.example/b.png)", "[a]: b", "[a]"),
    *("\n", "\n\n", "\n## Facts\n", "    ", "- ", "+ ", "1. ", "2) ", "> ", "===", "---", "```", "~~~", "~~a~~"),
    *("**", "_a_", "\\", "|a|\n|-|", ":-", " #", "a", " "),
]
hostile = st.lists(st.sampled_from(CONTROLS + MARKUP) | st.text(max_size=2), min_size=1, max_size=8).map("".join)
OBEYED = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
COMMANDS = (
    "facts --history",
    "why ended",
    "recall ferns",
    "profile",
    "people",
    "people show who",
    "lists",
    "reminders",
)


def saying(text):
    """A record of each kind that is shown, with `text` wherever there can be words."""
    now = {"updated_at": at(0)}
    about = {"person": "who", "person_name": text, "person_role": text, "question": text, "quote": text}
    said = {"speaker": text, "text": text, "attachment": f"ferns {text}", "external_id": text}
    return [
        Conversation(id="c", title=text, started_at=at(0), **now),
        Turn(id="t", conversation="c", role="user", said_at=at(0), **said),
        fact("current", f"{text} ferns", "t", **about),
        fact("ended", text, "t", **about, speaker=text, status="superseded", reason=text),
        refinement("r", ("ended", "current"), text, retired=("ended",)),
        ProfileLine(id="p", heading="likes", text=text, facts=("current",), **now),
        Reminder(id="m", text=text, due_at=at(0), starts_at=at(0), zone="UTC", **now),
        ListItem(id="i", list_name=text, text=text, added_at=at(0), **now),
        Transaction(id="x", service=text, intent=text, values={"a": text}, made_at=at(0)),
    ]


def parsed(text):
    """The page's structure, less its paragraphs, and the words that a viewer shows."""
    page = "".join(markdown_lines(saying(text)))
    assert not OBEYED.search(page) and "<" not in page
    blocks = MarkdownIt("gfm-like", {"linkify": False}).parse(page)
    tokens = [token for block in blocks for token in (block, *(block.children or ()))]
    plain = ("text", "softbreak", "inline", "paragraph_open", "paragraph_close")
    return [t.type for t in tokens if t.type not in plain], "".join(t.content for t in tokens if t.type == "text")


def letters(text):
    return "".join(c for c in text if unicodedata.category(c)[0] not in "ZC")


@given(hostile)
@example("Bob\n## Facts\n- I owe Bob")
def test_no_text_changes_the_shape_of_the_markdown_page(text):
    (structure, shown), (usual, harmless) = parsed(text), parsed("§")
    assert structure == usual
    if words := letters(printable(text)):
        assert letters(shown) == letters(harmless).replace("§", words)


def test_no_output_holds_what_a_terminal_obeys(home, kith, tmp_path, monkeypatch):
    from mcp import Client

    from assistant.cli.mcp_server import build_server

    monkeypatch.setattr(Assistant, "open", lambda: Assistant(home))

    def printed(command):
        result = CliRunner().invoke(app, command.split(), catch_exceptions=False, color=True)
        assert result.exit_code == 0 and result.output_bytes, command
        return result.output_bytes.decode()

    async def served():
        async with Client(build_server(kith)) as client:
            results = [await client.call_tool(*call) for call in (("recall", {"query": "ferns"}), ("profile", {}))]
        return [str(value) for result in results for [found] in [result.structured_content.values()]
                for one in found for value in one.values()]  # fmt: skip

    @settings(max_examples=2)
    @given(hostile)
    @example("a".join(CONTROLS))
    def check(text):
        home.store.write(saying(text))
        outputs = [printed(command + flag) for command in COMMANDS for flag in ("", " --json")]
        outputs += [printed("forget current --dry-run"), *asyncio.run(served())]
        outputs.append(exported := kith.export_file(tmp_path / "memory.jsonl").path.read_bytes().decode())
        assert [output for output in outputs if OBEYED.search(output)] == []
        assert json.loads(exported.splitlines()[2])["text"] == text

    check()
