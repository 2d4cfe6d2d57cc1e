"""Cash in which the stacks carry through a game."""

import itertools
import math

import numpy as np
import pytest

import tournaments
from evaluator import InputError
from evaluator.rules.hand import NO_SEAT
from tests.tournaments.contests.formats.playing import outcomes_of, played, spec_of

WILD = "maniac", "lag", "random", "station", "bob", "tag"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    options = {"carry": True, "game_hands": 30, "hands": 3000, "stack": 60, "raw": True}
    out = tmp_path_factory.mktemp("carry") / "run"
    return tournaments.cash(*WILD, **options, seed=1, workers=1, out=out)


@pytest.fixture(scope="module")
def games(run):
    by_game = itertools.groupby(tournaments.hands(run), lambda hand: hand.game)
    return [list(hands) for _, hands in by_game]


def last_stacks(hands):
    return {seat.name: seat.finishing_stack for hand in hands for seat in hand.seats.values()}


def test_each_hand_starts_where_the_last_ended_until_the_length_or_one_player(games):
    for hands in games:
        stacks = dict.fromkeys(range(6), 60)
        for hand in hands:
            assert {at: it.starting_stack for at, it in hand.seats.items()} == stacks
            stacks = {at: it.finishing_stack for at, it in hand.seats.items() if it.finishing_stack}
        assert len(hands) == 30 or len(stacks) == 1
    assert min(map(len, games)) < 30 == max(map(len, games))


def test_the_big_blind_goes_to_the_next_player_and_the_rest_follow_it(games):
    dead = 0
    for last, hand in (pair for hands in games for pair in itertools.pairwise(hands)):
        before = last.big_blind_seat
        assert hand.big_blind_seat == min(hand.seats, key=lambda it: (it - before - 1) % 6)
        if len(hand.seats) == 2:
            assert hand.button == hand.small_blind_seat != hand.big_blind_seat
            continue
        assert hand.small_blind_seat == (before if before in hand.seats else NO_SEAT)
        assert last.small_blind_seat in (hand.button, NO_SEAT)
        dead += before not in hand.seats
    assert dead


def test_the_figures_are_those_of_the_last_stacks(run, games):
    assert run.hands == sum(map(len, games))
    for row in run:
        stacks = np.array([last_stacks(hands)[row.bot] for hands in games])
        chips = row.details["chips_per_game"]
        assert chips["value"] == pytest.approx(stacks.mean() - 60)
        assert -60 <= chips["low"] <= chips["value"] < chips["high"]
        assert row.details["bust_rate"] == pytest.approx((stacks == 0).mean())
        assert row.value == pytest.approx(100 * chips["value"] / 2 / 30)
    assert "bb/100 is over all 30 hands of a game, even those after going bust." in run.notes


@pytest.mark.parametrize("duplicate", [False, True])
@pytest.mark.parametrize(
    ("format", "options"),
    [("cash", {}), ("league", {}), ("league", {"seats": 2}), ("compare", {"margin": 0})],
)
@pytest.mark.parametrize(("length", "chips", "bust"), [(10, -15, 0), (40, -20, 1)])
def test_a_bot_that_folds_is_blinded_away(format, options, duplicate, length, chips, bust):
    game = {"carry": True, "stack": 20, "game_hands": length, "hands": 40 * length, "raw": True}
    result = played(format, "folder", "bob", duplicate=duplicate, **game, **options)
    folder, bob = result["folder"].details, result["bob"].details
    if bust:  # its last chips go in with a blind, and may win a few times
        assert folder["bust_rate"] > 0.8
        assert folder["chips_per_game"]["value"] == pytest.approx(chips, abs=1)
    else:
        assert (folder["chips_per_game"]["value"], folder["bust_rate"]) == (pytest.approx(chips), 0)
    assert bob["chips_per_game"]["value"] == pytest.approx(-folder["chips_per_game"]["value"])
    assert bob["bust_rate"] == 0


@pytest.mark.parametrize("options", [{}, {"duplicate": True}, {"adjust": "all-ins"}, {"ante": 1}])
@pytest.mark.parametrize(
    "bots",
    [("tag", "maniac"), ("lag", "rock", "random", "shover(range='20%:0.5')", "station", "chen")],
)
def test_what_the_adjustment_takes_out_averages_nothing(bots, options):
    game = {"carry": True, "game_hands": 100, "hands": 600_000, "stack": 120}
    games = outcomes_of("cash", *bots, **game, **options)
    luck = games["won"] - games["adjusted"]
    assert abs(luck.sum(axis=1)).max() < 1e-3
    assert (abs(luck.mean(axis=0)) < 4 * luck.std(axis=0) / math.sqrt(len(luck))).all()
    assert games["adjusted"].var(axis=0).sum() < games["won"].var(axis=0).sum()


@pytest.mark.parametrize(
    ("options", "game_hands", "games"),
    [
        ({"hands": 1000, "game_hands": 400}, 400, 3),
        ({"hands": 300}, 300, 1),
        ({"hands": 3000, "concurrency": 8}, 1000, 3),
    ],
)
def test_a_game_is_never_cut_short(options, game_hands, games):
    spec = spec_of("cash", *WILD, carry=True, **options)
    assert (spec.options["game_hands"], spec.format.games) == (game_hands, games)
    assert spec.options["hands"] == game_hands * games


@pytest.mark.parametrize(
    ("format", "bots", "options", "message"),
    [
        ("cash", ("blueprint", "tag"), {"adjust": "aivat"}, "does not go with carry"),
        ("cash", ("acpc('client')", "tag"), {}, "Play cash without carry"),
        ("league", ("lag", "tag"), {"cash": False}, "carry is an option of cash"),
    ],
)
def test_refusals(format, bots, options, message):
    with pytest.raises(InputError, match=message):
        spec_of(format, *bots, carry=True, **options)


def test_the_fullhouse_preset_is_its_contest(tmp_path):
    result = tournaments.run("fullhouse", games=2, workers=1, out=tmp_path / "run")
    assert result.title == (
        "League of cash at drawn tables of 6, 10,000 chips carried for 400 hands, blinds 50/100"
    )
    assert result.games == 3
