import numpy as np
import pytest

from evaluator.support.errors import InputError
from harness.rules.stakes import Stakes
from tournaments.options import declared
from tournaments.options.reading import MAX_CHIPS_IN_PLAY, Options
from tournaments.options.structures import NAMED, read_structure

OWN = [[100, 200, 0], [500, 1000, 0], [1000, 2000, 250]]


def read(folder=None, default=None, **given):
    return read_structure(Options(given, folder), declared.STRUCTURE.but(default=default))


def test_past_the_last_level_blinds_grow_by_a_quarter_until_they_exceed_any_stack():
    levels = read(default="standard").levels
    assert levels[[0, 6, 16, 17, 18]].tolist() == [
        [10, 20, 0],
        [50, 100, 10],
        [400, 800, 100],
        [500, 1000, 125],
        [625, 1250, 157],
    ]
    assert levels[-1].tolist() == [MAX_CHIPS_IN_PLAY] * 3
    assert np.all(np.diff(levels, axis=0) >= 0)


def test_the_smallest_blinds_grow_too():
    assert read(structure="1/1").levels[:3].tolist() == [[1, 1, 0], [2, 2, 0], [3, 3, 0]]


@pytest.mark.parametrize(
    "given",
    [
        "100/200,500/1000,1000/2000/250",
        "100/200, 500/1,000, 1,000/2,000/250",
        "100/200,500/1,000,1,000/2,000/250",
        "100 / 200; 500/1k 1k/2k/250,",
        ["100/200", "500/1,000", "1000/2000/250"],
        [(100, 200), [500, "1k"], {"small_blind": 1000, "big_blind": 2000, "ante": 250}],
        np.array(OWN),
    ],
)
def test_own_levels(given):
    assert read(structure=given).levels[:3].tolist() == OWN


def test_a_spreadsheet_is_stored_as_its_levels(tmp_path):
    (tmp_path / "club.csv").write_text(
        "Friday game\nLevel;Small Blind;Big Blind;Ante\n1;100;200;-\n2;500;1.000;\n"
        ";Break;;\n3;1.000;2.000;250\n"
    )
    options = Options({"structure": "club.csv"}, tmp_path)
    read_structure(options)
    assert options.resolved["structure"] == OWN


@pytest.mark.parametrize("name", NAMED)
@pytest.mark.parametrize("more", [{}, {"level_hands": 3}])
def test_what_is_stored_reads_back_the_same(name, more):
    options = Options({"structure": name, **more})
    assert read_structure(options) == read(**options.resolved)


def test_a_named_structures_big_blind_ante_is_the_big_blind():
    structure = read(structure="standard", big_blind_ante=True)
    assert structure.first == Stakes(10, 20)
    assert structure.stakes_at(6) == Stakes(50, 100, 100, big_blind_ante=True)


def test_blinds_are_fixed_even_where_a_structure_is_the_default():
    structure = read(default="standard", blinds="5/10", ante=1)
    assert not structure.rises
    assert structure.levels.tolist() == [[5, 10, 1]]
    assert str(structure) == "blinds 5/10, ante 1"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"structure": "10/20,20/40,15/30"}, "structure: level 3 falls, from 20/40 to 15/30"),
        ({"structure": "10/20,15/15"}, "structure: level 2 falls"),
        ({"structure": "10/20/5,10/20"}, "structure: level 2 falls"),
        ({"structure": "20/10"}, "structure: level 1: The small blind"),
        ({"structure": "0/0"}, "structure: level 1: With no blinds"),
        ({"structure": "10/20,30"}, "structure: level 2 must be small/big"),
        ({"structure": "10/20,15/3o"}, "structure: level 2 must be a number"),
        ({"structure": ["10/-20"]}, "structure: level 1 must be at least 0"),
        ({"structure": ""}, "structure needs 1 to"),
        ({"structure": 7}, "structure must be a name"),
        ({"structure": "trubo"}, "Did you mean 'turbo'"),
        ({"structure": "missing.csv"}, "There is no file missing.csv"),
        ({"structure": "turbo", "blinds": "1/2"}, "leave out blinds"),
        ({"structure": "no-ante", "big_blind_ante": True}, "big_blind_ante needs"),
        ({"structure": "turbo", "level_hands": 0}, "level_hands must be at least 1"),
        ({"blinds": "1/2", "level_hands": 5}, "level_hands needs a structure"),
        ({"default": "standard", "ante": 5}, "ante goes with fixed blinds"),
    ],
)
def test_a_bad_structure_is_refused_by_name(given, message):
    with pytest.raises(InputError, match=message):
        read(**given)
