import json

import numpy as np
import pytest

import tournaments
from evaluator.errors import InputError
from harness import PushFoldBot
from tests.tournaments.contests.formats.playing import outcomes_of, played, spec_of
from tournaments.contests.formats.parts.grid import read_values
from tournaments.running.spec import Spec
from tournaments.views.standings.board import as_shown

SHORT = {"stack": 20, "game_hands": 100, "raw": True}
CAREFUL = f"{__file__}::Careful"


class Careful(PushFoldBot):
    threshold: float = 0.6
    idle: int = 0

    def shove_chance(self, spot):
        return float(spot.preflop_equity >= self.threshold)


def swept(values, **options):
    return played("sweep", f"{CAREFUL}(threshold=?)", values=values, **SHORT, **options)


def test_it_finds_and_confirms_the_solvers_best():
    result = swept("0.35:0.65:0.1", against="bob", hands=150_000, predict=True)
    candidates = [row for row in result.standings if row.details["role"] == "candidate"]
    winner = result.details["winner"]
    assert winner["bot"] == max(candidates, key=lambda row: row.predicted).bot == "threshold=0.45"
    assert winner["parameters"] == {"threshold": 0.45}
    assert winner["confirmed"]
    assert all(abs(row.errors_away) < 4 for row in result.standings)
    for lead in winner["leads"]:
        exact = winner["predicted"] - result[lead["over"]].predicted
        assert abs(lead["value"] - exact) < lead["high"] - lead["low"]


def test_the_standings_and_the_confirmation_share_no_game():
    options = {"values": [0.4, 0.6], "against": "bob", "games": 9}
    outcomes = outcomes_of("sweep", f"{CAREFUL}(threshold=?)", **SHORT, **options)
    rates = outcomes["scores"][:, :2] / outcomes["weight"][:, None]
    search, fresh = np.delete(rates, [2, 5, 8], 0).mean(axis=0), rates[[2, 5, 8]].mean(axis=0)
    result, best = swept(**options), search.argmax()
    assert [result[f"threshold={it}"].value for it in (0.4, 0.6)] == pytest.approx(search)
    winner = result.details["winner"]
    assert (winner["games"], winner["value"]) == (3, pytest.approx(fresh[best]))
    assert winner["leads"][0]["value"] == pytest.approx(fresh[best] - fresh[1 - best])


def test_settings_that_play_alike_score_alike_and_none_is_confirmed():
    result = played("sweep", f"{CAREFUL}(idle=?)", values="1:3:1", against="bob", games=30, **SHORT)
    assert len({result[f"idle={idle}"].value for idle in (1, 2, 3)}) == 1
    assert not result.details["winner"]["confirmed"]


def test_without_a_field_each_setting_meets_the_bots_defaults():
    result = swept([0.5, 0.6], games=9)
    assert result["threshold=0.6"].value == 0 != result["threshold=0.5"].value
    assert result[CAREFUL].details["role"] == "field"


def test_an_extended_sweep_equals_one_played_at_once(tmp_path):
    options = {"values": [0.4, 0.6], "against": "station", "seed": 1}
    tournaments.sweep(
        f"{CAREFUL}(threshold=?)", hands=1250, out=tmp_path / "run", **SHORT, **options
    )
    extended = tournaments.resume(tmp_path / "run", games=15, workers=1)
    assert extended.games == 15
    assert (
        extended.details["winner"]["value"] == swept(games=15, **options).details["winner"]["value"]
    )


def test_a_grid_keeps_the_fixed_arguments_and_reads_back_the_same():
    spec = spec_of("sweep", 'mine.py(a=?, text="b=?", c = ?)', values=["1,2", [0.5, "x"]])
    assert [entrant.name for entrant in spec.entrants] == [
        *["(1, 0.5)", "(1, 'x')", "(2, 0.5)", "(2, 'x')"],
        'mine.py(text="b=?")',
    ]
    assert spec.entrants[1].bot_name.keywords == {"a": 1, "text": "b=?", "c": "x"}
    assert Spec(json.loads(json.dumps(spec.options))).options == spec.options


@pytest.mark.parametrize(
    ("given", "values"),
    [
        ("0.1:0.3:0.1", [0.1, 0.2, 0.3]),
        ("10:0:-5", [10, 5, 0]),
        ("-1, 2 3:4:1", [-1, 2, 3, 4]),
        ("15% 77+ '22+,AK'", ["15%", "77+", "22+,AK"]),
        ("true,False", [True, False]),
        ("[1, 2],[3, 4]", [[1, 2], [3, 4]]),
        (np.linspace(0.1, 0.4, 4), [0.1, 0.2, 0.3, 0.4]),
        ({"x": range(2)}, [0, 1]),
    ],
)
def test_values(given, values):
    assert repr(read_values(given, ["x"])) == repr([values])


@pytest.mark.parametrize(
    ("bot", "options", "message"),
    [
        ("shover", {"values": "1,2"}, r"name=\?"),
        ("shover(?)", {"values": "1,2"}, r"name=\?"),
        ("shover(range=?)", {}, "values: give those to try for range"),
        ("shover(range=?)", {"values": "5%"}, "2 to 100 settings, not 1"),
        ("shover(range=?)", {"values": "5%,5%"}, "twice"),
        ("shover(range=?)", {"values": "0:1"}, "first:last:step"),
        ("shover(range=?)", {"values": "0:1:0"}, "first:last:step"),
        ("shover(range=?)", {"values": "0:1:0.000000001"}, "up to 100"),
        ("shover(range=?)", {"values": [1, None]}, "not None"),
        ("shover(range=?)", {"values": {"rnage": [1, 2]}}, "keys range"),
        ("shover(range=?)@2", {"values": "5%,9%"}, "one entry"),
        ("shover(range=?)", {"values": "5%,9%", "hands": 2000}, "hands: a sweep needs 6 games"),
        ("mine.py(a=?, b=?)", {"values": "1,2"}, "a list for each of a, b"),
    ],
)
def test_bad_input(bot, options, message):
    with pytest.raises(InputError, match=message):
        spec_of("sweep", bot, **options)


def test_the_command_takes_values_between_spaces(railbird):
    finished = railbird(
        *("sweep", "shover(range=?)", "--values", "5%", "50%", "--against", "station"),
        *("--stack", 20, "--hands", "60k", "--raw", "--seed", 1, "--workers", 1),
    )
    assert finished.returncode == 0, finished.stderr
    assert "Winner: range='50%'" in finished.stdout


def test_only_the_settings_are_ranked():
    result = played(
        "sweep", "shover(range=?)", values=["1%", "2%"], against="nash", hands=12_000, stack=20
    )
    assert result["nash"].value > 0 > result.standings[0].value
    assert [row.details["role"] for row in result] == ["candidate", "candidate", "field"]
    shown = as_shown(result)
    assert [row.bot for row in shown] == ["range='2%'", "range='1%'"]
    assert "The field: nash." in shown.notes
