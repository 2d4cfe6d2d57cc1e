import pytest

from evaluator import InputError
from tournaments.options import Options
from tournaments.payouts import read_payouts


def test_a_word_may_be_typed_in_full_width_letters():
    options = Options({"format": "\uff2d\uff54\uff54", "strict": "\uff4f\uff4e"})
    assert (options.choice("format", None, ["mtt"]), options.flag("strict")) == ("mtt", True)


def test_a_missing_choice_is_called_missing():
    with pytest.raises(InputError, match="format must be one of cash, mtt, and is missing"):
        Options({}).choice("format", None, ["cash", "mtt"])


@pytest.mark.parametrize("rows", ["1.0;50\n2.0;25\n3.0;25", "1,00;50\n2,00-3,00;25"])
def test_places_may_be_written_as_a_spreadsheet_writes_numbers(tmp_path, rows):
    (tmp_path / "pay.csv").write_text(f"place;share\n{rows}\n")
    assert read_payouts(Options({"payouts": "pay.csv"}, tmp_path), 9) == [0.5, 0.25, 0.25]
