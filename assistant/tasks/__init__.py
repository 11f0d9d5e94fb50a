"""Reminders, lists and the agenda: their times, their records, calendars, and the timer that delivers them."""
