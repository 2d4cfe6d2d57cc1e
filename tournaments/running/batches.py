"""Batches: numbered ranges of games, and what playing one gives."""

import contextlib
import dataclasses
import functools
import io
import marshal
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from harness.engine.faults import Fault
from harness.histories.recorder import BulkRecorder, Recorder
from harness.seats.lanes import Lanes
from harness.seats.lineup import Lineup
from tournaments.contests.formats import Outcomes
from tournaments.running.pages import Page, Pages
from tournaments.running.spec import Spec
from tournaments.stats.tally import Tally, added

# A full batch takes some tenths of a second, with compiled seats or with Python ones.
_NATIVE_HANDS, _PYTHON_HANDS = 1_000_000, 30_000
_MOST_GAMES = 50_000
_GROWTH = 8
# Late in a long run batches grow again, up to this many times full, which suits a cluster.
_LATE_GROWTH, _LONGEST = 48, 8
_STEP_HANDS, _MOST_FILLS = 256_000, 16
_OPEN_HANDS = 64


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
    finished: frozenset[int] = field(default=frozenset(), compare=False)  # games to leave out
    whole: "Batch | None" = field(default=None, compare=False)  # the stored one that it is part of

    def part(self, first: int, count: int) -> "Batch":
        """Some of its games, as a batch of their own."""
        earlier = [fault.bot for fault in self.forced if fault.game < first]
        strikes = tuple(had + earlier.count(bot) for bot, had in enumerate(self.strikes))
        forced = tuple(fault for fault in self.forced if first <= fault.game < first + count)
        return Batch(self.number, first, count, strikes, forced, whole=self.whole)

    @property
    def games(self) -> range:
        return range(self.first, self.first + self.count)

    @property
    def strikes_after(self) -> tuple[int, ...]:
        return self.part(self.first + self.count, 0).strikes


class BatchPart(NamedTuple):
    """What playing some consecutive games of a batch gave."""

    first: int
    hands: int
    outcomes: Outcomes
    counts: Tally  # of what the outcomes do not hold
    first_faults: tuple[Fault, ...]
    forced: tuple[Fault, ...]
    pages: tuple[Page, ...] = ()

    @property
    def games(self) -> range:
        return range(self.first, self.first + len(self.outcomes))

    @classmethod
    def joined(cls, parts: Sequence["BatchPart"]) -> "BatchPart":
        if len(parts) == 1:
            return parts[0]
        return cls(
            parts[0].first,
            sum(it.hands for it in parts),
            np.frombuffer(
                bytearray().join(it.outcomes.tobytes() for it in parts), parts[0].outcomes.dtype
            ),
            functools.reduce(added, (it.counts for it in parts if it.counts), {}),
            first_of_each(fault for it in parts for fault in it.first_faults),
            tuple(fault for it in parts for fault in it.forced),
            tuple(page for it in parts for page in it.pages),
        )


@dataclass(frozen=True)
class Played:
    batch: Batch
    hands: int
    outcomes: bytes  # packed
    tally: Tally
    first_faults: tuple[Fault, ...]
    pages: tuple[Page, ...] = ()  # of the games that were recorded

    @classmethod
    def of(cls, spec: Spec, batch: Batch, parts: Iterable[BatchPart]) -> "Played":
        """The same, however the batch was divided."""
        whole = BatchPart.joined(sorted(parts, key=lambda it: it.first))
        tally = spec.format.tally(whole.outcomes) | whole.counts
        batch = dataclasses.replace(batch, forced=whole.forced, finished=frozenset())
        return cls(batch, whole.hands, pack(whole.outcomes), tally, whole.first_faults, whole.pages)


def first_of_each(faults: Iterable[Fault]) -> tuple[Fault, ...]:
    """Of each kind of each bot."""
    firsts: dict[tuple[int, str], Fault] = {}
    for fault in faults:
        firsts.setdefault((fault.bot, fault.kind), fault)
    return tuple(firsts.values())


def boundaries(spec: Spec, first: int = 0) -> Iterator[tuple[int, int, bool]]:
    """(first game, count, whether it ends at a look) of each batch from the game `first`.

    Slower games take several batches from one look to the next.
    """
    flight, native = spec.traits.flight, spec.traits.native and not spec.record
    most = _MOST_GAMES if native else max(_PYTHON_HANDS // spec.format.hands_per_game, 1)
    most = 1 if flight.overlapping else most
    while flight.in_step and first < spec.format.games:
        # Lanes stand idle while a batch's last games end, so a batch fills them several times.
        full = min(_STEP_HANDS // (flight.lanes * spec.format.hands_per_game), _MOST_FILLS)
        count = flight.lanes * max(min(full, first // (2 * flight.lanes)), 1)
        yield first, (count := min(count, spec.format.games - first)), True
        first += count
    for look in looks(spec):
        while first < look:
            count = min(look - first, most)
            yield first, count, first + count == look
            first += count


def looks(spec: Spec) -> Iterator[int]:
    """The numbers of games at which a run may stop. All but the last depend on the game alone."""
    games, full = 0, _NATIVE_HANDS // spec.format.hands_per_game
    while games < spec.format.games:
        longer = min(games // _LATE_GROWTH, _LONGEST * full)
        count = min(games // _GROWTH, max(full, longer), _MOST_GAMES)
        yield (games := min(games + max(count, 1), spec.format.games))


def play_batch(spec: Spec, lineup: Lineup, batch: Batch) -> Played:
    return Played.of(spec, batch, [play_part(spec, lineup, batch, spec.record)])


def play_part(
    spec: Spec,
    lineup: Lineup,
    batch: Batch,
    record: bool,
    watch: Callable[[bytes], bool] | None = None,
) -> BatchPart:
    """It has pages if `record` is set, unless `watch` has stopped the recording."""
    play = _play_in_step if lineup.has_batch_bot and spec.traits.flight.in_step else _play_in_turn
    if not record:
        return play(spec, lineup, batch)
    pages = Pages(batch.first, batch.count)
    if watch is None and lineup.context is lineup.context.shared.main:
        recorder: Recorder = BulkRecorder(lineup, pages.add)
    else:
        recorder = Recorder(lineup, lambda _, record: pages.add(record), watch)
    with recorder:
        played, recorded = play(spec, lineup, batch), lineup.recorder
    return played._replace(pages=pages.all()) if recorded else played


def _play_in_turn(spec: Spec, lineup: Lineup, batch: Batch) -> BatchPart:
    table: Any = lineup.table
    lineup.force(batch.forced, batch.strikes)
    table["hands_played"] = 0
    try:
        outcomes = spec.format.play(lineup, batch.first, batch.count)
        lineup.force_the_rest()
    finally:
        faults, firsts = lineup.take_faults()
        hands, table["hands_played"] = int(table["hands_played"]), 0
    counts: Tally = functools.reduce(added, lineup.findings, {})
    for (bot, kind), count in faults.items():
        counts.setdefault(f"faults {kind}", np.zeros(len(spec.entrants), np.int64))[bot] = count
    if spec.styles:
        counts["styles"] = lineup.take_styles()
    return BatchPart(batch.first, hands, outcomes, counts, tuple(firsts), batch.forced)


class _Held:
    """One game's records, compressed until the earlier games' have been passed on."""

    def __init__(self) -> None:
        self._open: list[bytes] = []
        self._packed: list[bytes] = []

    def add(self, game: int, record: bytes) -> None:
        self._open.append(record)
        if len(self._open) == _OPEN_HANDS:
            self._packed.append(zlib.compress(marshal.dumps(self._open), 1))
            self._open = []

    def __iter__(self) -> Iterator[bytes]:
        for packed in self._packed:
            yield from marshal.loads(zlib.decompress(packed))
        yield from self._open


def _play_in_step(spec: Spec, lineup: Lineup, batch: Batch) -> BatchPart:
    """Play the whole of the stored batch, with a `BatchBot` deciding for many games in one call.

    The lineup's recorder and its `on_fault` hear of this part's games alone.
    """
    whole, recorder = batch.whole or batch, lineup.recorder
    parts, held = dict[int, BatchPart](), dict[int, _Held]()

    def watch(record: bytes) -> bool:
        if lineup.recorder and recorder.watch and not recorder.watch(record):
            recorder.stop()
        return bool(lineup.recorder)

    def job(game: int, lane: Lineup) -> None:
        with contextlib.ExitStack() as recording:
            if game not in batch.games:
                lane.on_fault = lambda fault, error: None
            elif lineup.recorder:
                recording.enter_context(Recorder(lane, held.setdefault(game, _Held()).add, watch))
            parts[game] = _play_in_turn(spec, lane, whole.part(game, 1))

    lineup.force((), whole.strikes)
    with Lanes(lineup, in_step=True) as lanes:
        jobs = [functools.partial(job, game) for game in whole.games]
        lanes.play_in_step(jobs, spec.traits.flight.lanes)
    for game in batch.games:
        for record in held.pop(game, ()):
            if not lineup.recorder:
                break
            recorder.keep(game, record)
    return BatchPart.joined([parts[game] for game in batch.games])


def pack(outcomes: Outcomes) -> bytes:
    """A .npy file under zlib, which names its own columns and carries a checksum."""
    file = io.BytesIO()
    np.save(file, outcomes, allow_pickle=False)
    return zlib.compress(file.getvalue(), 1)


def unpack(packed: bytes) -> Outcomes:
    outcomes: Outcomes = np.load(io.BytesIO(zlib.decompress(packed)), allow_pickle=False)
    return outcomes
