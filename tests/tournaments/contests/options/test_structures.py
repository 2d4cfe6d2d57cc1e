import random

import numpy as np
import pytest

from evaluator.errors import InputError
from evaluator.rules.stakes import Stakes
from tournaments.contests.options import declared
from tournaments.contests.options.reading import MAX_CHIPS_IN_PLAY, Options
from tournaments.contests.options.structures import NAMED, read_structure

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
        "100-200, 500–1,000, 1,000 - 2,000 (250)",
        "$100/$200; $500/$1,000; $1,000/$2,000 ante $250",
        ["100-200", "500 / 1,000", "1k/2k (ante 250)"],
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


def from_table(folder, table, **more):
    """The levels and whose the ante is, which must be the same once stored."""
    (folder / "club.csv").write_text(table)
    options = Options({"structure": "club.csv", **more}, folder)
    structure = read_structure(options)
    assert read(**options.resolved) == structure
    return ", ".join(map(str, structure.listed)), structure.big_blind_ante


@pytest.mark.parametrize(
    ("table", "levels"),
    [
        (
            "Level,SB,BB,Ante,Time\n1,100,200,—,15 min\n2,100,300,300,15 min\n",
            "100/200, 100/300/300",
        ),
        ("Level,Small Blind,Big Blind,Ante\n1,100,200,—\n2,100,300,300\n", "100/200, 100/300/300"),
        (
            "Level\tBlinds\tLength\n1\t100 / 200\t20 min\n2\t600 / 1,200\t20 min\n",
            "100/200, 600/1200",
        ),
        (
            "| Level | Small Blind | Big Blind |\n|-------|-------------|-----------|\n"
            "| 1 | 100 | 200 |\n| 4 | 500 | 1,000 |\n",
            "100/200, 500/1000",
        ),
        (
            "Level,Small Blind,Big Blind,Ante\n1,100,200,0\nColor up,,,\n2,200,400,400\n",
            "100/200, 200/400/400",
        ),
        (
            "| Level | Blinds | Antes |\n|:--|:-:|--:|\n| 1 | $25 / $50 | n/a |\n"
            "| — | **Break 10 min** | |\n| 2 | $500 / $1,000 | $100 |\n",
            "25/50, 500/1000/100",
        ),
        (
            "Blinds\n#;Blinds;Duration (min)\n1;25-50;20\n;;Dinner break\n2;500-1.000 (100);20\n",
            "25/50, 500/1000/100",
        ),
        (
            "Round,Small,Big,Minutes,Notes\n1,25,50,20,then a break\n15 min break,25,50,,\n"
            "2 (colour up),50,100,20,\n,Remove 25s,,,\nBreak 2,0,0,,\nEnd of Day 1,,,,\n3,1k,2k,20,\n",
            "25/50, 50/100, 1000/2000",
        ),
        ("SB,BB,BB Ante\n---,---,---\n25,50,0\nColour\xa0up,,\n", "25/50"),
    ],
)
def test_blind_tables_as_card_rooms_print_them(tmp_path, table, levels):
    assert from_table(tmp_path, table) == (levels, False)


@pytest.mark.parametrize("heading", ["BB Ante", "Big Blind Ante", "BBA"])
def test_a_heading_may_give_the_ante_to_the_big_blind(tmp_path, heading):
    table = f"Level,Small Blind,Big Blind,{heading}\n1,100,200,200\n2,200,400,400\n"
    assert from_table(tmp_path, table) == ("100/200/200, 200/400/400", True)
    with pytest.raises(InputError, match="has a big-blind ante, but big_blind_ante is false"):
        from_table(tmp_path, table, big_blind_ante=False)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("SB,BB,Ante,BB Ante\n1,2,1,2\n", "both antes and big-blind antes"),
        ("SB,BB,Button Ante\n1,2,1\n", "unknown column 'Button Ante'"),
        ("SB,BB,Anet\n1,2,1\n", "unknown column 'Anet'. Did you mean 'ante'"),
        ("SB,Big Blnd\n1,2\n", "Did you mean 'big_blind'"),
        ("SB,BB,Hands\n1,2,20\n", "unknown column 'Hands'"),
        ("Level,BB\n1,2\n", "needs either the columns small blind and big blind"),
        ("SB,BB,Blinds\n1,2,1/2\n", "needs either"),
        ("Blinds,Ante\n1/2/1,2\n", "line 2: blinds must be small/big"),
        ("Level\tBlinds\n1\t500/1.000\n", "line 2: big_blind is ambiguous"),
        ("Level,SB,BB\n1,25,50\n2,,\n", "line 3: small_blind is empty"),
        ("Level,SB,BB\n1,25,50\n2,5O,100\n", "line 3: small_blind must be a number"),
    ],
)
def test_a_doubtful_blind_table_is_refused(tmp_path, table, message):
    with pytest.raises(InputError, match=message):
        from_table(tmp_path, table)


def test_the_first_levels_of_an_own_structure_are_shown(railbird):
    done = railbird("match", "bob", "bob", "--games", 2, "--structure", "1-2, 2-4", "--workers", 1)
    assert "blinds 1/2, 2/4 rising every 10 hands" in done.stdout
    own = "1/2,2/4/4,3/6/6,4/8/8,5/10/10"
    first = "blinds 1/2, 2/4/4, 3/6/6 and 2 more, rising every 10 hands"
    assert str(read(structure=own)) == f"{first}, everyone antes"
    assert str(read(structure=own, big_blind_ante=True)) == f"{first}, the big blind antes"
    assert str(read(structure="turbo")) == "blinds 10/20 rising every 10 hands"


def test_any_text_or_table_gives_levels_or_an_input_error(tmp_path):
    headers = ["SB,BB\n", "Level;Blinds;BB Ante\n", "|Blinds|Time|\n", "Blinds\n"]
    pieces = [
        *'/,;|\n -()$"*k—',
        "1",
        "2",
        "1/2",
        "2/4 ",
        "1,2\n",
        "1,000",
        "break",
        " ante ",
        "9" * 30,
    ]
    draw, accepted = random.Random(1), 0
    for number in range(3000):
        text = "".join(draw.choices(pieces, k=draw.randint(1, 5)))
        if number % 3 == 0:
            (tmp_path / "any.csv").write_text(draw.choice(headers) + text)
        options = Options({"structure": text if number % 3 else "any.csv"}, tmp_path)
        try:
            structure = read_structure(options)
        except InputError:
            continue
        accepted += 1
        assert read(**options.resolved) == structure
    assert accepted > 50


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


@pytest.mark.parametrize("heading", ["Type", "Starts", "Round Start", "Blind Period"])
def test_an_unknown_column_is_skipped_and_named(tmp_path, heading):
    table = f"Level,Small Blind,Big Blind,Ante,Minutes,{heading}\n1,20,40,0,12,Play\n"
    table += "2,40,80,0,12,Play\n3,0,0,0,5,Break\n4,80,160,20,12,Play\n"
    with pytest.warns(UserWarning, match=f"Skipped.*'{heading}'"):
        assert from_table(tmp_path, table) == ("20/40, 40/80, 80/160/20", False)
