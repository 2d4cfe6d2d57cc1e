"""Alice and nash away from the heads-up freezeouts that their solvers are exact for."""

import itertools

import pytest

from bots import Alice, Nash
from evaluator.solvers import share, solve_shover
from harness.bot.facts import FACTS
from harness.bot.pushfold import read_chart, shove_chances
from tournaments.running.spec import Spec


def facts(**given):
    spot = {"small_blind": 1, "big_blind": 2, "has_blinds": 1, "players": 9} | given
    return [spot.get(name, 0) for name in FACTS]


def played(bot, **given):
    return share(read_chart(bot, facts(**given))[0])


@pytest.mark.parametrize("bot", [Alice(), Nash()], ids=repr)
@pytest.mark.parametrize("facing_shove", [0, 1])
def test_they_tighten_with_depth_and_opponents_and_always_play_aces(bot, facing_shove):
    spot = {"facing_shove": facing_shove, "players": 2}
    by_depth = [played(bot, m_ratio=m, opponents=3, **spot) for m in (1, 5, 20, 100)]
    by_opponents = [played(bot, m_ratio=7, opponents=n, **spot) for n in (1, 2, 4, 9)]
    for shares in (by_depth, by_opponents):
        assert all(more > less for more, less in itertools.pairwise(shares))
    assert read_chart(bot, facts(m_ratio=100, opponents=9, **spot))[0][0] == 1


@pytest.mark.parametrize("bot", [Alice(), Nash()], ids=repr)
def test_at_a_table_they_read_no_amount_of_chips(bot):
    chart, read = shove_chances(bot, spot := facts(m_ratio=7, opponents=4, facing_shove=1))
    names = {name for place, name in enumerate(FACTS) if read >> place & 1}
    assert names <= {"in_freezeout", "in_cash", "m_ratio", "opponents", "players", "facing_shove"}
    assert (chart == read_chart(bot, spot)[0]).all()


def test_large_chips_are_counted_in_their_common_unit():
    spot = {"in_freezeout": 1, "players": 2, "position": 1, "facing_shove": 1}
    spot |= {"starting_stack": 30 * 10**9, "opponent_starting_stack": 70 * 10**9}
    chart = read_chart(Alice(), facts(small_blind=10**9, big_blind=2 * 10**9, **spot))[0]
    assert (chart == solve_shover(50, 1, 2).calls(30, on_button=False)).all()


def test_beyond_the_solvers_limit_alice_waits_for_the_best_hands():
    spot = {"starting_stack": 10**12 + 1, "opponent_starting_stack": 10**12 - 1}
    assert 0 < played(Alice(), in_freezeout=1, **spot) < 0.01


@pytest.mark.parametrize("name", ["alice", "nash"])
def test_they_beat_bob_as_the_blinds_rise(name):
    game = {"format": "match", "bots": [name, "bob"], "games": 20_000, "seed": 0, "stack": 200}
    spec = Spec(game | {"structure": ["5/10", "10/20", "25/50"], "level_hands": 3})
    lineup = spec.lineup()
    outcomes = spec.format.play(lineup, 0, spec.format.games)
    assert not lineup.first_faults
    assert (outcomes["winner"] == 0).mean() > 0.52
