"""`review`, as Python calls it."""

import contextlib
import functools
from collections.abc import Callable
from pathlib import Path

import numpy as np

from evaluator.errors import InputError
from evaluator.inputs import parse_count
from tournaments.running.replayer import Replayer, is_recorded
from tournaments.running.spec import Spec
from tournaments.running.store import Store
from tournaments.study.analysis.review.leaks import find_leaks
from tournaments.study.analysis.review.sampling import Inquiry, Prices, price_games
from tournaments.study.analysis.review.stored import Review, keep_review
from tournaments.study.analysis.selection import bot_named

_SAMPLE, _MOST_SAMPLE = 600_000, 5_000_000
_SAMPLE_SECONDS = 2.0  # of the run's own play, so that slow bots get a smaller sample
_EFFORT = 15  # how many times as long a hand takes to price as to play
_MOST_BOARDS = 8
_FEWEST_UNITS = 32  # with too few games for that, the deals of each are divided


def review(
    run: str | Path,
    *,
    bot: str | None = None,
    sample: int | str | None = None,
    watch: Callable[[int, int], object] | None = None,
) -> Review:
    """The kinds of decision that cost a bot most in a run, and what would have won more.

    It is kept in the run's folder, for `replay` and the HTML report.

    bot:     by default the first that is not built in, or else the first
    sample:  about how many hands to price. If the run has fewer, each gets several boards
    watch:   called with the games done and the games to do
    """
    with Store.open(run) as store:
        spec, result = store.spec(), store.result()
        if spec.format.name in ("exploit", "shortstack") or not result.hands:
            what = f"a run of {spec.format.name}" if result.hands else "a run with no games yet"
            raise InputError(f"{store.folder} is {what}, which cannot be reviewed.")
        names = [it.name for it in sorted(spec.entrants, key=lambda it: it.is_built_in)]
        name = names[0] if bot is None else bot_named(spec, bot)
        place = [it.name for it in spec.entrants].index(name)
        wanted = min(_SAMPLE, int(_SAMPLE_SECONDS * result.hands / (result.play_seconds or 1e-9)))
        if sample is not None:
            wanted = parse_count(sample, "sample", low=1, high=_MOST_SAMPLE)
        hands = result.hands * min(spec.entrants[place].entries, spec.format.table_size)
        games = min(max(-(-wanted * result.games // hands), 1), result.games)
        by_choice = spec.record or spec.record_first
        inquiry = Inquiry(
            place,
            boards=min(max(wanted // hands, 1), _MOST_BOARDS),
            game_units=2 if 2 * games >= _FEWEST_UNITS else 2 * -(-_FEWEST_UNITS // games),
            whole_games=games >= 2 * _FEWEST_UNITS,
            has_slow_bot=store.has_slow_games
            or (is_recorded(store, result.games - 1) and not by_choice),
            strikes=store.progress().strikes,
            is_predicted=spec.format.name == "match"
            and result.standings[0].predicted is not None
            and "structure" not in spec.options,
        )
        parts = _prices(store, inquiry, games, watch or (lambda done, total: None))
    decisions, dealt = (np.concatenate(it) for it in list(zip(*parts, strict=True))[:2])
    if not (hands := int(dealt["count"].sum())):
        raise InputError(f"{name} was dealt into none of the first {games:,} games. Raise sample.")
    big_blind = float(dealt["big_blinds"].sum() / hands)
    leaks = find_leaks(decisions, dealt["count"], big_blind, parts[0].menu)
    remarks = _remarks(spec, inquiry, parts, big_blind)
    made = Review(store.folder, name, games, hands, len(decisions), leaks, remarks)
    keep_review(made)
    return made


def _prices(
    store: Store, inquiry: Inquiry, games: int, watch: Callable[[int, int], object]
) -> list[Prices]:
    parts = []
    with contextlib.closing(Replayer(store)) as replayer:
        for stretch, recorded in store.split_by_record(range(games)):
            folder = store.folder.absolute() if recorded else None
            task = functools.partial(price_games, inquiry=inquiry, recorded_in=folder)
            for part, prices in replayer.answers(task, stretch, _EFFORT * inquiry.boards):
                parts.append(prices)
                watch(part.first + part.count, games)
    return parts


def _remarks(spec: Spec, inquiry: Inquiry, parts: list[Prices], big_blind: float) -> list[str]:
    names, replaced = [it.name for it in spec.entrants], parts[0].replaced
    remarks = ["These are gains against these rivals. Mending one may open other leaks."]
    if replaced:
        remarks.append(
            f"regular finished the hands of {', '.join(names[it] for it in replaced)}. No person, "
            "program or guest is asked about other actions, nor a bot that is slow or has crashed."
        )
    for bot in np.flatnonzero(sum(it.departures for it in parts)).tolist():
        if bot not in replaced:
            remarks.append(f"{names[bot]} did not always repeat its play, so prices are rougher.")
    if spec.format.paid_places > 1:
        share = big_blind / spec.format.stack
        remarks.append(f"Prices are by ICM: a bb, the mean big blind, is {share:.2%} of a buy-in.")
    elif inquiry.is_predicted:
        share = big_blind / sum(spec.format.contest.stacks)  # type: ignore[attr-defined]
        remarks.append(f"Prices are by the exact chance of winning: a bb is {share:.2%} of a game.")
    elif spec.format.length_option == "games":
        remarks.append("Prices are in chips. With a large edge, it is right to pass up thin gains.")
    return remarks
