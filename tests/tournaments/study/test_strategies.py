import json

import numpy as np
import pytest

import tournaments
from bots import Blueprint, Tag
from evaluator import CLASS_NAMES, InputError
from harness import RAISE
from harness.testing import make_spot

BOTS = """
from harness import RAISE, Bot, PushFoldBot


class Declared(Bot):
    def act(self, spot):
        chance = spot.hole[0] // 4 / 20 + spot.hole[1] // 4 / 40 if spot.pot < 5 else 0.25
        return spot.mix([spot.raise_to(3 * spot.high_bet), spot.fold()], [chance, 1 - chance])


class Moody(Bot):
    '''Draws a mood for the hand, and raises at every turn or at none.'''

    def on_hand_start(self, view):
        self.wild = None

    def act(self, spot):
        self.wild = spot.random() < 0.3 if self.wild is None else self.wild
        return spot.raise_to(3 * spot.high_bet) if self.wild else spot.call()


class Counting(Bot):
    seen: int = 0

    def on_action_seen(self, view, turn):
        self.seen += 1 + 10 * len(view.board)

    def act(self, spot):
        return spot.raise_to(100 + self.seen)


class Half(PushFoldBot):
    def shove_chance(self, spot):
        return 0.75 if spot.facing_shove else 0.5


class Prized(Bot):
    def act(self, spot):
        return spot.raise_to(spot.stack * spot.payouts[0])


class Sizes(Bot):
    def act(self, spot):
        return spot.raise_to(10 + 20 * spot.random())


class Broken(Bot):
    def act(self, spot):
        return spot.call() if spot.hand_class else 1 / 0


class Hanging(Counting):
    def on_action_seen(self, view, turn):
        while True:
            pass


class Waiting(Bot):
    async def act(self, spot):
        return spot.call()
"""


@pytest.fixture(autouse=True)
def _in_a_folder_of_bots(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "some.py").write_text(BOTS)


def hole_of(name):
    return f"{name[0]}s{name[1]}{'s' if name.endswith('s') else 'h'}"


@pytest.mark.parametrize(
    ("seats", "after", "who"),
    [(6, "", "UTG of 6"), (9, "fold, raise 6", "UTG+2 of 9"), (3, "call", "The small blind of 3")],
)
def test_a_bots_grid_is_what_it_does_with_each_hand(seats, after, who):
    grids = tournaments.strategy(bot="tag", seats=seats, after=after)
    assert grids.title.startswith(f"tag: {who} players")
    assert (grids.samples, grids.notes) == (0, [])
    for place, name in enumerate(CLASS_NAMES):
        action = Tag().act(make_spot(hole_of(name), actions=after, players=seats))
        words = f"raise to {action.amount}" if action.kind == RAISE else action.kind.name.lower()
        assert grids.actions[words][place] == pytest.approx(1)


def test_one_hand_has_the_chances_that_blueprint_declares():
    declared = Blueprint().act(make_spot("Ah5d", actions="raise 6")).choices
    shown = tournaments.strategy(after="raise 6", hole="Ah5d")
    assert sorted(shown.shares.values()) == pytest.approx(sorted(it for _, it in declared))


def test_the_grid_gives_mixed_hands_in_figures_and_a_hole_needs_no_grid(railbird):
    grid = railbird("strategy", "--bot", "some.py::Declared").stdout
    assert all(cell in grid for cell in ("AA 90", "AA 10", "88 45"))
    assert "*" not in grid
    one = "strategy", "--bot", "some.py::Declared", "--seats", 6, "--hole", "AhAd"
    assert railbird(*one).stdout.splitlines()[1:] == ["Fold 10.0%", "Raise to 6 90.0%"]
    shares = json.loads(railbird(*one, "--json").stdout)["shares"]
    assert shares == pytest.approx({"fold": 0.1, "raise to 6": 0.9})


@pytest.mark.parametrize("size", [6, 7])
def test_its_own_raise_narrows_its_range_though_it_never_uses_that_size(size):
    grids = tournaments.strategy(bot="some.py::Declared", after=f"raise {size}, raise 20")
    assert (grids.reach[0], grids.reach[-1]) == pytest.approx((0.9, 0))
    assert grids.shares["raise to 60"] == pytest.approx(0.25)


def test_what_a_bot_draws_is_estimated_and_holds_through_the_hand():
    first = tournaments.strategy(bot="some.py::Moody", hole="AhKd")
    assert first.shares["raise to 6"] == pytest.approx(0.3, abs=0.045)
    assert (first.samples, "estimates" in first.notes[0]) == (1000, True)
    later = tournaments.strategy(bot="some.py::Moody", hole="AhKd", after="raise 6, raise 20")
    assert later.shares == {"raise to 60": pytest.approx(1)}


def test_a_push_fold_bots_one_draw_holds_too():
    assert tournaments.strategy(bot="some.py::Half").shares["all-in"] == pytest.approx(0.5)
    line = {"after": "call, check, check, all-in", "board": "Ks7d2c", "hole": "AhKd"}
    called = tournaments.strategy(bot="some.py::Half", **line).shares["call"]
    assert called == pytest.approx((0.75 - 0.5) / 0.5, abs=0.01)


def test_each_question_is_for_a_fresh_bot_that_hears_each_turn_before_the_next_card():
    line = {"after": "call, check, check", "board": "Ks7d2c"}
    grids = tournaments.strategy(bot="some.py::Counting", **line)
    assert grids.shares == {"bet 133": pytest.approx(1)}
    assert "never plays any hand this way" in grids.notes[0]


def test_stacks_are_in_order_of_action_and_payouts_make_a_tournament():
    table = {"stacks": "100,400,200,200", "payouts": "70/30", "after": "fold", "hole": "AhKd"}
    assert list(tournaments.strategy(bot="some.py::Prized", **table).shares) == ["raise to 280"]


def test_many_sizes_are_shown_together():
    shares = tournaments.strategy(bot="some.py::Sizes").shares
    assert shares == {"raise to between 10 and 29": pytest.approx(1)}


def test_a_guest_is_asked_as_any_bot_is(tmp_path):
    (tmp_path / "house.py").write_text(
        "def decide(state):\n"
        "    first, second = state['your_cards']\n"
        "    return {'action': 'all_in' if first[0] == second[0] else 'fold'}\n"
    )
    assert tournaments.strategy(bot="house.py", seats=6).shares["all-in"] == pytest.approx(1 / 17)


def test_a_fault_counts_as_in_a_game_and_is_named():
    grids = tournaments.strategy(bot="some.py::Broken")
    assert np.flatnonzero(grids.actions["fold"]).tolist() == [0]
    assert "ZeroDivisionError" in grids.notes[0]


def test_a_fuller_table_gets_a_bot_that_is_made_for_it():
    assert tournaments.strategy(seats=6, hole="AhKd", samples=2).title.startswith("regular: ")
    assert "plays as tag" in tournaments.strategy(bot="blueprint", seats=6).notes[0]


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"bot": "some.py::Hanging", "after": "call", "time_limit": 0.2}, "took more than"),
        ({"bot": "some.py::Waiting"}, "--samples"),
        ({"bot": "tag", "file": "mine.npz"}, "not both"),
        ({"hole": "Ah"}, "two cards"),
        ({"hole": "KsKd", "after": "call, check", "board": "Ks7d2c"}, "not on the board"),
        ({"seats": 11}, "at most 10"),
        ({"seats": 3, "stacks": "10,20"}, "2 amounts"),
        ({"samples": "1m"}, "samples must be at most"),
        ({"stack": 1}, "over by then"),
    ],
)
def test_what_cannot_be_asked_is_refused(given, words):
    with pytest.raises(InputError, match=words):
        tournaments.strategy(**given)
