"""What every built-in bot owes. A new module in bots/ is held to it without being named here."""

import numpy as np
import pytest

import bots
from evaluator import InputError
from evaluator.solvers import solve_shover
from tournaments.running.spec import Spec
from tournaments.study.checking.checker import Checker
from tournaments.study.checking.findings import Check
from tournaments.study.checking.scenarios import SCENARIOS, draw_seatings

HANDS = 15
SEED = 1


def built_without_arguments(name):
    try:
        return bots.built_in(name)()
    except (InputError, ValueError):
        pytest.skip("it needs an argument")


def test_the_trials_cover_every_size_of_table():
    seatings = [draw_seatings(scenario, HANDS, SEED) for scenario in SCENARIOS]
    sizes = {int(size) for each in seatings for size in (each.stack > 0).sum(axis=1)}
    assert sizes == set(range(2, 11))


@pytest.mark.parametrize("name", bots.NAMES)
def test_it_is_legal_and_repeatable_and_the_same_compiled(name):
    check = Checker(built_without_arguments(name), Check(name, SEED), HANDS).run()
    assert check.faults == []
    assert all(tried.decisions for tried in check.scenarios)
    assert check.repeats.same, check.repeats
    assert check.kind != "python"
    assert check.passed, (check.compile_error, check.compiled_decides)


@pytest.mark.parametrize("name", bots.NAMES)
def test_it_beats_bob_no_more_often_than_the_best_reply_does(name):
    """At 20 big blinds, where the best reply's lead is small enough for an excess to show."""
    games, stack = 3000, 40
    entrants = [built_without_arguments(name), "bob"]
    spec = Spec({"format": "match", "bots": entrants, "stack": stack, "seed": SEED})
    lineup = spec.lineup()
    wins = np.mean(spec.format.play(lineup, 0, games)["winner"] == 0)
    best = solve_shover(stack, 1, 2).caller_wins
    assert wins <= best + 3.5 * np.sqrt(best * (1 - best) / games)
    assert lineup.take_faults()[0] == {}
