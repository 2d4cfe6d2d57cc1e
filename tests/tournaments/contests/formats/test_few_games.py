"""The intervals that a cash run takes from its hands."""

import re

import pytest

import tournaments
from benchmarks import calibration_cash as study
from harness import Bot
from tests.tournaments.contests.formats.playing import played, spec_of
from tournaments.stats import Sample, interval


class Fickle(Bot):
    """It settles at the start of a game whether to fold every hand."""

    folds: bool | None = None

    def act(self, spot):
        self.folds = spot.random() < 0.5 if self.folds is None else self.folds
        return spot.fold() if self.folds else spot.all_in()


@pytest.mark.parametrize("duplicate", [False, True])
def test_the_interval_is_that_of_the_deals_in_the_histories(tmp_path, duplicate):
    how = {"hands": 600, "game_hands": 150, "raw": True, "duplicate": duplicate, "workers": 1}
    result, deals = tournaments.cash("tag", "lag@2", out=tmp_path, seed=1, **how), {}
    for hand in tournaments.hands(result):
        won = sum(50 * seat.won for seat in hand.seats.values() if seat.name == "tag")
        deals[hand.game, hand.deal] = deals.get((hand.game, hand.deal), 0) + won
    sample = Sample.of(list(deals.values()), 3 if duplicate else 1)
    expected = interval(sample, (-10_000, 20_000))
    assert (result["tag"].low, result["tag"].high) == pytest.approx(expected)


def test_500_hands_give_a_usable_interval():
    row = played("cash", "tag", "lag", hands=500)["tag"]
    assert row.value - 250 < row.low < row.high < row.value + 250


def test_games_that_differ_beyond_their_hands_give_the_interval_themselves():
    result = played("cash", Fickle, "folder", hands=160_000, game_hands=10_000)
    assert not any("from the hands" in note for note in result.notes)


@pytest.mark.parametrize("pairing", [study.PUSH_FOLD[0], study.LEARNING], ids=["fixed", "learning"])
def test_it_covers_the_truth(pairing):
    at_the_end, watched, _ = study.coverage_from_hands(pairing, "raw", 200, 2, 200, 1)
    assert min(at_the_end, watched) >= 0.9  # three standard errors under 95%


@pytest.mark.parametrize("format", ["league", "compare"])
def test_other_formats_name_the_length_of_game_that_gives_an_interval(format):
    (note,) = played(format, "tag", "lag", hands=500).notes
    advised = played(format, "tag", "lag", hands=500, game_hands=re.search(r"hands (\d+)", note)[1])
    assert all(row.high - row.low < 800 for row in advised)
    assert not advised.notes


def test_a_short_run_at_three_seats_allows_for_the_luck_of_the_seating():
    """Three games of 1,000 hands would all have one order of seats in a quarter of the runs."""
    pairing = study.SEATED[0]
    _, held, width = study.coverage_at_a_table(pairing, 200, 1, pairing.truth(), hands=3000)
    assert held >= 0.9  # three standard errors under 95%
    assert width < 10


@pytest.mark.parametrize("seats", [3, 6, 9])
def test_too_few_seatings_give_no_interval(seats):
    bots = "bob", "nash", f"folder@{seats - 2}"
    row = played("cash", *bots, stack=10, hands=3000, game_hands=1000, predict=True)["bob"]
    assert (row.low, row.high, row.disagrees) == (-500, 500 * (seats - 1), False)


@pytest.mark.parametrize(
    ("bots", "options", "game_hands"),
    [
        (("cash", "bob", "nash", "folder"), {"hands": 3000}, 93),
        (("cash", "bob", "nash", "folder@4"), {"hands": 3000}, 90),
        (("cash", "bob", "nash", "folder"), {"hands": 3000, "duplicate": True}, 30),
        (("cash", "bob", "nash", "folder"), {"hands": 3000, "concurrency": 100}, 30),
        (("cash", "bob", "nash", "folder"), {"hands": 32_000}, 1000),
        (("cash", "bob", "folder@5"), {"hands": 3000}, 1000),
        (("compare", "bob", "nash"), {"hands": 3000, "against": "tag,lag"}, 93),
        (("compare", "bob", "nash"), {"hands": 3000, "against": "tag@2"}, 1000),
        (("compare", "bob", "nash"), {"games": 3, "cash": True, "against": "tag,lag"}, 1000),
    ],
)
def test_games_are_shortened_only_where_the_seating_matters(bots, options, game_hands):
    spec = spec_of(*bots, **options)
    assert spec.options["game_hands"] == game_hands
    assert spec.changed(hands=10**6).options["game_hands"] == game_hands


def test_a_sweep_confirms_nothing_from_two_seatings():
    game = {"against": "nash,folder", "stack": 10, "hands": 6000, "game_hands": 1000}
    result = played("sweep", "shover(range=?)", values=["5%", "60%"], **game)
    assert not result.details["winner"]["confirmed"]
