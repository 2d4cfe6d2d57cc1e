import json
import math
from dataclasses import astuple

import numpy as np
import pytest

import tournaments
from evaluator.errors import InputError
from tests.tournaments.contests.formats.newcomer import Newcomer
from tests.tournaments.contests.formats.playing import near, outcomes_of, played, spec_of
from tournaments.stats import Sample, interval
from tournaments.stats.tally import added, averaged, mirrored, samples, summed

FIELD = ("bob", 'shover("40%")', 'caller("30%")', 'shover("8%")')


def test_games_are_for_each_pairing_and_agree_with_the_solver():
    result = played("league", *FIELD, stack=20, games=3000, predict=True)
    assert result.games == 6 * 3000
    for pairing in result.details["pairings"]:
        assert pairing["games"] == 3000
        assert near(pairing["value"], pairing["predicted"], 3000)
    for row in result.standings:
        assert row.details["wins"] + row.details["losses"] == 9000
        assert row.value == pytest.approx(row.details["wins"] / 9000)
        assert near(row.value, row.predicted, 9000)
    ratings = [row.details["elo"] for row in result.standings]
    assert ratings == sorted(ratings, reverse=True)


@pytest.mark.parametrize("luck", [{"raw": True}, {"duplicate": True}], ids=str)
def test_cash_agrees_with_the_solver(luck):
    result = played("league", *FIELD, stack=20, hands=7950, game_hands=100, predict=True, **luck)
    assert result.hands == 6 * 7950
    assert all(abs(row.errors_away) < 4 for row in result.standings)
    assert sum(row.value for row in result.standings) == pytest.approx(0, abs=1e-9)
    assert sum(row.details["raw"] for row in result.standings) == pytest.approx(0, abs=1e-9)


def test_identical_bots_are_level_and_cannot_be_told_apart():
    result = played("league", *["bob"] * 5, stack=6, games=2000)
    assert all(near(row.value, 0.5, 8000) for row in result.standings)
    assert [len(group) for group in result.details["groups"]] == [5]
    assert all(row.details["elo_ranks"] == [1, 5] for row in result.standings)
    assert result.details["cycles"] == []


def test_two_ratings_differ_by_the_odds():
    winner, loser = played("league", *FIELD[::3], stack=20, games=2000).standings
    gap = 400 * math.log10(winner.value / loser.value)
    assert winner.details["elo"] - loser.details["elo"] == pytest.approx(gap, abs=1)


def test_a_cycle_is_pointed_out():
    bots = ('caller("45%")', 'shover("70%")', 'shover("5%")')
    result = played("league", *bots, stack=60, hands=3_000_000, raw=True, predict=True)
    signs = [np.sign(pairing["predicted"]) for pairing in result.details["pairings"]]
    assert signs == [1, -1, 1]
    assert result.details["cycles"] == [list(bots)]


def test_a_gauntlet_is_the_first_bot_against_each_and_entries_count():
    result = played("league", 'caller("30%")', "bob@3", "folder", gauntlet=True, stack=8, games=50)
    bob, folder = result.details["pairings"]
    assert (bob["games"], folder["games"], result.games) == (150, 50, 200)
    assert result['caller("30%")'].value == pytest.approx((3 * bob["value"] + folder["value"]) / 4)


def test_a_draw_is_half_a_win():
    result = played("league", "folder", "folder", "bob", stack=8, max_hands=200, games=20)
    row = result["folder"]
    assert row.details["draws"] == 20
    assert row.value == pytest.approx((row.details["wins"] + 10) / 40)


@pytest.mark.parametrize("game", [{"games": 30}, {"hands": 600, "game_hands": 20}], ids=str)
def test_a_bot_against_itself_in_duplicate_is_exactly_level(game):
    result = played("league", "random", "random", stack=20, duplicate=True, **game)
    assert {row.value for row in result.standings} == {0.5 if "games" in game else 0}


@pytest.mark.parametrize("game", [{"max_hands": 2}, {"game_hands": 2, "raw": True}], ids=str)
def test_no_memory_passes_between_pairings_or_rotations(game):
    result = played("league", Newcomer, Newcomer, Newcomer, games=3, duplicate=True, **game)
    assert result.hands == 3 * 3 * 2 * 2
    assert not result.faults


@pytest.mark.parametrize("game", [{"games": 3}, {"hands": 250, "game_hands": 100}], ids=str)
def test_a_game_depends_on_its_number_alone(game):
    spec = spec_of("league", *FIELD, stack=20, **game)
    alone = spec.format.play(spec.lineup(), 14, 1)
    assert alone.tobytes() == outcomes_of("league", *FIELD, stack=20, **game)[14:15].tobytes()


def test_an_extended_league_equals_one_played_at_once(tmp_path):
    options = {"stack": 20, "seed": 3, "workers": 1, "raw": True, "game_hands": 50}
    bots = ("bob", "station", "random")
    tournaments.league(*bots, hands=620, out=tmp_path / "short", **options)
    extended = tournaments.resume(tmp_path / "short", hands=1500, workers=1)
    whole = played("league", *bots, hands=1500, **{**options, "workers": None})
    assert extended.hands == whole.hands == 4500
    assert [row.value for row in extended.standings] == pytest.approx(
        [row.value for row in whole.standings]
    )
    json.dumps(extended.to_json(), allow_nan=False)


def test_sums_give_the_samples_that_the_units_would():
    rng = np.random.default_rng(0)
    which, totals = rng.integers(3, size=200), rng.exponential(50, 200)
    weights = np.where(np.arange(200) < 190, 100, 40)
    parts = (summed("x", 4, which[at], totals[at], weights[at]) for at in np.s_[:80, 80:])
    *found, empty = samples(added(*parts), "x", range(4))
    assert empty == Sample()
    for place, sample in enumerate(found):
        own, each = totals[which == place], weights[which == place]
        assert astuple(sample) == pytest.approx(astuple(Sample.of(own, each)), abs=1e-5)
        other = Sample.of(each - own, each)
        assert astuple(mirrored(sample, 0.5)) == pytest.approx(astuple(other), abs=1e-5)


def test_a_mean_over_unlike_opponents_covers_without_counting_them_as_luck():
    rng, means, spreads = np.random.default_rng(0), (-300, 0, 600), (1, 10, 3)
    covered, widths = 0, []
    for _ in range(1000):
        games = (
            rng.normal(*each, 20 * share)
            for *each, share in zip(means, spreads, (1, 2, 1), strict=True)
        )
        low, high = interval(averaged([*map(Sample.of, games)], [1, 2, 1]), (-math.inf, math.inf))
        covered += low <= 75 <= high
        widths.append(high - low)
    assert covered >= 935
    assert np.mean(widths) < 5  # pooled games would give about 150


@pytest.mark.parametrize(
    ("bots", "options", "message"),
    [
        (["bob"], {}, "bots: league takes 2 to 100"),
        (["bob@4"], {}, "needs two names"),
        (FIELD, {"cash": False, "hands": 5}, "hands is an option of cash"),
        (FIELD, {"cash": True, "structure": "turbo"}, "structure is an option of freezeouts"),
        (FIELD, {"games": 5, "hands": 5}, "not both"),
        (FIELD, {"guantlet": True}, "Did you mean 'gauntlet'"),
    ],
)
def test_bad_input(bots, options, message):
    with pytest.raises(InputError, match=message):
        spec_of("league", *bots, **options)
