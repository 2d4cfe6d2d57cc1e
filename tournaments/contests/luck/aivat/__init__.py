"""AIVAT (Burch and others, 2018), for hands against `blueprint`, whose strategy is known.

Its cards are left out of the score: the other player's hand meets its whole range. Each of its
actions and each deal then adds what was to be expected, less what came, by its own values.
"""
