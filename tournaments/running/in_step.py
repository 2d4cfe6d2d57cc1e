"""Playing many games in step, so that a `BatchBot` decides for all of them in one call."""

import contextlib
import functools
import marshal
import zlib
from collections.abc import Callable, Iterator
from typing import TypeVar

from harness.histories.recorder import Recorder
from harness.seats.lanes import Lanes
from harness.seats.lineup import Lineup

Answer = TypeVar("Answer")

_OPEN_HANDS = 64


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


def play_in_step(
    lineup: Lineup, lanes: int, games: range, wanted: range, play: Callable[[Lineup, int], Answer]
) -> list[Answer]:
    """`play(lane, game)` for each of `games`, and the answers of those that are `wanted`.

    The lineup's recorder and its `on_fault` hear of the wanted games alone.
    """
    recorder, answers, held = lineup.recorder, dict[int, Answer](), dict[int, _Held]()

    def watch(record: bytes) -> bool:
        if lineup.recorder and recorder.watch and not recorder.watch(record):
            recorder.stop()
        return bool(lineup.recorder)

    def job(game: int, lane: Lineup) -> None:
        with contextlib.ExitStack() as recording:
            if game not in wanted:
                lane.on_fault = lambda fault, error: None
            elif lineup.recorder:
                recording.enter_context(Recorder(lane, held.setdefault(game, _Held()).add, watch))
            answers[game] = play(lane, game)

    with Lanes(lineup, in_step=True) as flight:
        flight.play_in_step([functools.partial(job, game) for game in games], lanes)
    for game in wanted:
        for record in held.pop(game, ()):
            if not lineup.recorder:
                break
            recorder.keep(game, record)
    return [answers[game] for game in wanted]
