"""The record of one hand, which is all that the rules work on."""

from typing import Annotated, Any

from evaluator.jit.kernels import inline
from evaluator.jit.records import Bits64, Bytes, Ints, address_of, copy_bytes, offset, reader

MAX_SEATS = 10
MAX_ACTIONS = 1024  # of a longer hand, bots see the latest actions
MAX_PAYOUTS = 10_000
NO_SEAT = -1
NO_CARD = -1
NEVER = 2**62

PREFLOP, FLOP, TURN, RIVER = range(4)

PerSeat = Annotated[Ints, MAX_SEATS]


class Public:
    """What the seat being asked may know. A `Spot` is a view of this, so filling one is free."""

    seats: int
    button: int  # may be an empty seat
    small_blind_seat: int  # NO_SEAT when the small blind is dead
    big_blind_seat: int
    small_blind: int
    big_blind: int
    ante: int
    big_blind_ante: int  # 1 if the big blind alone pays the ante
    min_bet: int  # the big blind, or the ante in a game without blinds

    hand_number: int  # counts the hands of this game, at all of its tables
    level: int
    entrants: int
    players_left: int  # 0 in cash
    total_chips: int
    paid_places: int

    street: int
    pot: int  # with the bets on the table
    high_bet: int
    full_raise: int
    raises: int  # on this street; the first bet counts, the blinds do not
    aggressor: int  # the last seat to bet or raise in this hand

    dealt: int  # masks of seats: dealt in,
    live: int  # not folded,
    active: int  # not folded and not all in,
    waiting: int  # owed a turn on this street,
    acted: int  # had a turn on this street

    seat: int  # the seat being asked, and what it may do
    first_card: int
    second_card: int
    to_call: int
    can_raise: int
    min_raise_to: int
    max_raise_to: int

    board_size: int
    board: Annotated[Ints, 5]
    id: PerSeat
    starting_stack: PerSeat
    stack: PerSeat
    bet: PerSeat  # on this street
    paid: PerSeat  # in this hand, and to be matched: a big-blind ante is not here
    shown: Annotated[Ints, 2 * MAX_SEATS]  # 0 except while bots are told of a showdown

    actions_dropped: int
    action_count: int
    actions: Annotated[Ints, MAX_ACTIONS]  # last, so that a copy can stop at the count


class Hidden:
    """What no seat is shown."""

    deck: Annotated[Bytes, 64]  # first, where a shuffle's wide stores are aligned
    hole: Annotated[Ints, MAX_SEATS, 2]
    strength: PerSeat
    dead_money: int
    first_board_card: int  # its place in the deck
    stacked: int  # 1 to deal the deck as it lies
    deal_stream: Bits64
    # A hand that is stepped apart from any game has its own stream behind `spot.random()`.
    own_stream: Bits64
    dice: int  # the address of that stream, which the copies behind its spots share
    payouts: int  # the address of `paid_places` shares of the prize pool


class Hand(Public, Hidden):
    """The hidden part lies first and the actions last, so the bytes in use are one short run."""


PUBLIC_AT = offset(Hand, "seats")
HEADER_BYTES = offset(Public, "actions")
hand_at = reader(Hand)


@inline
def public_size(hand: Hand) -> int:
    return HEADER_BYTES + 8 * hand.action_count


@inline
def copy_hand(target: Hand, source: Hand) -> None:
    copy_bytes(address_of(target), address_of(source), PUBLIC_AT + public_size(source))


def public_part(hand: Any) -> bytes:
    """From Python: the bytes that a `Spot` or a `HandResult` is a view of."""
    return bytes(memoryview(hand.data).cast("B")[PUBLIC_AT:][: public_size(hand)])
