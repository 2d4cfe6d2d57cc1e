"""What the seat to act may know, and the actions that it can answer with."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evaluator.ahead import count_outs
from evaluator.cards import cards_text
from evaluator.jit.intrinsics import count_bits
from evaluator.ranking import hand_of
from evaluator.rules.actions import CALL, CHECK, FOLD, RAISE, SHORT, Action, action_of, unpack_turn
from evaluator.rules.hand import MAX_SEATS, PREFLOP, RIVER
from harness.bot import fields
from harness.bot.observation import (
    BET_SIZES,
    OBSERVATION_SIZE,
    fill_mask,
    numbered,
    observe,
    pot_raise,
)
from harness.bot.odds import needed_under_icm, sampled_equity
from harness.bot.ranges import equity_against, rows_of
from harness.bot.view import HandView, hand_address

MAX_MIX = 32


def next_random(spot: "Decision") -> float:
    return next(spot._extras.numbers)


def mixed(spot: "Decision", actions: Sequence[Action], chances: Sequence[float]) -> Action:
    if spot._extras.draws_mixes:
        return drawn(spot, actions, chances)
    return Action._of_mix(zip(actions, map(float, chances), strict=True))


def drawn(spot: "Decision", actions: Sequence[Action], chances: Sequence[float]) -> Action:
    left, choice = next_random(spot), 0
    for place in range(len(actions)):
        if chances[place] > 0 and left >= 0:
            left, choice = left - chances[place], place
    return actions[choice]


def checked_sizes(bet_sizes: Any) -> Any:
    smaller = 0.0
    for fraction in bet_sizes:
        if not smaller < fraction < math.inf:
            raise ValueError("bet_sizes must be rising shares of the pot, above 0")
        smaller = fraction
    return bet_sizes


def check_mix(actions: Sequence[Action], chances: Sequence[float]) -> None:
    if len(actions) != len(chances) or len(actions) > MAX_MIX:
        raise ValueError("a mix takes up to 32 actions, and one chance for each")
    total = 0.0
    for chance in chances:
        if not chance >= 0:
            raise ValueError("a chance in a mix is negative or not a number")
        total += chance
    if abs(total - 1) > 1e-6:
        raise ValueError("the chances in a mix must add up to 1")


class Decision(HandView):
    """A `Spot` without its searches. Like `View`, it is in the Python that numba compiles."""

    __slots__ = ()

    to_call = fields.number("to_call", "What a call costs, capped at your stack.")
    can_raise = fields.flag("can_raise")
    min_raise_to = fields.number("min_raise_to", "Capped at all in.")
    max_raise_to = fields.number("max_raise_to", "All in: your bet and your stack.")
    _waiting = fields.number("waiting")

    def fold(self) -> Action:
        """Fold, or check where that is free."""
        return action_of(FOLD if self.to_call else CHECK)

    def call(self) -> Action:
        """Check or call, all in if need be."""
        to_call = self.to_call
        return action_of(to_call << 4 | CALL if to_call else CHECK)

    def all_in(self) -> Action:
        """Raise all in, or call where raising is closed."""
        return action_of(self.max_raise_to << 4 | RAISE) if self.can_raise else self.call()

    def raise_to(self, chips: float) -> Action:
        """Bet or raise to this total for the street, rounded down.

        Above your stack it is all in, and where raising is closed it calls. Below the minimum it
        becomes the minimum, and counts as a fault.
        """
        if not -math.inf < chips < math.inf:
            raise ValueError("raise_to needs a finite number of chips")
        if not self.can_raise:
            return self.call()
        if chips < self.min_raise_to:
            return action_of(self.min_raise_to << 4 | RAISE | SHORT)
        return action_of(
            (int(chips) if chips < self.max_raise_to else self.max_raise_to) << 4 | RAISE
        )

    def raise_pot(self, fraction: float) -> Action:
        """Bet or raise this fraction of the pot after calling, and at least the minimum."""
        return self.raise_to(pot_raise(self, fraction))

    def mix(self, actions: Sequence[Action], chances: Sequence[float]) -> Action:
        """Let the engine draw one of `actions`. Declared chances help it take out the luck."""
        check_mix(actions, chances)
        return mixed(self, actions, chances)

    def random(self) -> float:
        """A number in [0, 1) from your own seeded stream, which never touches the deal."""
        return next_random(self)

    def equity(self, opponents: int = 0, trials: int = 400) -> float:
        """Your share of a showdown against random hands; by default, one for each opponent.

        Exact before the flop against one. Otherwise it is sampled, with an error of up to
        0.5 / sqrt(trials), and is the same whenever the cards are.
        """
        hands = opponents if opponents else self.opponents
        if not (0 < hands < MAX_SEATS and trials > 0):
            raise ValueError("equity needs 1 to 9 opponents and at least one trial")
        if hands == 1 and self.street == PREFLOP:
            return self.preflop_equity
        return sampled_equity(hand_of(self.hole), hand_of(self.board), int(hands), int(trials))

    def equity_against(self, weights: Any, trials: int = 1000) -> float:
        """Your share of a showdown against the opponents still in, who hold these ranges.

        A range has a weight for each of `evaluator.COMBOS`. Give one for all, one for each of them
        or one for each seat. Exact against one on the turn and river; otherwise it is sampled as
        `equity` is.
        """
        if not trials > 0:
            raise ValueError("equity needs at least one trial")
        return equity_against(hand_address(self), rows_of(weights, self.seats), int(trials))

    def observation(self) -> NDArray[np.float32]:
        """The numbers that a learner sees, laid out as in `OBSERVATION_FIELDS`."""
        numbers = np.zeros(OBSERVATION_SIZE, np.float32)
        observe(self, numbers)
        return numbers

    def action_mask(self, bet_sizes: Sequence[float] = BET_SIZES) -> NDArray[np.bool_]:
        """Which action numbers are legal: fold, check or call, each share of the pot, all in."""
        mask = np.zeros(len(bet_sizes) + 3, np.bool_)
        fill_mask(self, checked_sizes(bet_sizes), mask)
        return mask

    def numbered_action(self, number: int, bet_sizes: Sequence[float] = BET_SIZES) -> Action:
        """What the learning environments play for this action number."""
        if not 0 <= number < len(bet_sizes) + 3:
            raise ValueError("there is no action with that number")
        return action_of(numbered(self, int(number), checked_sizes(bet_sizes)))

    @property
    def outs(self) -> int:
        """On the flop and turn, how many cards would make you a straight or a flush of your own."""
        cards_to_come = PREFLOP < self.street < RIVER
        return count_outs(hand_of(self.hole), hand_of(self.board)) if cards_to_come else 0

    @property
    def pot_odds(self) -> float:
        """The equity that a call needs to break even, counting only what you can win."""
        paid, to_call = self.paid, self.to_call
        limit, within_reach = paid[self.seat] + to_call, self.pot + to_call
        for chips in paid:
            if chips > limit:
                within_reach -= chips - limit
        return to_call / within_reach

    @property
    def icm_odds(self) -> float:
        """The equity that a call needs to break even in prizes, by ICM, if no more is bet.

        The rivals are those who are all in or have matched the bet, and the rest fold. You win
        every pot that you are in, or none. Each rival is as likely as another to hold the best of
        their hands. Where chips are worth their face, as in cash or heads-up, it is `pot_odds`.
        """
        if not self.to_call or self.players_left <= 2 or len(self.payouts) < 2:
            return self.pot_odds
        return needed_under_icm(self)

    @property
    def players_behind(self) -> int:
        """How many others are still owed a turn on this street."""
        return count_bits(self._waiting) - 1

    @property
    def limpers(self) -> int:
        """How many called the big blind before anyone raised."""
        count = 0
        for word in self._turns:
            turn = unpack_turn(word)
            if turn.street != PREFLOP or turn.kind == RAISE:
                break
            count += turn.kind == CALL
        return count

    def __repr__(self) -> str:
        return (
            f"<Spot {cards_text(self.hole)} on [{cards_text(self.board)}], seat {self.seat} of "
            f"{self.seats}, pot {self.pot}, to call {self.to_call}, stack {self.stack}>"
        )
