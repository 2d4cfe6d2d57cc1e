"""How far a run has come: the sum of its batches so far, and the result that they make."""

import dataclasses
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from harness.engine.faults import Fault
from tournaments.contests.formats import Predictions
from tournaments.contests.results.parts import Style
from tournaments.contests.results.standings import Result
from tournaments.predicting.formats import despite_faults
from tournaments.running.batches import Played, first_of_each
from tournaments.running.notes import advice_on, notes_on, title_of
from tournaments.running.spec import Spec, shortening_notes
from tournaments.stats import tally

UNPREDICTED = "unpredicted"  # the one key of predictions that were never made, with the reason


@dataclass(frozen=True)
class Progress:
    """It takes the same room however long the run is."""

    strikes: tuple[int, ...]
    batches: int = 0
    games: int = 0
    hands: int = 0
    totals: tally.Tally = field(default_factory=dict)
    first_faults: tuple[Fault, ...] = ()
    at_look: bool = True

    def after(self, played: Played) -> "Progress":
        return Progress(
            dataclasses.replace(played.batch, strikes=self.strikes).strikes_after,
            self.batches + 1,
            self.games + played.batch.count,
            self.hands + played.hands,
            tally.added(self.totals, played.tally),
            first_of_each((*self.first_faults, *played.first_faults)),
            played.batch.at_look,
        )

    def to_json(self) -> dict[str, Any]:
        faults = [dataclasses.asdict(fault) for fault in self.first_faults]
        return vars(self) | {"totals": tally.to_json(self.totals), "first_faults": faults}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Progress":
        read: dict[str, Any] = stored | {"strikes": tuple(stored["strikes"])}
        read["totals"] = tally.from_json(stored["totals"])
        read["first_faults"] = tuple(Fault(**fault) for fault in stored["first_faults"])
        return cls(**read)

    def is_complete(self, spec: Spec) -> bool:
        return self.games >= spec.format.games or self.is_settled(spec)

    def is_settled(self, spec: Spec) -> bool:
        """Whether the answer is known, by the format's own test or to the precision asked for."""
        if not self.games or not self.at_look:
            return False
        if spec.precision:
            rows = spec.format.standings(self.totals, {}, True)
            if all(row.high - row.low <= 2 * spec.precision for row in rows):
                return True
        return spec.format.is_settled(self.totals)


def result_of(
    spec: Spec,
    folder: Path,
    progress: Progress,
    predictions: Predictions,
    seconds: float,
    extended: bool,
) -> Result:
    """The ordinary interval is right only at a length that was fixed before looking."""
    format, totals = spec.format, progress.totals
    complete = progress.is_complete(spec)
    watched = extended or not complete or bool(spec.precision) or format.stops_early
    faults = {key[7:]: counts for key, counts in totals.items() if key.startswith("faults ")}
    notes = []
    if UNPREDICTED in predictions:
        notes, predictions = [f"There is no prediction. {predictions[UNPREDICTED]}"], {}
    if faults and predictions:
        faulty = {bot for counts in faults.values() for bot, count in enumerate(counts) if count}
        predictions = despite_faults(format, predictions, faulty)
        why = " for a pairing in which" if predictions else ", since"
        notes = [f"There is no prediction{why} a bot has faults."]
    standings = format.standings(totals, predictions, watched)
    for bot, standing in enumerate(standings):
        kinds = {kind: int(counts[bot]) for kind, counts in sorted(faults.items()) if counts[bot]}
        standing.faults, standing.details["fault_kinds"] = sum(kinds.values()), kinds
        standing.sat_out = progress.strikes[bot] >= spec.strikes
        if standing.sat_out:
            times = f"{spec.strikes} times" if spec.strikes > 1 else "once"
            notes.append(f"{standing.bot} sat out after it hung or crashed {times}.")
        if "styles" in totals:
            standing.add(style_of(*map(int, totals["styles"][bot])))
    result = Result(
        format.name,
        title_of(format),
        folder,
        spec.seed,
        complete,
        progress.games,
        format.games,
        progress.hands,
        seconds,
        sorted(standings, key=format.merit, reverse=True),
        watched,
        list(progress.first_faults),
        list(format.names),
        [
            *spec.readings,
            *shortening_notes(format, spec.options),
            *notes_on(format, totals, predictions),
            *notes,
            *(advice_on(format, progress.hands / seconds) if complete and seconds > 1 else ()),
        ],
    )
    parts = format.parts(totals, predictions, watched)
    result.add(*format.withhold_claims(parts, standings, progress.hands))
    return result


def style_of(
    hands: int, voluntary: int, raised: int, raises: int, calls: int, flops: int, showdowns: int
) -> Style:
    shares = (voluntary, hands), (raised, hands), (raises, raises + calls), (showdowns, flops)
    return Style(*(part / whole if whole else None for part, whole in shares))
