import math

import numpy as np
import pytest

from evaluator.support.errors import InputError
from tournaments.options.payouts import Finishes, read_payouts, usual_payouts
from tournaments.options.reading import Options


def read(given, entrants=10, folder=None):
    options = Options({"payouts": given}, folder)
    shares = read_payouts(options, entrants)
    assert read_payouts(Options(options.resolved), entrants) == shares
    return shares


@pytest.mark.parametrize(
    ("entrants", "paid"),
    [(2, 1), (3, 2), (4, 3), (12, 3), (13, 4), (27, 5), (28, 7), (50, 9), (180, 27), (181, 28)],
)
def test_how_many_places_are_usually_paid(entrants, paid):
    assert len(usual_payouts(entrants)) == paid


def test_usual_payouts_add_up_fall_and_beat_the_buy_in():
    for entrants in [*range(2, 300), 9999, 10_000]:
        shares = usual_payouts(entrants)
        assert math.fsum(shares) == pytest.approx(1, abs=1e-12)
        assert shares == sorted(shares, reverse=True)
        assert len(shares) < entrants
        assert shares[-1] * entrants > (1 if entrants > 50 else 0)


@pytest.mark.parametrize(
    "given",
    ["50/30/20", "50,30,20", "50% 30% 20%", "0,5; 0,3; 0,2", [50, 30, 20, 0], ["50%", 0.3, 0.2]],
)
def test_own_payouts(given):
    assert read(given) == pytest.approx([0.5, 0.3, 0.2])


@pytest.mark.parametrize("given", ["winner-takes-all", "Winner takes all", "100", 100])
def test_the_winner_takes_all(given):
    assert read(given) == [1.0]


def test_rounded_thirds_pay_the_whole_pool():
    assert read("33.33/33.33/33.33") == pytest.approx([1 / 3] * 3, abs=1e-15)


def test_a_spreadsheet_with_runs_of_places(tmp_path):
    (tmp_path / "prizes.csv").write_text("Place,Share (%)\n1st,40\n2nd,30\n3-5,10\n")
    assert read("prizes.csv", folder=tmp_path) == pytest.approx([0.4, 0.3, 0.1, 0.1, 0.1])
    (tmp_path / "prizes.csv").write_text("place,share\n1,70\n3,30\n")
    with pytest.raises(InputError, match="line 3: payouts: expected place 2"):
        read("prizes.csv", folder=tmp_path)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("50/30/10", "payouts add up to 90%"),
        ([0.5, 0.6], "payouts add up to 110%"),
        ("", "payouts add up to 0%"),
        ("110/-10", "payouts cannot be negative"),
        ("30/70", "payouts: place 2 gets more"),
        ("50/3o/20", "payouts: place 2 must be a number"),
        ([10] * 9 + [5, 5], "payouts has 11 places, for only 10 entrants"),
        ("usal", "Did you mean 'usual'"),
    ],
)
def test_bad_payouts_are_refused_by_name(given, message):
    with pytest.raises(InputError, match=message):
        read(given)


def test_entries_that_tie_share_their_places():
    finishes = Finishes(np.array([[3, 1, 3, 2, 5], [1, 1, 3, 3, 3]], np.uint16))
    prizes = [[10, 50, 10, 30, 0], [40, 40, 20 / 3, 20 / 3, 20 / 3]]
    assert finishes.score([50, 30, 20]) == pytest.approx(np.array(prizes))
    assert finishes.score(np.arange(1, 6))[0].tolist() == [3.5, 1, 3.5, 2, 5]
