"""Games that begin from given stacks or a later level, and ICM beside them."""

import pytest

from evaluator.errors import InputError
from evaluator.solvers import solve_icm
from harness import Bot
from harness.testing import make_spot
from tests.spying import Notes
from tests.tournaments.contests.formats.playing import near, played, spec_of
from tournaments.contests.options.structures import NAMED

SEEN = Notes()


class Witness(Bot):
    tag: str = ""

    def act(self, spot):
        if spot.hand_number == 0:
            SEEN.append((self.tag, spot.starting_stack, spot.big_blind, spot.total_chips))
        return spot.all_in()


@pytest.mark.parametrize("format", ["match", "mtt"])
def test_each_entry_begins_with_its_own_stack_at_the_given_level(format):
    SEEN.clear()
    options = {"stacks": "10bb,333", "structure": "turbo", "start_level": 4, "games": 6}
    played(format, Witness(tag="a"), Witness(tag="b"), **options)
    assert set(SEEN) == {("a", 1000, 100, 1333), ("b", 333, 100, 1333)}


def test_icm_stands_beside_each_entrys_share():
    result = played(
        "mtt", "bob@2", "b=bob", stacks="5000,3000,2000", payouts="50/30/20", games=20_000
    )
    entries = result["bob"].details["by_entry"] + result["b"].details["by_entry"]
    assert [entry["stack"] for entry in entries] == [5000, 3000, 2000]
    assert [entry["icm"] for entry in entries] == pytest.approx(
        [0.383929, 0.3275, 0.288571], abs=1e-6
    )
    assert sum(entry["share"]["value"] for entry in entries) == pytest.approx(1)
    assert result["b"].details["icm"] == entries[2]["icm"]
    assert result["b"].details["share"]["value"] == pytest.approx(entries[2]["share"]["value"])
    assert all(row.predicted is None for row in result)


def test_when_all_shove_for_one_prize_the_chips_are_the_chance():
    stacks, games = [900, 50, 300, 250, 500, 1000], 20_000
    result = played("mtt", "bob@6", stacks=stacks, seats=3, payouts="winner-takes-all", games=games)
    for entry, stack in zip(result["bob"].details["by_entry"], stacks, strict=True):
        assert entry["icm"] == pytest.approx(stack / 3000)
        assert near(entry["share"]["value"], stack / 3000, games)


def test_one_bot_under_several_names_is_not_predicted_level_from_uneven_stacks():
    result = played("mtt", "a=tag", "b=tag", stacks="300,100", games=5, predict=True)
    assert result["a"].predicted is None


def test_a_spec_keeps_its_stacks_and_level():
    spec = spec_of("mtt", "bob@2", "alice", stacks="10bb, 5 bb, 77", start_level=3)
    assert spec.changed().options == spec.options
    assert (spec.options["stacks"], spec.options["start_level"]) == ([400, 200, 77], 3)


def test_hyper_rises_faster_than_turbo():
    assert all(a > b for a, b in zip(NAMED["hyper"][1:], NAMED["turbo"][1:], strict=False))


@pytest.mark.parametrize(
    ("format", "options", "message"),
    [
        ("mtt", {"stacks": "5000,3000,2000"}, "stacks has 3 amounts, for 2 entries"),
        ("match", {"stacks": "5000"}, "stacks has 1 amount, for 2 entries"),
        ("mtt", {"stacks": "5,000"}, "write 1500 and not 1,500"),
        ("mtt", {"stacks": "5000,0"}, "stacks: stack 2"),
        ("match", {"stacks": "50,-3"}, "stacks: stack 2"),
        ("match", {"stacks": "50,30", "stack": 20}, "leave out stack"),
        ("mtt", {"stacks": "50,30", "payouts": "50/30/20"}, "payouts has 3 places"),
        ("match", {"start_level": 2}, "start_level needs a structure"),
        ("mtt", {"start_level": 0}, "start_level"),
        ("league", {"stacks": "50,30"}, "no option 'stacks'"),
    ],
)
def test_bad_input_names_the_field(format, options, message):
    with pytest.raises(InputError, match=message):
        spec_of(format, "bob", "alice", **options)


@pytest.mark.parametrize(
    "text", ["1500,500", "1,500 500", "1.5k/500", "$1,500; $500", "[1500, 500]"]
)
def test_runs_solvers_and_spots_read_a_line_of_stacks_alike(text):
    assert spec_of("match", "bob", "alice", stacks=text).options["stacks"] == [1500, 500]
    assert solve_icm(text, [1]).stacks.tolist() == [1500, 500]
    assert list(make_spot("AhKd", stacks=text).starting_stacks) == [1500, 500]
