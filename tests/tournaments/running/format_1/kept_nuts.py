"""Shoves on the river, where `blueprint` in version 2 of play may fold a hand that cannot lose."""

from harness import RIVER, Bot, compiled


@compiled
class RiverShover(Bot):
    def act(self, spot):
        return spot.all_in() if spot.street == RIVER else spot.call()
