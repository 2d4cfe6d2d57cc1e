"""What a run reports: standings, and the object that `--json` prints."""

import importlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from evaluator.errors import InputError
from harness.engine.faults import Fault
from tournaments.contests.results.notebook import ShownInNotebooks
from tournaments.contests.results.parts import HasParts
from tournaments.stats import Sample, disagrees, errors_away, interval

if TYPE_CHECKING:
    from tournaments.contests.entrants.entrant import Entrant

WIN_RATE, BB_PER_100, ROI = "win_rate", "bb_per_100", "roi"

# As a share of all that is possible. In cash that is a whole stack won or lost in every hand.
_WIDEST_INTERVAL = {BB_PER_100: 0.25}


def disagrees_beyond(
    sample: Sample, predicted: float, error: float, bounds: tuple[float, float]
) -> bool:
    """Whether the sample disagrees with every figure within `error` of the prediction."""
    return disagrees(sample, min(max(sample.mean, predicted - error), predicted + error), bounds)


@dataclass
class Standing(HasParts):
    """One bot's row. `low` and `high` bound a 95% interval."""

    bot: str
    entries: int
    metric: str
    value: float
    low: float
    high: float
    predicted: float | None = None
    errors_away: float | None = None  # standard errors from the prediction
    disagrees: bool = False  # the prediction is outside the 99.9% confidence sequence
    faults: int = 0
    sat_out: bool = False
    details: dict[str, Any] = field(default_factory=dict)  # the format's own JSON keys
    too_little: bool = False  # has been played for the interval to tell anything; not in the JSON
    parts: tuple[Any, ...] = field(default=(), repr=False, compare=False)

    @classmethod
    def measured(
        cls,
        entrant: "Entrant",
        metric: str,
        sample: Sample,
        bounds: tuple[float, float],
        predicted: float | None,
        watched: bool,
        *parts: Any,
        error: float = 0.0,
    ) -> Self:
        """`error` is the most by which the prediction may be off."""
        low, high = interval(sample, bounds, watched=watched)
        away = errors_away(sample, predicted, bounds)
        off = predicted is not None and disagrees_beyond(sample, predicted, error, bounds)
        # A mean with the luck taken out can stray past what the cards allow.
        value = min(max(sample.mean, bounds[0]), bounds[1]) if sample.count else 0.0
        row = cls(entrant.name, entrant.entries, metric, value, low, high, predicted, away, off)
        widest = _WIDEST_INTERVAL.get(metric, 0.8) * (bounds[1] - bounds[0])
        row.too_little = sample.count < 2 or high - low > widest
        row.add(*parts)
        return row

    def __str__(self) -> str:
        styles = {WIN_RATE: (".2%", "won"), ROI: ("+.2%", "return")}
        style, unit = styles.get(self.metric, ("+,.2f", "bb/100"))
        text = f"{self.bot}: {self.value:{style}} {unit} "
        text += f"({self.low:{style}} to {self.high:{style}})"
        text += "" if self.predicted is None else f", predicted {self.predicted:{style}}"
        return text + (f", faults: {self.faults:,}" if self.faults else "")

    def to_json(self) -> dict[str, Any]:
        left_out = "details", "parts", "too_little"
        return {key: it for key, it in vars(self).items() if key not in left_out} | self.details


@dataclass(repr=False)
class Result(HasParts, ShownInNotebooks):
    """A run as it stands. `result["alice"]` is that bot's standing.

    It stands for its folder too, wherever a call takes a run.
    """

    format: str
    title: str
    run: Path
    seed: int
    complete: bool
    games: int
    planned_games: int
    hands: int
    play_seconds: float
    standings: list[Standing]  # best first
    watched: bool  # the intervals are confidence sequences, which hold at every moment
    faults: list[Fault]  # the first of each kind of each bot
    bots: list[str]  # in the order given, which `Fault.bot` indexes
    notes: list[str] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)  # the format's own JSON keys
    parts: tuple[Any, ...] = field(default=(), repr=False, compare=False)

    def __getitem__(self, bot: str) -> Standing:
        for standing in self.standings:
            if standing.bot == bot:
                return standing
        raise KeyError(f"The run has no {bot!r}. Its bots are: {', '.join(self.bots)}.")

    def __iter__(self) -> Iterator[Standing]:
        return iter(self.standings)

    def __contains__(self, bot: object) -> bool:
        return bot in self.bots

    def __fspath__(self) -> str:
        return str(self.run)

    def __str__(self) -> str:
        return "\n".join([self.title, *map(str, self.standings), *self.notes])

    def to_frame(self) -> Any:
        """The standings as a pandas DataFrame, by bot. A nested key is a column like `roi.low`."""
        try:
            pandas = importlib.import_module("pandas")
        except ImportError:
            raise InputError("to_frame needs pandas, which is not installed.") from None
        rows = [row.to_json() for row in self.standings]
        none = pandas.DataFrame(columns=list(Standing("", 0, "", 0, 0, 0).to_json()))
        return (pandas.json_normalize(rows) if rows else none).set_index("bot")

    def to_json(self) -> dict[str, Any]:
        return {
            "format": self.format,
            "run": str(self.run),
            "seed": self.seed,
            "complete": self.complete,
            "games": self.games,
            "planned_games": self.planned_games,
            "hands": self.hands,
            "play_seconds": round(self.play_seconds, 6),
            "intervals": "anytime" if self.watched else "fixed",
            "standings": [standing.to_json() for standing in self.standings],
            "first_faults": [
                {"bot": self.bots[it.bot], "kind": it.kind, "message": it.message}
                | {"game": it.game, "hand": it.hand}
                for it in self.faults
            ],
            "notes": self.notes,
            **self.details,
        }
