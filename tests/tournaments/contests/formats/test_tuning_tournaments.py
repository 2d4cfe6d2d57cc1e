"""`compare` and `sweep` in sit-and-gos and multi-table tournaments."""

import numpy as np
import pytest

import tournaments
from evaluator.errors import InputError
from tests.tournaments.contests.formats.playing import outcomes_of, played, spec_of
from tournaments.contests.options.payouts import Finishes

HYPER = {"structure": "hyper", "stack": 500}


@pytest.mark.parametrize("field", [["shover@2", "tag@3"], ["shover@11", "caller@8"]])
def test_each_contender_gets_the_tournament_that_it_would_have_alone(field):
    game = HYPER | {"games": 40, "seats": 6}
    outcomes = outcomes_of("compare", "bob", "reshover", against=field, **game)
    for place, bot in enumerate(["bob", "reshover"]):
        payouts = spec_of("mtt", bot, *field, **game).format.contest.payouts
        places = outcomes_of("mtt", bot, *field, **game)["place"]
        returns = places.shape[1] * Finishes(places).score(payouts)[:, 0] - 1
        assert outcomes["scores"][:, place] == pytest.approx(returns)
    assert outcomes["scores"].sum(axis=1) == pytest.approx(np.zeros(40))


def test_on_common_cards_a_bot_is_exactly_level_with_itself():
    outcomes = outcomes_of("compare", "random", "random", against="tag@3", mtt=True, games=50)
    assert outcomes["scores"][:, 0].any()
    assert (outcomes["scores"][:, 0] == outcomes["scores"][:, 1]).all()


def test_without_a_field_the_old_bot_fills_the_table():
    result = played("compare", "shover('15%')", "bob", mtt=True, seats=6, **HYPER)
    assert (result["field"].entries, result["field"].metric) == (5, "roi")
    assert result["bob"].low < 0 < result["bob"].high
    assert result.details["verdict"] == "better"
    assert result.details["margin"] == 0.03


def test_given_stacks_say_how_large_the_field_is():
    spec = spec_of("compare", "shover", "bob", stacks="300,2000,1000,1000")
    assert [entrant.entries for entrant in spec.entrants] == [1, 1, 3]
    assert spec.changed().options == spec.options


def test_a_sweep_finds_that_shoving_everything_costs_the_return():
    game = HYPER | {"against": "shover@5", "payouts": "65/35", "games": 3000}
    winner = played("sweep", "shover(range=?)", values="20%,100%", **game).details["winner"]
    assert (winner["parameters"], winner["confirmed"]) == ({"range": "20%"}, True)


def test_a_stored_comparison_is_reported_by_stage(tmp_path):
    options = HYPER | {"mtt": True, "seats": 5, "games": 30, "workers": 1, "seed": 1}
    run = tournaments.compare("shover", "tag", out=tmp_path / "run", **options)
    assert set(tournaments.report(run).breakdowns["shover"].stage) == {"early", "bubble", "paid"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"mtt": True, "cash": True}, "cash does not go with mtt"),
        ({"seats": 6, "hands": 100}, "hands does not go with mtt"),
        ({"mtt": False, "payouts": "60/40"}, "payouts is an option of tournaments"),
        ({"against": "tag@2", "stacks": "10,10"}, "stacks has 2 amounts, for 3 entries"),
        ({"against": "tag", "payouts": "50/30/20"}, "payouts has 3 places"),
    ],
)
def test_bad_input_names_the_field(options, message):
    with pytest.raises(InputError, match=message):
        spec_of("compare", "bob", "shover", **options)
