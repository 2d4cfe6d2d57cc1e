"""Trying one bot on awkward spots, in a process of its own."""
