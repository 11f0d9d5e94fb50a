"""How long a backlog will take, in words. The command line shows this too, so it imports nothing heavy."""

from assistant.core.events import Progress

# Less than this is over before it has been read.
_WORTH_SAYING_SECONDS = 10
_ROUNDED_MINUTES = 10


class Paces:
    """Each job's seconds for an item. They outlast its estimates, which stop whenever it gives way."""

    def __init__(self) -> None:
        self._seconds: dict[str, float] = {}

    def note(self, progress: Progress) -> None:
        if progress.seconds_left is not None and progress.done < progress.total:
            self._seconds[progress.name] = progress.seconds_left / (progress.total - progress.done)

    def time_left(self, name: str, items: int) -> str:
        """Empty if the job has not been timed, or is nearly done."""
        seconds = self._seconds.get(name, 0) * items
        if seconds < 60:
            return "under a minute left" if seconds >= _WORTH_SAYING_SECONDS else ""
        if (minutes := round(seconds / 60)) < 60:
            return f"about {minutes} min left"
        hours, minutes = divmod(round(minutes / _ROUNDED_MINUTES) * _ROUNDED_MINUTES, 60)
        return f"about {hours} h {minutes} min left" if minutes else f"about {hours} h left"
