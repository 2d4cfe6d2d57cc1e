import json

import pytest

from evaluator.errors import InputError
from evaluator.solvers import solve_shortstack
from harness import Bot, compiled
from tournaments.predicting import formats
from tournaments.running.notes import notes_on
from tournaments.running.spec import Spec

MIXED = 'raiser(raise_call="22+,A8o+,A2s+,KT+", raise_fold="45s-QJs,68s-QTs,89o-QJo,T8o-QTo")'
REPLY = 'reshover(against_call="22+,A8o+,A2s+,KT+", against_fold="45s-QJs,68s-QTs,89o-QJo,T8o-QTo")'


def play(*bots, hands=20_000, **options):
    """(the cutoff's and the button's standings, the notes as one text)."""
    spec = Spec.read("shortstack", bots=bots or None, hands=hands, seed=0, **options)
    game, lineup = spec.format, spec.lineup()
    totals, predictions = game.tally(game.play(lineup, 0, game.games)), formats.predict(game)
    assert not lineup.first_faults
    return game.standings(totals, predictions, False), " ".join(notes_on(game, totals, predictions))


@pytest.mark.parametrize(
    ("bots", "cutoff"),
    [
        ((), 0.423465),
        ((MIXED, REPLY), 0.315242),
        (('raiser(raise_call="random")', 'reshover(against_call="random")'), -0.554432),
        (('raiser(raise_fold="random")', "bob"), -3),
        (('raiser(against="none")', "folder"), 1.5),
        (("folder", "folder"), 0),
    ],
)
def test_the_engine_pays_the_known_answers(bots, cutoff):
    rows, notes = play(*bots, hands=1_000_000)
    assert [row.predicted for row in rows] == pytest.approx(
        [100 * cutoff, 150 - 100 * cutoff], abs=1e-4
    )
    assert sum(row.value for row in rows) == pytest.approx(150)
    assert rows[0].value == pytest.approx(rows[0].predicted) or abs(rows[0].errors_away) < 4
    assert not notes


@pytest.mark.parametrize("big_blind_ante", [False, True])
def test_antes_and_other_sizes_are_predicted_and_the_bots_adapt(big_blind_ante):
    game = {"blinds": "2/4", "ante": 2, "stack": 41, "raise_to": 9}
    (cutoff, button), _ = play(hands=1_000_000, big_blind_ante=big_blind_ante, **game)
    assert max(abs(cutoff.errors_away), abs(button.errors_away)) < 4
    own, dead = (0, 8) if big_blind_ante else (2, 14)
    value = solve_shortstack((41 - own) / 4, 9 / 4, dead / 4).value - own / 4
    assert cutoff.predicted == pytest.approx(100 * value)


def test_the_odd_chip_of_a_split_pot_is_predicted():
    # Without the chip, two random hands would share the dead money evenly: 75 bb/100 each.
    game = {"blinds": "1/2", "stack": 5, "raise_to": 4, "hands": 6_000_000}
    (cutoff, _), _ = play('raiser(raise_call="random")', "bob", **game)
    assert abs(cutoff.errors_away) < 4 < abs(cutoff.value - 75) / (cutoff.high - cutoff.low) * 3.92


class Opener(Bot):
    size: float = 3.0

    def act(self, spot):
        if spot.raises:
            return spot.mix([spot.call(), spot.fold()], [0.75, 0.25])
        return (
            spot.raise_to(self.size * spot.big_blind) if spot.preflop_equity > 0.6 else spot.fold()
        )


class Flatter(Bot):
    def act(self, spot):
        return spot.call() if spot.hand_class == 0 else spot.fold()


class Tilts(Bot):
    """Keeps to the tree only until it has seen some hands end."""

    hands: int = 0
    shoves: bool = False

    def hand_ended(self, result):
        self.hands += 1

    def act(self, spot):
        if self.hands < 500:
            return spot.fold()
        return spot.all_in() if self.shoves else spot.call()


class Coin(Bot):
    def act(self, spot):
        return spot.all_in() if spot.random() < 0.5 else spot.fold()


class Spades(Bot):
    def act(self, spot):
        return spot.all_in() if max(spot.hole) == 51 else spot.fold()


def test_a_users_bot_that_keeps_to_the_tree_is_predicted():
    (cutoff, _), notes = play(Opener(), 'shover(range="30%")', hands=200_000)
    assert abs(cutoff.errors_away) < 4
    assert not notes


@pytest.mark.parametrize(
    ("bots", "why"),
    [
        ((Opener(size=2.5), "reshover"), "may raise to 50, where the game's tree has only fold or"),
        (("bob", "reshover"), "shoves first in"),
        (("raiser", Flatter()), "With AA, Flatter may call"),
        (("raiser", Tilts()), "left the game's tree"),
        (("raiser", Tilts(shoves=True)), "as it did when asked"),
        (("raiser", Coin()), "spot.mix"),
        (("raiser", Spades()), "in two ways"),
    ],
)
def test_anything_else_voids_the_prediction_and_says_why(bots, why):
    rows, notes = play(*bots, hands=2000)
    assert [row.predicted for row in rows] == [None, None]
    assert why in notes


def test_a_compiled_buttons_error_is_its_fault():
    @compiled
    class Broken(Bot):
        def act(self, spot):
            raise ValueError("broken")

    spec = Spec.read("shortstack", bots=["raiser", Broken()], hands=100)
    lineup = spec.lineup()
    spec.format.play(lineup, 0, 1)
    assert [(fault.bot, fault.message) for fault in lineup.first_faults] == [(1, "broken")]


@pytest.mark.parametrize(
    ("options", "field"),
    [
        ({"bots": ["raiser"]}, "bots"),
        ({"bots": ["raiser@2"]}, "bots"),
        ({"stack": 20}, "stack"),
        ({"raise_to": "1.5bb"}, "raise_to"),
        ({"blinds": "0/0", "ante": 1, "stack": 40, "raise_to": 6}, "blinds"),
    ],
)
def test_a_bad_game_is_refused_by_its_field(options, field):
    with pytest.raises(InputError, match=f"^{field}"):
        Spec.read("shortstack", **options)


def test_the_preset_runs_and_extends_from_the_command_line(railbird):
    railbird("run", "shortstack", "--hands", "10k", "--workers", 1, "--out", "game")
    result = json.loads(railbird("resume", "game", "--hands", "20k", "--json").stdout)
    rows = {row["bot"]: row for row in result["standings"]}
    assert (result["hands"], set(rows)) == (20_000, {"raiser", "reshover"})
    assert rows["raiser"]["metric"] == "bb_per_100"
    assert rows["raiser"]["predicted"] == pytest.approx(42.3465, abs=1e-4)
