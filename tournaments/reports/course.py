"""The course of a run: its standings as they were along the way."""

from dataclasses import dataclass

import numpy as np

from tournaments.formats import Format
from tournaments.formats.league import League
from tournaments.results import WIN_RATE, Standing
from tournaments.running.store import Store
from tournaments.stats import tally
from tournaments.stats.moments import samples

_MOMENTS = 100  # on each of two scales
_BRACKET_RECORD = "matches_won", "matches_lost"


@dataclass(frozen=True)
class Moment:
    """`standings` are in the order that the bots were given, with confidence sequences."""

    games: int
    standings: list[Standing]
    unit: str
    winnings: list[float]  # in that unit, and in the same order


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
            moments.append(Moment(played, rows, *_winnings(format, totals, rows, played)))
    return moments


def _winnings(
    format: Format, totals: tally.Tally, rows: list[Standing], games: int
) -> tuple[str, list[float]]:
    """What each bot has really won, in whatever the format is played for."""
    if format.name == "mtt":
        return "buy-ins won", [it.details["roi"]["value"] * it.entries * games for it in rows]
    if format.name == "field":
        lost = [totals[f"losses {bot}"] for bot in range(1, len(rows))]
        leads = [2 * each.total - each.count for each in lost]
        return "heads-up matches won less lost", [-sum(leads), *leads]
    if rows[0].metric == WIN_RATE:
        won, beaten = _BRACKET_RECORD if format.name == "bracket" else ("wins", "losses")
        return "matches won less lost", [it.details[won] - it.details[beaten] for it in rows]
    hundredths = np.zeros(len(rows))
    if isinstance(format, League):
        raws = samples(totals, "raw", range(len(format.pairings)))
        for pairing, raw in zip(format.pairings, raws, strict=True):
            hundredths[list(pairing)] += raw.total, -raw.total
    elif format.name == "shortstack":
        hundredths += [totals[row.details["seat"]].total for row in rows]
    else:
        hundredths += [totals[f"raw {bot}"].total for bot in range(len(rows))]
    return "big blinds won", (hundredths / 100).tolist()
