"""Playing one game of a run again, in this process and as plain Python, where pdb works."""

import contextlib
from collections.abc import Callable
from pathlib import Path

from evaluator.errors import InputError
from harness.faults import Fault
from tournaments.running.batches import Batch, play_games
from tournaments.running.store import Store


def debug(
    run: str | Path,
    game: int,
    *,
    on_fault: Callable[[Fault, BaseException], None] | None = None,
    unforced: bool = False,
) -> bool:
    """Whether the game ended as it is stored. The bots may have been edited since.

    `on_fault` gets the first fault of each kind. A call that hung or crashed in the run counts as a
    fault again without being made, unless `unforced`.
    """
    with Store.open(run) as store:
        spec, strikes = store.spec(), store.progress().strikes
        if not 0 <= game < spec.format.games:
            raise InputError(f"game: the run's games are 0 to {spec.format.games - 1:,}.")
        batch, stored = store.game(game) or (Batch(0, game, 1, strikes), None)
    if unforced:
        batch = Batch(0, game, 1, (0,) * len(strikes))
    lineup = spec.lineup(plain=True)
    if on_fault:
        lineup.on_fault = on_fault
    with contextlib.closing(lineup):
        outcome = play_games(spec, lineup, batch)
    return stored is None or outcome.tobytes() == stored.tobytes()
