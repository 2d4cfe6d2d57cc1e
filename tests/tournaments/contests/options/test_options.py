import re

import pytest

from evaluator import InputError
from tournaments.cli import build
from tournaments.contests.options import declared
from tournaments.contests.options.payouts import read_payouts
from tournaments.contests.options.reading import Options
from tournaments.running.spec import Spec


def test_a_word_may_be_typed_in_full_width_letters():
    options = Options({"format": "\uff2d\uff54\uff54", "strict": "\uff4f\uff4e"})
    assert (options.choice(declared.FORMAT, ["mtt"]), options.flag(declared.STRICT)) == (
        "mtt",
        True,
    )


def test_a_missing_choice_is_called_missing():
    with pytest.raises(InputError, match="format must be one of cash, mtt, and is missing"):
        Options({}).choice(declared.FORMAT, ["cash", "mtt"])


@pytest.mark.parametrize("rows", ["1.0;50\n2.0;25\n3.0;25", "1,00;50\n2,00-3,00;25"])
def test_places_may_be_written_as_a_spreadsheet_writes_numbers(tmp_path, rows):
    (tmp_path / "pay.csv").write_text(f"place;share\n{rows}\n")
    assert read_payouts(Options({"payouts": "pay.csv"}, tmp_path), 9) == [0.5, 0.25, 0.25]


@pytest.mark.parametrize("format", ["match", "cash", "league", "bracket", "mtt", "compare"])
def test_each_default_in_the_help_is_the_one_that_is_played(format):
    shown = {
        flag.name: default[1]
        for flag in build().commands[format].params
        if (default := re.search(r"Default: (\S+)\.$", flag.help or "")) and flag.name != "seed"
    }
    assert {"stack", "time_limit", "ante"} <= shown.keys()
    for either in [{"cash": True}, {"cash": False}] if format in ("league", "compare") else [{}]:
        given = {"format": format, "bots": ["bob", "tag"], "seed": 1, **either}
        silent = Spec(given).options
        for name in shown.keys() & silent.keys():
            assert Spec(given | {name: shown[name]}).options == silent
