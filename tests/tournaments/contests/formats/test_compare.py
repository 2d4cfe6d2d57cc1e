import json

import pytest

import tournaments
from benchmarks.verdicts import CASES, study
from evaluator.errors import InputError
from tests.tournaments.contests.formats.playing import outcomes_of, played, spec_of
from tournaments.running.spec import Spec

GOOD, BAD = 'shover("45%")', 'shover("8%")'
SHORT = {"stack": 20, "game_hands": 100}


@pytest.mark.parametrize("case", CASES[:3], ids=lambda case: case.name)
def test_it_errs_no_more_than_it_states(case):
    found = study(case, runs=60)
    assert found.holds, found.verdicts


@pytest.mark.parametrize(
    ("new", "old", "options", "verdict", "status"),
    [
        (GOOD, BAD, {}, "better", 0),
        (BAD, GOOD, {}, "worse", 1),
        (GOOD, GOOD, {}, "no difference beyond the margin", 0),
        (GOOD, GOOD, {"require": "better"}, "no difference beyond the margin", 1),
        (GOOD, BAD, {"hands": 400}, "undecided", 3),
    ],
)
def test_verdicts_and_exit_statuses(new, old, options, verdict, status):
    result = played("compare", new, old, **SHORT, **options)
    assert (result.details["verdict"], result.details["exit_status"]) == (verdict, status)
    assert result.complete
    assert result.watched
    assert (result.games < result.planned_games) == (status != 3)


@pytest.mark.parametrize(
    "options",
    [
        SHORT,
        SHORT | {"against": "bob"},
        SHORT | {"against": ['caller("30%")', "bob@2"], "heads_up": True},
        {"stack": 10, "cash": False},
        {"stack": 10, "cash": False, "against": 'bob, caller("77+,AT+")'},
    ],
    ids=str,
)
def test_the_difference_agrees_with_the_solver(options):
    # No margin and a tiny alpha, so that the interval is tested and not where it stops.
    result = played("compare", GOOD, BAD, alpha=1e-9, margin=0, predict=True, **options)
    difference = result.details["difference"]
    assert difference["low"] < difference["predicted"] < difference["high"]
    assert all(abs(row.errors_away) < 4 for row in result.standings)
    new, old = result[GOOD].value, result[BAD].value
    even = 0.5 if "cash" in options else 0
    assert difference["value"] == pytest.approx(new - (old if "against" in options else even))


@pytest.mark.parametrize("game", [{"game_hands": 30}, {"cash": False}], ids=str)
@pytest.mark.parametrize("against", [None, "random@2,station"])
def test_both_get_the_same_cards_and_seeds(game, against):
    outcomes = outcomes_of(
        "compare", "random", "random", against=against, stack=20, games=6, **game
    )
    assert (outcomes["scores"][:, 0] == outcomes["scores"][:, 1]).all()
    assert outcomes["hands"].all()


def test_stopping_repeats_at_any_worker_count(tmp_path):
    one, three = (
        tournaments.compare(
            GOOD,
            'shover("44%")',
            against="bob",
            seed=5,
            workers=workers,
            out=tmp_path / str(workers),
            **SHORT,
        )
        for workers in (1, 3)
    )
    assert 20 < one.games < one.planned_games
    assert (one.games, one.standings, one.details) == (three.games, three.standings, three.details)


def test_the_command_exits_with_the_verdict_of_a_spec_file(railbird, tmp_path):
    spec = 'format = "compare"\nbots = ["folder", "station"]\nagainst = ["random"]\n'
    (tmp_path / "check.toml").write_text(f"{spec}stack = 20\nraw = true\nseed = 1\n")
    finished = railbird("run", "check.toml", "--workers", 1, "--json")
    assert (finished.returncode, json.loads(finished.stdout)["verdict"]) == (1, "worse")


def test_a_spec_reads_back_the_same():
    spec = spec_of("compare", GOOD, BAD, against=["bob", ("station", 2)], games=7, margin="3")
    assert [entrant.entries for entrant in spec.entrants] == [1, 1, 1, 2]
    assert Spec(spec.options).options == spec.options


@pytest.mark.parametrize(
    ("bots", "options", "message"),
    [
        (["bob"], {}, "takes two"),
        (["bob@2", "alice"], {}, "one entry"),
        ([GOOD, BAD], {"against": "bob@10"}, "against: at most 9"),
        ([GOOD, BAD], {"against": ","}, "at least one"),
        ([GOOD, BAD], {"cash": False, "margin": 2}, "Try 1%"),
        ([GOOD, BAD], {"alpha": 5}, "alpha is an error rate"),
        ([GOOD, BAD], {"precision": 1}, "no option 'precision'"),
    ],
)
def test_bad_input(bots, options, message):
    with pytest.raises(InputError, match=message):
        spec_of("compare", *bots, **options)
