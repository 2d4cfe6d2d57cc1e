"""From a league's run to what the club keeps of it, and from that to a league's totals again."""

import dataclasses
import itertools
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from evaluator import card_text
from harness.bot.wording import STREET_NAMES
from harness.histories import HandHistory
from harness.histories.recorder import read_records
from tournaments.club.planning import Pair
from tournaments.club.store import Conduct, Meeting, NotedRun, Sitting
from tournaments.contests.formats.league import League
from tournaments.contests.results.standings import Result
from tournaments.running.store import Store
from tournaments.stats.tally import Tally, samples
from tournaments.study.analysis.steps import board_on
from tournaments.views.hands.replay import HandPanel

_SUMS = ("score at ", "raw at ", "plain at ", "busts")  # which have a column for each pairing
_RIVALS = 3  # against whom a version's games are recorded
_SHOWN = 2  # of its best hands, and of its worst
_MOST_HANDS = 200_000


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
        hands += np.bincount(np.array(batch.games) % count, outcomes["hands"], count)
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


def games_to_record(pairs: Sequence[Sequence[int]], new: Collection[int]) -> int:
    """How many of a run's first games it takes for each of `new` to have met a few rivals."""
    firsts = ([at for at, pair in enumerate(pairs, 1) if it in pair][:_RIVALS] for it in new)
    return max(itertools.chain(*firsts), default=0)


def few_hands(store: Store, bots: Collection[int]) -> dict[int, list[dict[str, Any]]]:
    """For their pages, the best and the worst of each of these bots. No bot is run."""
    kept: dict[int, list[tuple[int, HandHistory]]] = {bot: [] for bot in bots}
    for hand in itertools.islice(_recorded(store), _MOST_HANDS if bots else 0):
        for seat in (it for it in hand.seats.values() if it.id in kept):
            ranked = sorted([*kept[seat.id], (seat.won, hand)], key=lambda it: -it[0])
            kept[seat.id] = ranked[:_SHOWN] + ranked[_SHOWN:][-_SHOWN:]
    return {bot: [_story(hand, bot) for _, hand in found] for bot, found in kept.items()}


def _recorded(store: Store) -> Iterator[HandHistory]:
    spec = store.spec()
    first = range(min(spec.record_first, store.progress().games))
    for games, is_recorded in store.split_by_record(first):
        for records in store.recorded(games) if is_recorded and games else ():
            yield from read_records(records, spec.format.names, games)


def _story(hand: HandHistory, bot: int) -> dict[str, Any]:
    """As that bot saw it, and with none of the bots' own words."""
    turns = [turn._replace(note="", fault="") for turn in hand.turns]
    panel = HandPanel(dataclasses.replace(hand, turns=turns), "")
    streets: list[dict[str, Any]] = []
    for step in panel.steps:
        if step.move:
            streets[-1]["turns"] += [line.plain.strip() for line in panel.lines(step)]
        elif step.event != "end":
            board = list(map(card_text, board_on(hand, step.street)))
            name = STREET_NAMES[step.street].title()
            streets.append({"name": name, "board": board, "pot": step.pot, "turns": []})
    shown = hand.live if hand.showdown else ()
    seats = [
        {"name": it.name, "position": hand.position(it.number), "won": it.won}
        | {"cards": list(map(card_text, it.hole)) if it.id == bot or it.number in shown else []}
        for it in sorted(hand.seats.values(), key=lambda it: it.id != bot)
    ]
    return {"seats": seats, "streets": streets}
