"""A bot with a memory. Try: railbird match examples/shove_counter.py bob"""

from collections import Counter

from harness import RAISE, Action, Bot, HandResult, Spot


class ShoveCounter(Bot):
    """Moves in with good hands, and calls a shove wider the more often that player makes one."""

    opens: float = 0.58  # the equity against a random hand that moves in

    def prepare(self) -> None:
        self.hands: Counter[int] = Counter()
        self.shoves: Counter[int] = Counter()

    def act(self, spot: Spot) -> Action:
        needed = self.opens
        if spot.raises:
            player = spot.ids[spot.aggressor]
            needed = 0.75 - 0.15 * self.shoves[player] / (self.hands[player] + 5)
        return spot.all_in() if spot.preflop_equity >= needed else spot.fold()

    def hand_ended(self, result: HandResult) -> None:
        self.hands.update(result.ids)
        for turn in result.actions:
            if turn.kind == RAISE and turn.all_in:
                self.shoves[result.ids[turn.seat]] += 1
