"""The task that a replayer's worker is given: price one bot's decisions in some games."""

import contextlib
import functools
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from bots.regular import Regular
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
from tournaments.running.replayer import play_again
from tournaments.running.store import Store
from tournaments.running.worker import Seated
from tournaments.study.analysis.review import pricing as priced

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
