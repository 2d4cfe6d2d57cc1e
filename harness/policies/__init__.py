"""A bot's policy: what it would do with each hand that it might hold, and the range that follows.

A hand is a row of COMBINATIONS, and a range has a weight for each. Asking gives each hand's chance
of a legal action, and `narrow` makes a range of that.
"""
