"""The lines that open the day: what is on, what was missed, and one thing to follow up."""

from assistant.core.agenda import clock_of
from assistant.core.text import listed, shorten
from assistant.dialogue.library.catching_up import CatchingUp
from assistant.dialogue.library.topics import Topics
from assistant.dialogue.thread import Thread
from assistant.language.when.spoken import spoken_moment
from assistant.memory.home import Home
from assistant.tasks.agenda.gathering import agenda
from assistant.tasks.planner import Planner
from assistant.tasks.zones import local_time

_OPENED = "day-opened"
_MOST_NAMED, _WIDTH = 6, 80


def open_day(home: Home, thread: Thread) -> list[str]:
    """Empty after the first call of a day. The question becomes a turn, so that its answer makes sense."""
    now, store = local_time(home), home.store
    if thread.incognito or not home.settings.interface.open_day or store.marker(_OPENED) == f"{now:%F}":
        return []
    entries = agenda(home, days=1)
    today = [
        f"{clock_of(one)} {shorten(one.text, _WIDTH)}".strip(" .") for one in entries if one.day and not one.missed
    ]
    named = [*today[:_MOST_NAMED], *[f"{len(today) - _MOST_NAMED} more"] * (len(today) > _MOST_NAMED)]
    lines = [f"Today: {' · '.join(named)}"] * bool(today)
    if todos := [f"“{shorten(one.text, _WIDTH)}”" for one in entries if not one.day]:
        lines.append(f"To do: {listed([*todos[:2], *[f'{len(todos) - 2} more'] * (len(todos) > 2)])}")
    lines += [f"Missed: “{one.text}”, due {spoken_moment(one.due_at, now)}" for one in Planner(home).take_due()]
    topics = Topics(home)
    thread.refresh()
    for dialogue, opening in topics.fresh([CatchingUp(home)]) if topics.allowed and not thread.waiting else ():
        lines.append(question := topics.open(thread, dialogue, opening))
        thread.append("assistant", question, recalled=(opening.subject,), notice_length=len(question))
    if lines:
        store.mark(_OPENED, f"{now:%F}")
    return lines
