"""Requests about reminders and lists: what is asked, of which records, and carrying it out."""
