import itertools

import numpy as np
import pytest

import tournaments
from evaluator import InputError
from evaluator.solvers.blueprint.tree import DEAL, DECISION
from harness.bot.modelling import narrow, rule_out
from tests.small_games import leduc
from tournaments.contests.luck.aivat.guesses import mean_over, mean_over_cards
from tournaments.contests.luck.aivat.scoring import action_term
from tournaments.running.notes import advice_on
from tournaments.running.spec import Spec

HOLES = [1 << card for card in range(6)]


def outcomes(game, chances, guess, known):
    """(chance, chips, score) for the other player, at every end of Leduc.

    `chances` has a strategy for each player. `guess(node, card, board)` is the baseline.
    """

    def walk(node, cards, board, chance, weights, terms_so_far):
        own, rival, children = cards[known], cards[1 - known], game.children(node)
        kind, actor = game.nodes["kind"][node], game.nodes["player"][node]
        if kind == DEAL:
            guesses = [guess(children[0], rival, card) for card in game.cards]
            mean = mean_over_cards(weights, HOLES, 63 & ~HOLES[rival], guesses)
            for card in set(game.cards) - set(cards):
                rule_out(left := weights.copy(), HOLES, HOLES[card])
                term = mean - guesses[card]
                yield from walk(children[0], cards, card, chance / 4, left, terms_so_far + term)
        elif kind == DECISION:
            mixes = np.array([game.look_up(chances[actor], node, it, board) for it in game.cards]).T
            guesses = [guess(child, rival, board) for child in children]
            for action, child in enumerate(children):
                narrowed, term = weights.copy(), 0
                if actor == known:
                    term = action_term(weights, mixes, guesses, action)
                    narrow(weights, mixes[action], narrowed)
                if then := chance * mixes[action, cards[actor]]:
                    yield from walk(child, cards, board, then, narrowed, terms_so_far + term)
        else:
            payoffs = [game.payoff(node, 1 - known, rival, it, board) for it in game.cards]
            yield chance, payoffs[own], mean_over(weights, payoffs) + terms_so_far

    for cards in itertools.permutations(game.cards, 2):
        rule_out(weights := np.ones(6), HOLES, HOLES[cards[1 - known]])
        yield from walk(0, cards, -1, 1 / 30, weights, 0.0)


@pytest.mark.parametrize("known", [0, 1])
def test_every_hand_of_leduc_scores_the_true_mean_whatever_the_baseline(known):
    game, draws = leduc(), np.random.default_rng(0)
    trained, poor = game.train(200, 2).average(), game.train(1, 1).average()
    chances, noise = [poor, poor], draws.normal(0, 5, (len(game.nodes), 6, 7))
    chances[known] = trained
    ends = outcomes(game, chances, lambda node, card, board: noise[node, card, board], known)
    chance, chips, scores = np.array(list(ends)).T
    assert chance.sum() == pytest.approx(1, abs=1e-6)
    assert chance @ scores == pytest.approx(chance @ chips, abs=1e-5)
    assert chance @ abs(scores - chips) > 1

    chance, chips, scores = np.array(list(outcomes(game, chances, lambda *_: 0, known))).T
    assert chance @ scores**2 < chance @ chips**2


SHORT = {"stack": "7bb", "blinds": "5/10", "seed": 1}


@pytest.mark.parametrize(
    ("rival", "game"),
    [
        ("lag", {}),
        ("random", {"ante": 7, "big_blind_ante": True}),
        ("station", {"duplicate": True}),
    ],
)
def test_in_holdem_it_agrees_with_a_long_run_and_is_worth_more_hands(rival, game, tmp_path):
    long = tournaments.cash("blueprint", rival, hands="400k", out=tmp_path / "a", **SHORT | game)
    few = tournaments.cash(
        "blueprint",
        rival,
        hands=3000,
        game_hands=15,
        adjust="aivat",
        out=tmp_path / "b",
        **SHORT | game,
    )
    one, other = long["blueprint"], few["blueprint"]
    errors = np.hypot(one.high - one.value, other.high - other.value) / 1.96
    assert abs(one.value - other.value) < 3.3 * errors
    assert few[rival].value == -other.value
    assert few.details["saving"] > long.details["saving"]


def test_pairings_without_the_blueprint_are_scored_as_by_full(tmp_path):
    def scores(adjust):
        run = tournaments.league(
            "blueprint",
            "tag",
            "lag",
            cash=True,
            hands=40,
            adjust=adjust,
            out=tmp_path / adjust,
            **SHORT,
        )
        return [str(row) for row in tournaments.outcomes(run)]

    assert sum(a == b for a, b in zip(scores("aivat"), scores("full"), strict=True)) == 1


@pytest.mark.parametrize("bots", [("tag", "lag"), ("blueprint", "tag", "lag")])
def test_it_is_refused_where_it_cannot_apply(bots):
    with pytest.raises(InputError, match="heads-up game against blueprint"):
        tournaments.cash(*bots, adjust="aivat")


def test_it_is_suggested_for_a_slow_bot_alone():
    def advice(pace, *bots, **options):
        return advice_on(Spec({"format": "cash", "bots": bots, **options}).format, pace)

    assert "--adjust aivat" in advice(10, "mine.py", "blueprint")[0]
    assert not advice(100_000, "mine.py", "blueprint")
    assert not advice(10, "mine.py", "tag")
    assert not advice(10, "mine.py", "blueprint", adjust="aivat")
