import math

import numpy as np
import pytest

from bots import Chen, Shark, System, Tag
from bots._prizes import bubble_factor
from bots.chen import chen_score
from evaluator.solvers import solve_icm
from harness import CALL, CHECK, FOLD, RAISE, HandResult
from harness.bot.spot import HandState, record_of, view_of
from harness.testing import make_spot
from tournaments.running.spec import Spec


@pytest.mark.parametrize(
    ("hand", "score"),
    [("AA", 20), ("AKs", 12), ("AKo", 10), ("TT", 10), ("75s", 6), ("22", 5), ("72o", -1)],
)
def test_chen_scores(hand, score):
    assert chen_score(hand) == score


def test_chen_needs_more_points_from_an_early_seat():
    assert Chen().act(make_spot("7h5h")).kind == RAISE
    assert Chen().act(make_spot("7h5h", players=9)).kind == FOLD


def test_the_key_number():
    spot = make_spot("AhAd", actions="call", players=9, stack=6000, blinds="100/200", ante=25)
    assert System().key_number(spot) == pytest.approx(6000 / (300 + 9 * 25) * 7 * 2)


@pytest.mark.parametrize(
    ("hole", "key"), [("KhKd", 400), ("AhKd", 200), ("KhQd", 150), ("5h4h", 100), ("7h2d", 20)]
)
def test_the_system_shoves_a_hand_only_under_its_key_number(hole, key):
    under, at = (System().act(make_spot(hole, stack=3 * key - less)) for less in (1, 0))
    assert (under.kind, under.amount, at.kind) == (RAISE, 3 * key - 1, FOLD)


def test_after_a_raise_the_system_plays_only_the_very_best():
    kinds = [System().act(make_spot(it, actions="raise 6")).kind for it in ("AhKh", "AhKd", "QhQd")]
    assert kinds == [RAISE, FOLD, FOLD]


def test_tag_heeds_position_and_moves_in_when_short():
    assert Tag().act(make_spot("Kh9d", players=9)).kind == FOLD
    assert Tag().act(make_spot("Kh9d", players=3)).amount == 5
    assert Tag().act(make_spot("Kh9d", players=3, stack=20)).amount == 20


def test_tag_draws_only_at_a_price():
    def facing(bet):
        return Tag(bluff_raises=0).act(make_spot("5h4h", "KhJh9c", f"raise 6, call / bet {bet}"))

    assert (facing(6).kind, facing(60).kind) == (CALL, FOLD)


def test_the_styles_run_from_tight_to_loose():
    names = ["rock", "tag", "lag", "maniac"]
    spec = Spec({"format": "cash", "bots": names, "styles": True, "seed": 1})
    lineup = spec.lineup()
    spec.format.play(lineup, 0, 3)
    hands, played, raised, *_ = lineup.take_styles().T
    assert (np.diff(played / hands) > 0.05).all()
    assert (np.diff(raised / hands) > 0.05).all()


@pytest.mark.parametrize(
    ("winner", "loser", "games"),
    [
        ("tag", "random", 200),
        ("tag", "station", 200),
        ("tag", "maniac", 4000),
        ("shark", "tag", 400),
        ("shark", "maniac", 600),
    ],
)
def test_the_better_bot_wins_its_freezeouts(winner, loser, games):
    spec = Spec({"format": "match", "bots": [winner, loser], "seed": 1})
    wins = np.mean(spec.format.play(spec.lineup(), 0, games)["winner"] == 0)
    assert wins > 0.5 + 1.96 * math.sqrt(0.25 / games)


def shark_after(opponent, hands=40):
    """A shark in seat 0 that has watched seat 1 answer each of its own bets in this way."""
    shark = Shark()
    for hand in range(hands):
        state = HandState([200, 200], button=hand % 2, seed=hand)
        while not state.over:
            spot = state.spot
            own = spot.call() if spot.raises or not spot.street else spot.raise_pot(0.5)
            state.apply(opponent(spot) if spot.seat else own)
        table = record_of(state)
        table.seat, table.shown[:4] = 0, table.hole[:2].ravel()
        shark.hand_ended(HandResult._of(view_of(state)._public, spot._extras))
    return shark


def test_the_shark_calls_a_shover_wider_than_a_stranger():
    shark = shark_after(lambda spot: spot.all_in())
    assert shark.act(make_spot("Kh9d", actions="all in")).kind == CALL
    assert Shark().act(make_spot("Kh9d", actions="all in")).kind == FOLD
    another = make_spot("Kh9d", actions="all in", stacks=[200, 0, 200])
    assert shark.act(another).kind == FOLD


def test_the_shark_bluffs_a_folder_and_not_a_station():
    spot = make_spot("4h3d", "KsJc9d8s2c")
    assert shark_after(lambda spot: spot.call()).act(spot).kind == CHECK
    folds = shark_after(lambda spot: spot.fold() if spot.street == 3 else spot.call())
    assert folds.act(spot).kind == RAISE


def test_the_shark_folds_on_the_bubble_what_it_calls_for_chips():
    table = {
        "actions": "fold, fold, all in",
        "stacks": [3000, 2900, 150, 3000],
        "blinds": "150/300",
    }
    assert Shark().act(make_spot("AhJd", **table, payouts=[1])).kind == CALL
    bubble = make_spot("AhJd", **table, payouts=[50, 30, 20])
    assert Shark().act(bubble).kind == FOLD
    prizes = [0.5, 0.3, 0.2]
    now = solve_icm([3000, 2900, 150, 3000], prizes).equities[1]
    won = solve_icm([100, 5800, 150, 3000], prizes).equities[1]
    assert bubble_factor(bubble) == pytest.approx(now / (won - now))
