"""One agenda, worked out from reminders, plans, birthdays, calendars and to-dos. Nothing of it is stored twice."""
