"""A slow bot's calls may cost money, so each of its games is stored as it ends, and played once."""

import dataclasses
import itertools
import json
from collections.abc import Callable, Iterator
from typing import Any

from harness.engine.faults import Fault
from harness.seats.lineup import Lineup
from tournaments.running.batches import Batch, BatchPart, pack, play_part, unpack
from tournaments.running.pace import Pace
from tournaments.running.pages import Page
from tournaments.running.spec import Spec
from tournaments.stats import tally

TABLE = """
CREATE TABLE IF NOT EXISTS paid (
    first_game INTEGER PRIMARY KEY,
    last_game INTEGER NOT NULL,
    json TEXT NOT NULL,
    outcomes BLOB NOT NULL,
    records BLOB NOT NULL
)
"""


def play_unfinished(
    spec: Spec, lineup: Lineup, batch: Batch, pace: Pace, keep: Callable[[BatchPart], object]
) -> Iterator[BatchPart]:
    """Play the batch's unfinished games. Those of a slow bot are recorded, and go to `keep`."""
    flight, game = spec.traits.flight, batch.first
    while game < batch.games.stop:
        if game in batch.finished:
            game += 1
            continue
        stop = min((it for it in batch.finished if it > game), default=batch.games.stop)
        part = batch.part(game, 1 if pace.watching and not flight.in_step else stop - game)
        game, wanted = part.games.stop, spec.record or part.first < spec.record_first
        if flight.overlapping:
            keep(played := play_part(spec, lineup, part, True))
            yield played
            continue

        def watch(record: bytes, wanted: bool = wanted) -> bool:
            return pace.time(record) or wanted

        pace.start()
        played = play_part(
            spec, lineup, part, pace.watching or wanted, watch if pace.watching else None
        )
        slow = pace.finish(played.hands)
        if slow and pace.is_sure:
            keep(played)
        yield played if slow or wanted else played._replace(pages=())


def to_row(part: BatchPart) -> tuple[Any, ...]:
    about = {
        "hands": part.hands,
        "counts": tally.to_json(part.counts),
        "first_faults": list(map(dataclasses.asdict, part.first_faults)),
        "forced": list(map(dataclasses.asdict, part.forced)),
        "pages": [(*page[:2], len(page.records)) for page in part.pages],
    }
    records = b"".join(page.records for page in part.pages)
    return part.first, part.games[-1], json.dumps(about), pack(part.outcomes), records


def from_row(first: int, last: int, text: str, outcomes: bytes, records: bytes) -> BatchPart:
    about = json.loads(text)
    ends = itertools.accumulate(size for *_, size in about["pages"])
    faults, forced = (tuple(Fault(**it) for it in about[key]) for key in ("first_faults", "forced"))
    pages = tuple(
        Page(start, stop, records[end - size : end])
        for (start, stop, size), end in zip(about["pages"], ends, strict=True)
    )
    counts = tally.from_json(about["counts"])
    return BatchPart(first, int(about["hands"]), unpack(outcomes), counts, faults, forced, pages)
