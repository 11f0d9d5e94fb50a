"""The slots that say when a reminder fires, with whatever the user left to Kith filled in."""

import re
from datetime import datetime, timedelta

from assistant.tasks.when.moments import slot_values
from assistant.tasks.when.parts import When

# Proposed when only a day is named. The confirmation shows it, so it costs one question fewer than asking.
USUAL_TIME = "09:00"


def timing(when: When, now: datetime, known: dict[str, str], about: str) -> dict[str, str]:
    """The slots that `when` changes. An empty value clears one of those `known`, which no longer fits."""
    values = slot_values(when, now, known, about)
    if "time" in values and "date" not in values and "time" not in known and known.get("date", "9") < f"{now:%F}":
        values["date"] = ""
    if "repeat" in values and "date" not in values and known.get("date"):
        values["date"] = ""
    if values.keys() & {"date", "repeat"} and "time" not in values | known:
        if step := re.search(r"(MINUTELY|HOURLY)(?:;INTERVAL=(\d+))?", values.get("repeat", "")):
            wait = timedelta(minutes=int(step[2] or 1) * (60 if step[1] == "HOURLY" else 1))
            return slot_values(When(after=wait), now, {}) | values
        if values.get("date") != f"{now:%F}" or f"{now:%H:%M}" < USUAL_TIME:
            values["time"] = USUAL_TIME
    return values
