"""A BatchBot plays as its twin does one spot at a time."""

from pathlib import Path

import pytest

import tournaments
from tests.tournaments.contests.formats.playing import outcomes_of, played, spec_of
from tournaments.running.batches import Batch, play_batch, unpack
from tournaments.running.store import Store

BOTS = Path(__file__).with_name("in_flight_bots.py")

pytestmark = pytest.mark.filterwarnings("ignore::tournaments.FaultWarning")


def bot(name):
    return f"{BOTS}::{name}"


def in_lanes(format, *bots, **options):
    spec = spec_of(format, *bots, concurrency=5, **options)
    assert spec.traits.flight.in_step
    batch = Batch(0, 0, spec.format.games, (0,) * len(spec.entrants))
    done = play_batch(spec, spec.lineup(), batch)
    assert not done.first_faults
    return unpack(done.outcomes)


def stored(run):
    with Store.open(run) as store:
        return store.outcomes().tobytes()


CASH = {"hands": 240, "game_hands": 20}


@pytest.mark.parametrize(
    ("format", "rivals", "options"),
    [
        ("cash", ["tag", bot("Dice"), bot("Learner"), "bob"], CASH),
        ("cash", ["tag"], CASH | {"duplicate": True}),
        ("match", [bot("Dice")], {"games": 12, "stack": 30}),
        ("mtt", ["tag@6", "bob@4", bot("Dice")], {"games": 7, "seats": 4}),
    ],
)
@pytest.mark.parametrize(
    ("batched", "twin"),
    [("Numbers", "NumbersTwin"), ("Spots", "SpotsTwin"), ("Chances", "Chances")],
)
def test_lanes_give_the_outcomes_of_one_at_a_time(format, rivals, options, batched, twin):
    alone = outcomes_of(format, bot(twin), *rivals, **options)
    assert in_lanes(format, bot(batched), *rivals, **options).tobytes() == alone.tobytes()


def test_one_call_decides_for_every_game_in_flight(capsys):
    played("cash", bot("Sizes"), "station", hands=600, game_hands=2)
    assert capsys.readouterr().out.split()[1::2] == ["256"] * 8 + ["44"] * 8


def test_chances_count_as_declared_mixes():
    full, cards = (
        in_lanes("cash", bot("Chances"), "tag", adjust=it, **CASH) for it in ("full", "cards")
    )
    assert (full["won"] == cards["won"]).all()
    assert (full["adjusted"] != cards["adjusted"]).any()


@pytest.mark.parametrize(
    ("flaw", "faults"),
    # Against a station it has a free check at 3.5 decisions a hand. At any other fault it folds.
    [("NaN", 840), ("masked action", 840), ("wrong shape", 600), ("ZeroDivisionError", 600)],
)
def test_a_bad_answer_is_a_fault_of_those_decisions(flaw, faults):
    result = played("cash", f"x={bot('Flawed')}('{flaw}')", "station", **CASH)
    assert result.hands == 240
    assert result["x"].details["fault_kinds"] == {flaw: faults}


def test_a_policy_that_depends_on_its_batch_repeats_and_replays(tmp_path):
    bots, how = (bot("Crowded"), "tag"), {"game_hands": 10, "seed": 1, "concurrency": 4}
    one = tournaments.cash(*bots, hands=400, workers=1, out=tmp_path / "one", **how)
    two = tournaments.cash(*bots, hands=170, workers=2, out=tmp_path / "two", record=True, **how)
    tournaments.resume(two, hands=400, workers=2)
    assert stored(one) == stored(two)
    assert list(tournaments.hands(one, "6,21-22")) == list(tournaments.hands(two, "6,21-22"))
    replayed, recorded = (tournaments.report(it).breakdowns["tag"].overall for it in (one, two))
    assert vars(replayed) == pytest.approx(vars(recorded))
    assert tournaments.debug(one, 6)


@pytest.mark.parametrize("name", ["Chances", "Spots"])
def test_isolated_it_plays_the_same(tmp_path, name):
    bots, how = (f"{bot(name)}@2", "tag"), {"duplicate": True, **CASH}
    run = tournaments.cash(*bots, seed=1, workers=1, isolate=True, out=tmp_path / "run", **how)
    assert stored(run) == outcomes_of("cash", *bots, **how).tobytes()


def test_isolated_its_faults_keep_their_kind(tmp_path):
    how = {"workers": 1, "isolate": True, "out": tmp_path / "run", **CASH}
    result = tournaments.cash(f"x={bot('Flawed')}('NaN')", "station", **how)
    assert result["x"].details["fault_kinds"] == {"NaN": 840}


def test_a_rival_that_crashes_sits_out_as_it_does_one_at_a_time(tmp_path):
    how = {"seed": 1, "workers": 1, "strikes": 1, **CASH}
    runs = [
        tournaments.cash(bot(it), f"x={bot('Crasher')}", out=tmp_path / it, **how)
        for it in ("Numbers", "NumbersTwin")
    ]
    assert runs[0]["x"].sat_out
    assert "x sat out after it hung or crashed once." in runs[0].notes
    assert stored(runs[0]) == stored(runs[1])


def test_check_takes_it():
    check = tournaments.check(bot("Chances"), hands=5)
    assert (check.complete, check.repeats.same, check.faults) == (True, True, [])
