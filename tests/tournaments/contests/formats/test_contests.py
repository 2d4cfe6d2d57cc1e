"""A kind of contest plays the same game alone, in a league and in a comparison."""

import itertools

import numpy as np
import pytest

from tests.tournaments.contests.formats.playing import outcomes_of, spec_of
from tournaments.contests.formats import from_columns


@pytest.mark.parametrize(
    ("bots", "options"),
    [
        (["tag", "lag", "random"], {"duplicate": True}),
        (["tag", "blueprint", "lag"], {"adjust": "aivat"}),
    ],
)
def test_each_game_of_a_cash_league_is_the_one_that_its_two_would_play_alone(bots, options):
    game = {"game_hands": 10, "hands": 200} | options
    league = outcomes_of("league", *bots, **game)
    for turn, pair in enumerate(itertools.combinations(bots, 2)):
        adjust = {} if "blueprint" in pair else {"adjust": None}
        alone = outcomes_of("cash", *pair, **game | adjust | {"hands": 600})[turn::3]
        assert league["raw"][turn::3].tolist() == (50 * alone["won"][:, 0]).tolist()
        if "blueprint" in pair or "adjust" not in options:
            lead = alone["adjusted"][:, 0] - alone["adjusted"][:, 1]
            assert league["score"][turn::3] == pytest.approx(25 * lead)


def test_a_tournament_may_end_with_its_first_entry_and_have_a_smaller_field():
    def tournaments(size):
        return spec_of("mtt", "tag", f"bob@{size - 1}", games=8, seats=3, payouts=[1])

    spec = tournaments(7)
    fields = np.array([[0, 1, 2, 3, 4, 5, 6], [0, 1, 2, 3, -1, -1, -1]])
    turns = np.arange(8)[:, None] % 2
    places, ends = spec.format.contest.play(spec.lineup(), 0, fields, turns, 1)
    rounds = np.zeros(8)
    for turn, whole in enumerate((spec, tournaments(4))):
        played_out = whole.format.play(whole.lineup(), 0, 8)[turn::2]
        assert places[turn::2, 0, 0].tolist() == played_out["place"][:, 0].tolist()
        rounds[turn::2] = played_out["rounds"]
    assert (ends["rounds"][:, 0] < rounds).tolist() == (places[:, 0, 0] > 2).tolist()


def test_outcomes_keep_the_order_types_and_shapes_of_their_columns():
    made = from_columns({"won": np.array([[1.5, 2], [3, 4]]), "hands": np.uint32([7, 8])})
    rows = np.array([((1.5, 2), 7), ((3, 4), 8)], [("won", "f8", (2,)), ("hands", "u4")])
    assert (made.dtype, made.tobytes()) == (rows.dtype, rows.tobytes())
