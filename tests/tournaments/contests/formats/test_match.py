import pytest

from tests.tournaments.contests.formats.playing import near, outcomes_of, played


def test_alice_beats_bob_as_the_solver_says():
    result = played("match", "bob", "alice", games=5000, predict=True)
    assert result["alice"].predicted == pytest.approx(0.686022894, abs=1e-8)
    assert near(result["alice"].value, 0.686022894, 5000)


def test_any_push_fold_pairing_is_predicted():
    result = played("match", 'shover("30%")', 'caller("20%")', stack=20, games=20_000, predict=True)
    assert all(near(row.value, row.predicted, 20_000) for row in result.standings)


def test_blinds_rise_on_time():
    # Folding pays 1, 2, 1 and then 10, 20, 10 and 50, which is the last of 94 chips. With the other
    # first button it pays 2, 1, 2 and 20, 10, 20 and then the rest. Bob loses the all-in or not.
    levels = {"structure": "1/2,10/20,50/100", "level_hands": 3}
    outcomes = outcomes_of("match", "folder", "bob", stack=94, games=200, **levels)
    assert outcomes["hands"].min() == 7
    fixed = outcomes_of("match", "folder", "bob", stack=94, games=200)
    assert fixed["hands"].min() == 63


def test_the_cap_makes_draws():
    result = played("match", "folder", "folder", games=4, max_hands=10)
    assert (result.details["draws"], result.hands) == (4, 40)
