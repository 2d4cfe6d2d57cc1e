import math
import random
import tomllib

import numpy as np
import pytest
import tomli_w

from evaluator.errors import InputError
from tournaments.contests.options.payouts import Finishes, payouts_text, read_payouts, usual_payouts
from tournaments.contests.options.reading import Options


def read(given, entrants=10, folder=None):
    options = Options({"payouts": given}, folder)
    shares = read_payouts(options, entrants)
    stored = tomllib.loads(tomli_w.dumps(options.resolved))
    again = Options(stored)
    assert (read_payouts(again, entrants), again.resolved) == (shares, stored)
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


@pytest.mark.parametrize(
    "given",
    [
        *("500/300/200", "500,300,200", "5/3/2", "5:3:2", "50-30-20", "50% - 30% - 20%"),
        *("$25/$15/$10", "$5,000, $3,000, $2,000", "$5,000,$3,000,$2,000", "5,000 3,000 2,000"),
        *("1.500 €; 900 €; 600 €", "250€ 150€ 100€", "1.000.000/600.000/400.000", "5k/3k/2k"),
        *("1/2,3/10,1/5", "1/2 30% 20%", "0,5 0,3 0,2", "50,30 20", "25 USD / 15 USD / 10 USD"),
        *("50/30/20%", "50.000/30,0/20"),
        [500, 300, 200],
        ["$25", "$15", "$10"],
    ],
)
def test_money_ratios_and_fractions(given):
    assert read(given) == pytest.approx([0.5, 0.3, 0.2], abs=1e-15)


@pytest.mark.parametrize(
    "given",
    [
        *("1/1/1", "33.3/33.3/33.3", "33,3%/33,3%/33,3%", "33/33/33", "0.33 0.33 0.33"),
        *("1/3,1/3,1/3", "1/3; 1/3; 1/3", "$109/$109/$109"),
        ["1/3"] * 3,
    ],
)
def test_a_satellite_pays_thirds(given):
    assert read(given) == pytest.approx([1 / 3] * 3, abs=1e-15)


def test_shares_rounded_to_a_decimal_pay_the_whole_pool():
    assert read("44.4/33.3/22.2") == pytest.approx([4 / 9, 3 / 9, 2 / 9])
    assert read([1] * 60, entrants=100) == pytest.approx([1 / 60] * 60)


@pytest.mark.parametrize(
    ("table", "amounts"),
    [
        (
            "Place Finished,Share\n1st,37.00%\n2nd,22.00%\n3rd,15.00%\n4th,11.00%\n5th,8.00%\n6th,7.00%",
            [37, 22, 15, 11, 8, 7],
        ),
        ("Place,Prize\n1,$500\n2,$300\n3,$200\n", [50, 30, 20]),
        ("Payouts\nShare\n70\n30\n", [70, 30]),
        ("Prizes\nPrize\n700\n300\n", [70, 30]),
        ("Place,Payout %,Payout\n1,70,$140\n2,30,$60\n", [70, 30]),
        ("#,%\n1,70\n2,30\n", [70, 30]),
        ("Rank;Prize (€)\n1.;60\n2.;20\n", [75, 25]),
        ("Pos.\tPlayer\tPayout\n1\tAnn\t€1.500\n2\tBen\t€500\n", [75, 25]),
        ('Finish,% of prize pool,Amount\n1,75,"$1,500"\n2,25,$500\nTotal,100,"$2,000"', [75, 25]),
        ("place,share\n1-3,1/3\n", [1, 1, 1]),
        (
            "| Place | Prize |\n|:--|--:|\n| **1st** | $1,400.00 |\n| 2nd–4th | $200 each |\n"
            "| Total Prize Pool | $2,000 |\n",
            [70, 10, 10, 10],
        ),
    ],
)
def test_payout_tables_as_card_rooms_print_them(tmp_path, table, amounts):
    (tmp_path / "prizes.csv").write_text(table)
    shares = [amount / sum(amounts) for amount in amounts]
    assert read("prizes.csv", folder=tmp_path) == pytest.approx(shares, abs=1e-15)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("Place,Prize\n1,$700\n2-3,$300\nTotal,$1000", r"total is \$1000, but .* 1,300"),
        ("Place,Prize,Notes\n1,$5,500\n2,$3,250\n", r"'\$5,500' is read as two cells"),
        ("Place,Share\n1,50%\n2,30%\n", "add up to 80%"),
        ("Place,Prize\n1,$500\n2,Ticket\n", "line 3: prize must be a number"),
        ("Who,Prize\n1,$500\n2-4,$100\n", "runs of places"),
        ("Place,Player\n1,Ann\n", "needs a column share or prize"),
    ],
)
@pytest.mark.filterwarnings("ignore:Skipped")
def test_a_doubtful_payout_table_is_refused(tmp_path, table, message):
    (tmp_path / "prizes.csv").write_text(table)
    with pytest.raises(InputError, match=message):
        read("prizes.csv", folder=tmp_path)


def test_the_shares_are_shown(railbird):
    done = railbird("mtt", "bob@4", "--games", 2, "--payouts", "$600/$400/$200", "--workers", 1)
    assert "Payouts: 50%, 33.33%, 16.67%." in done.stdout
    assert payouts_text(usual_payouts(180)).endswith("%, down to 1.365% for place 27")


def test_any_text_gives_shares_that_are_stored_exactly_or_an_input_error():
    pieces = [*"/,; -:.%$€k", "1", "0", "3", "50", "33.3", "1/3", "500", "000", "1e308", "1e-320"]
    draw, accepted = random.Random(1), 0
    for _ in range(6000):
        text = "".join(draw.choices(pieces, k=draw.randint(1, 6)))
        try:
            shares = read_payouts(Options({"payouts": text}), 10)
        except InputError:
            continue
        accepted += 1
        assert read(text) == shares == sorted(shares, reverse=True)
        assert math.fsum(shares) == pytest.approx(1, abs=1e-12)
    assert accepted > 100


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
        ("50/30/19", "payouts add up to 99%"),
        ("25/25/25", "payouts add up to 75%.*If they are prizes, give the currency"),
        ("50.5/30/20", "payouts add up to 100.5%"),
        ("500%/300%/200%", "payouts add up to 1000%"),
        ("1/3,1/3", "payouts add up to 66.6667%"),
        ("3", "payouts add up to 3%"),
        ("$50/30%/20%", "both money and shares"),
        ("200/300/500", "payouts: place 2 gets more"),
        ("900,500 400,200", "may be 900/500/400/200 or 900,500/400,200"),
        ("62.5 37,50%", "may be 62.5/37/50% or 62.5/37,50%"),
        ("1e308/1e308", "too large"),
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
