import math

import numpy as np

from harness import CLASS_NAMES, PREFLOP, Action, Bot, Spot, compiled


def chen_score(hand: str) -> int:
    """Bill Chen's points for a hand such as 'AKs': from -1 for 72o to 20 for AA."""
    high, low = ("23456789TJQKA".index(rank) + 2 for rank in hand[:2])
    points = {14: 10, 13: 8, 12: 7, 11: 6}.get(high, high / 2)
    if high == low:
        return math.ceil(max(2 * points, 5))
    gap = high - low - 1
    points -= (0, 1, 2, 4, 5)[min(gap, 4)]
    points += 2 * hand.endswith("s") + (gap <= 1 and high < 12)
    return math.ceil(points)


SCORES = np.array([chen_score(hand) for hand in CLASS_NAMES])


@compiled
class Chen(Bot):
    """Picks its hands by the Chen formula, and after the flop goes on only with a good one."""

    opens: float = 5.0  # the points that raise first in, with one player left to act
    per_player: float = 0.5  # more points for each further player
    calls: float = 9.0  # the points that call a raise; each doubling of the bet takes one more
    reraises: float = 12.0
    value: float = 0.8  # after the flop, bets when it is best at least this often

    def act(self, spot: Spot) -> Action:
        if spot.street != PREFLOP:
            best = spot.ahead ** (spot.opponents + spot.raises)
            if best >= self.value:
                return spot.raise_pot(0.7)
            return spot.call() if best >= 2 * spot.pot_odds else spot.fold()
        score = SCORES[spot.hand_class]
        if spot.raises:
            doublings = math.log2((spot.bet + spot.to_call) / (3 * spot.big_blind))
            if score >= self.reraises + doublings:
                return spot.raise_pot(1.0)
            return spot.call() if score >= self.calls + doublings else spot.fold()
        if score >= self.opens + self.per_player * (spot.opponents - 1):
            return spot.raise_pot(1.0)
        return spot.fold()
