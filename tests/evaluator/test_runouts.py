import numba
import numpy as np
import pytest

from evaluator import evaluate, parse_cards
from evaluator.equities.runouts import count_winners, pot_shares
from evaluator.jit.intrinsics import scratch
from evaluator.ranking import hand_of


def every_board(deck, missing):
    chosen = np.zeros((1, 0), np.uint8)
    for _ in range(missing):
        row, card = np.nonzero(chosen.max(axis=1, initial=0)[:, None] <= np.arange(len(deck)))
        chosen = np.column_stack([chosen[row], card.astype(np.uint8) + 1])
    return np.array(deck, np.uint8)[chosen - 1]


def brute_force(holes, board, deck):
    boards = every_board(deck, 5 - len(board))
    strengths = np.array(
        [
            evaluate(np.hstack([boards, np.tile(np.uint8([*hole, *board]), (len(boards), 1))]))
            for hole in holes
        ]
    )
    winners = (1 << np.arange(len(holes))) @ (strengths == strengths.max(axis=0))
    return np.bincount(winners, minlength=1 << len(holes))


@pytest.mark.parametrize("board_size", [0, 3, 4, 5])
@pytest.mark.parametrize("players", [2, 3, 6, 10])
def test_tallies_match_dealing_every_board(players, board_size):
    random = np.random.default_rng([players, board_size])
    for _ in range(60 if board_size else 2):
        # Leaning towards some suits brings out flush against flush.
        lean = random.uniform(0.05, 1, 4)[np.arange(52) % 4] ** 2
        deck = random.choice(52, 52, replace=False, p=lean / lean.sum()).tolist()
        board = [deck.pop(0) for _ in range(board_size)]
        holes = [(deck.pop(0), deck.pop(0)) for _ in range(players)]
        dead = [deck.pop() for _ in range(random.integers(8))]
        hands, tally = np.array([hand_of(hole) for hole in holes]), np.full(1 << players, 99)
        boards = count_winners(hands, players, hand_of(board), hand_of(dead), tally)
        assert tally.tolist() == brute_force(holes, board, deck).tolist()
        assert boards == tally.sum()


def test_pot_shares_from_a_kernel_and_from_python():
    def side_pot(first, second, third, board, dead, shares):
        hands = scratch()
        hands[0], hands[1], hands[2] = first, second, third
        pot_shares(hands, 3, board, dead, shares)

    known = [hand_of(parse_cards(text)) for text in ("AhKd", "AdKh", "2c2s", "AsKs7c3d", "2d")]
    for function in (side_pot, numba.njit(side_pot, _nrt=False)):
        shares = np.full(4, 9.0)
        function(*known, shares)
        # Of the 41 rivers, only the last deuce saves the pair.
        assert shares == pytest.approx([20 / 41, 20 / 41, 1 / 41, 9.0])
