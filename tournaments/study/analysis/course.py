"""The course of a run: its standings as they were along the way."""

from dataclasses import dataclass

import numpy as np

from tournaments.contests.results.standings import Standing
from tournaments.running.store import Store
from tournaments.stats import tally
from tournaments.study.analysis.winnings import Winnings, winnings_in

_MOMENTS = 100  # on each of two scales


@dataclass(frozen=True)
class Moment:
    """`standings` are in the order that the bots were given, with confidence sequences."""

    games: int
    standings: list[Standing]
    winnings: Winnings | None


def course(store: Store, games: int) -> list[Moment]:
    """Moments up to `games`, which ends a batch, spread well on a linear and on a log axis."""
    format = store.spec().format
    scales = np.linspace(1, games, _MOMENTS), np.geomspace(1, max(games, 1), _MOMENTS)
    wanted = np.concatenate(scales).round()
    totals: tally.Tally = {}
    moments = []
    for batch, outcomes in store.batches():
        played = batch.first + batch.count
        if played > games:
            break
        totals = tally.added(totals, format.tally(outcomes))
        if ((batch.first < wanted) & (wanted <= played)).any():
            rows = format.standings(totals, {}, True)
            moments.append(Moment(played, rows, winnings_in(format, totals, rows, played)))
    return moments
