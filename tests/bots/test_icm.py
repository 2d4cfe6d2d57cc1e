"""The `icm` bot beside `solve table`, and in the tournaments that it is for."""

import numpy as np
import pytest

from bots import Icm, Nash
from evaluator.cards import COMBINATION_CLASSES, COMBINATIONS
from evaluator.solvers import move_in_gain, solve_table
from evaluator.solvers.pushfold.table.responses import deviation_gains, earned
from evaluator.solvers.remembering import unwatched
from harness import CALL, FOLD, RAISE
from harness.testing import make_spot
from tests.harness.seating import seat

PAID = (50, 30, 20)
HOLES = COMBINATIONS[np.unique(COMBINATION_CLASSES, return_index=True)[1]].tolist()


def spot_of(hole, actions, stacks, payouts=PAID, **more):
    """`stacks` are in order of action."""
    button = max(len(stacks) - 3, 0)
    return make_spot(
        hole, "", actions, stacks=stacks, blinds="50/100", button=button, payouts=payouts, **more
    )


def strategy_of(bot, tree, payouts, **more):
    rows = []
    for place, against in zip(tree.seat.tolist(), tree.against.tolist(), strict=True):
        actions = ", ".join("all in" if against >> it & 1 else "fold" for it in range(place))
        spots = (spot_of(it, actions, tree.stacks.tolist(), payouts, **more) for it in HOLES)
        rows.append([bot.act(spot).kind != FOLD for spot in spots])
    return np.array(rows, float)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("stacks", "prizes", "antes"),
    [
        ([1000, 1000], (), {}),
        ([1000, 1000, 1000], (), {}),
        ([1000, 1000, 1000], PAID, {}),
        ([1000, 1500, 800, 2000], PAID, {}),
        ([1200, 400, 1200, 1200], (1, 1, 1), {}),
        ([900, 700, 1200, 80], PAID, {"ante": 10}),
        ([1400, 600, 1100, 900], PAID, {"ante": 100, "big_blind_ante": True}),
    ],
)
def test_it_is_near_the_tables_equilibrium(stacks, prizes, antes):
    """As shares of the pool: what a seat gives up against the solver's play, and what a best
    response gains against a table of this bot."""
    solved = solve_table(stacks, 50, 100, **antes, prizes=prizes or None)
    tree, best = solved._tree, solved._strategy
    own = strategy_of(Icm(), tree, prizes, **antes)
    gains = solved._prospects(best, unwatched).gains.mean(axis=0)
    given_up = earned(tree, gains, best) - earned(tree, gains, own)
    exploitable = deviation_gains(tree, solved._prospects(own, unwatched), own)[0]
    assert given_up.max() < 0.0002
    assert exploitable.max() < 0.0005


def test_on_a_bubble_it_folds_the_ace_that_nash_calls_with():
    def facing(hole):
        return spot_of(hole, "fold, fold, all in", [1000, 100, 1500, 1000])

    assert facing("Ah5d").icm_odds > 0.73
    assert Nash().act(facing("Ah5d")).kind == CALL
    assert Icm().act(facing("Ah5d")).kind == FOLD
    assert Icm().act(facing("KhKd")).kind == CALL


def test_with_other_tables_left_it_feels_only_a_near_bubble():
    def kind(left):
        actions = "fold, fold, fold, fold, all in"
        return Icm().act(spot_of("AhTd", actions, [1000] * 6, [1] * 9, players_left=left)).kind

    assert (kind(90), kind(10)) == (CALL, FOLD)


@pytest.mark.parametrize("payouts", [(), PAID])
def test_deep_it_raises_small_and_calls_a_shove_only_with_the_best(payouts):
    def action(hole, actions):
        return Icm().act(spot_of(hole, actions, [10_000] * 4, payouts))

    assert (action("AhKd", "").kind, action("AhKd", "").amount) == (RAISE, 200)
    assert action("7h2d", "").kind == action("AhTd", "all in").kind == FOLD
    assert action("AhAd", "all in").kind == CALL


def test_it_does_not_shove_a_deep_stack_over_a_tiny_one():
    assert Icm().act(spot_of("AhAd", "all in", [80, 9000, 9000, 9000])).amount < 1000


def test_it_calls_a_few_chips_more_with_anything():
    spot = spot_of("7h2d", "raise 200, fold, fold, all in", [9000, 9000, 9000, 250])
    assert Icm().act(spot).kind == CALL


@pytest.mark.slow
def test_it_returns_more_than_nash_and_tag_in_turbo_sit_and_gos():
    spec, lineup = seat("icm@3", "nash@3", "tag@3", format="mtt", structure="turbo", payouts=PAID)
    places = spec.format.play(lineup, 0, 1000)["place"]
    prizes = np.pad(PAID, (1, 6))[places].reshape(-1, 3, 3).sum(axis=2)
    means, margins = prizes.mean(axis=0), 1.96 * prizes.std(axis=0) / np.sqrt(len(prizes))
    assert not lineup.first_faults
    assert means[0] - margins[0] > (means + margins)[1:].max()


def test_the_estimate_is_the_same_whatever_was_asked_before():
    draw, asked = np.random.default_rng(1), []
    for _ in range(40):
        stacks = draw.choice([1.0, 2.0, 9.0, 20.0, 31.0], draw.integers(2, 11))
        posted = np.minimum(stacks, [0] * (len(stacks) - 2) + [1, 2])
        for prizes in PAID[:2], (1, 0), ():
            asked += [
                (stacks, posted, 0, prizes, seat, draw.integers(1 << seat), draw.integers(169))
                for seat in draw.integers(len(stacks), size=4).tolist()
            ]

    def afresh(question):
        move_in_gain([5, 6], [1, 2], 0, [], 0, 0, 0)
        return move_in_gain(*question)

    assert [move_in_gain(*it) for it in asked] == [afresh(it) for it in asked]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"stacks": [10] * 11, "posted": [0] * 11}, "2 to 10 stacks"),
        ({"prizes": [3, 2, 1]}, "no more prizes"),
        ({"stacks": [0, 10]}, "above 0"),
        ({"posted": [1, 11]}, "cover"),
        ({"seat": 2}, "needs a seat"),
        ({"moved_in": 1}, "earlier seats"),
        ({"hand_class": 169}, "hand class"),
    ],
)
def test_the_estimate_refuses_a_table_that_cannot_be(changes, cause):
    table = {"stacks": [10, 10], "posted": [1, 2], "big_blind_ante": 0, "prizes": []}
    with pytest.raises(ValueError, match=cause):
        move_in_gain(**table | {"seat": 0, "moved_in": 0, "hand_class": 0} | changes)
