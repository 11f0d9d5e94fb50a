"""What an empty conversation shows."""

from assistant.tui.ink import GUESS, KITH, MUTED, ink, stack
from assistant.tui.widgets.entries import Banner

WORDMARK = "█    ▀  █   █\n█▄▀  █ ▀█▀  █▀▀▄\n█ ▀▄ █  ▀▄▄ █  █"


def welcome(*, incognito: bool = False) -> Banner:
    if incognito:
        title = "Incognito."
        text = "Kith can draw on its memory, but stores and learns nothing from this\nconversation. /incognito ends it."
    else:
        title = "Tell me about yourself, or ask me anything."
        text = "I learn while you are idle.\n/memory shows what I know, and /forget erases it for good."
    return Banner(stack(ink(WORDMARK, GUESS if incognito else KITH), "", ink(title, "bold"), ink(text, MUTED)))
