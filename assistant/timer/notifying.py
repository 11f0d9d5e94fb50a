"""Desktop notifications."""

import asyncio
import html
import logging
import subprocess
import sys
from datetime import datetime, timedelta

from assistant.core.errors import KithError
from assistant.core.tasks import Reminder
from assistant.core.text import printable

# The store is locked meanwhile, so that nobody else fires the same reminder.
_PATIENCE_SECONDS = 10
_LATE = timedelta(minutes=3)
_APPLESCRIPT = ("on run argv", "display notification (item 2 of argv) with title (item 1 of argv)", "end run")


def announce(reminder: Reminder, now: datetime) -> None:
    due = reminder.due_at.astimezone(now.tzinfo)
    notify(f"Missed reminder, for {due:%a %d %b %H:%M}" if now - due > _LATE else "Reminder", reminder.text)


def notify(title: str, text: str) -> None:
    """Raises unless the desktop has taken it."""
    try:
        if sys.platform == "darwin":
            # There, desktop-notifier works only from a signed app bundle.
            subprocess.run(applescript(title, text), check=True, capture_output=True, timeout=_PATIENCE_SECONDS)
        else:
            asyncio.run(asyncio.wait_for(_send(title, printable(text)), _PATIENCE_SECONDS))
    except (OSError, subprocess.SubprocessError) as error:
        raise _refused(str(error) or "it did not answer") from error


def applescript(title: str, text: str) -> list[str]:
    """The words are arguments, and never part of the script."""
    return ["/usr/bin/osascript", *(part for line in _APPLESCRIPT for part in ("-e", line)), title, printable(text)]


class _Causes(logging.Handler):
    """desktop-notifier only logs a failure."""

    cause = ""

    def emit(self, record: logging.LogRecord) -> None:
        self.cause = str(record.exc_info[1]) if record.exc_info else record.getMessage()


async def _send(title: str, text: str) -> None:
    from desktop_notifier import DesktopNotifier

    log, causes = logging.getLogger("desktop_notifier"), _Causes(logging.WARNING)
    # A freedesktop.org daemon reads the body as markup.
    body = html.escape(text, quote=False) if sys.platform == "linux" else text
    log.addHandler(causes)
    try:
        # With no timeout it stays until it is dismissed, since a reminder is not shown twice.
        await DesktopNotifier(app_name="Kith", app_icon=None).send(title, body, timeout=0)
    finally:
        log.removeHandler(causes)
    if causes.cause:
        raise _refused(causes.cause)


def _refused(cause: str) -> KithError:
    return KithError(
        f"The desktop took no notification ({cause}). Check that a notification daemon runs in your session. "
        "Due reminders wait until one does, or until you open Kith."
    )
