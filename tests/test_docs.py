"""The manual names only what exists, and all that is public."""

import re
from pathlib import Path

import pytest
import typer

import assistant
from assistant.api.conversations import Conversations
from assistant.api.jobs import Jobs
from assistant.api.news import NewsFeed
from assistant.cli.root import app
from assistant.core.settings.editing import fields
from assistant.persona.beliefs import Beliefs
from assistant.persona.profile import ProfileEditor
from assistant.tui.commands import COMMANDS

ROOT = Path(__file__).parent.parent
PAGES = {path: path.read_text(encoding="utf-8") for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}
MANUAL = "\n".join(PAGES.values())
KITH = typer.main.get_command(app)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)


def flags(command):
    return {flag for option in command.params for flag in (*option.opts, *option.secondary_opts) if flag[0] == "-"}


def commands(command=KITH, name="kith"):
    yield name, command
    for word, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{name} {word}")


@each_page
def test_commands_and_flags_exist(page):
    for call in re.findall(r"(?m)(?:^|`|\$ |\| )kith ([^`#\n]*?)(?=`|  |$)", PAGES[page]):
        command, allowed = KITH, flags(KITH) | {"--help"}
        words = re.findall(r"[^\s\[\]()|]+", re.sub(r'"[^"]*"|--(?:home|preset) \S+', "", call))
        while words and hasattr(command, "commands") and re.fullmatch("[a-z]+", words[0]):
            assert words[0] in command.commands, call
            command = command.commands[words.pop(0)]
            allowed |= flags(command)
        assert {word for word in words if word.startswith("--")} <= allowed, call


@each_page
def test_settings_exist(page):
    keys = {key for key, _ in fields()}
    sections = "|".join({key.partition(".")[0] for key in keys if "." in key})
    assert set(re.findall(rf"(?<![\w/.(-])(?:{sections})\.(?!md\b|py\b)[a-z_]+", PAGES[page])) <= keys


@each_page
def test_links_and_paths_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (page.parent / file).resolve() if file else page
        assert target.exists(), file
        headings = re.findall(r"(?m)^#+ (.+)", target.read_text(encoding="utf-8")) if anchor else []
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings], anchor
    for name in re.findall(r"`(\w+/[\w/]+\.py)`", PAGES[page]):
        assert (ROOT / name).exists() or (ROOT / "assistant" / name).exists(), name


def test_all_that_is_public_is_in_the_manual():
    methods = [f"{name}(" for name in vars(assistant.Assistant) if not name.startswith("_")]
    parts = (Beliefs, Conversations, Jobs, ProfileEditor, NewsFeed, assistant.ModelSetup)
    methods += [name for part in parts for name in vars(part) if not name.startswith("_")]
    assert [name for name in (*assistant.__all__, *methods) if name not in PAGES[ROOT / "docs" / "api.md"]] == []
    wanted = [f"`{command.usage}`" for command in COMMANDS.values()]
    for name, command in commands():
        wanted += [name, *(flag for flag in flags(command) if flag.startswith("--") and flag != "--lighter")]
    assert [name for name in wanted if name not in MANUAL] == []
    assert [key for key, _ in fields() if not re.search(rf"[`.\n]{key.rpartition('.')[2]}\b", MANUAL)] == []
