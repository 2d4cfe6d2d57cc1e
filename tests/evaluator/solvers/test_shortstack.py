import numpy as np
import pytest

from evaluator.cards import CLASS_COMBINATIONS
from evaluator.errors import InputError
from evaluator.preflop import BOARDS, MATCHUPS, TIES, WINS
from evaluator.ranges import Range
from evaluator.solvers import (
    Raiser,
    Shortstack,
    class_chances,
    equities_against,
    share,
    solve_shortstack,
)

GAME = Shortstack()
MIXED = Raiser.of("45s-QJs,68s-QTs,89o-QJo,T8o-QTo", "22+,A8o+,A2s+,KT+")


def combinations(chances):
    return chances @ CLASS_COMBINATIONS


def near(figure):
    return pytest.approx(figure, abs=5e-7)


def test_raising_and_folding_always_is_shoved_on_always():
    raiser = Raiser.of(raise_fold="random")
    shoves = GAME.button_response(raiser).shoves
    assert shoves.all()
    assert GAME.payoffs(raiser, shoves) == near((-3, 4.5))


def test_raising_and_calling_always():
    raiser = Raiser.of(raise_call="random")
    response = GAME.button_response(raiser)
    assert response.equity_needed == near(20 / 41.5)
    assert combinations(response.shoves) == 722
    assert GAME.payoffs(raiser, response.shoves) == near((-0.554432, 2.054432))


def test_the_published_reply_to_it_has_one_hand_too_many():
    published = Range("22+,A2s+,K2s+,Q2s+,J3s+,T6s+,97s+,87s,A2o+,K2o+,Q3o+,J7o+,T8o+")
    response = GAME.button_response(Raiser.of(raise_call="random"))
    extra = published.class_weights - response.shoves
    assert published.combinations == 726
    assert Range.from_classes(extra) == Range("87s")
    assert equities_against(np.ones(169)) @ extra == pytest.approx(0.4794, abs=5e-5)
    held = published.class_weights > 0
    counts = WINS[held].sum(), WINS.T[held].sum(), TIES[held].sum()
    assert counts == (847_980_578_496, 627_684_857_684, 47_172_126_220)


def test_mixed_ignoring_card_removal():
    response = GAME.button_response(MIXED, card_removal=False)
    assert (combinations(MIXED.raise_call), combinations(MIXED.raise_fold)) == (246, 136)
    assert (response.fold_chance, response.equity_needed) == near((0.356021, 0.421981))
    assert combinations(response.shoves) == 180
    assert GAME.payoffs(MIXED, response.shoves)[0] == near(0.315489)


def test_mixed_with_card_removal():
    shoves = GAME.button_response(MIXED).shoves
    assert Range.from_classes(shoves) == Range("33+,A9o+,A5s+,KQo,KJs+")
    assert combinations(shoves) == 188
    assert GAME.payoffs(MIXED, shoves)[0] == near(0.315242)


def test_the_published_reply_to_mixed():
    shoves = class_chances("22+,A9o+,A5s+,KQo,KJs+", "shoves")
    assert combinations(shoves) == 194
    assert GAME.payoffs(MIXED, shoves)[0] == near(0.315504)
    pots = MIXED.raise_call @ (WINS + TIES / 2) @ shoves
    assert pots / (MIXED.raise_call @ MATCHUPS @ shoves * BOARDS) == pytest.approx(0.4724, abs=5e-5)


def test_the_equilibrium():
    solution = solve_shortstack()
    assert solution.value == near(0.423465)
    assert solution.exploitability < 1e-6
    shares = map(share, (solution.raiser.raises, solution.raiser.raise_call, solution.shoves))
    assert tuple(shares) == pytest.approx((0.56, 0.30, 0.33), abs=0.01)
    assert GAME.exploitability(MIXED, solution.shoves) == pytest.approx(0.108223, abs=1e-6)


@pytest.mark.parametrize(
    "sums", [(4, 3, 1.5), (12.5, 2, 2.4), (100, 2.5, 1.5), (20, 3, 0), (5, 2, 50)]
)
def test_other_games_cannot_be_exploited(sums):
    assert solve_shortstack(*sums).exploitability < 1e-6


def test_no_change_of_one_hand_beats_the_cutoffs_response():
    shoves = class_chances("22+,A9o+,A5s+,KQo,KJs+,76s:0.5", "shoves")
    best = GAME.cutoff_response(shoves).raiser
    most = GAME.payoffs(best, shoves)[0]
    for hand in range(169):
        for plan in ((0, 0), (1, 0), (0, 1)):
            plans = np.array([best.raise_fold, best.raise_call])
            plans[:, hand] = plan
            assert GAME.payoffs(Raiser(*plans), shoves)[0] <= most + 1e-12


def test_the_cutoffs_simplified_response_is_pot_odds():
    response = GAME.cutoff_response("random", card_removal=False)
    assert (response.fold_chance, response.equity_needed) == near((0, 17 / 41.5))
    assert combinations(response.raiser.raise_call) == 722
    assert not response.raiser.raise_fold.any()


def test_calling_comes_first_where_ranges_overlap():
    raiser = Raiser.of("random", "QQ+,AKs:0.5")
    assert raiser.raises.all()
    assert combinations(raiser.calls_once_raised) == 20


def test_bad_input_names_the_cause():
    with pytest.raises(InputError, match="below the stack"):
        Shortstack(3, 3)
    with pytest.raises(InputError, match="suits"):
        Raiser.of("AhKh")
