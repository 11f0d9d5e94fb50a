"""The one table behind slash commands, their completion, the command palette, the chat's keys and the help."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class SlashCommand:
    name: str
    summary: str
    key: str = ""
    argument: str = ""

    @property
    def usage(self) -> str:
        return f"/{self.name} {self.argument}".strip()


GROUPS = {
    "Chat": (
        SlashCommand("new", "Start a new conversation", "ctrl+n"),
        SlashCommand("conversations", "Search, resume, rename or delete conversations", "ctrl+o", "[TEXT]"),
        SlashCommand("incognito", "Start or leave a conversation that is never stored"),
        SlashCommand("rename", "Give this conversation a title", argument="[TITLE]"),
        SlashCommand("delete", "Forget this conversation"),
        SlashCommand("attach", "Attach a file to the next message, as @PATH does", argument="[PATH]"),
        SlashCommand("continue", "Carry on with a reply that was cut off"),
        SlashCommand("retry", "Ask for another reply", "ctrl+r"),
        SlashCommand("edit", "Change your last message", "ctrl+up"),
        SlashCommand("editor", "Write the message in your own editor", "ctrl+g"),
        SlashCommand("copy", "Copy the last reply"),
        SlashCommand("code", "Copy a code block from the last reply that has one"),
    ),
    "Memory": (
        SlashCommand("memory", "Browse, correct and forget facts", "f2", "[TEXT]"),
        SlashCommand("profile", "See how Kith sums you up", "f3"),
        SlashCommand("conflicts", "Settle facts that disagree", "f4"),
        SlashCommand("digest", "See what was learned and changed lately"),
        SlashCommand("jobs", "See and run the background work"),
        SlashCommand("people", "See, merge and split the people in your life"),
        SlashCommand("sources", "Open the memories behind the last reply", "ctrl+s"),
        SlashCommand("remember", "Store a fact now", argument="TEXT"),
        SlashCommand("keep", "Send a message without masking a secret in it", argument="TEXT"),
        SlashCommand("forget", "Erase all that matches, after a preview", argument="TEXT"),
        SlashCommand("undo", "Take back the last thing learned or changed"),
        SlashCommand("agenda", "See what is coming up, and your lists", "f5"),
        SlashCommand("reminders", "The same as /agenda"),
        SlashCommand("documents", "Add, sync and remove your notes and files", argument="[TEXT]"),
        SlashCommand("import", "Bring in a memory file, chat export or notes", argument="[PATH]"),
        SlashCommand("export", "Write the memory to a file", argument="[PATH]"),
    ),
    "App": (
        SlashCommand("model", "Choose the chat model", argument="[NAME]"),
        SlashCommand("models", "Set up the models"),
        SlashCommand("theme", "Choose the colours", argument="[NAME]"),
        SlashCommand("help", "List the commands and keys", "f1"),
        SlashCommand("quit", "Leave Kith", "ctrl+q"),
    ),
}
COMMANDS = {command.name: command for group in GROUPS.values() for command in group}

# One line only: a paste of several is a message, whatever it starts with. So is a path such as /etc/hosts.
_TYPED = re.compile(r"/([A-Za-z]+)(?:[ \t]+([^\n]*))?")


def parse(draft: str) -> tuple[str, str] | None:
    """The name and argument, if the draft has the form of a command."""
    typed = _TYPED.fullmatch(draft)
    return (typed[1].lower(), (typed[2] or "").strip()) if typed else None


def completions(draft: str) -> list[SlashCommand]:
    """The commands that a half-typed name could be; an exact match comes first."""
    if not (draft == "/" or (draft.startswith("/") and draft[1:].isalpha())):
        return []
    typed = draft[1:].lower()
    return sorted((c for c in COMMANDS.values() if c.name.startswith(typed)), key=lambda c: c.name != typed)


def key_label(key: str) -> str:
    label = key.replace("ctrl+", "^").replace("escape", "esc").replace("slash", "/").replace("up", "↑")
    return label.upper() if label.removeprefix("f").isdigit() else label
