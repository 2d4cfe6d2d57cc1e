"""The terms of a street, in bulk, against a slow twin that takes one board and hand at a time."""

import math
import random
from itertools import combinations

import numpy as np
import pytest

from evaluator import Category, category, evaluate
from evaluator.jit.records import new_record
from evaluator.ranking import hand_of
from evaluator.rules.chance import below
from evaluator.rules.hand import Hand
from tournaments.contests.luck import boards, terms
from tournaments.contests.luck.shares import EVERY_BOARD, find_shares
from tournaments.contests.luck.terms import Luck, read_hole_cards, start_sampling

pytestmark = pytest.mark.filterwarnings("ignore:overflow")

# Short decks are rich in pairs, straights, flushes and ties.
DECKS = range(52), range(0, 52, 2), range(28, 52)


class Deal:
    """The first of its seats has folded."""

    def __init__(self, seed, players):
        cards = random.Random(seed).sample(DECKS[seed % 3], 2 * players + 7)
        self.board, self.dealt = cards[:5], cards[5:]
        self.holes = {seat: self.dealt[2 * seat : 2 * seat + 2] for seat in range(1, players + 1)}
        self.live = sum(1 << seat for seat in self.holes)
        hand, luck = self.hand, self.luck = new_record(Hand), new_record(Luck)
        hand.seats, hand.dealt, hand.min_bet, luck.key = players + 1, self.live | 1, 2, seed
        hand.board[:], hand.starting_stack[0] = self.board, 500
        hand.hole[: players + 1] = np.reshape(self.dealt, (-1, 2))
        read_hole_cards(hand, luck)

    def start(self, purpose):
        start_sampling(self.hand, self.luck, purpose)
        self.stream = self.luck.stream

    def drawn(self, board, size):
        while len(board) < size:
            self.stream, card = below(self.stream, 52)
            board = board if card in board + self.dealt else [*board, card]
        return board

    def shares(self, board, most):
        deck = [card for card in range(52) if card not in board + self.dealt]
        if len(board) >= 3 and math.comb(len(deck), 5 - len(board)) <= most:
            deck.sort(key=lambda card: hand_of([card]))
            full = [[*board, *more] for more in combinations(deck, 5 - len(board))]
        else:
            full = [self.drawn(board, 5) for _ in range(most)]
        won = dict.fromkeys(self.holes, 0.0)
        for each in full:
            held = {seat: evaluate(hole + each) for seat, hole in self.holes.items()}
            winners = [seat for seat in held if held[seat] == max(held.values())]
            for seat in winners:
                won[seat] += 1 / len(winners)
        return {seat: pots / len(full) for seat, pots in won.items()}


@pytest.mark.parametrize("players", [2, 3, 6])
@pytest.mark.parametrize(
    ("size", "most"),
    [(0, 1), (0, 32), (0, 1030), (3, 17), (3, EVERY_BOARD), (4, 12), (4, 50), (5, 12)],
)
def test_shares(size, most, players):
    for seed in range(3):
        deal = Deal(seed, players)
        deal.start(1)
        find_shares(deal.hand, deal.luck, deal.live, hand_of(deal.board[:size]), most)
        expected = deal.shares(deal.board[:size], most)
        assert {seat: deal.luck.shares[seat] for seat in deal.holes} == expected
        assert deal.luck.stream == deal.stream


def quality(hole, board):
    made = category(evaluate(hole + board))
    ranks, on_board = {card // 4 for card in hole}, {card // 4 for card in board}
    paired = ranks if len(ranks) == 1 else ranks & on_board
    looks = 0.0
    if paired:
        looks = boards._PAIR_BY_OVERCARDS[sum(rank >= max(paired) for rank in on_board)]
        looks += 0.01 * max(ranks - paired, default=0)
    if made >= Category.STRAIGHT or len(paired) + (made >= Category.TRIPS) >= 2:
        looks = max(looks, 0.92 + 0.08 * (made >= Category.TRIPS))
    longest = max(sum(card % 4 == suit for card in board) for suit in range(4))
    return looks if made >= Category.FLUSH else looks * boards._BY_LONGEST_SUIT[longest]


@pytest.mark.parametrize("players", [2, 3, 6])
@pytest.mark.parametrize("street", [1, 2, 3])
def test_coolers_and_leads(street, players):
    for seed in range(40):
        deal, pot = Deal(seed, players), 4 + 5 * seed
        boards.add_board_terms(deal.hand, deal.luck, street, deal.live, pot, 400.0, True)

        samples, after = min(6 + pot // 4, 48), deal.board[: street + 2]
        deal.start(street)
        deal.shares(after, 2 * samples)
        before = after[:-1] if street > 1 else []
        drawn = [(-1 / samples, deal.drawn(before, street + 2)) for _ in range(samples)]
        cooler = math.sqrt(pot * (400 - pot)) * boards._COOLER_BY_STREET[street] / (players - 1)
        lead = min(pot, 400 - pot) * boards._LEAD_BY_STREET[street] / (players - 1)
        expected = np.zeros((2, 10))
        for weight, board in [(1.0, after), *drawn]:
            held = {seat: evaluate(hole + board) for seat, hole in deal.holes.items()}
            leader = max(held, key=held.get)
            better = quality(deal.holes[leader], board)
            for seat in (seat for seat in held if held[seat] < held[leader]):
                good = quality(deal.holes[seat], board)
                chips = (
                    weight * cooler * good * good * good * better,
                    weight * lead * (better - good),
                )
                expected[:, seat] -= chips
                expected[:, leader] += chips
        assert np.array_equal(deal.luck.terms[[terms.COOLERS, terms.LEADS]], expected)
