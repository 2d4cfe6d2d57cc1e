"""The course of a run: its standings and winnings as they were along the way."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from tournaments.contests.formats.mtt import Finishing
from tournaments.contests.formats.shortstack import SEAT_NAMES
from tournaments.contests.results.parts import Titles, WinLoss
from tournaments.contests.results.standings import Standing
from tournaments.running.store import Store
from tournaments.stats import tally
from tournaments.stats.tally import Tally, samples

_MOMENTS = 100  # on each of two scales
_BIG_BLINDS, _BUY_INS, _MATCHES = "big blinds won", "buy-ins won", "matches won less lost"


class Winnings(NamedTuple):
    """What each bot has really won, luck and all, in whatever the format is played for."""

    unit: str
    amounts: list[float]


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
    totals: Tally = {}
    moments = []
    for batch, outcomes in store.batches():
        played = batch.first + batch.count
        if played > games:
            break
        totals = tally.added(totals, format.tally(outcomes))
        if ((batch.first < wanted) & (wanted <= played)).any():
            rows = format.standings(totals, {}, True)
            moments.append(Moment(played, rows, _winnings(format, totals, rows, played)))
    return moments


def _winnings(format: Any, totals: Tally, rows: list[Standing], games: int) -> Winnings | None:
    """A format that is not here has none. Cash tallies hold sums of bb/100."""
    bots = range(len(rows))
    if rows[0].find(WinLoss):
        records = [row.part(WinLoss) for row in rows]
        return Winnings(_MATCHES, [it.wins - it.losses for it in records])
    match format.name:
        case "compare" | "sweep" if format.mtt:
            return Winnings(_BUY_INS, [totals[f"scores {bot}"].total for bot in bots])
        case "cash" | "compare" | "sweep":
            return Winnings(_BIG_BLINDS, [totals[f"raw {bot}"].total / 100 for bot in bots])
        case "league" if format.contest.rivals:
            return Winnings(_BIG_BLINDS, [it.total / 100 for it in samples(totals, "raw", bots)])
        case "league":
            won, raws = np.zeros(len(rows)), samples(totals, "raw", range(len(format.pairings)))
            for pairing, raw in zip(format.pairings, raws, strict=True):
                won[list(pairing)] += raw.total, -raw.total
            return Winnings(_BIG_BLINDS, (won / 100).tolist())
        case "shortstack":
            return Winnings(_BIG_BLINDS, [totals[it].total / 100 for it in SEAT_NAMES.values()])
        case "exploit":
            taken = float(totals["chips"]) / format.stakes.unit
            return Winnings(_BIG_BLINDS, [-taken, taken])
        case "mtt":
            buy_ins = [row.part(Finishing).roi.value * row.entries * games for row in rows]
            return Winnings(_BUY_INS, buy_ins)
        case "bracket":
            titles = [row.part(Titles) for row in rows]
            return Winnings(_MATCHES, [it.matches_won - it.matches_lost for it in titles])
        case "field":
            lost = [totals[f"losses {bot}"] for bot in bots[1:]]
            leads = [2 * each.total - each.count for each in lost]
            return Winnings(f"heads-up {_MATCHES}", [-sum(leads), *leads])
    return None
