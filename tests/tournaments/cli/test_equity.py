import json
import re

import pytest


def test_json_has_the_fixed_keys(railbird):
    result = json.loads(
        railbird("equity", "A♥K♥", "random", "--board", "2h 7d Qh", "--json").stdout
    )
    first, second = result["players"]
    assert result["exact"] is True
    assert (first["range"], second["combinations"]) == ("AhKh", 1176)
    assert first["equity"] == pytest.approx(0.726439, abs=5e-7)
    assert first["equity"] == pytest.approx(first["win"] + first["tie"] / 2)


def test_an_exact_table(railbird):
    output = railbird("equity", "QQ+,AK", "22+,A2s+,KTs+,ATo+,KQo").stdout
    assert "66.968%" in output
    assert "Exact." in output


def test_a_sampled_table_says_so_and_fits_the_screen(railbird):
    done = railbird("equity", "AhKh", "3%,22+", "40%", "--trials", "100k", "--seed", 3)
    assert "Sampled: 100,000 trials, seed 3." in done.stdout
    assert "95% interval" in done.stdout
    assert max(map(len, done.stdout.splitlines())) <= 80
    assert "3%" in done.stderr


def test_bad_input_exits_2(railbird):
    done = railbird("equity", "AhKh", "QQ,[bold]ZZ")
    assert (done.returncode, done.stdout) == (2, "")
    assert "[bold]zz" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("share", "row", "note"),
    [("13.7%", r"182 +42\.3", "taken as a label"), ("13%", r"226 +39\.3", "list alone has 182")],
)
def test_the_output_shows_how_a_share_before_a_list_was_read(railbird, share, row, note):
    done = railbird("equity", f"{share}, 22+ A9s+ A5s AJo+ K9s+ KQo QTs+ JTs T9s", "AhKh")
    assert re.search(row, done.stdout)
    assert note in " ".join(done.stderr.split())
