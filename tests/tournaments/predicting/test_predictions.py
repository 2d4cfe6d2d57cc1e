import types

import numpy as np
import pytest

from bots import Alice, Bob, Caller, Folder, Nash, Shover, Station
from evaluator.errors import InputError
from evaluator.rules.stakes import Stakes
from evaluator.solvers import Opponent, Strategy, share, solve_freezeout, solve_pushfold
from evaluator.solvers.pushfold.chains import Chain
from harness import ChartBot, PushFoldBot
from tests.tournaments.predicting.pairings import STRUCTURES, Waverer, level_freezeout
from tournaments.predicting.predictions import RUN_PATIENCE, cash_prediction
from tournaments.predicting.refusals import NoPrediction, is_predictable

BLINDS, ANTE = Stakes(1, 2), Stakes(ante=1)


@pytest.mark.parametrize(
    ("caller", "stack", "stakes", "wins"),
    [
        (Alice(), 1000, ANTE, 0.8281814882),
        (Alice(), 1500, Stakes(10, 20), 0.660172338),
        (Caller(range="AA"), 1000, ANTE, 0.7570748467),
        (Caller(range="AA"), 100, ANTE, 0.0396926421),
    ],
)
def test_the_known_answers_against_bob(caller, stack, stakes, wins):
    predicted = level_freezeout(caller, Bob(), stack, stakes, 100_000)
    assert predicted.first_wins == pytest.approx(wins, abs=1e-9)


def test_the_order_of_the_bots_does_not_matter():
    one = level_freezeout(Waverer(), Shover(), *STRUCTURES[2])
    other = level_freezeout(Shover(), Waverer(), *STRUCTURES[2])
    assert (one.first_wins, one.hands) == pytest.approx((other.second_wins, other.hands))


@pytest.mark.parametrize(("stack", "stakes"), STRUCTURES[:2], ids=str)
def test_the_chain_agrees_with_the_solvers_own_statement_of_the_rules(stack, stakes):
    nash = solve_freezeout(stack, stakes.small_blind, stakes.big_blind, stakes.ante).strategy()
    bob = Strategy(np.ones_like(nash.shoves), np.ones_like(nash.calls))
    expected = Opponent(bob, stakes).win_chances(nash)[stack].mean()
    assert level_freezeout(Nash(), Bob(), stack, stakes).first_wins == pytest.approx(expected)


def test_in_cash_a_folder_loses_its_blinds_and_nash_makes_the_games_value():
    class NashOnTheButton(Nash):
        def shove_chance(self, spot):
            return super().shove_chance(spot) if spot.on_button else 0.0

    assert cash_prediction(Folder(), Bob(), 200, BLINDS) == pytest.approx(-75)
    steals = share(solve_pushfold(10).shoves)
    in_big_blind = 0.5 * (1 - steals) - steals
    assert cash_prediction(NashOnTheButton(), Nash(), 20, BLINDS) == pytest.approx(
        50 * (-0.045371 + in_big_blind), abs=1e-4
    )


def test_a_cap_voids_the_prediction_only_where_it_matters():
    uncapped = level_freezeout(Alice(), Bob(), 200, BLINDS)
    with pytest.raises(NoPrediction, match="cap of 100 hands matters"):
        level_freezeout(Alice(), Bob(), 200, BLINDS, 100)
    assert level_freezeout(Alice(), Bob(), 200, BLINDS, 2000) == uncapped


def test_the_bound_on_outlasting_a_cap_is_true_and_close():
    coin = Chain(np.array([[0, 1], [1, 1]]), np.full((2, 2), 0.5), np.array([False, True]))
    for moves in (10, 30):
        assert coin.may_outlast(moves, slice(1), 0.5**moves)
        assert not coin.may_outlast(moves, slice(1), 20 * 0.5**moves)


def test_a_large_chain_has_the_answers_of_one_that_is_factored_whole(monkeypatch):
    game = Shover(), Caller(), 701, Stakes(13, 27, 27, True)
    by_jumps = level_freezeout(*game)
    monkeypatch.setattr("evaluator.solvers.pushfold.chains.MOST_FACTORED", 10**6)
    assert by_jumps == pytest.approx(level_freezeout(*game), rel=1e-11)


class Listener(Bob):
    def hand_ended(self, result):
        pass


class FailsWhenShort(PushFoldBot):
    def shove_chance(self, spot):
        return 1 / (spot.starting_stack != 7)


@pytest.mark.parametrize(
    ("bot", "stack", "why"),
    [
        (Station(), 20, "not a PushFoldBot"),
        (Listener(), 20, "its own act or hand_ended"),
        (FailsWhenShort(), 20, "stack of 7: ZeroDivisionError"),
        (Alice(), 10**12 + 1, "possible stacks"),
    ],
)
def test_there_is_no_prediction_and_a_reason(bot, stack, why):
    with pytest.raises(NoPrediction, match=why):
        level_freezeout(bot, Bob(), stack, BLINDS)


def test_only_bots_that_play_from_their_table_are_predictable():
    assert [is_predictable(bot) for bot in (Nash(), Station(), Listener())] == [True, False, False]
    with pytest.raises(NoPrediction, match="not a PushFoldBot"):
        cash_prediction(Station(), Bob(), 20, BLINDS)


def test_a_bot_that_draws_its_own_numbers_is_refused():
    class Gambler(PushFoldBot):
        def shove_chance(self, spot):
            return np.random.default_rng().random()

    with pytest.raises(InputError, match="two answers"):
        level_freezeout(Gambler(), Bob(), 20, BLINDS)


def test_a_bot_is_asked_once_for_all_the_spots_that_look_alike_to_it():
    asked = []

    class Positional(PushFoldBot):
        def shove_chance(self, spot):
            asked.append(spot.hand_class)
            return 0.5 + spot.position / 2

    level_freezeout(Positional(), Bob(), 500, BLINDS)
    assert len(asked) < 10 * 169


def test_a_slow_bot_is_given_up_on_early_but_one_slow_answer_is_not(monkeypatch):
    clock = types.SimpleNamespace(now=0.0)
    clock.thread_time = lambda: clock.now
    monkeypatch.setattr("tournaments.predicting.policies.time", clock)

    class Ponderer(ChartBot):
        each: float = 0.0

        def chart(self, spot):
            clock.now += self.each
            clock.now += 100 * (spot.starting_stack == 50 and clock.now < 100)
            return np.ones(169)

    game = Bob(), 1000, BLINDS, 100_000
    assert level_freezeout(Ponderer(), *game, RUN_PATIENCE).first_wins == pytest.approx(0.5)
    assert clock.now == 100
    with pytest.raises(NoPrediction, match="would keep a run waiting"):
        level_freezeout(Ponderer(each=0.1), *game, RUN_PATIENCE)
    assert clock.now < 100 + 0.1 * 1000
    assert level_freezeout(Ponderer(each=0.1), *game).first_wins == pytest.approx(0.5)
