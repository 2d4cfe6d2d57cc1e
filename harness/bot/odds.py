"""The equity that a hand has against random hands, and that a call needs by ICM.

Both are quick enough to ask at every decision. `hole` and `board` are sets of cards, as in
`evaluator.ranking`.
"""

from typing import Any

import numpy as np
from numpy import float64, int64, uint64

from evaluator.arrays import Floats
from evaluator.jit.intrinsics import count_bits, scratch
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.masks import each, holds, next_seat, only
from evaluator.jit.streams import STEP, scrambled
from evaluator.jit.vectors import vectorised
from evaluator.prizes import showdown_worth, table_prizes
from evaluator.ranking import CARDS, strength
from evaluator.rules.chance import below
from evaluator.showdowns import LANES, net_wins, orders_of, suits_of

_STEPS = np.arange(1, LANES + 1, dtype=uint64) * STEP
_DRAWS_AT_ONCE = 1024

# A share of the prize pool so small that it is only rounding.
_NOTHING = 1e-12


@inline
def stream_of(hole: int, board: int) -> uint64:
    """The cards seed the sampling, so an answer repeats."""
    return uint64(hole) * uint64(0xD1342543DE82EF95) + uint64(board)


@kernel
def sampled_equity(hole: int, board: int, opponents: int, trials: int) -> float:
    stream = stream_of(hole, board)
    if opponents == 1:
        return _won_against_one(int64(stream), hole, board, trials) / trials
    return _won_against(stream, hole, board, opponents, trials) / trials


@inline
def _won_against(stream: uint64, hole: int, board: int, opponents: int, trials: int) -> float:
    won = 0.0
    for _ in range(trials):
        stream, seen = drawn_up_to(stream, hole | board, 7)
        mine, full_board, share = strength(seen), seen ^ hole, 1
        for _ in range(opponents):
            before = seen
            stream, seen = drawn_up_to(stream, seen, count_bits(seen) + 2)
            theirs = strength(seen ^ before | full_board)
            if theirs > mine:
                break
            share += theirs == mine
        else:
            won += 1 / share
    return won


@inline
def drawn_up_to(stream: uint64, cards: int, size: int) -> tuple[uint64, int]:
    while count_bits(cards) < size:
        stream, card = below(stream, 52)
        cards |= CARDS[card]
    return stream, cards


@inline
def _won_against_one(stream: int64, hole: int, board: int, trials: int) -> float:
    """`_won_against` one, from the same cards, but drawn and ranked in bulk and with no branch."""
    drawn, boards, theirs = scratch(), scratch(), scratch()
    cards = full_board = board
    lead, left = 0, trials
    while left > 0:
        rounds = min(left * (7 - count_bits(board)) + LANES, _DRAWS_AT_ONCE) // LANES
        for number in range(rounds):
            stream = _draw_cards(stream, ~hole, drawn[number * LANES :])
        done = 0
        for place in range(rounds * LANES):
            cards |= drawn[place]
            size = count_bits(cards)
            full_board = cards if size <= 5 else full_board
            boards[uint64(done)], theirs[uint64(done)] = full_board, cards
            done += size == 7
            cards = board if size == 7 else cards
        done = min(done, left)
        for start in range(0, done, LANES):
            lead += _net_wins(hole, boards[start:], theirs[start:], done - start)
        left -= done
    return (trials + lead) / 2


@vectorised
def _draw_cards(stream: Any, deck: Any, cards: Any) -> Any:
    """Set `cards` to the next LANES draws of `below(stream, 52)`, and return the stream moved on.

    Each is a set, which is empty if its card is not in `deck` or `below` would draw again.
    """
    product = (scrambled(stream.view(uint64) + _STEPS) >> 32) * 52
    card, accepted = product >> 32, product & 0xFFFFFFFF >= 2**32 % 52
    cards[:LANES] = accepted.astype(uint64) << ((card & 3) << 4 | card >> 2) & deck.view(uint64)
    return stream + _STEPS[-1:].view(int64)


@vectorised
def _net_wins(hole: Any, boards: Any, theirs: Any, count: Any) -> Any:
    mine = orders_of(suits_of(boards[:LANES] | hole))
    return net_wins(mine, orders_of(suits_of(theirs[:LANES])), count)


@inline
def last_to_act(spot: Any) -> int:
    """The seat that closes the order of action before the flop."""
    return int(spot.big_blind_seat if spot.has_blinds else spot.button)


@inline
def needed_under_icm(spot: Any) -> float:
    """`Spot.icm_odds` where prizes matter. It goes by order of action, and not by seat."""
    players, seat = spot.players, last_to_act(spot)
    stacks, most, paid, prizes = scratch().view(float64)[: 4 * players].reshape(4, players)
    starting, behind, put_in, bets = spot.starting_stacks, spot.stacks, spot.paid, spot.bets
    own = rivals = 0
    for place in range(players):
        seat = next_seat(spot._dealt, seat)
        stacks[place], paid[place] = starting[seat], put_in[seat]
        most[place] = behind[seat] + put_in[seat]
        if seat == spot.seat:
            own = place
        elif holds(spot._live, seat) and (bets[seat] == spot.high_bet or not behind[seat]):
            rivals |= only(place)
    table_prizes(spot.payouts, max(spot.players_left, players), prizes)
    needed = _break_even(stacks, most, paid, prizes, own, rivals, spot.to_call)
    return float(spot.pot_odds if needed < 0 else needed)


@kernel
def _break_even(
    stacks: Floats, most: Floats, paid: Floats, prizes: Floats, own: int, rivals: int, to_call: int
) -> float:
    """Or -1 if winning is worth no more than losing. Each rival in turn has the best of theirs."""
    ranks, worth = scratch().view(float64), scratch().view(float64)
    before, folding, losing, winning = paid[own], 0.0, 0.0, 0.0
    for best in each(rivals):
        for place in range(len(stacks)):
            ranks[place] = 3.0 if place == best else 2.0 * holds(rivals, place)
        paid[own] = before
        showdown_worth(stacks, most, paid, ranks, prizes, worth)
        folding += worth[own]
        paid[own], ranks[own] = before + to_call, 1.0
        showdown_worth(stacks, most, paid, ranks, prizes, worth)
        losing += worth[own]
        ranks[own] = 4.0
        showdown_worth(stacks, most, paid, ranks, prizes, worth)
        winning += worth[own]
    if winning - losing < _NOTHING:
        return -1.0
    return min(max((folding - losing) / (winning - losing), 0.0), 1.0)
