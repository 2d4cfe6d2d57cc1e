import numpy as np
import pytest

import tournaments
from evaluator import CLASS_NAMES, hand_class, parse_cards
from harness.histories import HandHistory, Move, Seat
from harness.rules.actions import CALL, FOLD, RAISE
from tournaments.analysis import breakdowns
from tournaments.analysis.breakdowns import break_down
from tournaments.analysis.report import report
from tournaments.analysis.selection import hands


def kings_into_aces(game=0):
    """The small blind folds, and the button loses 100 big blinds, all in before the flop."""
    seats = {
        0: Seat(0, "small", 0, 200, 199, parse_cards("3c2d"), blind=1),
        1: Seat(1, "aces", 1, 200, 401, parse_cards("AhAs"), blind=2),
        2: Seat(2, "kings", 2, 300, 100, parse_cards("KdKc")),
    }
    turns = [Move(0, 2, RAISE, 300, True), Move(0, 0, FOLD, 0, False), Move(0, 1, CALL, 198, True)]
    return HandHistory(game, 0, seats, 3, 2, 0, 1, 1, 2, 0, False, parse_cards("4h7s9dJcQs"), turns)


def won(rows):
    return {label: row.big_blinds for label, row in rows.items()}


def test_one_hand_worked_out():
    found = break_down([kings_into_aces()], ["small", "aces", "kings", "absent"])
    assert list(found) == ["small", "aces", "kings"]
    assert won(found["kings"].position) == {"BTN": -100}
    assert won(found["kings"].street) == {"showdown": -100}
    assert won(found["small"].street) == {"preflop": -0.5}
    assert won(found["aces"].starting_hand) == {"AA": 100.5}
    assert won(found["aces"].opponent) == {"small": 0.5, "kings": 100}
    assert won(found["kings"].opponent) == {"aces": -100, "small": 0}
    (costly,) = found["kings"].costliest
    assert costly.big_blinds == 100
    assert costly.equity == pytest.approx(0.19, abs=0.01)
    assert not found["aces"].costliest


def test_one_game_proves_nothing_however_many_hands_it_has():
    assert not break_down([kings_into_aces()] * 200, ["aces"])["aces"].overall.is_clear
    assert break_down(map(kings_into_aces, range(200)), ["aces"])["aces"].overall.is_clear


def test_every_breakdown_adds_up_to_the_stored_chips(cash_run):
    made = report(cash_run.run, all_games=True)
    assert (made.games, made.hands) == (40, 2000)
    for standing in cash_run.standings:
        found = made.breakdowns[standing.bot]
        assert found.overall.bb_per_100 == pytest.approx(standing.value)
        assert (found.overall.low, found.overall.high) == pytest.approx(
            (standing.low, standing.high)
        )
        for rows in found.position, found.street, found.starting_hand, found.opponent:
            assert 2 * sum(won(rows).values()) == pytest.approx(standing.details["chips"])
        for rows in found.position, found.street, found.starting_hand:
            assert sum(row.hands for row in rows.values()) == 2000 * standing.entries


def test_the_folder_loses_its_blinds_and_nothing_else(cash_run):
    position = report(cash_run.run, bot="Folder").breakdowns["folder"].position
    assert list(position) == ["CO", "BTN", "SB", "BB"]
    assert [position[seat].bb_per_100 for seat in ("CO", "BTN", "SB")] == [0, 0, -50]


def test_tournament_hands_against_a_plain_count(mtt_run, monkeypatch):
    monkeypatch.setattr(breakdowns, "_WAITING_GAMES", 4)
    results = {}
    for hand in hands(mtt_run.run):
        for seat in hand.seats.values():
            if seat.name == "station":
                name = CLASS_NAMES[hand_class(*seat.hole)]
                results.setdefault(name, []).append(seat.won / hand.big_blind)
    found = report(mtt_run.run, all_games=True).breakdowns["station"]
    assert won(found.starting_hand) == pytest.approx({k: sum(it) for k, it in results.items()})
    worst = sorted(each for listed in results.values() for each in listed)[:5]
    assert [-costly.big_blinds for costly in found.costliest] == worst


def test_luck_is_seldom_marked(tmp_path):
    """Between two stations every hand is checked down, so neither seat has an edge."""
    options = {"hands": 12_000, "game_hands": 4, "stack": 2, "seed": 1, "workers": 1}
    run = tournaments.cash("station", "station", raw=True, out=tmp_path / "run", **options).run
    marks = [
        row.is_clear
        for first in range(0, 3000, 30)
        for row in break_down(hands(run, range(first, first + 30)), ["station"])[
            "station"
        ].position.values()
    ]
    assert len(marks) == 200
    assert np.mean(marks) <= 0.05 + 3 * np.sqrt(0.05 * 0.95 / 200)


def test_heads_up_without_blinds_the_other_seat_is_first_to_act(tmp_path):
    run = tournaments.cash(
        "bob", "station", ante=1, blinds="0/0", hands=4, raw=True, workers=1, out=tmp_path / "run"
    ).run
    assert list(report(run).breakdowns["bob"].position) == ["UTG", "BTN"]
