"""Times in words: those that a request looks ahead to, the periods that a query asks about, and saying them back."""
