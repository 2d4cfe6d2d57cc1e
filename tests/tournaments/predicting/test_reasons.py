"""A run of push/fold bots that has no prediction says why."""

import pytest

import tournaments
from bots.bob import Bob


class Listener(Bob):
    def hand_ended(self, result):
        pass


@pytest.mark.parametrize(
    ("format", "bots", "options", "why"),
    [
        ("mtt", ["bob@3", "caller"], {}, "only with two or three entries at one table"),
        ("mtt", ["bob@2", "caller"], {"seats": 2}, "only with two or three entries at one table"),
        ("mtt", ["bob@2", "caller"], {}, "only at fixed blinds"),
        ("cash", ["bob@3", "caller"], {}, "at two or three seats"),
        ("compare", ["bob", "caller"], {"mtt": True}, "Only heads-up games"),
        ("match", ["bob", Listener], {}, "Listener has its own act or hand_ended"),
    ],
)
def test_the_note_says_why_and_is_stored(format, bots, options, why, tmp_path):
    length = {"hands" if format == "cash" else "games": 10}
    result = tournaments.play(format, *bots, out=tmp_path / "run", workers=1, **options, **length)
    for seen in result, tournaments.report(result).result:
        assert all(row.predicted is None for row in seen)
        (note,) = (it for it in seen.notes if it.startswith("There is no prediction"))
        assert why in note
