"""Batches: numbered stretches of games, and what playing one gives."""

import contextlib
import io
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from harness.engine.faults import Fault
from harness.histories.recorder import Recorder
from harness.seats.lineup import Lineup
from tournaments.formats import Outcomes
from tournaments.running.spec import Spec
from tournaments.stats.tally import Tally

# A full batch takes some tenths of a second, with compiled seats or with Python ones.
_NATIVE_HANDS, _PYTHON_HANDS = 1_000_000, 30_000
_MOST_GAMES = 50_000
_GROWTH = 8
# Late in a long run batches grow again, up to this many times full, which a cluster is glad of.
_LATE_GROWTH, _LONGEST = 48, 8
_PAGE_HANDS = 2_000


@dataclass(frozen=True)
class Batch:
    """All that a process needs, beside the spec, to play these games as they were played."""

    number: int
    first: int
    count: int
    strikes: tuple[int, ...]  # each bot's, from earlier batches
    forced: tuple[Fault, ...] = ()  # the calls here that have cost a process
    weighed: bool = False  # memory is measured around each call, to find whose it is
    at_look: bool = True  # the run may stop after it

    def part(self, first: int, count: int) -> "Batch":
        """Some of its games, as a batch of their own."""
        earlier = [fault.bot for fault in self.forced if fault.game < first]
        strikes = tuple(had + earlier.count(bot) for bot, had in enumerate(self.strikes))
        forced = tuple(fault for fault in self.forced if first <= fault.game < first + count)
        return Batch(self.number, first, count, strikes, forced)

    @property
    def strikes_after(self) -> tuple[int, ...]:
        return self.part(self.first + self.count, 0).strikes


class Page(NamedTuple):
    """Recorded hands, which may begin and end within a game."""

    first_game: int
    last_game: int
    records: bytes  # under zlib


class _Pages:
    """Together they span the batch, in which a disqualification may leave a game with no hand."""

    def __init__(self, batch: Batch) -> None:
        self._next_game, self._last_game = batch.first, batch.first + batch.count - 1
        self._pages: list[Page] = []
        self._open: list[tuple[int, bytes]] = []

    def add(self, game: int, record: bytes) -> None:
        self._open.append((game, record))
        if len(self._open) == _PAGE_HANDS:
            self._turn(game)

    def all(self) -> tuple[Page, ...]:
        self._turn(self._last_game)
        return tuple(self._pages)

    def _turn(self, last_game: int) -> None:
        first_game = min(self._next_game, self._open[0][0] if self._open else last_game)
        records = b"".join(record for _, record in self._open)
        self._pages.append(Page(first_game, last_game, zlib.compress(records, 1)))
        self._next_game = last_game + 1
        self._open = []


@dataclass(frozen=True)
class Played:
    batch: Batch
    hands: int
    outcomes: bytes  # packed
    tally: Tally
    first_faults: list[Fault]
    pages: tuple[Page, ...] = ()  # of a run that records


def boundaries(spec: Spec, first: int = 0) -> Iterator[tuple[int, int, bool]]:
    """(first game, count, whether it ends at a look) of each batch from the game `first`.

    Slower games take several batches from one look to the next.
    """
    native = spec.traits.native and not spec.record
    most = _MOST_GAMES if native else max(_PYTHON_HANDS // spec.format.hands_per_game, 1)
    for look in looks(spec):
        while first < look:
            count = min(look - first, most)
            yield first, count, first + count == look
            first += count


def looks(spec: Spec) -> Iterator[int]:
    """The numbers of games at which a run asks whether it may stop.

    They depend on the game alone: not on the kind of bot, nor, but for the last, on the run's
    length. They start close, so that slow bots too show on the board early.
    """
    games, full = 0, _NATIVE_HANDS // spec.format.hands_per_game
    while games < spec.format.games:
        longer = min(games // _LATE_GROWTH, _LONGEST * full)
        count = min(games // _GROWTH, max(full, longer), _MOST_GAMES)
        yield (games := min(games + max(count, 1), spec.format.games))


def play_games(spec: Spec, lineup: Lineup, batch: Batch) -> Outcomes:
    lineup.force(batch.forced, batch.strikes)
    outcomes = spec.format.play(lineup, batch.first, batch.count)
    lineup.force_the_rest()
    return outcomes


def play_batch(spec: Spec, lineup: Lineup, batch: Batch) -> Played:
    lineup.table.hands_played = 0
    pages = _Pages(batch)
    try:
        with Recorder(lineup, pages.add) if spec.record else contextlib.nullcontext():
            outcomes = play_games(spec, lineup, batch)
    finally:
        counts, first_faults = lineup.take_faults()
    tally = spec.format.tally(outcomes)
    for (bot, kind), count in counts.items():
        tally.setdefault(f"faults {kind}", np.zeros(len(spec.entrants), np.int64))[bot] = count
    if spec.styles:
        tally["styles"] = lineup.take_styles()
    hands = int(lineup.table.hands_played)
    recorded = pages.all() if spec.record else ()
    return Played(batch, hands, pack(outcomes), tally, first_faults, recorded)


def pack(outcomes: Outcomes) -> bytes:
    """A .npy file under zlib, which names its own columns and carries a checksum."""
    file = io.BytesIO()
    np.save(file, outcomes, allow_pickle=False)
    return zlib.compress(file.getvalue(), 1)


def unpack(packed: bytes) -> Outcomes:
    outcomes: Outcomes = np.load(io.BytesIO(zlib.decompress(packed)), allow_pickle=False)
    return outcomes
