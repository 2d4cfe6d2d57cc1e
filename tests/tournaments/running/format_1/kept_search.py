"""A user's bot in a kept run, which holds this file's hash. It must never be edited."""

import zlib

import numpy as np

from harness import Bot

WEIGHTS = np.arange(1326) % 7 / 4
NARROW = "AA,KK:0.5,QQ,JJ,TT,99,88"


class Imaginer(Bot):
    """Acts on a hash of what search and the hooks give, so one changed value changes its play."""

    heard: int = 0

    def hear(self, *values):
        self.heard = zlib.crc32(repr(values).encode(), self.heard)

    def act(self, spot):
        for ranges in (None, WEIGHTS, NARROW):
            state = spot.imagine(ranges)
            inner = state.spot
            state.apply(inner.mix([inner.call(), inner.all_in()], [0.7, 0.3]))
            state.play_out()
            self.hear(state.winnings, state.board, [state.hole(it) for it in range(spot.seats)])
        self.hear(spot.equity_against(WEIGHTS, 10), spot.strengths.tolist())
        self.hear(spot.observation().tolist(), spot.action_mask().tolist())
        return spot.numbered_action((1, 1, 1, 1, 1, 0, 2, 3)[self.heard % 8])

    def on_hand_start(self, view):
        self.hear(view.hole, view.bets)

    def on_action_seen(self, view, turn):
        self.hear(tuple(turn), view.pot, view.board)
