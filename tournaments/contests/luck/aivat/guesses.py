"""What a point of a real hand is guessed to be worth to the blueprint's *rival*, in chips.

No guess may look at the blueprint's cards, or at any that are still to come. `weights` is its
range, given all that is public and the rival's cards.
"""

import functools
import hashlib
import math
from collections.abc import Iterator
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy import float64, uint64

from evaluator.ahead import share_beaten
from evaluator.cards import COMBINATIONS, DECK
from evaluator.holdings import HANDS, fill_equities, pick, weigh
from evaluator.jit.intrinsics import count_bits, lowest_bit, scratch
from evaluator.jit.kernels import inline, kernel, tell_of_compiling
from evaluator.jit.masks import each, holds, several
from evaluator.jit.records import Bits64, Floats, Ints, new_records
from evaluator.jit.streams import STEP, scrambled
from evaluator.ranking import CARDS, HOLES, WHOLE_DECK
from evaluator.rules.chance import below, uniform
from evaluator.rules.hand import FLOP, Hand
from evaluator.solvers.blueprint.deals import Deal
from evaluator.solvers.blueprint.holdem import ROUNDS, fill_deals
from evaluator.solvers.blueprint.training import Solver
from evaluator.solvers.blueprint.tree import DECISION, rows_by_action
from evaluator.solvers.remembering import remembered
from harness.strategy.book import KIND, STAKE, Playbook, tree_of
from harness.strategy.choosing import LOST, NO_DICE, board_of, entry_of, follow, player_of
from harness.strategy.file import WHOLE

_MOST_ACTIONS = 24  # at one decision, over the whole range
_FLOPS = 256
# The table knows the betting to come, and equity against the range knows these very cards. Their
# weights on each street are rounded from least squares over games against the built-in bots.
_OF_TABLE = np.array([0.6, 0.65, 0.45, 0.3])
_OF_EQUITY = np.array([0.7, 0.6, 0.9, 0.85])

ByHand = Annotated[Floats, HANDS]

_DEALS, _BATCH, _SEED = 2048, 64, 1


class Scratch:
    """The working record of one hand's score."""

    seat: int  # the blueprint's
    stream: Bits64  # for sampling, which has nothing to do with the deal
    equity_street: int
    equities: ByHand  # the rival's, on that street
    weights: ByHand  # the blueprint's range
    narrowed: ByHand

    actions: Annotated[Ints, _MOST_ACTIONS]
    mixes: Annotated[Floats, _MOST_ACTIONS, HANDS]
    guesses: Annotated[Floats, _MOST_ACTIONS]

    past: Hand
    after: Hand


class Known(NamedTuple):
    """The strategy that AIVAT knows, and where it sits."""

    book: Playbook
    values: Any
    work: Any  # an array of one Scratch
    places: Any  # the blueprint's in each group, or -1


@inline
def _stake(hand: Hand) -> float:
    return float(min(hand.paid[0], hand.paid[1]) + hand.dead_money / 2)


@inline
def payoff(hand: Hand, work: Scratch, share: float) -> float:
    """For this share of the pot, which has not been paid out."""
    return (2 * share - 1) * _stake(hand) + _antes_edge(hand, work)


@inline
def _antes_edge(hand: Hand, work: Scratch) -> float:
    """A stake counts a big-blind ante as half from each."""
    return hand.dead_money / 2 * (1 if work.seat == hand.big_blind_seat else -1)


@kernel
def luck_of_holes(known: Known, hand: Hand) -> float:
    """By how much the rival's cards are worth more than most, before the first turn."""
    node, total = follow(known.book, hand, known.work[0].seat, NO_DICE)[0], 0.0
    for hole in COMBINATIONS:
        total += _from_table(known, hand, node, hand.board, hole)
    own = _from_table(known, hand, node, hand.board, hand.hole[1 - known.work[0].seat])
    return (own - total / HANDS) * _stake(hand)


@kernel
def at_decision(known: Known, hand: Hand, weights: Any) -> float:
    work = known.work[0]
    node, hole = follow(known.book, hand, work.seat, NO_DICE)[0], hand.hole[1 - work.seat]
    value = _from_table(known, hand, node, hand.board, hole)
    return _blend(hand, work, value, _equity(hand, work, hand.street, weights))


@kernel
def before_street(known: Known, hand: Hand, weights: Any) -> float:
    """The mean of `at_decision` over what this street could have brought."""
    work, cards, street = known.work[0], scratch(), hand.street
    node, hole = follow(known.book, hand, work.seat, NO_DICE)[0], hand.hole[1 - work.seat]
    seen = CARDS[hole[0]] | CARDS[hole[1]] | board_of(hand.board, street - 1)
    room, value = scratch().view(float64), 0.0
    if street == FLOP:
        stream, total = scrambled(work.stream), weigh(weights, seen, room)
        for _ in range(_FLOPS):
            stream += STEP
            held = HOLES[pick(weights, seen, room, uniform(stream) * total)]
            stream = _deal_flop(cards, seen | held, stream)
            value += _from_table(known, hand, node, cards, hole) / _FLOPS
    else:
        for place in range(street + 1):
            cards[place] = hand.board[place]
        for card in range(DECK):
            if not CARDS[card] & seen:
                cards[street + 1] = card
                room[lowest_bit(CARDS[card])] = _from_table(known, hand, node, cards, hole)
        value = mean_over_cards(weights, HOLES, WHOLE_DECK & ~seen, room)
    return _blend(hand, work, value, _equity(hand, work, street - 1, weights))


@inline
def _from_table(known: Known, hand: Hand, node: int, cards: Any, hole: Any) -> float:
    """To the rival with this board, as a multiple of what each has at stake.

    Where the table has nothing, the hand is taken to be checked down against any two cards.
    """
    book, street = known.book, hand.street
    if node != LOST and book.nodes[node, KIND] == DECISION:
        row, place = entry_of(book, node, cards, street, hole[0], hole[1])
        value = known.values[row + player_of(hand, 1 - known.work[0].seat), place]
        if not np.isnan(value):
            return float(value / book.measures[node, STAKE])
    if not street:
        return 0.0
    return 2 * share_beaten(CARDS[hole[0]] | CARDS[hole[1]], board_of(cards, street)) - 1


@inline
def _blend(hand: Hand, work: Scratch, value: float, equity: float) -> float:
    """A bet that is still to be answered counts for a part of itself."""
    stake, unmatched = _stake(hand), abs(hand.paid[0] - hand.paid[1])
    by_equity = (2 * equity - 1) * math.sqrt(stake * (stake + unmatched))
    guess = _OF_TABLE[hand.street] * value * stake + _OF_EQUITY[hand.street] * by_equity
    return float(guess + _antes_edge(hand, work))


@inline
def _deal_flop(cards: Any, gone: int, stream: Any) -> Any:
    dealt = 0
    while dealt < 3:
        stream, card = below(stream, DECK)
        if not CARDS[card] & gone:
            cards[dealt], gone, dealt = card, gone | CARDS[card], dealt + 1
    return stream


@kernel
def at_end(known: Known, hand: Hand, street: int, weights: Any) -> float:
    """Of a hand whose last action was on this street, against this range."""
    work = known.work[0]
    if not several(hand.live):
        return payoff(hand, work, 0.0 if holds(hand.live, work.seat) else 1.0)
    return payoff(hand, work, _equity(hand, work, street, weights))


@kernel
def _equity(hand: Hand, work: Scratch, street: int, weights: Any) -> float:
    if work.equity_street != street:
        first, second = hand.hole[1 - work.seat, 0], hand.hole[1 - work.seat, 1]
        board, stream = board_of(hand.board, street), scrambled(work.stream + uint64(1))
        fill_equities(first, second, board, stream, work.equities)
        work.equity_street = street
    return mean_over(weights, work.equities)


@inline
def mean_over(weights: Any, values: Any) -> float:
    total = weighted = 0.0
    for hand in range(len(weights)):
        total += weights[hand]
        weighted += weights[hand] * values[hand]
    return weighted / total


@inline
def mean_over_cards(weights: Any, holes: Any, unseen: int, values: Any) -> float:
    """Over the next card, which is less often one that the range holds. `values` is by bit."""
    every = 0.0
    for card in each(unseen):
        every += values[card]
    total = weighted = 0.0
    for hand in range(len(weights)):
        if weights[hand]:
            rest = every
            for card in each(holes[hand]):
                rest -= values[card]
            total += weights[hand] * count_bits(unseen & ~holes[hand])
            weighted += weights[hand] * rest
    return weighted / total


def values_of(book: Playbook) -> Any:
    """For a playbook of one strategy: `Solver.values` when it plays itself.

    Any values would leave the score without bias. The truer they are, the more luck is taken out.
    """
    digest = hashlib.sha256(b"".join(it.tobytes() for it in book)).hexdigest()
    solve = functools.partial(_solve, book)
    return remembered("values", __name__, digest, solve, compress=False)["values"]


def _solve(book: Playbook) -> dict[str, Any]:
    tell_of_compiling()
    solver, weights = Solver(tree_of(book), ROUNDS), book.weights.astype(np.float32)
    for rows in rows_by_action(solver.nodes, ROUNDS).values():
        weights[rows[:, 0]] = WHOLE - weights[rows[:, 1:]].sum(axis=1)
    return {"values": solver.values(weights, _batches())}


def _batches() -> Iterator[Any]:
    deals = new_records(Deal, _BATCH)
    for first in range(0, _DEALS, _BATCH):
        fill_deals(deals, _SEED, first)
        yield deals
