import numpy as np
import pytest

from evaluator.cards import parse_class
from evaluator.errors import InputError
from evaluator.solvers import Hands, read_hands, solve_shover
from evaluator.solvers.pushfold.hands import holdem_hands
from tests.evaluator.solvers import naive

ACES_ALONE = np.arange(169) == 0
THREE_HANDS = Hands.of(["good", "level", "bad"], [1, 3, 6], [0.8, 0.05, 0.3], [0.05, 0.9, 0])


@pytest.mark.parametrize(
    ("stack", "wins"),
    [
        (2, 0.5),
        (10, 0.5300159680),
        (100, 0.6601306326),
        (500, 0.7996496286),
        (1_000, 0.8281814882),
        (6_000, 0.8534685962),
        (100_000, 0.8539610447),
    ],
)
def test_alice_wins_the_known_share(stack, wins):
    solution = solve_shover(stack, ante=1)
    assert solution.caller_wins == pytest.approx(wins, abs=1e-10)
    assert solution.shover_wins == pytest.approx(1 - wins, abs=1e-10)


def test_the_published_figure_is_within_a_millionth():
    assert solve_shover(1_000, ante=1).caller_wins == pytest.approx(0.8281812378, abs=1e-6)


def test_the_limit_is_the_decisive_chance_of_aces():
    assert holdem_hands().best_decisive_chance == pytest.approx(0.8539612509, abs=1e-10)


def test_counting_a_tie_as_half_a_win_gives_the_wrong_answer():
    hands = holdem_hands()
    halved = Hands.of(list(hands.names), hands.dealt, hands.win + hands.tie / 2, 0 * hands.tie)
    assert solve_shover(1_000, ante=1, hands=halved).caller_wins == pytest.approx(0.82622, abs=5e-6)
    assert 1 - halved.best_decisive_chance == pytest.approx(0.148, abs=5e-4)


@pytest.mark.parametrize("on_button", [False, True])
def test_she_folds_kings_in_one_band(on_button):
    solution = solve_shover(1_000, ante=1)
    assert solution.folding_stacks("KK", on_button) == [(975, 1_001)]
    assert solution.folding_stacks("AA", on_button) == []
    kings = [
        solution.calls(stack, on_button)[parse_class("KK")] for stack in (974, 975, 1001, 1002)
    ]
    assert kings == [True, False, False, True]


@pytest.mark.parametrize(("stack", "wins"), [(1_000, 0.7570748467), (100, 0.0396926421)])
def test_calling_with_aces_alone(stack, wins):
    solution = solve_shover(stack, ante=1, fixed_calls=ACES_ALONE)
    assert solution.caller_wins == pytest.approx(wins, abs=1e-10)


@pytest.mark.parametrize(
    ("game", "wins"), [((200, 1, 2), 0.686022894), ((1_500, 10, 20), 0.660172338)]
)
def test_with_blinds(game, wins):
    assert solve_shover(*game).caller_wins == pytest.approx(wins, abs=1e-9)


@pytest.mark.parametrize("hands", [holdem_hands(), THREE_HANDS], ids=["holdem", "three"])
@pytest.mark.parametrize("stakes", [(0, 0, 2), (2, 5, 1), (0, 3, 0), (2, 2, 1), (20, 50, 0)])
def test_every_state_agrees_with_plain_value_iteration(stakes, hands):
    solution = solve_shover(None, *stakes, total_chips=37, hands=hands)
    assert solution.values == pytest.approx(naive.shover_values(37, *stakes, hands), abs=1e-11)


def test_the_chart_holds_every_look_up():
    solution = solve_shover(None, 2, 5, 1, total_chips=1_201)
    for on_button in (False, True):
        runs = solution.chart(on_button)
        for stack in (1, 3, 4, 6, 7, 600, 1_100, 1_195, 1_200):
            (first,) = (first for first, last in runs if first <= stack <= last)
            assert (solution.calls(first, on_button) == solution.calls(stack, on_button)).all()
    assert solution.calls(6, False).all()
    assert not solution.calls(600, False).all()


def test_a_file_of_hands_is_the_same_game(tmp_path):
    hands = holdem_hands()
    rows = zip(hands.names, hands.dealt * 1326, hands.win, hands.tie, strict=True)
    path = tmp_path / "hands.csv"
    path.write_text("hand,chance,win,tie\n" + "\n".join(",".join(map(str, row)) for row in rows))
    solution = solve_shover(100, ante=1, hands=read_hands(path))
    assert solution.caller_wins == pytest.approx(0.6601306326, abs=1e-10)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("a,1,85,1", "wins 85"),
        ("a,1,0.7,0.4", "add up"),
        ("a,-1,0.5,0", "cannot be dealt"),
        ("a,0,0.5,0", "No hand"),
        ("a,0.6,0.5,0\nb,0.3,0.5,0", "only 90.0%"),
        ("a,1,0,1", "always ties"),
        ("a,1,0.5,0\na,1,0.6,0", "twice"),
        (",1,0.5,0", "line 2"),
    ],
)
def test_a_bad_file_names_the_cause(tmp_path, rows, cause):
    path = tmp_path / "hands.csv"
    path.write_text(f"hand,chance,win,tie\n{rows}\n")
    with pytest.raises(InputError, match=cause):
        read_hands(path)


@pytest.mark.parametrize(
    ("game", "cause"),
    [
        ((0, 1, 2), "stack"),
        ((10.5, 1, 2), "whole"),
        ((10, 0, 0), "ante"),
        ((10, 2, 1), "small blind"),
        ((10**9, 1, 2), "up to"),
    ],
)
def test_a_bad_game_names_the_cause(game, cause):
    with pytest.raises(InputError, match=cause):
        solve_shover(*game)


@pytest.mark.parametrize("game", [(1, 0, 0, 1), (30, 1, 2), (1100, 0, 0, 1)])
def test_the_chart_covers_every_stack_and_breaks_just_where_the_range_changes(game):
    solution = solve_shover(*game)
    for on_button in (False, True):
        runs = solution.chart(on_button)
        stacks = [stack for first, last in runs for stack in range(first, last + 1)]
        assert stacks == list(range(1, solution.total_chips))
        table = {it: solution.calls(it, on_button) for it in stacks}
        changes = [it for it in stacks[1:] if (table[it] != table[it - 1]).any()]
        assert [first for first, _ in runs[1:]] == changes
