import ast
import shlex
from pathlib import Path

import numpy as np
import pytest

import harness
import tournaments
from bots import Stranger, stranger
from harness import FOLD, PREFLOP, RAISE, Bot, HandResult, HandState, compiled
from harness.bot.spot import view_of
from harness.testing import make_spot


@compiled
class Blind(Bot):
    """Never looks at its cards: min-raises, shoves once the pot is big, and bets after the flop."""

    def act(self, spot):
        if spot.street != PREFLOP:
            return spot.fold() if spot.to_call else spot.raise_pot(0.4)
        if 3 * spot.to_call > spot.stack:
            return spot.fold()
        big = spot.pot >= 14 * spot.big_blind
        return spot.all_in() if big else spot.raise_to(spot.min_raise_to)


def styled(seed):
    (bot := Stranger()).act(make_spot("AhKd", seed=seed))
    return bot


def chance_of(kind, action):
    return sum(chance for it, chance in action.choices or [(action, 1)] if it.kind == kind)


def test_a_style_lasts_a_game_and_each_trait_has_its_listed_quartiles():
    before = (bot := styled(1)).style.copy()
    bot.act(make_spot("7h2d", seed=2))
    assert (bot.style == before).all()
    styles = np.array([styled(seed).style for seed in range(2000)])
    ends = np.sort(stranger.FAMILY, axis=1).T
    for quarters, value in enumerate(ends):  # four standard errors are 0.045
        assert ((styles < value).mean(axis=0) <= quarters / 4 + 0.045).all()
        assert ((styles <= value).mean(axis=0) >= quarters / 4 - 0.045).all()


def test_its_games_range_from_tight_to_loose(tmp_path):
    run = tournaments.cash("stranger@6", hands=4000, game_hands=100, seed=1, out=tmp_path).run
    played = np.zeros((40, 6))
    for hand in tournaments.hands(run):
        entered = {it.seat for it in hand.turns if it.street == PREFLOP and it.amount}
        played[hand.game, [hand.seats[seat].id for seat in entered]] += 1
    tight, loose = np.percentile(played, (10, 90))
    assert tight < 15
    assert loose > 45


def test_a_bot_that_never_looks_at_its_cards_beats_five_tag_and_loses_to_five_strangers(tmp_path):
    def among(field):
        table = Blind(), (field, 5)
        return tournaments.cash(*table, hands=40_000, seed=1, out=tmp_path / field)["Blind"]

    assert among("stranger").high < 0 < among("tag").low


@pytest.mark.parametrize(
    "spot",
    [
        {"hole": "AhAd", "actions": "raise 6, all in", "players": 10},
        {"hole": "7h2d", "actions": "raise 190, all in"},
        {
            "hole": "7h2d",
            "board": "AsKsQsJsTs",
            "actions": "call, check" + ", check" * 4 + ", all in",
        },
        {"hole": "KhKd", "board": "Ks9s8s", "actions": "call, check, bet 1bb"},
    ],
)
def test_no_style_folds_aces_the_nuts_or_at_a_tiny_price(spot):
    assert not any(chance_of(FOLD, styled(seed).act(make_spot(**spot))) for seed in range(300))


def test_every_style_moves_in_with_a_good_hand_when_short():
    spot = make_spot("AhJh", players=9, stack=12)
    assert {styled(seed).act(spot) for seed in range(300)} == {spot.all_in()}


def test_half_of_the_styles_learn_to_play_back_at_a_raiser():
    state = HandState([200, 200])
    state.apply(state.spot.raise_to(6))
    facing = make_spot("Kh9d", actions="raise 6")
    state.apply(state.spot.fold())
    ended = HandResult._of(view_of(state)._public, facing._extras)
    changed = []
    for bot in map(styled, range(300)):
        before = bot.act(facing).kind
        for _ in range(100):
            bot.hand_ended(ended)
        if (after := bot.act(facing).kind) != before:
            assert (before == FOLD or after == RAISE, bot.style[stranger.ADAPTS] > 0) == (
                True,
                True,
            )
            changed.append(bot)
    assert len(changed) > 10


def test_it_uses_only_public_names_and_arithmetic_that_every_machine_does_alike():
    nodes = list(ast.walk(ast.parse(Path(stranger.__file__).read_text())))
    assert not any(isinstance(it, ast.Pow) for it in nodes)
    imported = {
        name.name
        for it in nodes
        if isinstance(it, ast.Import | ast.ImportFrom)
        for name in it.names
    }
    assert imported <= {"numpy", *harness.__all__}
    used = {
        it.attr
        for it in nodes
        if getattr(getattr(it, "value", None), "id", "") == "np" and isinstance(it, ast.Attribute)
    }
    assert used == {"array", "zeros", "full"}


@pytest.mark.slow
def test_a_short_runs_interval_counts_the_luck_of_the_styles(tmp_path):
    def against_it(seed, hands):
        options = {"hands": hands, "seed": seed, "workers": 1, "out": tmp_path / str(seed)}
        return tournaments.cash("raiser", "stranger", **options)["raiser"]

    truth = against_it(0, 2_000_000).value
    rows = [against_it(seed, 3000) for seed in range(1, 41)]
    assert sum(row.low < truth < row.high for row in rows) >= 34


@pytest.mark.parametrize("flags", [(), ("--push-fold",)])
def test_a_new_bot_is_pointed_at_stranger_and_regular(railbird, flags):
    commands = [
        it.partition("railbird ")[2]
        for it in railbird("new", "my bot.py", *flags).stdout.splitlines()[1:]
    ]
    assert [shlex.split(it)[2] for it in commands] == ["stranger@5", "regular@5"]
    assert railbird(*shlex.split(commands[0]), "--hands", 100, "--workers", 1).returncode == 0
