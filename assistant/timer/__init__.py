"""`kith service`: the system's timer, which fires reminders and does the idle work while the app is closed."""
