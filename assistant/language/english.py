"""English names of months, weekdays and numbers. `strftime` and `calendar` would follow a host program's locale.

Three readers of dates share these words, and no more, because each takes "Friday" another way. `memory.periods` reads a
query, and looks back. `dialogue.tasks.when` reads a request, looks ahead, and forgives typing. `persona.language.dates`
goes by a statement's tense, and leaves alone whatever may be a habit.
"""

from datetime import date

MONTHS: tuple[str, ...] = ("january", "february", "march", "april", "may", "june")
MONTHS += ("july", "august", "september", "october", "november", "december")
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
NUMBER_WORDS = "one two three four five six seven eight nine ten eleven twelve"


def month_name(day: date) -> str:
    return MONTHS[day.month - 1].capitalize()


def weekday_name(day: date) -> str:
    return WEEKDAYS[day.weekday()].capitalize()
