"""A decision as numbers for a learner, and the numbered actions that it can answer with.

The layout is part of version 1 of the observation, so models that were trained on it keep working.
"""

from itertools import accumulate
from typing import Any

from numpy import uint64

from evaluator.jit.intrinsics import count_bits, scratch
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.masks import between, each, holds
from evaluator.rules.actions import CALL, CHECK, FOLD, RAISE, encode, unpack_turn
from evaluator.rules.hand import MAX_SEATS, Hand, hand_at
from harness.bot.view import hand_address

OBSERVATION_VERSION = 1
BET_SIZES = (0.5, 1.0, 2.0)
CHIP_UNIT = 100  # big blinds

_BY_STREET = 4 * MAX_SEATS
_SIZES = {
    "hole": 52,
    "board": 52,
    "street": 4,
    **dict.fromkeys(("preflop_equity", "ahead", "outs", "position", "opponents"), 1),
    **dict.fromkeys(("pot", "to_call", "pot_odds", "min_raise_to", "max_raise_to"), 1),
    **dict.fromkeys(("dealt", "live", "all_in", "button", "stacks", "bets"), MAX_SEATS),
    **dict.fromkeys(("put_in", "raises", "calls"), _BY_STREET),
}
_STARTS = dict(zip(_SIZES, accumulate(_SIZES.values(), initial=0), strict=False))
OBSERVATION_SIZE = sum(_SIZES.values())
OBSERVATION_FIELDS = {it: slice(at, at + _SIZES[it]) for it, at in _STARTS.items()}

(
    _HOLE, _BOARD, _STREET, _PREFLOP_EQUITY, _AHEAD, _OUTS, _POSITION, _OPPONENTS,
    _POT, _TO_CALL, _POT_ODDS, _MIN_RAISE_TO, _MAX_RAISE_TO,
    _DEALT, _LIVE, _ALL_IN, _BUTTON, _STACKS, _BETS, _PUT_IN, _RAISES, _CALLS,
) = _STARTS.values()  # fmt: skip


@inline
def observe(spot: Any, out: Any) -> None:
    """`out` must be zeroed."""
    out[_PREFLOP_EQUITY], out[_AHEAD], out[_OUTS] = spot.preflop_equity, spot.ahead, spot.outs / 20
    out[_POSITION], out[_OPPONENTS] = spot.position / 9, spot.opponents / 9
    out[_POT_ODDS] = spot.pot_odds if spot.to_call else 0.0
    _observe_hand(hand_address(spot), out)


@kernel
def _observe_hand(address: int, out: Any) -> None:
    """Only the public part of the hand is read."""
    hand = hand_at(address)
    scale = 1 / (CHIP_UNIT * hand.min_bet)
    for cell in (_HOLE + hand.first_card, _HOLE + hand.second_card, _STREET + hand.street):
        out[uint64(cell)] = 1
    for place in range(hand.board_size):
        out[uint64(_BOARD + hand.board[place])] = 1
    out[_POT], out[_TO_CALL] = hand.pot * scale, hand.to_call * scale
    out[_MIN_RAISE_TO] = hand.can_raise * hand.min_raise_to * scale
    out[_MAX_RAISE_TO] = hand.can_raise * hand.max_raise_to * scale

    put_in = scratch()  # by street and player, without the blinds
    for cell in range(_BY_STREET):
        put_in[cell] = 0
    for place in range(hand.action_count):
        turn = unpack_turn(hand.actions[place])
        cell = MAX_SEATS * turn.street + _player(hand, turn.seat)
        out[uint64((_RAISES if turn.kind == RAISE else _CALLS) + cell)] += turn.kind != FOLD
        put_in[uint64(cell)] = turn.amount + put_in[uint64(cell)] * (turn.kind != RAISE)

    for seat in each(hand.dealt):
        player, live, behind = _player(hand, seat), holds(hand.live, seat), hand.stack[seat]
        own = out[player:]
        own[_DEALT], own[_LIVE], own[_ALL_IN] = 1, live, live & (behind == 0)
        own[_BUTTON] = seat == hand.button
        own[_STACKS], own[_BETS] = behind * scale, hand.bet[seat] * scale
        before_the_flop = hand.paid[seat]
        for cell in range(MAX_SEATS, MAX_SEATS * (hand.street + 1), MAX_SEATS):
            own[uint64(_PUT_IN + cell)] = put_in[uint64(cell + player)] * scale
            before_the_flop -= put_in[uint64(cell + player)]
        own[_PUT_IN] = before_the_flop * scale


@inline
def _player(hand: Hand, seat: int) -> int:
    """Those dealt in are numbered clockwise, from 0 for the viewer."""
    return 0 if seat == hand.seat else count_bits(hand.dealt & between(hand.seat, seat))


@inline
def pot_raise(spot: Any, fraction: float) -> Any:
    """The total of a raise by this share of the pot after calling, and at least the minimum.

    It is neither rounded nor capped at the stack. `spot` may be a `Hand`.
    """
    return max(spot.high_bet + fraction * (spot.pot + spot.to_call), spot.min_raise_to)


@inline
def fill_mask(spot: Any, bet_sizes: Any, mask: Any) -> None:
    """Of the numbers that come to one action, only one is allowed."""
    mask[0], mask[1], mask[len(bet_sizes) + 2] = spot.to_call > 0, True, spot.can_raise
    smaller = 0
    for place in range(len(bet_sizes)):
        chips = int(min(pot_raise(spot, bet_sizes[place]), spot.max_raise_to))
        mask[place + 2] = spot.can_raise and smaller < chips < spot.max_raise_to
        smaller = chips


@inline
def numbered(spot: Any, number: int, bet_sizes: Any) -> int:
    """The code of an action number. One that is masked gives the nearest legal action."""
    if number >= 2 and spot.can_raise:
        if number - 2 == len(bet_sizes):
            return encode(RAISE, spot.max_raise_to)
        return encode(RAISE, int(min(pot_raise(spot, bet_sizes[number - 2]), spot.max_raise_to)))
    if not spot.to_call:
        return CHECK
    return encode(CALL, spot.to_call) if number else FOLD
