from pathlib import Path

from rich.console import Console

from tournaments.results import WIN_RATE, Result, Standing
from tournaments.views.leaderboard import Leaderboard, summary


def result_of(games):
    rows = [Standing("bob", 1, WIN_RATE, 0.0, 0.0, 1.0)]
    return Result(
        "match", "Title", Path(), 1, games == 1, games, 1, games, 0.0, rows, False, [], ["bob"]
    )


def drawn(result):
    screen = Console(width=80, color_system=None)
    with screen.capture() as captured:
        screen.print(Leaderboard(result))
    return captured.get()


def test_no_estimate_is_marked_before_the_first_game():
    assert "●" not in drawn(result_of(0))
    assert "●" in drawn(result_of(1))


def test_one_is_singular():
    assert summary(result_of(1)).startswith("1 game, 1 hand in")
