"""All-ins against a slow twin, which pays every board chip by chip."""

from itertools import combinations, permutations
from types import SimpleNamespace

import numpy as np
import pytest

from evaluator import equity, parse_cards, strength
from evaluator.jit.kernels import kernel
from evaluator.jit.records import new_record, new_records
from evaluator.ranking import hand_of
from harness import Bot
from tests.harness.seating import seat
from tournaments.contests.luck.all_ins import CachedShares, find_preflop_shares
from tournaments.contests.luck.terms import Luck

FIELDS = "seats", "live", "hole", "board", "paid", "dead_money"


class Pushes(Bot):
    """Calls down to a street, and then moves in or folds."""

    street: int = 1
    folds: bool = False

    def act(self, spot):
        if spot.street < self.street or (self.folds and not spot.to_call):
            return spot.call()
        return spot.fold() if self.folds else spot.all_in()


def one_hand_games(*bots, games, **options):
    """Each game's table once its hand is over, and its adjusted and raw chips by seat."""
    spec, lineup = seat(*bots, hands=games, game_hands=1, adjust="all-ins", **options)
    for game in range(games):
        outcome = spec.format.play(lineup, game, 1)[0]
        entries = lineup.table.hand.id[: len(bots)]
        table = SimpleNamespace(**{name: lineup.table.hand[name].tolist() for name in FIELDS})
        yield table, outcome["adjusted"][entries], outcome["won"][entries]


def payout(table, board):
    """Chips are dealt out in layers of one, each to the best live hand that matched it."""
    seats = range(table.seats)
    live = [each for each in seats if table.live >> each & 1]
    held = {each: strength(hand_of([*table.hole[each], *board])) for each in live}
    won = np.zeros(table.seats)
    for layer in range(max(table.paid)):
        chips = sum(table.paid[each] > layer for each in seats) + table.dead_money * (layer == 0)
        able = [each for each in live if table.paid[each] > layer]
        winners = [each for each in able if held[each] == max(held[it] for it in able)]
        won[winners] += chips / len(winners)
    return won


@pytest.mark.parametrize(("street", "games"), [(1, 3), (2, 15)])
def test_side_pots_and_folded_cards(street, games):
    bots = [Pushes(street=street)] * 3 + [Pushes(street=street, folds=True)]
    side_pots = 0
    for table, adjusted, raw in one_hand_games(
        *bots, games=games, stack=12, ante=3, big_blind_ante=True
    ):
        board = list(table.board[: street + 2])
        deck = set(range(52)) - {*board, *np.ravel(table.hole[:4]).tolist()}
        boards = [[*board, *more] for more in combinations(deck, 3 - street)]
        expected = np.mean([payout(table, each) for each in boards], axis=0)
        assert adjusted == pytest.approx(raw - payout(table, table.board) + expected, abs=1e-6)
        side_pots += len({table.paid[each] for each in range(4) if table.live >> each & 1}) > 1
    assert side_pots


@pytest.mark.parametrize("seats", [2, 3])
def test_before_the_flop_by_the_actual_cards(seats):
    for table, adjusted, _ in one_hand_games(*["bob"] * seats, games=10, stack=60, runouts="all"):
        hands = ["".join("23456789TJQKA"[c // 4] + "cdhs"[c % 4] for c in it) for it in table.hole]
        shares = np.array([each.equity for each in equity(*hands[:seats]).players])
        assert adjusted == pytest.approx(60 * seats * shares - 60, abs=1e-6)


def test_sampled_boards_come_to_the_exact_share():
    bots = "bob", "bob", "bob", "folder"
    counted, sampled = (
        np.array([chips for _, chips, _ in one_hand_games(*bots, games=8, runouts=runouts)])
        for runouts in ("all", 100_000)
    )
    assert 0 < np.abs(counted - sampled).max() < 4.5 * 600 * 0.5 / 100_000**0.5


jitted_preflop_shares = kernel(find_preflop_shares)


def preflop_shares(cards, known):
    luck = new_record(Luck)
    luck.holes[:4] = [hand_of(cards[place : place + 2]) for place in range(0, 8, 2)]
    luck.dealt_cards = hand_of(cards)
    jitted_preflop_shares(luck, known, 0b0111)
    return luck.shares[:3].tolist()


def test_the_cache_has_one_entry_for_all_suits_and_seats_and_changes_nothing():
    cards, other = parse_cards("AsKs QhQd 7s6h 2s2c"), parse_cards("AsKs QhQd 7s6h 2d2c")
    known, tiny = new_records(CachedShares, 1024), new_records(CachedShares, 1)
    shares = preflop_shares(cards, known)
    for suits in permutations(range(4)):
        renamed = [card // 4 * 4 + suits[card % 4] for card in cards[2:6] + cards[:2] + cards[6:]]
        assert preflop_shares(renamed, known) == shares[1:] + shares[:1]
    assert np.count_nonzero(known.dead) == 1
    assert preflop_shares(other, tiny) != shares
    assert preflop_shares(cards, tiny) == shares
