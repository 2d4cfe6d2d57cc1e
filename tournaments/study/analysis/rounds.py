"""One tournament of a stored run, played again a round at a time for an onlooker."""

import contextlib
import functools
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import numpy as np

from evaluator.errors import InputError
from evaluator.jit.records import offset
from evaluator.rules.hand import MAX_SEATS
from evaluator.rules.stakes import Stakes
from harness.histories.hand import HandHistory
from harness.histories.recorder import Recorder, read_records
from harness.histories.records import Recorded
from harness.seats.lineup import Lineup
from tournaments.contests.formats import Outcomes
from tournaments.contests.formats.mtt import Mtt, mtt_outcomes
from tournaments.contests.games.mtt.tournaments import DISQUALIFIED, play_round, register, start
from tournaments.contests.options.payouts import Finishes
from tournaments.running.replayer import Replayer
from tournaments.running.store import Store
from tournaments.running.worker import Seated
from tournaments.study.analysis.selection import bot_named

_IDS = slice(offset(Recorded, "id"), offset(Recorded, "id") + 8 * MAX_SEATS)


@dataclass(frozen=True)
class Finish:
    entry: int
    place: int
    tied: bool
    prize: float  # a share of the pool
    disqualified: bool


@dataclass(frozen=True)
class Round:
    """A tournament after a hand at every table, and the moves that followed. Round 0 is the draw.

    Entries are numbered from 0, each bot's in turn.
    """

    number: int
    level: int  # from 0; this and `stakes` are those of the round just played
    stakes: Stakes
    names: list[str]  # of each entry
    chips: list[int]
    tables: dict[int, list[int | None]]  # the entry in each seat, by the table's number from 1
    finishes: list[Finish]  # those placed in this round, last place first
    left: int  # 0 once all are placed
    paid_places: int
    followed: int | None = None  # the entry that is followed, if it was dealt into this round,
    hand: HandHistory | None = None  # and the hand at its table


def tournament_rounds(run: str | Path, game: int = 0, follow: str | None = None) -> Iterator[Round]:
    """Play one tournament of an `mtt` run again. NotRepeatable if it does not end as stored.

    With `follow`, each round has the hand of that bot's first entry that is still in.
    """
    with Store.open(run) as store:
        spec, stored = store.spec(), store.game(game)
    mtt, bot = spec.format, None if follow is None else bot_named(spec, follow)
    if not isinstance(mtt, Mtt):
        raise InputError(f"{run} is a run of {mtt.name}, not of mtt.")
    if stored is None:
        raise InputError(f"game: {run} has no game {game:,}.")

    def rounds() -> Iterator[Round]:
        with Store.open(run) as store, contextlib.closing(Replayer(store)) as replayer:
            yield from replayer.stages(*stored, functools.partial(_play_stored, game, bot))

    return rounds()


def _play_stored(game: int, bot: str | None, seated: Seated) -> Iterator[Round]:
    return play_rounds(cast(Mtt, seated.spec.format), seated.lineup, game, bot)


def play_rounds(
    mtt: Mtt, lineup: Lineup, game: int, follow: str | None = None
) -> Generator[Round, None, Outcomes]:
    tournament, structure = mtt.contest.set_up(lineup), mtt.contest.structure
    register(tournament, lineup.players, np.arange(mtt.size))
    bots, copies = mtt.entry_names, np.bincount(mtt.bot_of)[mtt.bot_of].tolist()
    names = [bot + f"[{entry}]" * (copies[entry] > 1) for entry, bot in enumerate(bots)]
    is_own = np.array([*(bot == follow for bot in bots), False])  # the last for an empty seat
    placed, records = np.zeros(mtt.size, bool), list[bytes]()
    with Recorder(lineup, lambda _, it: records.append(it)) if follow else contextlib.nullcontext():
        start(lineup.table, tournament, structure.levels, game, False)
        while True:
            places, level = tournament.place[: mtt.size], int(lineup.table.hand.level)
            yield Round(
                int(tournament.rounds),
                level,
                structure.stakes_at(level),
                names,
                tournament.chips[: mtt.size].tolist(),
                _tables(tournament),
                _finishes(mtt, tournament, np.flatnonzero((places > 0) & ~placed)),
                int(tournament.left),
                mtt.paid_places,
                *_followed(records, is_own, bots),
            )
            if not tournament.left:
                return mtt_outcomes([places], [tournament.rounds], [tournament.capped])
            placed, records[:] = places > 0, []
            play_round(lineup.table, tournament, structure.levels)


def _followed(records: list[bytes], is_own: Any, bots: list[str]) -> tuple[Any, HandHistory | None]:
    ids = np.frombuffer(b"".join(it[_IDS] for it in records), np.int64)
    if not len(own := ids[is_own[ids]]):
        return None, None
    record = records[int(np.argmax(ids == own.min())) // MAX_SEATS]
    return int(own.min()), next(read_records(record, bots))


def _tables(tournament: Any) -> dict[int, list[int | None]]:
    numbers = np.sort(tournament.open[: tournament.tables])
    taken = tournament.taken[numbers, None] >> np.arange(tournament.seats) & 1
    plans = np.where(taken, tournament.seated[numbers, : tournament.seats], cast(Any, None))
    return dict(zip((numbers + 1).tolist(), plans.tolist(), strict=True))


def _finishes(mtt: Mtt, tournament: Any, entries: Any) -> list[Finish]:
    if not len(entries):
        return []
    places = np.maximum(tournament.place[: mtt.size], 1)  # those still in share the top places
    prizes, sharing = Finishes(places[None]).score(mtt.contest.payouts)[0], np.bincount(places)
    barred = tournament.starting_chips[: mtt.size] == DISQUALIFIED
    finishes = [
        Finish(entry, place, bool(sharing[place] > 1), float(prizes[entry]), bool(barred[entry]))
        for entry, place in zip(entries.tolist(), places[entries].tolist(), strict=True)
    ]
    return sorted(finishes, key=lambda finish: -finish.place)
