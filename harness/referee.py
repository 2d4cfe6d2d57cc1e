"""One hand, stepped from Python through the same rules that games are played by."""

import itertools
from collections.abc import Sequence

from evaluator.errors import InputError
from evaluator.jit import kernel
from harness.actions import MIX, RAISE, Action
from harness.chance import seed_words
from harness.fields import Extras
from harness.native.records import new_record
from harness.rules.betting import apply_action, give_turn, is_legal
from harness.rules.posting import place_button, set_stakes
from harness.rules.streets import advance, start_hand
from harness.seats.python import random_stream
from harness.spot import Spot
from harness.stakes import Stakes
from harness.table import HEADER_BYTES, MAX_SEATS, Table


class IllegalAction(InputError):
    """An action that the rules do not allow in this spot."""


@kernel
def _step(table: Table, kind: int, amount: int) -> bool:
    """Start the hand (kind 0) or act in it, and say whether another decision is due."""
    if kind:
        apply_action(table, table.seat, kind, amount)
    else:
        start_hand(table)
    going_on = advance(table)
    if going_on:
        give_turn(table)
    return going_on


class Referee:
    """`stacks` are by seat, with 0 for an empty one. The button is the last seat unless given.

    `deck` is dealt from the top: two cards to each seat in turn, then the board; the lowest unused
    cards follow it. Without one the deal comes from `seed`. `blind_seats` places the blinds by
    hand, for a dead button or small blind.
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
    ) -> None:
        if not 2 <= sum(chips > 0 for chips in stacks) <= len(stacks) <= MAX_SEATS:
            raise InputError(f"A hand needs 2 to {MAX_SEATS} players with chips.")
        stakes = stakes or Stakes(1, 2)
        table = self.table = new_record(Table)
        table.seats = table.entrants = len(stacks)
        table.stack[: len(stacks)] = stacks
        table.total_chips = sum(stacks)
        table.id[: len(stacks)] = [seat if chips else -1 for seat, chips in enumerate(stacks)]
        table.dealt = sum(1 << seat for seat, chips in enumerate(stacks) if chips)
        set_stakes(table, stakes.small_blind, stakes.big_blind, stakes.ante)
        table.big_blind_ante = stakes.big_blind_ante
        place_button(table, len(stacks) - 1 if button is None else button)
        if blind_seats is not None:
            table.small_blind_seat, table.big_blind_seat = blind_seats
        table.deal_key, key = seed_words(seed)
        if deck is not None:
            table.stacked = True
            table.deck[:52] = list(dict.fromkeys(itertools.chain(deck, range(52))))
        self._extras = Extras(random_stream(int(key)))
        self.over = not _step(table, 0, 0)

    @property
    def public(self) -> bytes:
        size = HEADER_BYTES + 8 * int(self.table.action_count)
        return bytes(memoryview(self.table.data).cast("B")[:size])  # type: ignore[attr-defined]

    @property
    def spot(self) -> Spot:
        """The view of the seat whose turn it is."""
        if self.over:
            raise IllegalAction("The hand is over.")
        return Spot._of(self.public, self._extras)

    @property
    def stacks(self) -> list[int]:
        return [int(chips) for chips in self.table.stack[: self.table.seats]]

    def act(self, action: Action) -> None:
        """Play exactly this action, or raise IllegalAction and change nothing."""
        spot = self.spot
        if (
            action._short
            or action.kind == MIX
            or not is_legal(self.table, action.kind, action.amount)
        ):
            raise IllegalAction(_why_not(spot, action))
        self.over = not _step(self.table, int(action.kind), action.amount)


def _why_not(spot: Spot, action: Action) -> str:
    if action.kind != RAISE:
        return f"Seat {spot.seat} cannot {action.kind.name.lower()} with {spot.to_call} to call."
    if not spot.can_raise:
        return f"Seat {spot.seat} may only call or fold: raising is closed."
    return (
        f"Seat {spot.seat} may raise only to between {spot.min_raise_to} and {spot.max_raise_to}."
    )
