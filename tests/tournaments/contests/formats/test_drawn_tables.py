"""Leagues, comparisons and sweeps at tables that are drawn for each game."""

import itertools
import re
from collections import Counter

import numpy as np
import pytest
from rich.console import Console

import tournaments
from evaluator import InputError
from evaluator.rules.chance import seed_words
from tests.tournaments.contests.formats.playing import near, outcomes_of, played, spec_of
from tournaments.contests.games.drawing import draw_tables
from tournaments.running.store import Store
from tournaments.views.standings.leaderboard import Leaderboard

ROSTER = "tag", "lag", "rock", "maniac", "chen", "station", "random", "bob"
SHORT = {"cash": True, "stack": 20, "game_hands": 12}


@pytest.mark.parametrize(("entries", "seats"), [(6, 6), (7, 6), (8, 6), (100, 6), (11, 10), (5, 1)])
def test_nobody_sits_twice_at_a_table_or_gets_more_than_a_game_ahead(entries, seats):
    tables = draw_tables(seed_words(1), entries, seats, 0, 500)
    assert all(len(set(table)) == seats for table in tables.tolist())
    games = np.cumsum([np.bincount(table, minlength=entries) for table in tables], axis=0)
    assert np.ptp(games, axis=1).max() <= 1


def test_a_table_depends_on_the_seed_and_its_number_alone():
    whole = draw_tables(seed_words(1), 9, 6, 0, 40)
    assert all(
        (draw_tables(seed_words(1), 9, 6, at, 5) == whole[at:][:5]).all() for at in range(35)
    )
    assert (draw_tables(seed_words(2), 9, 6, 0, 40) != whole).any()


@pytest.mark.parametrize("place_in_round", range(5))
def test_every_table_is_as_likely_though_it_spans_two_shuffles(place_in_round):
    tables = draw_tables(seed_words(1), 5, 3, 0, 50_000)[place_in_round::5]
    counts = Counter(map(frozenset, tables.tolist()))
    assert len(counts) == 10
    assert all(near(count / len(tables), 0.1, len(tables)) for count in counts.values())


@pytest.mark.parametrize("hands", [120, 125])
def test_hands_count_for_each_entry(hands):
    spec = spec_of("league", *ROSTER[:7], seats=6, hands=hands, **SHORT)
    games = spec.format.play(spec.lineup(), 0, spec.format.games)
    each = np.bincount(games["entries"].ravel(), games["hands"].repeat(6))
    assert hands <= each.min() <= each.max() <= hands + 12
    assert games["hands"].sum() == spec.format.planned_hands


def test_the_first_bot_of_a_gauntlet_is_at_every_table_and_the_rest_take_turns():
    games = outcomes_of("league", *ROSTER, seats=4, gauntlet=True, games=9, **SHORT)
    assert np.bincount(games["entries"].ravel()).tolist() == [21] + [9] * 7
    result = played("league", *ROSTER, seats=4, gauntlet=True, games=9, **SHORT)
    assert [(it["first"], it["second"]) for it in result.details["pairings"]] == [
        ("tag", it) for it in ROSTER[1:]
    ]


@pytest.mark.parametrize("carry", [False, True])
def test_twins_come_out_level(carry):
    bots = "tag", "tag", "maniac", "maniac", "rock", "station", "station", "lag"
    result = played("league", *bots, seats=6, cash=True, carry=carry, game_hands=60, games=2000)
    for name in "tag", "maniac", "station":
        one, other = result[name], result[f"{name}#2"]
        assert abs(one.value - other.value) < one.high - one.low
    assert result["tag"].low > result["station"].high


@pytest.mark.parametrize(
    ("bots", "options"),
    [
        (("nash", "bob", "caller"), {"seats": 3}),
        (("nash", "bob", "caller", "folder"), {"seats": 3, "gauntlet": True}),
        (("nash", "bob@2", "caller"), {"seats": 2}),
    ],
)
def test_push_fold_bots_meet_the_exact_prediction(bots, options):
    result = played("league", *bots, **options, **SHORT, hands=300_000, predict=True)
    assert all(abs(row.errors_away) < 4 and row.high - row.low < 4 for row in result)
    if len(result.bots) == options["seats"]:
        fixed = played("cash", *bots, stack=20, hands=1, predict=True)
        assert [row.predicted for row in result] == [fixed[row.bot].predicted for row in result]


def test_the_interval_counts_the_luck_of_the_draw():
    """A folder's result is fixed by its table: it wins blinds only where nobody else plays."""
    bots = "folder", "folder@6", "bob"
    row = played("league", *bots, seats=3, raw=True, games=400, **SHORT)["folder"]
    with_bob = 6 / 21
    truth = (
        with_bob * played("cash", "folder@2", "bob", stack=20, raw=True, hands=600)["folder"].value
    )
    assert row.low < truth < row.high
    spread = abs(truth) / with_bob * np.sqrt(with_bob * (1 - with_bob) / 400)
    assert (row.high - row.low) / 2 >= 1.9 * spread


def test_the_standings_and_takings_are_those_of_the_hands(tmp_path):
    options = {"seats": 4, "games": 6, "raw": True, "seed": 1, "workers": 1, **SHORT}
    result = tournaments.league("maniac@2", *ROSTER[4:], out=tmp_path / "run", **options)
    won, dealt, taken, shared = Counter(), Counter(), Counter(), Counter()
    for hand in tournaments.hands(result):
        seats = list(hand.seats.values())
        gains = sum(max(it.won, 0) for it in seats)
        for seat in seats:
            won[seat.name] += seat.won
            dealt[seat.name] += 1
        for one, other in itertools.permutations(seats, 2):
            shared[one.name, other.name] += 1
            if one.won * other.won < 0:
                taken[one.name, other.name] += one.won * abs(other.won) / gains
    assert {it.bot: it.value for it in result} == {
        bot: pytest.approx(50 * won[bot] / dealt[bot]) for bot in won
    }
    found = {(it["first"], it["second"]): it["value"] for it in result.details["pairings"]}
    assert found == {
        pair: pytest.approx(50 * taken[pair] / shared[pair], abs=1e-3)
        for pair in itertools.combinations(result.bots, 2)
    }
    assert set(tournaments.outcomes(result)["bot_3"]) <= set(result.bots)
    assert tournaments.report(result).breakdowns.keys() == set(result.bots)


@pytest.mark.parametrize("carry", [False, True])
def test_workers_and_resuming_change_nothing(carry, tmp_path):
    options = {"seats": 6, "carry": carry, "seed": 1, **SHORT}
    whole = tournaments.league(*ROSTER[:7], hands=300, workers=2, out=tmp_path / "a", **options)
    part = tournaments.league(*ROSTER[:7], hands=101, workers=1, out=tmp_path / "b", **options)
    tournaments.resume(part, hands=300, workers=1)
    with Store.open(whole.run) as one, Store.open(part.run) as other:
        assert one.outcomes().tobytes() == other.outcomes().tobytes()


def test_a_thousand_entries_keep_small_totals():
    bots = [f"shover(range='{it / 10}%')" for it in range(1, 1001)]
    game = spec_of("league", *bots, seats=6, games=1, **SHORT).format
    lineup = spec_of("league", "bob@1000", seats=6, **SHORT).lineup()
    totals = game.tally(game.play(lineup, 0, game.games))
    assert sum(it.size for it in totals.values()) <= 12 * 1000
    assert len(game.standings(totals, {}, False)) == 1000


def test_a_board_of_many_names_whom_each_won_most_from_and_lost_most_to():
    result = played("league", "bob", *["folder"] * 19, seats=6, games=60, **SHORT)
    (screen := Console(width=60, record=True)).print(Leaderboard(result))
    table = screen.export_text().partition("lost most to")[2].splitlines()[1:21]
    assert re.fullmatch(r"bob +folder\S* *", table[0])
    assert all(line.split()[-1] == "bob" for line in table[1:])


def test_each_version_meets_the_same_tables_on_the_same_cards():
    games = outcomes_of("compare", "tag", "tag", against=ROSTER[1:], seats=4, games=70, **SHORT)
    assert (games["scores"][:, 0] == games["scores"][:, 1]).all()
    assert games["seats"].sum(axis=0).tolist() == [70, 70] + [2 * 30] * 7
    assert len(np.unique(games["seats"], axis=0)) > 20


def test_a_version_is_measured_against_the_whole_field():
    field = "bob", "caller", "folder"
    result = played("compare", "nash", "bob", against=field, seats=2, margin=0, **SHORT)
    exact = played(
        "compare", "nash", "bob", against=field, heads_up=True, games=1, predict=True, **SHORT
    )
    assert all(row.low < exact[row.bot].predicted < row.high for row in result)


@pytest.mark.parametrize(
    ("against", "entries"), [(None, [5]), ("rock", [5]), ("rock,lag", [3, 3]), ("rock@9", [9])]
)
def test_a_small_field_is_copied_until_it_fills_the_table(against, entries):
    for format, bots, more in (
        ("compare", ("tag", "lag"), {}),
        ("sweep", ("shover(range=?)",), {"values": "5% 9%"}),
    ):
        spec = spec_of(format, *bots, against=against, seats=6, **more, **SHORT)
        assert [it.entries for it in spec.entrants[2:]] == entries
        assert spec.changed().options == spec.options
        assert spec.format.table_size == 6


def test_a_sweep_at_drawn_tables_finds_the_best_setting():
    options = {"against": ROSTER, "seats": 6, "games": 900, "values": "5% 100%", **SHORT}
    winner = played("sweep", "shover(range=?)", **options | {"stack": 200}).details["winner"]
    assert (winner["parameters"], winner["confirmed"]) == ({"range": "5%"}, True)


@pytest.mark.parametrize(
    ("format", "options", "message"),
    [
        ("league", {"seats": 3}, "league takes 3 to 10,000 entries, not 2"),
        ("league", {"seats": 11}, "seats"),
        ("league", {"seats": 2, "cash": False}, "freezeouts are heads-up"),
        ("league", {"seats": 2, "pairings": [[0, 0]]}, "tables of 2 different bots"),
        ("compare", {"seats": 6, "carry": True}, "For drawn tables, give cash too"),
        ("compare", {"seats": 6, "cash": True, "heads_up": True}, "no heads_up"),
        ("compare", {"against": "bob@10"}, "With cash and seats"),
    ],
)
def test_refusals(format, options, message):
    with pytest.raises(InputError, match=message):
        spec_of(format, "tag", "lag", **options)
