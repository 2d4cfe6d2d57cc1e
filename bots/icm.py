import numpy as np

from evaluator.solvers import move_in_gain, table_prizes
from harness import EMPTY, FOLD, PREFLOP, Action, Spot, compiled

from .tag import Tag

# The equity that any two cards have against nearly any range.
LEAST_EQUITY = 0.25


@compiled
class Icm(Tag):
    """Plays for the prizes: near the table's push/fold equilibrium when short, as tag when deep."""

    short: float = 15.0  # big blinds, from where it follows the equilibrium

    # Deep, it keeps pots small, and meets a raise by raising or folding.
    defends: float = 0.13
    reraises: float = 1.0
    open_size: float = 2.0
    bluffs: float = 0.8
    bet_size: float = 0.5

    def act(self, spot: Spot) -> Action:
        if spot.street != PREFLOP:
            return self.after_flop(spot)
        if self.is_push_or_fold(spot):
            return spot.all_in() if self.gain(spot) > 0 else spot.fold()
        if not spot.can_raise and self.needed(spot) < LEAST_EQUITY:
            return spot.call()
        return self.facing_raise(spot) if spot.raises else self.first_in(spot)

    def needed(self, spot: Spot) -> float:
        return max(spot.icm_odds, spot.pot_odds)

    def is_push_or_fold(self, spot: Spot) -> bool:
        """Whether this is its first turn, stacks are short or the bet is a third of them, and all
        before it have folded, moved in, or put in half of what it has."""
        if spot.effective_stack > max(self.short * spot.big_blind, 3 * spot.high_bet):
            return False
        for turn in spot.actions:
            committed = turn.all_in or 2 * turn.amount >= spot.starting_stack
            if turn.seat == spot.seat or not (committed or turn.kind == FOLD):
                return False
        return True

    def gain(self, spot: Spot) -> float:
        """What moving in gains over folding."""
        stacks, posted = np.zeros(spot.players), np.zeros(spot.players)
        last = spot.big_blind_seat if spot.has_blinds else spot.button
        entered = place = own = moved_in = 0
        for turn in spot.actions:
            entered |= (turn.kind != FOLD) << turn.seat
        for step in range(1, spot.seats + 1):
            seat = (last + step) % spot.seats
            if spot.status(seat) != EMPTY:
                stacks[place], posted[place] = spot.starting_stacks[seat], self.posted(spot, seat)
                moved_in |= (entered >> seat & 1) << place
                own = place if seat == spot.seat else own
                place += 1
        dead = spot.starting_stacks[last] - spot.stacks[last] - spot.paid[last]
        prizes = np.zeros(spot.players)
        if len(spot.payouts):
            table_prizes(spot.payouts, spot.players_left, prizes)
        places = spot.players if prizes[0] > prizes[-1] + 1e-12 else 0  # otherwise, play for chips
        return move_in_gain(stacks, posted, dead, prizes[:places], own, moved_in, spot.hand_class)

    def posted(self, spot: Spot, seat: int) -> int:
        owed = 0 if spot.big_blind_ante else spot.ante
        if seat == spot.small_blind_seat:
            owed += spot.small_blind
        if seat == spot.big_blind_seat and spot.has_blinds:
            owed += spot.big_blind
        return min(owed, spot.paid[seat])
