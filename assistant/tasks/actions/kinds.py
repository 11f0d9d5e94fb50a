"""What each label of `inference/examples/actions.tsv` asks for."""

from dataclasses import dataclass
from typing import Literal

Action = Literal["set", "add", "move", "snooze", "skip", "drop", "tick", "reword", "undo", "read", "decline"]
NOTHING = "none"


@dataclass(frozen=True)
class Kind:
    action: Action
    description: str
    """For the chat model to choose by."""
    outright: bool = True
    """Whether it is plainly meant for Kith. If not, it is a request only when it fits a reminder or an item."""


KINDS = {
    "set": Kind("set", "Set a reminder"),
    "buy": Kind("add", "Add to the shopping list"),
    "todo": Kind("add", "Add to the to-do list"),
    "add": Kind("add", "Add to a list"),
    "more": Kind("add", "Add more to the same list", outright=False),
    "move": Kind("move", "Change the time of a reminder"),
    "shift": Kind("move", "Change the time of a reminder", outright=False),
    "earlier": Kind("move", "Make a reminder earlier", outright=False),
    "snooze": Kind("snooze", "Snooze a reminder"),
    "skip": Kind("skip", "Skip a repeating reminder once", outright=False),
    "cancel": Kind("drop", "Cancel a reminder"),
    "purge": Kind("drop", "Cancel all reminders"),
    "remove": Kind("drop", "Remove an item from a list"),
    "clear": Kind("drop", "Empty a list"),
    "drop": Kind("drop", "Cancel a reminder, or remove an item from a list", outright=False),
    "tick": Kind("tick", "Tick an item off a list"),
    "finish": Kind("tick", "Tick off a whole list"),
    "except": Kind("tick", "Tick off all of a list but what is named"),
    "did": Kind("tick", "Tick off an item that the user has done or bought", outright=False),
    "rename": Kind("reword", "Correct the words of a reminder or an item", outright=False),
    "swap": Kind("reword", "Correct the words of a reminder or an item", outright=False),
    "undo": Kind("undo", "Undo the last change", outright=False),
    "reminders": Kind("read", "Show the user's reminders"),
    "lists": Kind("read", "Show one of the user's lists"),
    "agenda": Kind("read", "Show what is on the user's agenda"),
    "birthdays": Kind("read", "Show the birthdays and anniversaries that are coming up"),
    "when": Kind("read", "Say when something on the user's agenda is", outright=False),
    "errand": Kind("decline", "Send, book, buy or switch something"),
}
