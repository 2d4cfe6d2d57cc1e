"""From a league's run to what the club keeps of it, and from that to a league's totals again."""

import dataclasses
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from tournaments.club.planning import Pair
from tournaments.club.store import Conduct, Meeting, NotedRun, Sitting
from tournaments.contests.formats.league import League
from tournaments.contests.results.standings import Result
from tournaments.running.store import Store
from tournaments.stats.moments import samples
from tournaments.stats.tally import Tally

_SUMS = ("score at ", "raw at ", "plain at ", "busts")  # which have a column for each pairing


def meetings_in(run: NotedRun, store: Store, exact: bool = True) -> list[Any]:
    """Or its sitting. Unless `exact`, hands are shared out evenly, to save reading the outcomes."""
    if not (progress := store.progress()).games:
        return []
    if run.draw:
        return [Sitting(run, store.fact("play_seconds"), store.outcomes())]
    league = store.spec().format
    assert isinstance(league, League)
    count = len(league.pairings)
    sums = {key: it.T.tolist() for key, it in progress.totals.items() if key.startswith(_SUMS)}
    sums["records"] = progress.totals["records"].tolist()
    hands = np.zeros(count) if exact else np.full(count, progress.hands / count)
    for batch, outcomes in store.batches() if exact else ():
        hands += np.bincount(
            (batch.first + np.arange(batch.count)) % count, outcomes["hands"], count
        )
    seconds = store.fact("play_seconds") * hands / max(hands.sum(), 1)
    scores = samples(progress.totals, "score", range(count))
    return [
        Meeting(
            *(run.versions[first], run.versions[second], run.number),
            round(score.weight) if league.cash else score.count,
            *(score.count, int(hands[at]), float(seconds[at])),
            {key: columns[at] for key, columns in sums.items()},
        )
        for at, ((first, second), score) in enumerate(zip(league.pairings, scores, strict=True))
        if score.count
    ]


def conduct_in(run: NotedRun, store: Store, result: Result) -> list[Conduct]:
    styles = store.progress().totals.get("styles")
    found = [
        Conduct(
            version,
            run.number,
            result[name].details["fault_kinds"],
            [dataclasses.asdict(fault) for fault in result.faults if fault.bot == bot],
            [] if styles is None else styles[bot].tolist(),
        )
        for bot, (version, name) in enumerate(zip(run.versions, result.bots, strict=True))
    ]
    return [it for it in found if it.counts or it.styles]


def totals_of(meetings: Iterable[Meeting], pairs: Sequence[Pair]) -> Tally:
    """Those that one league of these pairings would have."""
    place = {pair: at for at, pair in enumerate(pairs)}
    totals: Tally = {}
    for meeting in meetings:
        for key, column in meeting.sums.items():
            if key not in totals:
                totals[key] = np.zeros((len(pairs), len(column)))
            totals[key][place[meeting.first, meeting.second]] += column
    return {key: it.astype(np.int64) if key == "records" else it.T for key, it in totals.items()}
