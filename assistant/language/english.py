"""English names of months, weekdays and numbers. `strftime` and `calendar` would follow a host program's locale."""

from datetime import date

MONTHS: tuple[str, ...] = ("january", "february", "march", "april", "may", "june")
MONTHS += ("july", "august", "september", "october", "november", "december")
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


def month_name(day: date) -> str:
    return MONTHS[day.month - 1].capitalize()


def weekday_name(day: date) -> str:
    return WEEKDAYS[day.weekday()].capitalize()
