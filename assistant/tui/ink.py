"""Text for the screen. All outside text passes through `ink`, so it is never read as markup or obeyed by a terminal."""

from datetime import datetime

from textual.content import Content
from textual.style import Style

from assistant.core.text import printable, shorten

MUTED = "$foreground 62%"
FAINT = "$foreground 40%"
KITH = "$text-primary"
MEMORY = "$text-secondary"
GUESS = "$text-accent"
GOOD = "$text-success"
WARNING = "$text-warning"
BAD = "$text-error"

# Wider than any terminal; the widget that shows a line cuts it to fit.
_LINE_WIDTH = 400
_PLURALS = {"person": "people"}


def ink(text: str, style: str = "") -> Content:
    return Content.styled(printable(text).expandtabs(4), style) if style else Content(printable(text).expandtabs(4))


def line(text: str, style: str = "", width: int = _LINE_WIDTH) -> Content:
    return ink(shorten(text, width), style)


def link(content: Content, action: str) -> Content:
    """Make a click run one of the screen's actions."""
    return content.stylize(Style.from_meta({"@click": f"screen.{action}"}))


def stack(*parts: Content | str) -> Content:
    """One part under another."""
    return Content("\n").join(ink(part) if isinstance(part, str) else part for part in parts)


def heading(text: str) -> Content:
    return ink(f"\n{text}", f"bold {KITH}")


def meter(share: float, width: int, style: str = KITH) -> Content:
    """A bar whose two parts differ in shape as well as in colour."""
    filled = round(max(0.0, min(1.0, share)) * width)
    return ink("█" * filled, style) + ink("░" * (width - filled), FAINT)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun if number == 1 else _PLURALS.get(noun, f'{noun}s')}"


def day(moment: datetime, now: datetime) -> str:
    """On the reader's clocks. A prompt's dates are the speaker's, and never "today", which would go stale there."""
    moment = moment.astimezone(now.tzinfo)
    if near := {0: "today", 1: "yesterday", -1: "tomorrow"}.get((now.date() - moment.date()).days):
        return near
    return f"{moment.day} {moment:%b}" if moment.year == now.year else f"{moment.day} {moment:%b %Y}"


def day_and_time(moment: datetime, now: datetime) -> str:
    return f"{day(moment, now)}, {moment.astimezone(now.tzinfo):%H:%M}"


def speaker_name(speaker: str) -> str:
    return {"user": "You", "assistant": "Kith"}.get(speaker, speaker)
