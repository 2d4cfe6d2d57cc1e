"""`review`: the games to sample, and the task of pricing them in a replayer's worker."""

import contextlib
import functools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from bots.regular import Regular
from evaluator.errors import InputError
from evaluator.inputs import parse_count
from evaluator.jit.records import new_record, new_records, record_address
from evaluator.rules.chance import random_stream
from evaluator.rules.hand import MAX_SEATS, NEVER
from harness.bot.batch import BatchBot
from harness.bot.fields import Extras
from harness.bot.pushfold import PushFoldBot
from harness.engine.calls import seat_address
from harness.histories.recorder import BulkRecorder
from harness.histories.records import Recorded
from harness.policies.branches import Branches, state_bytes
from harness.programs.guests.guest import Guest
from harness.programs.person import Person
from harness.seats.driver import RemoteBot
from harness.seats.lineup import Lineup, runs_natively, waits
from tournaments.contests.entrants.supervising import asked_directly
from tournaments.contests.formats import Outcomes
from tournaments.predicting.predictions import win_chances_by_stack
from tournaments.running.batches import Batch
from tournaments.running.replayer import Replayer, play_again
from tournaments.running.spec import Spec
from tournaments.running.store import Store
from tournaments.running.worker import Seated
from tournaments.study.analysis.review import pricing as priced
from tournaments.study.analysis.review.leaks import Review, find_leaks, keep_review
from tournaments.study.analysis.selection import bot_named

_SAMPLE, _MOST_SAMPLE = 600_000, 5_000_000
_SAMPLE_SECONDS = 2.0  # of the run's own play, so that slow bots get a smaller sample
_EFFORT = 15  # how many times as long a hand takes to price as to play
_MOST_BOARDS = 8
_FEWEST_UNITS = 32  # with too few games for that, the deals of each are divided
_DEEP = 40  # big blinds
_SEAT_FIELDS = "renew", "act", "hand_ended", "on_hook", "hooks", "state"


class Inquiry(NamedTuple):
    bot: int
    boards: int
    game_units: int
    whole_games: bool
    has_slow_bot: bool  # which may be any of the users' that Python asks
    strikes: tuple[int, ...]  # each bot's. One that hung or crashed would do so in a rollout
    is_predicted: bool  # a freezeout, in which every stack's chance of winning is known


class Prices(NamedTuple):
    decisions: Any
    dealt: Any  # by unit
    replaced: list[int]  # the bots for which `regular` finishes hands
    departures: Any  # of each bot
    menu: list[int]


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
        place = spec.format.names.index(name)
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
            or (store.is_recorded(result.games - 1) and not by_choice),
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
    names, replaced = spec.format.names, parts[0].replaced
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


def price_games(
    batch: Batch, seated: Seated, inquiry: Inquiry, recorded_in: Path | None
) -> tuple[Outcomes | None, Prices]:
    """With `recorded_in` their records are that run's, and there are no outcomes to check."""
    lineup, outcomes, pages = seated.lineup, None, list[bytes]()
    if recorded_in:
        with Store.open(recorded_in) as store:
            pages += store.recorded(batch.games)
    else:
        with BulkRecorder(lineup, pages.append):
            outcomes = play_again(batch, seated)
    (last := new_records(Recorded, 1)).game = NEVER
    records = np.frombuffer(b"".join([*pages, last.tobytes()]), np.uint8)
    if seated.kept is None:
        seated.kept = _set_up(inquiry, seated)
    replaced, sizes, chances, branch = seated.kept
    rows = new_records(priced.PricedDecision, len(records) // 8)  # a turn takes a word
    dealt = new_records(priced.HandsDealt, batch.count * inquiry.game_units)
    sitters = new_records(priced.Sitter, len(lineup.players))
    sitters.is_reviewed, sitters.state_bytes = lineup.bot_of == inquiry.bot, sizes[lineup.bot_of]
    sitters.in_python = [
        it not in replaced and lineup.is_in_python(it) for it in lineup.bot_of.tolist()
    ]
    saved = np.empty(MAX_SEATS * (priced.PLAYER_BYTES + sizes.max()), np.uint8)
    pricing = new_record(priced.Pricing)
    arrays = {"record": records, "row": rows, "dealt": dealt, "sitters": sitters, "saved": saved}
    for name, array in arrays.items():
        setattr(pricing, name, array.ctypes.data)
    extras = Extras(random_stream(seated.spec.seed ^ batch.first), lineup.context.payouts)
    pricing.branch, pricing.extras = id(branch), id(extras)
    pricing.win_chances = 0 if chances is None else chances.ctypes.data
    pricing.first_game, pricing.game_units = batch.first, inquiry.game_units
    pricing.whole_games = inquiry.whole_games
    pricing.boards, pricing.menu[:] = inquiry.boards, (menu := _menu(inquiry.bot, seated))
    with _following(lineup, pricing, sitters, replaced):
        lineup.force([it for it in batch.forced if it.bot not in replaced], batch.strikes)
        seated.spec.format.play(lineup, batch.first, batch.count)
    lineup.take_faults()
    decisions = rows[: (pricing.row - rows.ctypes.data) // rows.itemsize].copy()
    departures = np.bincount(lineup.bot_of, sitters.departures)
    return outcomes, Prices(decisions, dealt, replaced, departures, menu)


def _menu(bot: int, seated: Seated) -> list[int]:
    """Fold, call and three raises. A shove of a deep cash stack is no advice, whatever it wins."""
    format = seated.spec.format
    if isinstance(seated.lineup.bots[bot], PushFoldBot):
        return [0, *[priced.ALL_IN] * (priced.ACTIONS - 1)]
    is_deep = format.length_option == "hands" and format.stack > _DEEP * format.stakes.unit
    return [0, 1, 2, 3, 4 if is_deep else priced.ALL_IN]


def _set_up(inquiry: Inquiry, seated: Seated) -> tuple[list[int], Any, Any, Any]:
    """(the bots that are replaced, each bot's `state_bytes`, any win chances, `Branches.serve`).

    A bot is replaced if its answers may cost money, or its memory cannot be put back.
    """
    entrants, lineup, chances = seated.spec.entrants, seated.lineup, None
    replaced = []
    for place, it in enumerate(entrants):
        slow = inquiry.has_slow_bot and not (it.is_built_in or runs_natively(it.bot))
        remembers = isinstance(it.bot, BatchBot) and place in lineup.context.shared.privacy.globals
        apart = remembers or isinstance(it.bot, RemoteBot | Guest | Person)
        if slow or waits(it.bot) or apart or inquiry.strikes[place]:
            replaced.append(place)
    sizes = [0 if at in replaced else state_bytes(lineup, at) for at in range(len(entrants))]
    if inquiry.is_predicted:
        game: Any = seated.spec.format.contest  # type: ignore[attr-defined]
        first, second = (entrants[bot].bot for bot in lineup.bot_of)
        with asked_directly(entrants, lineup.table):
            chances = win_chances_by_stack(first, second, game.stacks, game.stakes)
    return replaced, np.array(sizes), chances, Branches(lineup).serve


@functools.cache
def _regular() -> Lineup:
    return Lineup([Regular()])


@contextlib.contextmanager
def _following(lineup: Lineup, pricing: Any, sitters: Any, replaced: list[int]) -> Iterator[None]:
    """Meanwhile the lineup's seats follow the records, and price what they are to."""
    players, table, before = lineup.players, lineup.table, lineup.players.copy()
    for name in _SEAT_FIELDS if replaced else ():
        players[name][np.isin(lineup.bot_of, replaced)] = _regular().players[name][0]
    sitters.act, players.act = players.act, seat_address(priced.follow_record)
    table.tape_writer, table.tape = seat_address(priced.end_of_hand), record_address(pricing)
    table.recorder = id(len)  # only a hand of over a thousand turns calls it
    try:
        yield
    finally:
        players[:], table.recorder, table.tape_writer = before, 0, 0
