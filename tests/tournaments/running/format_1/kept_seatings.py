"""A bot whose memory, isolated in version 2 of play, goes from a last rotation to the next game."""

from harness import Bot

TURNS = []


class Counter(Bot):
    def act(self, spot):
        TURNS.append(spot.street)
        return spot.call() if len(TURNS) % 3 else spot.raise_pot(1.0)
