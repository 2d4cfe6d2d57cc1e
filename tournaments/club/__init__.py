"""A club: a ladder of entries that change from week to week, with its store and its site."""
