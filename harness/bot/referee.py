"""One hand, stepped from Python through the same rules that games are played by."""

import dataclasses
import functools
import itertools
from collections.abc import Sequence
from typing import Any, cast

from evaluator.errors import InputError
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.records import new_record
from evaluator.rules.actions import MIX, RAISE, Action
from evaluator.rules.betting import apply_action, give_turn, is_legal, show_hole_cards
from evaluator.rules.chance import random_stream, seed_words
from evaluator.rules.hand import Hand, public_part
from evaluator.rules.stakes import Stakes
from evaluator.rules.streets import advance, start_hand
from harness.bot.fields import Extras
from harness.bot.payouts import use_payouts
from harness.bot.seating import seat_players
from harness.bot.spot import Spot


class IllegalAction(InputError):
    """An action that the rules do not allow in this spot."""


@inline
def _step(hand: Hand, deal_key: Any, kind: int, amount: int) -> bool:
    """Start the hand (kind 0) or act in it, and say whether another decision is due."""
    if kind:
        apply_action(hand, hand.seat, kind, amount)
    else:
        start_hand(hand, deal_key)
    going_on = advance(hand)
    if going_on:
        give_turn(hand)
    return going_on


_jitted_step = kernel(_step)


class Referee:
    """`stacks` are by seat, with 0 for an empty one. The button is the last seat unless given.

    `deck` is dealt from the top: two cards to each seat in turn, then the board; the lowest unused
    cards follow it. Without one the deal comes from `seed`. `blind_seats` places the blinds by
    hand, for a dead button or small blind. Without `jit` it is slow, but has nothing to compile.
    """

    def __init__(
        self,
        stacks: Sequence[int],
        stakes: Stakes | None = None,
        *,
        button: int | None = None,
        blind_seats: tuple[int, int] | None = None,
        deck: Sequence[int] | None = None,
        seed: int = 0,
        jit: bool = True,
    ) -> None:
        hand = self.hand = new_record(Hand)
        seat_players(hand, stacks, stakes or Stakes(1, 2), button, blind_seats)
        deal_key, key = seed_words(seed)
        if deck is not None:
            hand.stacked = True
            hand.deck[:52] = list(dict.fromkeys(itertools.chain(deck, range(52))))
        self._extras = Extras(random_stream(int(key)))
        self._step = functools.partial(_jitted_step if jit else _step, hand, deal_key)
        self.over = not self._step(0, 0)

    @property
    def public(self) -> bytes:
        return public_part(self.hand)

    @property
    def spot(self) -> Spot:
        """The view of the seat whose turn it is."""
        if self.over:
            raise IllegalAction("The hand is over.")
        return Spot._of(self.public, self._extras)

    @property
    def stacks(self) -> list[int]:
        return [int(chips) for chips in self.hand.stack[: self.hand.seats]]

    def seen_by(self, seat: int, action: Action | None = None) -> bytes:
        """The public part as this seat would see it, now or just after a legal action."""
        hand = new_record(Hand, bytearray(cast(Any, self.hand).data))
        if action:
            apply_action(hand, hand.seat, int(action.kind), action.amount)
        show_hole_cards(hand, seat)
        return public_part(hand)

    def set_payouts(self, shares: tuple[float, ...]) -> None:
        use_payouts(self.hand, shares)
        self._extras = dataclasses.replace(self._extras, payouts=shares)

    def act(self, action: Action) -> None:
        """Play exactly this action, or raise IllegalAction and change nothing."""
        spot = self.spot
        if (
            action._short
            or action.kind == MIX
            or not is_legal(self.hand, action.kind, action.amount)
        ):
            raise IllegalAction(why_illegal(spot, action))
        self.over = not self._step(int(action.kind), action.amount)


def why_illegal(spot: Spot, action: Action) -> str:
    if action.kind != RAISE:
        return f"Seat {spot.seat} cannot {action.kind.name.lower()} with {spot.to_call} to call."
    if not spot.can_raise:
        return f"Seat {spot.seat} may only call or fold: raising is closed."
    return (
        f"Seat {spot.seat} may raise only to between {spot.min_raise_to} and {spot.max_raise_to}."
    )
