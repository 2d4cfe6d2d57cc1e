"""What `mtt` reports, and the command."""

import io
import json

import numpy as np
import pytest
from rich.console import Console

import tournaments
from evaluator.errors import InputError
from tournaments.predicting import formats
from tournaments.running.spec import Spec
from tournaments.study.analysis.rounds import tournament_rounds
from tournaments.views.hands.tournament import show_tournament
from tournaments.views.standings.leaderboard import Leaderboard

MINE = """
from harness import Bot

class Mine(Bot):
    def act(self, spot):
        print("thinking")
        return spot.all_in() if spot.preflop_equity > 0.6 else spot.fold()
"""


def played(bots, games, **options):
    """(the format, its outcomes, its standings), in this process."""
    spec = Spec({"format": "mtt", "bots": bots, "seed": 1, **options})
    mtt = spec.format
    outcomes = mtt.play(spec.lineup(), 0, games)
    predictions = formats.predict(mtt) if formats.may_predict(mtt) else {}
    return mtt, outcomes, mtt.standings(mtt.tally(outcomes), predictions, False)


@pytest.mark.parametrize(("entrants", "seats"), [(2, 9), (3, 2), (10, 9), (11, 3), (19, 6)])
def test_identical_bots_each_win_one_in_n(entrants, seats):
    from scipy.stats import chisquare

    games = 4000
    bots = [f"p{entry}=shover(range='30%')" for entry in range(entrants)]
    _, _, rows = played(bots, games, seats=seats, stack=200)
    assert chisquare([row.details["wins"] for row in rows]).pvalue > 1e-4
    for row in rows:
        assert row.predicted == pytest.approx(1 / entrants)
        assert abs(row.errors_away) < 4
        error = np.sqrt((entrants**2 - 1) / 12 / games)
        assert abs(row.details["mean_finish"]["value"] - (entrants + 1) / 2) < 4 * error


def test_two_entrants_at_fixed_blinds_play_the_solvers_freezeout():
    _, _, (alice, _) = played(["alice", "bob"], 5000, stack=200, blinds="1/2")
    assert alice.predicted == pytest.approx(0.686022894, abs=1e-8)
    assert abs(alice.errors_away) < 4


def test_the_standings_are_those_of_the_places():
    mtt, outcomes, rows = played(["bob@3", "station@2", "random@7"], 200, seats=4)
    for bot, row in enumerate(rows):
        shared = [
            (place, 1 / list(places).count(first))
            for places in outcomes["place"].tolist()
            for first in np.array(places)[mtt.bot_of == bot].tolist()
            for place in range(first, first + places.count(first))
        ]
        chance = np.bincount(*zip(*shared, strict=True), minlength=13)[1:] / (200 * row.entries)
        assert row.value == pytest.approx(chance[0])
        assert row.details["wins"] == pytest.approx(chance[0] * 200 * row.entries)
        expected = {
            "in_the_money": chance[:3].sum(),
            "mean_finish": chance @ np.arange(1, 13),
            "roi": 12 * chance[:3] @ [0.5, 0.3, 0.2] - 1,
        }
        for name, value in expected.items():
            assert row.details[name]["value"] == pytest.approx(value)
            assert row.details[name]["low"] < value < row.details[name]["high"]
        bands = mtt.parts({}, {}, False)[0].finish_bands
        assert row.details["finishes"] == pytest.approx([chance[a - 1 : b].sum() for a, b in bands])


def test_intervals_cover_the_truth_and_are_not_far_too_wide():
    mtt, outcomes, _ = played(["a=bob", "b=bob@5", "c=bob@14"], 200 * 100, seats=6)
    runs = [mtt.standings(mtt.tally(run), {}, False) for run in np.split(outcomes, 200)]
    truth = {"wins": 1 / 20, "in_the_money": 5 / 20, "mean_finish": 10.5, "roi": 0}
    for rows in zip(*runs, strict=True):
        for name, true in truth.items():
            found = [vars(row) if name == "wins" else row.details[name] for row in rows]
            assert np.mean([it["low"] <= true <= it["high"] for it in found]) > 0.9
            width = np.mean([it["high"] - it["low"] for it in found])
            assert width < 1.6 * 2 * 1.96 * np.std([it["value"] for it in found])


def test_ten_thousand_entrants():
    _, outcomes, _ = played(["bob@5000", "shover@5000"], 1, seats=2)
    places = np.sort(outcomes["place"][0])
    assert np.array_equal(places, 1 + np.searchsorted(places, places))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"payouts": "50/30/10"}, "payouts add up to 90%"),
        ({"structure": "10/20,5/10"}, "structure: level 2 falls"),
        ({"bots": ["bob"]}, "bots: mtt takes 2 to 10,000 entries, not 1"),
        ({"bots": ["bob@10000", "alice"]}, "bots: mtt takes 2 to 10,000 entries, not 10,001"),
        ({"seats": 11}, "seats must be at most 10"),
        ({"seats": 1}, "seats must be at least 2"),
    ],
)
def test_bad_input_is_refused_before_any_play(options, message, tmp_path):
    with pytest.raises(InputError, match=message):
        tournaments.mtt(*options.pop("bots", ["bob@9"]), **options, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_flags_and_a_file_agree_at_any_number_of_workers(railbird, tmp_path):
    (tmp_path / "mine.py").write_text(MINE)
    (tmp_path / "club.toml").write_text(
        'format = "mtt"\nbots = ["mine.py", "random@10"]\ngames = 30\nseats = 6\nseed = 5\n'
        'structure = ["10/20", "25/50/5"]\nlevel_hands = 4\npayouts = [70, 30]\n'
    )
    flags = (
        "--games 30 --seats 6 --seed 5 --structure 10/20,25/50/5 --level-hands 4 --payouts 70/30"
    )
    first = railbird("mtt", "mine.py", "random@10", *flags.split(), "--workers", 1, "--json")
    second = railbird("run", "club.toml", "--workers", 2, "--json")
    assert json.loads(first.stdout)["standings"] == json.loads(second.stdout)["standings"]
    assert json.loads(first.stdout)["payouts"] == [0.7, 0.3]


def test_fifty_bots_fit_eighty_columns(tmp_path):
    bots = [f"shover(range='{percent}%')@4" for percent in range(1, 51)]
    result = tournaments.mtt(*bots, games=5, workers=1, out=tmp_path / "run")
    screen = Console(file=io.StringIO(), width=80)
    screen.print(Leaderboard(result))
    lines = screen.file.getvalue().splitlines()
    finishes, standings = (
        next(lines[at + 1 :][:50] for at, line in enumerate(lines) if line.startswith(heading))
        for heading in ("bot ", " #  bot")
    )
    assert [int(line.split()[0]) for line in standings] == list(range(1, 51))
    names = [line.split()[0] for line in finishes]
    assert [line.split()[1] for line in standings] == [f"{name}@4" for name in names]
    assert len(set(names)) == 50
    assert all(line.count("±") == 3 for line in finishes)


def test_watching_in_a_pipe_gives_a_plain_line_for_each_finish(railbird, tmp_path):
    (tmp_path / "mine.py").write_text(MINE)
    done = railbird("mtt", "mine.py", "random@19", "--watch", "--json", "--seed", 1)
    winner = json.loads(done.stdout)["standings"][0]["bot"]
    finishes = [line for line in done.stderr.splitlines() if line.startswith("Hand ")]
    assert len(finishes) == 20
    assert finishes[-1].split()[2].partition("[")[0] == winner
    assert finishes[-1].endswith("wins, paid 40.0%")
    assert "Final table" in done.stderr
    assert "\x1b" not in done.stderr
    assert "thinking" not in done.stderr


def test_watching_on_a_terminal_fits_the_screen(tmp_path):
    result = tournaments.mtt("bob@2000", games=1, workers=1, out=tmp_path / "run")
    for now in tournament_rounds(result.run):
        screen = Console(file=io.StringIO(), width=80, height=24, force_terminal=True)
        show_tournament(screen, [now], pace=0)
        shown = screen.file.getvalue()
        assert f"Level {now.level + 1}" in shown
        assert "chips" in shown
        assert shown.rpartition("\x1b[2K")[2].count("\n") <= 24
    with pytest.raises(InputError, match="has no game 1"):
        tournament_rounds(result.run, 1)
