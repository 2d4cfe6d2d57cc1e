"""Playing one game of a run in this very process, where a debugger can reach the bots."""

import contextlib
from collections.abc import Callable
from pathlib import Path

from evaluator.errors import InputError
from evaluator.versions import under_version
from harness.engine.faults import Fault
from tournaments.contests.entrants.building import refuse_while_importing
from tournaments.contests.entrants.scopes import active
from tournaments.running.batches import Batch, play_games
from tournaments.running.store import Store


def debug(
    run: str | Path,
    game: int,
    *,
    on_fault: Callable[[Fault, BaseException], None] | None = None,
    unforced: bool = False,
) -> bool:
    """Play one game again, in this process and as plain Python, and say if it ended as stored.

    The bots may have been edited since. `on_fault` gets the first fault of each kind. A call that
    hung or crashed in the run counts as a fault again without being made, unless `unforced`.
    """
    refuse_while_importing("a replay")
    with Store.open(run) as store:
        spec, strikes = store.spec(), store.progress().strikes
        if not 0 <= game < spec.format.games:
            raise InputError(f"game: the run's games are 0 to {spec.format.games - 1:,}.")
        batch, stored = store.game(game) or (Batch(0, game, 1, strikes), None)
    if unforced:
        batch = Batch(0, game, 1, (0,) * len(strikes))
    with (
        under_version(spec.play_version),
        active(None),
        contextlib.closing(spec.lineup(plain=True)) as lineup,
    ):
        if on_fault:
            lineup.on_fault = on_fault
        outcomes = play_games(spec, lineup, batch)
    return stored is None or outcomes.tobytes() == stored.tobytes()
