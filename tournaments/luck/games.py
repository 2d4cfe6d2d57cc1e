"""Cash games, played with the luck taken out."""

import functools
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evaluator.jit import inline, kernel
from harness.chance import derive_key
from harness.games import play_cash_hand
from harness.masks import each, only, several
from harness.native.records import new_record, new_records
from harness.play import begin_game
from harness.rotations import Seats, draw_seats, take_seats
from harness.rules.posting import set_stakes
from harness.seats.lineup import Lineup
from harness.table import Table
from tournaments.luck.all_ins import last_street_played, pay_by_equity
from tournaments.luck.exact import CACHE_SLOTS, Known
from tournaments.luck.holes import Habits, add_hole_term, big_pot, forget, learn
from tournaments.luck.replay import add_later_terms
from tournaments.luck.terms import CHIPS, MIXES, Luck, read_hole_cards
from tournaments.luck.weights import Weights, learn_from, reset, without

_SAMPLING = -1  # a purpose that no other key of a game has
_PRECISION_BITS = 28
_COARSEST_STEP = 2.0**-10  # of a chip: deep stacks may play small pots


@inline
def _weigh_hand(table: Table, past: Table, luck: Luck, habits: Habits, known: Any) -> None:
    """Fill in the chips and the terms of the hand that has just ended."""
    luck.kinds = 0
    for seat in each(table.dealt):
        luck.terms[CHIPS, seat] = table.stack[seat] - table.starting_stack[seat]
    street = last_street_played(table)
    replays = luck.counts_cards and (street or (luck.counts_mixes and table.declared_count))
    if replays or several(table.live):
        read_hole_cards(table, luck)
        pay_by_equity(table, luck, street, known)
    if luck.counts_cards:
        flop_live, flop_pot = table.live, table.pot
        if replays:
            flop_live, flop_pot = add_later_terms(table, past, luck, big_pot(habits))
        add_hole_term(table, luck, habits)
        learn(table, habits, flop_live, flop_pot)


@kernel
def _settle_mixes(luck: Luck, alone: Weights, seats: int) -> None:
    """Take off a hand's mix terms, with weights learned in its own rotation.

    Rotations share their seeds, so another one's earlier hands may have used this hand's draws.
    """
    for seat in range(seats):
        luck.shares[seat] = without(alone, luck.terms, MIXES, seat)
    learn_from(alone, luck.terms, luck.kinds, seats)
    for seat in range(seats):
        luck.terms[CHIPS, seat] = luck.shares[seat]
    luck.kinds &= ~MIXES


@inline
def _score_deal(weights: Weights, deal: Any, kinds: int, places: int, adjusted: Any) -> None:
    for place in range(places):
        adjusted[place] += without(weights, deal, kinds, place)
    learn_from(weights, deal, kinds, places)


@inline
def _enter_hand(luck: Luck, seats: Seats, deal: Any, kinds: int) -> int:
    """Add a hand to its deal, of which the rows in `kinds` are set. Returns those set now."""
    for row in each(luck.kinds | only(CHIPS)):
        for seat in range(seats.count):
            value, place = luck.terms[row, seat], seats.place[seat]
            deal[row, place] = value + deal[row, place] if kinds & only(row) else value
    return kinds | luck.kinds | only(CHIPS)


@kernel
def _play(
    table: Table,
    players: Any,
    seats: Seats,
    first: int,
    hands: Any,
    seatings: Any,
    work: tuple[Table, Luck, Habits, Weights, Weights, Any, Any],
    known: Any,
    won: Any,
    adjusted: Any,
) -> None:
    past, luck, habits, weights, alone, deals, deal_kinds = work
    for game in range(len(hands)):
        begin_game(table, first + game)
        luck.key = derive_key(table.seed[0], table.seed[1], table.game, _SAMPLING)
        draw_seats(table, seats)
        for group in range(len(seatings)):
            reset(weights)
            for rotation in range(seats.rotations):
                take_seats(table, players, seats, seatings[group], rotation)
                forget(habits, seats.count)
                reset(alone)
                button = 0
                for hand in range(hands[game]):
                    play_cash_hand(table, seats.stack, button)
                    button = button + 1 if button + 1 < seats.count else 0
                    for seat in range(seats.count):
                        chips = table.stack[seat] - seats.stack
                        won[game, group, rotation, seats.place[seat]] += chips
                    _weigh_hand(table, past, luck, habits, known)
                    if luck.kinds & MIXES and seats.rotations > 1:
                        _settle_mixes(luck, alone, seats.count)
                    slot = hand if seats.rotations > 1 else 0
                    kinds = _enter_hand(luck, seats, deals[slot], deal_kinds[slot] * (rotation > 0))
                    deal_kinds[slot] = kinds
                    if rotation == seats.rotations - 1:
                        terms = kinds & ~only(CHIPS)
                        _score_deal(weights, deals[slot], terms, seats.count, adjusted[game, group])


@functools.cache
def _cache() -> Any:
    return new_records(Known, CACHE_SLOTS)


def play_adjusted(
    lineup: Lineup,
    seats: Seats,
    first: int,
    hands: NDArray[np.int64],
    seatings: NDArray[np.int64],
    won: NDArray[np.int64],
    cards: bool,
    mixes: bool,
    runouts: int | None,
) -> NDArray[np.float64]:
    """Fill in `won` and return the adjusted chips, as `CashGame.play` describes them.

    The table's stakes must be set. With no `runouts`, every board counts.
    """
    table, past, luck = lineup.table, new_record(Table), new_record(Luck)
    past.big_blind_ante = table.big_blind_ante
    set_stakes(past, table.small_blind, table.big_blind, table.ante)
    luck.counts_cards, luck.counts_mixes, luck.runouts = cards, mixes, runouts or 0
    slots = int(hands.max(initial=1)) if seats.rotations > 1 else 1
    deals, kinds = np.empty((slots, CHIPS + 1, seats.count)), np.zeros(slots, np.int64)
    work = past, luck, new_record(Habits), new_record(Weights), new_record(Weights), deals, kinds
    known = _cache() if runouts is None and seats.count > 2 else None
    adjusted = np.zeros((len(hands), *seatings.shape))
    _play(table, lineup.players, seats, first, hands, seatings, work, known, won, adjusted)
    # Rounding to a few billionths of a stack lets rotations that cancel come to exactly 0.
    step = min(math.ldexp(1.0, int(seats.stack).bit_length() - _PRECISION_BITS), _COARSEST_STEP)
    return np.rint(adjusted / step) * step + 0.0
