"""The bulk recorder against the one that takes a hand at a time."""

import gc
import weakref

import pytest

from evaluator.rules.hand import MAX_ACTIONS
from harness import Bot
from harness.histories import recorder
from harness.histories.recorder import Recorder, read_records
from tests.harness.seating import seat


class Stubborn(Bot):
    def act(self, spot):
        return spot.raise_to(spot.min_raise_to) if spot.hand_number % 3 == 1 else spot.call()


class Remarkable(Bot):
    def act(self, spot):
        if spot.hand_number % 7 == 2:
            raise ValueError("in its turn")
        return spot.call().with_note("hm") if spot.hand_number % 5 == 1 else spot.call()

    def hand_ended(self, result):
        if result.hand_number % 11 == 3:
            raise ValueError("after the hand")


def both_ways(*bots, **options):
    spec, lineup = seat(*bots, **options)
    singly, in_bulk = [], []
    with Recorder(lineup, lambda game, record: singly.append(record)):
        spec.format.play(lineup, 0, spec.format.games)
    with recorder.BulkRecorder(lineup, in_bulk.append):
        spec.format.play(lineup, 0, spec.format.games)
    return b"".join(singly), b"".join(in_bulk)


@pytest.mark.parametrize("room", [0, 2000, 1 << 20])
def test_the_records_are_the_same_however_short_the_tape(monkeypatch, room):
    monkeypatch.setattr(recorder, "_TAPE_BYTES", room)
    singly, in_bulk = both_ways("tag@6", "lag@6", format="mtt", games=3, seats=4)
    assert singly == in_bulk != b""


def test_notes_and_faults_stay_with_their_hands():
    singly, in_bulk = both_ways(Remarkable, "station", hands=100, game_hands=50, raw=True)
    assert singly == in_bulk
    assert all(text in in_bulk for text in (b"hm", b"in its turn", b"after the hand"))


def test_a_hand_that_outgrows_its_list_of_actions_is_whole():
    singly, in_bulk = both_ways(Stubborn, Stubborn, hands=10, game_hands=5, stack=4000, raw=True)
    assert singly == in_bulk
    assert max(len(hand.turns) for hand in read_records(in_bulk, "ab")) > MAX_ACTIONS


@pytest.mark.parametrize("kind", [Recorder, recorder.BulkRecorder])
def test_what_was_kept_is_freed_without_the_collector(kind):
    class Kept:
        def __call__(self, *_):
            pass

    (spec, lineup), alive = seat("tag", "lag", hands=10), weakref.ref(kept := Kept())
    gc.disable()
    try:
        with kind(lineup, kept):
            spec.format.play(lineup, 0, 1)
        del kept
        assert alive() is None
    finally:
        gc.enable()
