import pytest

from evaluator.solvers import solve_icm
from harness import Bot, compiled
from harness.testing import make_spot
from tests.harness.seating import seat

PAID = [50, 30, 20]


def worth(own, *others, prizes=PAID):
    """The first stack's ICM, among those that have chips."""
    stacks = [chips for chips in (own, *others) if chips]
    return solve_icm(stacks, prizes[: len(stacks)]).equities[0]


def big_blind(actions, stacks, **more):
    """`stacks` are in order of action."""
    more = {"blinds": "50/100", "payouts": PAID} | more
    return make_spot("Ah5d", "", actions, stacks=stacks, button=len(stacks) - 3, **more)


def test_on_a_bubble_the_caller_risks_its_whole_share():
    spot = big_blind("fold, fold, all in", [1000] * 4)
    assert spot.pot_odds == 0.45
    assert spot.icm_odds == pytest.approx(worth(900, 1100, 1000, 1000) / worth(2000, 1000, 1000))


def test_a_big_blind_ante_is_dead_money():
    spot = big_blind("fold, fold, all in", [1000, 700, 500, 2000], ante=100, big_blind_ante=True)
    folds, wins = worth(1800, 1000, 700, 700), worth(2500, 1000, 700)
    loses = worth(1400, 1000, 700, 1100)
    assert spot.icm_odds == pytest.approx((folds - loses) / (wins - loses))


def test_against_two_all_ins_with_a_side_pot_each_rival_is_as_likely_to_win():
    spot = big_blind("all in, all in, fold", [400, 1500, 1000, 1000])
    folds = (worth(900, 950, 1100, 950) + worth(900, 0, 2050, 950)) / 2
    # When both bust, the caller began with more, and is third.
    loses = (0 + 20) / 2
    wins = worth(2450, 500, 950)
    assert spot.icm_odds == pytest.approx((folds - loses) / (wins - loses))


def test_those_who_have_not_matched_the_bet_are_taken_to_fold():
    spot = big_blind("raise 300", [1000, 800, 600, 400])
    folds, wins = worth(800, 1150, 550, 300), worth(1250, 700, 550, 300)
    loses = worth(500, 1450, 550, 300)
    assert spot.icm_odds == pytest.approx((folds - loses) / (wins - loses))


@pytest.mark.parametrize("payouts", [(), (1,), (1, 0), (1, 1, 1, 1)])
def test_where_chips_keep_their_worth_or_have_none_it_is_the_pot_odds(payouts):
    spot = big_blind("all in, all in, fold", [400, 1500, 1000, 1000], payouts=payouts)
    assert spot.icm_odds == pytest.approx(spot.pot_odds)


def test_a_check_needs_nothing():
    assert big_blind("call, fold, fold", [1000] * 4).icm_odds == 0


def test_with_other_tables_it_rises_towards_the_bubble():
    far, near = (
        big_blind("fold, fold, fold, fold, all in", [1000] * 6, payouts=[1] * 9, players_left=left)
        for left in (90, 10)
    )
    assert far.icm_odds == pytest.approx(far.pot_odds)
    assert near.icm_odds > 0.8


@compiled
class Asker(Bot):
    def act(self, spot):
        number = int(spot.icm_odds * 2.0**53) % 7
        return spot.raise_pot(0.5) if number == 1 else spot.fold() if number > 4 else spot.call()


def test_compiled_and_plain_bots_get_it_to_the_last_bit():
    def places(plain):
        options = {"format": "mtt", "structure": "turbo", "seats": 6, "payouts": [5, 3, 2, 1]}
        spec, lineup = seat((Asker, 7), "random@7", plain=plain, **options)
        outcomes = spec.format.play(lineup, 0, 10)
        assert not lineup.first_faults
        return outcomes["place"].tolist()

    assert places(plain=False) == places(plain=True)
