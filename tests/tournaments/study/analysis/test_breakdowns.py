from collections import Counter

import numpy as np
import pytest

import tournaments
from evaluator import CLASS_NAMES, hand_class, parse_cards
from evaluator.jit.records import new_record
from evaluator.rules.actions import CALL, FOLD, RAISE, pack_turn
from harness.histories import recorder
from harness.histories.records import TURNS_AT, Recorded
from tests.tournaments.contests.formats.playing import spec_of
from tournaments.running import replayer
from tournaments.running.store import Store
from tournaments.study.analysis import ledger
from tournaments.study.analysis.report import breakdowns_of, report
from tournaments.study.analysis.selection import hands

BOTS = ["small", "aces", "kings", "absent"]


def kings_into_aces(game=0):
    """The small blind folds, and the button loses 100 big blinds, all in before the flop."""
    turns = [(0, 2, RAISE, 300, True), (0, 0, FOLD, 0, False), (0, 1, CALL, 198, True)]
    hand = new_record(Recorded)
    hand.turn_count, hand.game, hand.seats, hand.dealt = len(turns), game, 3, 0b111
    hand.button, hand.big_blind_seat, hand.small_blind, hand.big_blind = 2, 1, 1, 2
    hand.board_size, hand.board = 5, parse_cards("4h7s9dJcQs")
    hand.id[:3], hand.starting_stack[:3], hand.stack[:3] = (
        range(3),
        (200, 200, 300),
        (199, 401, 100),
    )
    hand.hole[:3] = [parse_cards(it) for it in ("3c2d", "AhAs", "KdKc")]
    return hand.tobytes()[:TURNS_AT] + np.array([pack_turn(*it) for it in turns]).tobytes()


def break_down(records, format=None, games=range(200)):
    format = format or spec_of("cash", *(f"{name}=bob" for name in BOTS)).format
    book = ledger.Ledger(format.bot_of, games, format.paid_places)
    for each in records:
        book.add(each)
    return breakdowns_of(book.close(), format, [it.name for it in format.entrants])


def won(rows):
    return {label: row.big_blinds for label, row in rows.items()}


def test_one_hand_worked_out():
    found = break_down([kings_into_aces()])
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
    assert not break_down([kings_into_aces()] * 200)["aces"].overall.is_clear
    assert break_down(map(kings_into_aces, range(200)))["aces"].overall.is_clear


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


def rows_of(hand, seat, paid):
    """A slow twin of the kernel, from the manual's words."""
    folds = [turn.street for turn in hand.turns if turn.kind == FOLD and turn.seat == seat.number]
    ended = folds[0] if folds else 4 if len(hand.live) > 1 else hand.street
    depth = seat.starting_stack / hand.min_bet
    bands = {5: "under 5 bb", 10: "5 to 10 bb", 20: "10 to 20 bb", 40: "20 to 40 bb"}
    return {
        "position": hand.position(seat.number),
        "street": ("preflop", "flop", "turn", "river", "showdown")[ended],
        "starting_hand": CLASS_NAMES[hand_class(*seat.hole)],
        "depth": next((name for top, name in bands.items() if depth < top), "40 bb and up"),
        "stage": "paid"
        if hand.players_left <= paid
        else "bubble"
        if hand.players_left == paid + 1
        else "early",
    }


@pytest.mark.parametrize("record", [False, True])
def test_tournament_hands_against_a_plain_count(tmp_path, monkeypatch, record):
    for module, limit in ((ledger, "_HELD_POSTINGS"), (replayer, "_PART_HANDS")):
        monkeypatch.setattr(module, limit, 70)
    monkeypatch.setattr(recorder, "_TAPE_BYTES", 70 * TURNS_AT)
    options = {"games": 40, "seats": 6, "structure": "turbo", "record": record, "seed": 1}
    run = tournaments.mtt("lag@5", "tag@5", "station@3", out=tmp_path, **options)
    totals, counts, losses = Counter(), Counter(), []
    for hand in hands(run):
        gains = sum(max(seat.won, 0) for seat in hand.seats.values())
        for seat in (it for it in hand.seats.values() if it.name == "lag"):
            losses.append(-seat.won / hand.min_bet)
            for row in rows_of(hand, seat, paid=4).items():
                totals[row], counts[row] = totals[row] - losses[-1], counts[row] + 1
            rivals = [it for it in hand.seats.values() if it.name != "lag"]
            counts.update({("opponent", it.name) for it in rivals})
            for rival in (it for it in rivals if it.won * seat.won < 0):
                totals["opponent", rival.name] -= losses[-1] * abs(rival.won) / gains
    found = report(run, all_games=True).breakdowns["lag"]
    kinds = {kind: rows for kind, rows in vars(found).items() if isinstance(rows, dict)}
    rates = {(kind, label): it for kind, rows in kinds.items() for label, it in rows.items()}
    assert {row: it.hands for row, it in rates.items()} == counts
    assert won(rates) == pytest.approx(dict(totals))
    assert (list(found.stage), len(found.depth)) == (["early", "bubble", "paid"], 5)
    assert [costly.big_blinds for costly in found.costliest] == sorted(losses)[:-6:-1]


@pytest.mark.slow
def test_luck_is_seldom_marked(tmp_path):
    """Between two stations every hand is checked down, so neither seat has an edge."""
    options = {"hands": 12_000, "game_hands": 4, "stack": 2, "seed": 1, "record": True}
    run = tournaments.cash("station", "station", raw=True, out=tmp_path / "run", **options).run
    with Store.open(run) as store:
        format, stretches = store.spec().format, [range(it, it + 30) for it in range(0, 3000, 30)]
        found = [break_down(store.recorded(games), format, games)["station"] for games in stretches]
    marks = [row.is_clear for each in found for row in each.position.values()]
    assert len(marks) == 200
    assert np.mean(marks) <= 0.05 + 3 * np.sqrt(0.05 * 0.95 / 200)


def test_heads_up_without_blinds_the_other_seat_is_first_to_act(tmp_path):
    run = tournaments.cash(
        "bob", "station", ante=1, blinds="0/0", hands=4, raw=True, workers=1, out=tmp_path / "run"
    ).run
    assert list(report(run).breakdowns["bob"].position) == ["UTG", "BTN"]


def test_no_interval_goes_beyond_what_its_rows_stacks_can_win_or_lose(tmp_path):
    run = tournaments.mtt("tag@3", "lag@3", games=6, seed=1, workers=1, out=tmp_path)
    tops = {"under 5 bb": 5, "5 to 10 bb": 10, "10 to 20 bb": 20, "20 to 40 bb": 40}
    for found in report(run).breakdowns.values():
        for label, top in tops.items():
            row = found.depth[label]
            assert -100 * top <= row.low <= row.bb_per_100 <= row.high <= 100 * (5 * top + 1)
