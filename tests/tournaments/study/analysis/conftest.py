import pytest

import tournaments


@pytest.fixture(scope="session")
def cash_run(tmp_path_factory):
    """Three bots in four seats, and 40 games of 50 hands."""
    folder = tmp_path_factory.mktemp("cash") / "run"
    bots = "random@2", "station", "folder"
    return tournaments.cash(
        *bots, hands=2000, game_hands=50, stack=30, raw=True, seed=1, workers=1, out=folder
    )


@pytest.fixture(scope="session")
def mtt_run(tmp_path_factory):
    """It has side pots, short blinds and dead buttons."""
    folder = tmp_path_factory.mktemp("mtt") / "run"
    return tournaments.mtt("random@9", "station@3", games=6, seats=6, seed=1, workers=1, out=folder)
