"""`regular` beside the solvers, and at tables that are far from the usual one."""

import numpy as np
import pytest

from bots import Regular
from evaluator.solvers import solve_table
from evaluator.solvers.pushfold.table.responses import earned
from evaluator.solvers.remembering import unwatched
from harness import CALL, FOLD, NET_BET_SIZES, net_chances, read_net
from harness.testing import make_spot
from tests.bots.test_icm import HOLES, PAID, spot_of
from tests.harness.seating import seat


def chances_at(spot, weights=None):
    chances = np.empty(len(NET_BET_SIZES) + 3)
    net_chances(spot, read_net() if weights is None else weights, chances)
    return chances


def test_it_declares_a_mix_of_allowed_actions():
    spot = make_spot("AsTd", "Kh7c2d", "raise 6, call / check")
    allowed = [spot.numbered_action(it, NET_BET_SIZES) for it in np.flatnonzero(spot.action_mask(NET_BET_SIZES))]  # fmt: skip
    choices = Regular().act(spot).choices
    assert len(choices) > 1
    assert all(it in allowed for it, _ in choices)
    assert sum(chance for _, chance in choices) == pytest.approx(1)


@pytest.mark.parametrize(
    ("hole", "board", "line", "kept"),
    [
        ("2c3d", "AsKsQsJsTs", "call, check / check, check / check, check / all in", True),
        ("AsKs", "QsJsTs", "call, check / all in", True),
        ("AhAd", "AsKsQs", "call, check / all in", False),
    ],
)
def test_even_a_net_that_always_folds_keeps_a_hand_that_cannot_lose(hole, board, line, kept):
    weights = np.zeros_like(read_net())
    weights[-16] = 20  # the bias of folding
    assert chances_at(make_spot(hole, board, line), weights)[:2].tolist() == [not kept, kept]


def test_the_seats_numbers_and_the_unit_of_chips_change_nothing():
    def chances(shift, unit):
        stacks = np.roll(np.array([10, 15, 8, 20]) * unit, shift).tolist()
        table = {"stacks": stacks, "blinds": f"{unit // 2}/{unit}", "payouts": PAID}
        return chances_at(make_spot("Kh9d", "", "fold", button=(1 + shift) % 4, **table))

    assert chances(2, 1000) == pytest.approx(chances(0, 100), abs=1e-4)


def test_on_a_bubble_it_folds_what_it_calls_with_for_chips():
    def kind(payouts):
        return Regular().act(spot_of("AhJd", "fold, fold, all in", [1000, 100, 1500, 1000], payouts)).kind  # fmt: skip

    assert (kind(()), kind((1, 1, 1))) == (CALL, FOLD)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("stacks", "prizes"),
    [
        ([1000, 1000, 1000], ()),
        ([1000, 1000, 1000], PAID),
        ([1000, 1500, 800, 2000], PAID),
        ([1200, 400, 1200, 1200], (1, 1, 1)),
    ],
)
def test_short_it_gives_up_little_against_the_solvers_ranges(stacks, prizes):
    """Any raise counts as a shove, and a limp as whichever of that and a fold is worse."""
    solved = solve_table(stacks, 50, 100, prizes=prizes or None)
    tree, best = solved._tree, solved._strategy
    gains, own = solved._prospects(best, unwatched).gains.mean(axis=0), np.zeros_like(best)
    for node, (place, against) in enumerate(zip(tree.seat, tree.against, strict=True)):
        actions = ", ".join("all in" if against >> it & 1 else "fold" for it in range(place))
        chances = np.array([chances_at(spot_of(it, actions, stacks, prizes)) for it in HOLES])
        own[node] = 1 - chances[:, 0] - chances[:, 1] * (against == 0) * (gains[node] > 0)
    assert (earned(tree, gains, best) - earned(tree, gains, own)).max() < 0.0005


@pytest.mark.slow
@pytest.mark.parametrize(("rival", "seats", "stack"), [("lag", 6, 200), ("shark", 9, 80), ("lag", 3, 400)])  # fmt: skip
def test_a_rule_based_bot_loses_among_it(rival, seats, stack):
    spec, lineup = seat(rival, f"regular@{seats - 1}", format="cash", stack=stack, hands=300_000, adjust="all-ins")  # fmt: skip
    won = spec.format.play(lineup, 0, 300)["adjusted"][:, 0]
    assert not lineup.first_faults
    assert won.mean() + 1.96 * won.std() / np.sqrt(len(won)) < 0
