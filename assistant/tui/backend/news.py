"""What the user is to be told unasked: changes to the memory, and reminders."""

from collections.abc import Awaitable
from contextlib import suppress
from datetime import datetime

from assistant import Assistant, Change, KithError, News, Reminder
from assistant.core.paths import timer_file
from assistant.timer.notifying import announce
from assistant.tui.backend.threads import in_thread, threaded


class NewsBackend:
    def __init__(self, kith: Assistant) -> None:
        self._kith, self._feed = kith, kith.news()
        self.opened_at, self.away_since = self._feed.opened_at, self._feed.away_since

    @threaded
    def look(self) -> tuple[News, list[Reminder], datetime | None]:
        """With the reminders that it fired, and when the next is due."""
        planner, news = self._kith.planner, self._feed.look(changes=not self._kith.conversations.incognito)
        return news, planner.take_due(self._notify), planner.next_due()

    def _notify(self, reminder: Reminder) -> None:
        """The terminal may be behind other windows. The chat shows the reminder whatever the desktop does."""
        if timer_file(self._kith.folder).exists():
            with suppress(KithError):
                announce(reminder, self._kith.planner.now())

    @threaded
    def open_day(self) -> list[str]:
        return self._kith.open_day()

    async def without_alarm(self, erasing: Awaitable[None]) -> None:
        """Carry out an erasure that the screen already shows, so that the next look does not report it."""
        await erasing
        await in_thread(self._feed.pass_over_erasures)

    @threaded
    def digest(self) -> list[Change]:
        return self._feed.digest()
