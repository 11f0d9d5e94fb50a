"""`kith service`: a timer of the operating system that fires reminders and does the idle work while the app is closed."""
