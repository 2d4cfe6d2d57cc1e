import itertools
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import evaluator
from evaluator.buckets import BUCKETS, TEXTURES, bucket_of, texture_of
from evaluator.cards import CLASS_COMBINATIONS, COMBINATIONS, cards_text, parse_cards
from evaluator.holdings import fill_equities
from evaluator.jit.records import new_records
from evaluator.ranking import CARDS, HOLES, hand_of, strength
from evaluator.solvers.blueprint.deals import Deal
from evaluator.solvers.blueprint.holdem import HANDS_EACH, fill_deals
from evaluator.solvers.blueprint.tree import WIDTH
from tests.small_games import kuhn, leduc


@pytest.mark.parametrize(
    ("game", "hands", "value", "gap"),
    [(kuhn(), 1, -1 / 18, 0.01), (leduc(), 2, -0.085606424, 0.03)],
)
def test_small_games_come_to_their_published_values(game, hands, value, gap):
    chances = game.train(3000, hands).average()
    most, least = game.value(chances, 0, best=True), -game.value(chances, 1, best=True)
    assert least <= value <= most
    assert most - least < gap
    assert game.value(chances, 0) == pytest.approx(value, abs=gap / 10)


def test_threads_change_no_bit():
    with ThreadPoolExecutor(3) as pool:
        threaded = leduc().train(30, 2, pool.map)
    assert threaded.tables.played.tobytes() == leduc().train(30, 2).tables.played.tobytes()


def test_the_values_at_the_root_are_those_of_a_slow_walk():
    solver = (game := leduc()).train(50, 2)
    chances = solver.average()
    values = solver.values(chances, [game.deals(2)])
    for player in range(2):
        assert values[player, :3].mean() == pytest.approx(game.value(chances, player), abs=1e-4)


def test_holdem_deals_hold_each_starting_hand_as_often_as_a_table_does():
    fill_deals(deals := new_records(Deal, 400), 1, 0)
    shares = deals["count"][:, 0, :, :169].reshape(-1, 169) / HANDS_EACH
    errors = (shares.mean(axis=0) - CLASS_COMBINATIONS / 1326) / shares.std(axis=0) * 800**0.5
    assert abs(errors).max() < 4.5
    assert (deals["texture"] < TEXTURES).all()
    assert (deals["held"].max(axis=(0, 2, 3)) < BUCKETS).all()
    fill_deals(later := new_records(Deal, 2), 1, 398)
    assert (later["held"] == deals["held"][398:]).all()


def test_buckets_ignore_the_names_of_suits_and_rank_river_hands():
    draws = np.random.default_rng(0)
    for size, _ in itertools.product((3, 4, 5), range(200)):
        cards = draws.permutation(52)[: 2 + size]
        renamed = cards // 4 * 4 + draws.permutation(4)[cards % 4]
        seen = [
            (
                bucket_of(hand_of(it[:2]), hand_of(it[2:])),
                texture_of(hand_of(it[2:]), CARDS[it[-1]]),
            )
            for it in (cards, renamed)
        ]
        assert seen[0] == seen[1]
    board = hand_of(parse_cards("Ks9h5d4hKc"))
    holes = sorted(HOLES[HOLES & board == 0].tolist(), key=lambda it: strength(it | board))
    buckets = np.array([bucket_of(it, board) for it in holes])
    assert (buckets[0], buckets[-1]) == (0, WIDTH - 1)
    assert np.diff(buckets).min() >= -1  # a hand's own cards move its share a little


@pytest.mark.parametrize("board", ["", "2h7dQh", "2h7dQh9c", "2h7dQh9cKs"])
def test_equities_against_each_hand_are_exact_or_right_on_average(board):
    hole, found = parse_cards("AhJh"), np.zeros((200 if len(board) == 6 else 1, 1326))
    for seed, row in enumerate(found):
        fill_equities(*hole, hand_of(parse_cards(board)), np.uint64(seed << 40), row)
    for other in ("QsQc", "8h6h", "AdJd", "3c2d"):
        place = COMBINATIONS.tolist().index(sorted(parse_cards(other), reverse=True))
        exact = evaluator.equity(cards_text(hole), other, board=board).players[0].equity
        error = 4 * found[:, place].std() / len(found) ** 0.5
        assert found[:, place].mean() == pytest.approx(exact, abs=error + 1e-9)
