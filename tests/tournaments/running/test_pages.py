"""Pages give back the records that they were given."""

import zlib

import pytest

from harness.histories.recorder import Recorder, read_records
from tests.harness.histories.test_tape import Remarkable, Stubborn
from tests.harness.seating import seat
from tournaments.running import pages
from tournaments.running.batches import Batch, play_part

GAMES = [
    (("tag@6", "lag@6"), {"format": "mtt", "games": 4, "seats": 4}),
    ((Remarkable, "station"), {"hands": 300, "game_hands": 50, "raw": True}),
    ((Stubborn, Stubborn), {"hands": 30, "game_hands": 5, "stack": 4000, "raw": True}),
]


@pytest.mark.parametrize("watch", [None, lambda record: True])
@pytest.mark.parametrize(("bots", "options"), GAMES)
def test_pages_hold_every_record_and_say_which_games(monkeypatch, bots, options, watch):
    monkeypatch.setattr(pages, "_PAGE_BYTES", 5000)
    monkeypatch.setattr("harness.histories.recorder._TAPE_BYTES", 5000)
    (spec, lineup), records = seat(*bots, **options), []
    with Recorder(lineup, lambda _, record: records.append(record)):
        spec.format.play(lineup, 0, spec.format.games)
    batch = Batch(0, 0, spec.format.games, (0, 0))
    made = play_part(spec, lineup, batch, True, watch).pages
    assert len(made) > 5
    assert b"".join(pages.unpacked(it.records) for it in made) == b"".join(records)
    for first, last, packed in made[:-1]:
        games = [hand.game for hand in read_records(pages.unpacked(packed), "?" * 12)]
        assert (first, last) == (games[0], games[-1])


def test_a_damaged_page_is_noticed():
    spec, lineup = seat("tag", "lag", hands=4000)
    page = bytearray(play_part(spec, lineup, Batch(0, 0, 4, (0, 0)), True).pages[0].records)
    page[len(page) // 2] ^= 1
    with pytest.raises(zlib.error):
        pages.unpacked(bytes(page))
