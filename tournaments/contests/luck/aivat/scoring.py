"""Plays a finished hand again by the rules, and scores it."""

import functools
from typing import Any

import numpy as np
from numpy import uint64

from evaluator.cards import combination_index
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.masks import holds, several
from evaluator.jit.records import address_of, new_records
from evaluator.jit.streams import STEP, scrambled
from evaluator.ranking import CARDS, HOLES
from evaluator.rules.actions import Turn, amount_of, encode, kind_of
from evaluator.rules.betting import apply_action
from evaluator.rules.chance import derive_key
from evaluator.rules.hand import PREFLOP, Hand, copy_hand
from evaluator.rules.replay import next_turn, play_turn, rewind
from evaluator.rules.streets import deal_on
from evaluator.solvers.blueprint.tree import WIDTH
from harness.bot.modelling import narrow, rule_out
from harness.engine.table import Table
from harness.policies.models import ask_book
from harness.seats.lineup import Lineup
from harness.strategy.book import SHIPPED, Playbook, nearest_to, open_book
from harness.strategy.choosing import board_of
from tournaments.contests.entrants.roster import playbook_of
from tournaments.contests.luck.aivat import guesses
from tournaments.contests.luck.aivat.guesses import Known, Scratch, mean_over, values_of

_SAMPLING = -2  # a purpose that no other key of a game has


def known_in(lineup: Lineup, seatings: Any, big_blinds: float) -> Known:
    """The lineup's first blueprint is known, and so is any other with the same strategy."""
    bots = [lineup.bots[bot] for bot in lineup.bot_of]
    books = list(map(playbook_of, bots))
    first = next((place for place, book in enumerate(books) if book), None)
    if first is None:  # only to compile
        tables = open_book(SHIPPED[:1]), np.zeros((0, WIDTH), np.float32)
        return Known(*tables, new_records(Scratch, 1), np.full(len(seatings), -1))
    alike = np.array([bool(it and it.weights is books[first].weights) for it in books])[seatings]
    places = np.where(alike.any(axis=1), alike.argmax(axis=1), -1)
    return Known(*_tables(bots[first], big_blinds), new_records(Scratch, 1), places)


@functools.lru_cache(maxsize=2)
def _tables(blueprint: Any, big_blinds: float) -> tuple[Playbook, Any]:
    book = nearest_to(blueprint.book(), big_blinds)
    return book, values_of(book)


@kernel
def rivals_score(known: Known, table: Table, seat: int) -> float:
    """For the hand that has just ended, in which the blueprint had this seat."""
    hand, work = table.hand, known.work[0]
    past, weights, rival = work.past, work.weights, 1 - seat
    won, hole = float(hand.stack[rival] - hand.starting_stack[rival]), hand.hole[rival]
    key = derive_key(table.seed[0], table.seed[1], table.game, _SAMPLING)
    work.seat, work.equity_street = seat, -1
    work.stream = scrambled(key + uint64(hand.hand_number) * STEP)
    rewind(past, hand)
    past.hand_number -= 1  # as during the hand, since it seeds the blueprint's draws
    weights[:] = 1.0
    rule_out(weights, HOLES, CARDS[hole[0]] | CARDS[hole[1]])
    luck, street, is_known = 0.0, PREFLOP, not hand.actions_dropped
    for number in range(hand.action_count if is_known else 0):
        turn = next_turn(past, hand.actions)
        if number == 0:
            luck += guesses.luck_of_holes(known, past)
        elif past.street != street:
            luck -= guesses.before_street(known, past, weights)
            street = past.street
            rule_out(weights, HOLES, board_of(past.board, street))
            luck += guesses.at_decision(known, past, weights)
        if turn.seat == seat and is_known:
            is_known, term = _weigh_turn(known, turn)
            luck -= term
            if not is_known:  # from here on it is scored with the cards that it has
                weights[:] = 0.0
                weights[combination_index(hand.hole[seat, 0], hand.hole[seat, 1])] = 1.0
        play_turn(past, turn)
    if hand.actions_dropped:
        return won
    odd_chip = won - guesses.payoff(past, work, _share_won(hand, rival))
    return guesses.at_end(known, past, street, weights) + odd_chip - luck


@inline
def _share_won(hand: Hand, seat: int) -> float:
    if not several(hand.live):
        return 1.0 if holds(hand.live, seat) else 0.0
    return float(np.sign(hand.strength[seat] - hand.strength[1 - seat]) + 1) / 2


@inline
def _weigh_turn(known: Known, turn: Turn) -> tuple[bool, float]:
    """(whether the strategy accounts for the turn, its term). If so, the range is narrowed."""
    work, taken = known.work[0], -1
    address = address_of(work.past)
    count, complete = ask_book(known.book, address, work.weights, work.actions, work.mixes)
    for action in range(count if complete else 0):
        narrow(work.weights, work.mixes[action], work.narrowed)
        work.guesses[action] = _guess_after(known, work.actions[action])
        taken = action if work.actions[action] == encode(turn.kind, turn.amount) else taken
    if taken < 0 or not mean_over(work.weights, work.mixes[taken]):
        return False, 0.0
    term = action_term(work.weights, work.mixes[:count], work.guesses, taken)
    narrow(work.weights, work.mixes[taken], work.weights)
    return True, term


@inline
def action_term(weights: Any, mixes: Any, values: Any, taken: int) -> float:
    """`mixes` is [action, hand], and `values` has a guess at each action's outcome."""
    expected = 0.0
    for action in range(len(mixes)):
        expected += mean_over(weights, mixes[action]) * values[action]
    return float(expected - values[taken])


@inline
def _guess_after(known: Known, action: int) -> float:
    """`narrowed` is the range that takes the action with this code."""
    work = known.work[0]
    past, after = work.past, work.after
    copy_hand(after, past)
    apply_action(after, work.seat, kind_of(action), amount_of(action))
    if not deal_on(after):
        return guesses.at_end(known, after, past.street, work.narrowed)
    if after.street != past.street:
        return guesses.before_street(known, after, work.narrowed)
    return guesses.at_decision(known, after, work.narrowed)
