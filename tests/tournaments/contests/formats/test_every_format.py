"""What the formats do alike."""

import pytest

from tests.tournaments.contests.formats.playing import played, spec_of


@pytest.mark.parametrize(
    ("format", "options"),
    [
        ("match", {}),
        ("league", {}),
        ("bracket", {}),
        ("compare", {}),
        ("mtt", {"blinds": "1/2"}),
        ("field", {"blinds": "1/2", "sizes": [3]}),
    ],
)
def test_a_note_says_why_push_fold_bots_have_no_prediction(format, options):
    result = played(format, "alice", "bob", stack=40, games=4, max_hands=5, predict=True, **options)
    assert all(row.predicted is None for row in result.standings)
    why = "There is no prediction for alice against bob. The cap of 5 hands matters"
    assert sum(note.startswith(why) for note in result.notes) == 1


def test_a_bot_that_plays_after_the_flop_needs_no_such_note():
    result = played("league", "alice", "bob", "station", stack=20, games=2, predict=True)
    assert not result.notes


@pytest.mark.parametrize("format", ["cash", "league", "compare"])
def test_the_saving_is_over_plain_hands_and_so_counts_duplicate(format):
    bots = "bob", "shover('22+,A2+,K2+,Q2+,J2+,T2+,92+,82+')"  # alike, so that much cancels
    options = {"stack": 20, "hands": 40_000, "game_hands": 20, "raw": True}

    def bob(duplicate):
        spec = spec_of(format, *bots, duplicate=duplicate, **options)
        totals = spec.format.tally(spec.format.play(spec.lineup(), 0, spec.format.games))
        return spec.format.standings(totals, {}, False)[0]

    plain, duplicate = bob(False), bob(True)
    narrower = ((plain.high - plain.low) / (duplicate.high - duplicate.low)) ** 2
    assert narrower > 1.5
    assert duplicate.details["saving"] == pytest.approx(narrower, rel=0.2)


def test_tournament_bots_with_equal_win_rates_are_ordered_by_mean_finish():
    rows = played("mtt", *["bob"] * 4, "folder", games=1).standings
    assert [row.value for row in rows] == [1, 0, 0, 0, 0]
    assert rows[1].bot == "folder"  # it outlasts those who lose the first all-in
