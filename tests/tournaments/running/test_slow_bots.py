"""Bots that wait play side by side, and no finished game of theirs is played again."""

import collections
import contextlib
import sys
import time

import pytest

import tournaments
from evaluator.errors import InputError
from tests.command import started
from tests.tournaments.contests.formats.playing import outcomes_of, spec_of
from tests.tournaments.running.test_batch_bots import bot, stored
from tournaments.contests.entrants.entrant import read_entrants
from tournaments.contests.results.parts import HandsSoFar
from tournaments.running.runs import refuse_keys_in
from tournaments.running.store import Store

pytestmark = pytest.mark.filterwarnings("ignore::tournaments.FaultWarning")

# It answers its first decision only when four processes are at theirs, and is late in hand 1.
PROGRAM = """
import json, os, sys, time
for line in sys.stdin:
    asked = json.loads(line)
    if asked["type"] == "act":
        open(f"here/{os.getpid()}", "w").close()
        while len(os.listdir("here")) < 4:
            time.sleep(0.01)
        time.sleep(60 * (asked["hand_number"] == 1 and asked["to_call"] > 0))
    print(json.dumps({"id": asked["id"], "protocol": 1, "concurrent": True, "action": "call"}))
    sys.stdout.flush()
"""


@pytest.fixture
def cash(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *bots, **how: tournaments.cash(*bots, **{"seed": 1, "workers": 1} | how)


def billed(folder):
    return collections.Counter((folder / "bill").read_text().splitlines())


def billing(name, seconds):
    return f"x={bot(name)}(bill='bill', seconds={seconds})"


@pytest.mark.parametrize(
    ("name", "how"),
    [("Waiter", {"workers": 2}), ("Threaded", {}), ("Waiter", {"isolate": True})],
)
def test_overlapping_games_end_as_they_would_in_turn(cash, name, how):
    rivals = ["tag"] if "isolate" in how else ["tag", bot("Dice")]
    length = {"hands": 60, "game_hands": 6}
    run = cash(bot(name), *rivals, concurrency=4, **length, **how)
    assert stored(run) == outcomes_of("cash", bot("Learner"), *rivals, **length).tobytes()


def test_concurrency_shortens_games_to_fill_its_slots_and_says_so(cash):
    result = cash(f"{bot('Meeting')}(size=50)", "station", hands=100, concurrency=50)
    assert (result.games, result.hands, result.faults) == (50, 100, [])
    assert any("shortened to 2 hands" in note for note in result.notes)


@pytest.mark.parametrize(
    ("format", "options", "game_hands"),
    [
        ("cash", {"hands": 500, "duplicate": True}, 25),
        ("cash", {"hands": 500, "game_hands": 100}, 100),
        ("cash", {"hands": 50_000}, 1000),
        ("league", {"hands": 400, "duplicate": False}, 100),
        ("league", {"cash": True, "games": 1}, 1000),
    ],
)
def test_only_games_of_no_set_length_are_shortened(format, options, game_hands):
    bots = ["tag", "lag", "rock"][: 3 if format == "league" else 2]
    spec = spec_of(format, *bots, concurrency=10, **options)
    assert spec.options["game_hands"] == spec.changed().options["game_hands"] == game_hands


@pytest.mark.parametrize(("hands", "concurrency"), [(500, 16), (500, 2), (26, 6)])
def test_a_short_sweep_is_shortened_to_the_games_that_it_needs(hands, concurrency):
    sweep = {"values": "5% 50%", "against": "bob", "hands": hands}
    spec = spec_of("sweep", "shover(range=?)", concurrency=concurrency, **sweep)
    assert spec.changed().format.games == spec.format.games >= max(concurrency, 6)
    with pytest.raises(InputError, match="needs 6 games"):
        spec_of("sweep", "shover(range=?)", **sweep)


@pytest.mark.parametrize(
    ("format", "bots", "options"),
    [
        ("league", ["tag@2", "lag", "rock"], {}),
        ("compare", ["tag", "lag"], {"against": "rock,bob", "heads_up": True}),
        ("sweep", ["shover(range=?)"], {"values": "5% 50%", "against": "bob"}),
    ],
)
def test_progress_knows_the_hands_of_any_cash_run(format, bots, options):
    options |= {"hands": 65, "game_hands": 5}
    planned = spec_of(format, *bots, **options).format.planned_hands
    assert planned == outcomes_of(format, *bots, **options)["hands"].sum()


def test_concurrency_with_nothing_to_overlap_says_so(cash):
    assert any("did nothing" in it for it in cash("tag", "lag", hands=8, concurrency=4).notes)


@pytest.mark.parametrize(
    ("name", "isolate"), [("Dawdler", False), ("Dawdler", True), ("ThreadedDawdler", False)]
)
def test_a_late_decision_is_a_fault_and_costs_no_process(cash, name, isolate):
    how = {"hands": 12, "concurrency": 4, "time_limit": 0.4, "isolate": isolate}
    result = cash(f"x={bot(name)}", "station", **how)
    assert result["x"].details["fault_kinds"] == {"time limit": 4}  # so it kept its memory
    assert not result["x"].sat_out
    assert "is lost" not in (result.run / "run.log").read_text()


@pytest.mark.slow
def test_a_program_may_ask_for_the_overlap(cash, tmp_path):
    (tmp_path / "here").mkdir()
    (tmp_path / "program.py").write_text(PROGRAM)
    how = {"hands": 12, "concurrency": 4, "time_limit": 1.5, "game_hands": 3}
    result = cash(f"x=exec('{sys.executable} -S program.py')", "station", **how)
    late = [hand for hand in tournaments.hands(result) if hand.faults]
    assert {hand.number for hand in late} == {1}
    assert result["x"].details["fault_kinds"] == {"time limit": len(late)}
    assert "is lost" not in (result.run / "run.log").read_text()


@pytest.mark.parametrize("name", ["Dawdler", "BlockingDawdler"])
@pytest.mark.parametrize(("bank", "faults"), [(0.9, 0), (0.05, 2)])
def test_a_time_bank_covers_a_slow_decision_in_each_game(cash, name, bank, faults):
    how = {"hands": 2, "game_hands": 1, "time_limit": 0.1, "time_bank": bank}
    result = cash(f"x={bot(name)}(seconds={0.6 if bank > 0.5 else 60})", "station", **how)
    assert (result["x"].faults >= faults) if faults else not result["x"].faults


@pytest.mark.parametrize(("name", "seconds"), [("Waiter", 0), ("Blocker", 0.011)])
def test_nothing_asks_again_about_a_finished_game(cash, tmp_path, name, seconds):
    run = cash(billing(name, seconds), "station", hands=6)
    tournaments.resume(run, hands=15, workers=1)
    assert tournaments.resume(run, hands=24, workers=1).hands == 21  # the third game stays short
    assert tournaments.report(run).breakdowns
    tournaments.export(run, to=tmp_path / "hands.phhs")
    hands = list(tournaments.hands(run))
    decisions = sum(hand.seats[turn.seat].name == "x" for hand in hands for turn in hand.turns)
    assert billed(tmp_path).total() == len(billed(tmp_path)) == decisions


def test_a_quick_bot_is_not_recorded(cash):
    with Store.open(cash(bot("Dice"), "tag", hands=3000)) as store:
        assert list(store.split_by_record(range(3))) == [(range(3), False)]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "in_flight"), [("Waiter", 4), ("Blocker", 1)])
def test_a_kill_loses_only_the_games_in_flight(tmp_path, monkeypatch, name, in_flight):
    """A game is one hand. From game 16 on, a blocking bot's batches hold several."""
    monkeypatch.chdir(tmp_path)
    words = billing(name, 0.012), "station", "--hands", 60, "--game-hands", 1, "--seed", 1
    how = "--workers", 1, "--concurrency", in_flight, "--out", "run"
    with started(tmp_path, "cash", *words, *how) as process:
        while not (tmp_path / "bill").exists() or billed(tmp_path).total() < 190:
            assert process.poll() is None
            time.sleep(0.005)
    time.sleep(0.2)
    run = tournaments.resume("run", workers=1)
    length = {"hands": 60, "game_hands": 1}
    assert stored(run) == outcomes_of("cash", bot("Learner"), "station", **length).tobytes()
    twice = {line.split(")")[0] for line, times in billed(tmp_path).items() if times > 1}
    assert len(twice) <= 2 * in_flight  # as many again may have been on their way to the store


def test_a_rivals_crash_loses_only_the_games_in_flight(cash, tmp_path):
    how = {"hands": 120, "game_hands": 2, "concurrency": 3, "strikes": 2}
    result = cash(billing("Waiter", 0.001), f"y={bot('Crasher')}(0.02)", **how)
    assert (result.hands, result["y"].sat_out, result["y"].faults) == (120, True, 2)
    twice = {line.split(")")[0] for line, times in billed(tmp_path).items() if times > 1}
    assert 0 < len(twice) <= 2 * 3 * 2  # crashes, games in flight, hands in a game


def test_progress_counts_the_hands_of_an_unfinished_game(cash):
    seen = []

    def watch(result):
        seen.append((result.games, *result.part(HandsSoFar)))

    cash(f"{bot('Waiter')}(seconds=0.02)", "station", hands=12, watch=watch)
    assert any(games == 0 and 0 < played < planned == 12 for games, played, planned in seen)


def test_keys_reach_neither_the_spec_nor_the_log_nor_the_store(cash, monkeypatch):
    monkeypatch.setenv("SHORTER_KEY", "sk-0123456789")  # which must not leave the other's end
    monkeypatch.setenv("SOME_API_KEY", key := "sk-0123456789abcdef")
    result = cash(bot("Leaky"), "station", hands=2)
    assert "bad key $SOME_API_KEY" in (result.run / "run.log").read_text()
    assert not any(key.encode() in file.read_bytes() for file in result.run.iterdir())
    notes = {turn.note for hand in tournaments.hands(result) for turn in hand.turns}
    assert notes == {"", "$SOME_API_KEY"}
    with pytest.raises(InputError, match="holds a key"):
        cash(f"{bot('Waiter')}(bill='{key}')", "station", hands=2)


@pytest.mark.parametrize(
    ("name", "refused"),
    [
        ("x.py(headers={'Authorization': 'Bearer in-the-environment'})", True),
        ("x.py(keys=['in-the-environment'])", True),
        ("x.py(url='http://localhost/v1?key=0123456789abcdef')", True),
        ("exec('./bot --api-key sk-0123456789')", True),
        ("exec('env MY_TOKEN=0123456789abcdef ./bot')", True),
        ("exec('./bot --model gpt-0123456789abcdef --key rank --seed=0123456789012345')", False),
    ],
)
def test_a_key_is_found_wherever_it_stands_among_the_arguments(monkeypatch, name, refused):
    monkeypatch.setenv("SOME_API_KEY", "in-the-environment")
    with pytest.raises(InputError, match="holds a key") if refused else contextlib.nullcontext():
        refuse_keys_in(read_entrants([name]))


def test_a_prediction_does_not_ask_it_about_every_hand(tmp_path):
    how = {"hands": 2, "workers": 1, "out": tmp_path}
    result = tournaments.play("shortstack", bot("Waiter"), "bob", **how)
    assert "is not asked about every hand" in str(result)


def test_a_run_that_is_recorded_in_part_gives_every_hand_once(cash):
    how = {"hands": 60, "game_hands": 10}
    part, whole = cash("tag", "lag", record_first=2, **how), cash("tag", "lag", record=True, **how)
    with Store.open(part) as store:
        assert list(store.split_by_record(range(1, 5))) == [
            (range(1, 2), True),
            (range(2, 5), False),
        ]
    assert list(tournaments.hands(part)) == list(tournaments.hands(whole))
    assert tournaments.report(part).hands == 60
