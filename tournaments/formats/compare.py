"""Two versions of a bot on the same cards, until a sequential test knows which is better."""

from typing import Any

from evaluator.errors import InputError
from tournaments.entrants.entrant import Entrant, read_entrants
from tournaments.formats._format import Outcomes, Predictions
from tournaments.formats._parts.trials import Trials, read_field
from tournaments.games.contests import CashGames
from tournaments.options import Options
from tournaments.stats import Sample, SequentialTest, Verdict
from tournaments.stats.tally import Tally

NEW, OLD = range(2)
PASSED, FAILED, UNDECIDED = 0, 1, 3  # exit statuses; 2 is for bad input
CASH_MARGIN, MATCH_MARGIN = 2.0, 0.01
_PASSING = {"no-worse": (Verdict.BETTER, Verdict.NO_DIFFERENCE), "better": (Verdict.BETTER,)}


class Compare(Trials):
    """The difference is NEW's score less OLD's against a field, or else NEW's edge over OLD."""

    stops_early = True

    @classmethod
    def read_bots(cls, options: Options) -> list[Entrant]:
        bots, field = super().read_bots(options), read_field(options)
        if len(bots) < 2 or (field and len(bots) > 2):
            raise InputError(f"bots: compare takes two, the new and the old, not {len(bots)}.")
        return read_entrants([*bots, *field])

    def __init__(self, entrants: list[Entrant], options: Options) -> None:
        super().__init__(entrants, options, contenders=2, hands=20_000_000, games=200_000)
        margin = options.positive(
            "margin", CASH_MARGIN if self.cash else MATCH_MARGIN, or_zero=True
        )
        if margin >= self.bounds[1]:
            example = "2 (bb/100)" if self.cash else "1% or 0.01"
            raise InputError(f"margin: no difference can be over {margin:g}. Try {example}.")
        alpha, beta = options.positive("alpha", 0.05), options.positive("beta", 0.05)
        self.test = SequentialTest(margin, alpha, beta)
        self.require = options.choice("require", "no-worse", list(_PASSING))

    @property
    def title(self) -> str:
        return f"Comparison in {self.contest}"

    @property
    def bounds(self) -> tuple[float, float]:
        low, high = self.difference_bounds
        return low * self._scale, high * self._scale

    @property
    def _scale(self) -> float:
        """Head to head, one's gain is the other's loss, and is counted once."""
        return 1.0 if self.has_field else 0.5

    def role(self, bot: int) -> str:
        return ("new", "old")[bot]

    def tally(self, outcomes: Outcomes) -> Tally:
        tally = self.tally_bots(outcomes, len(self.entrants))
        for key in self.contest.measures:
            lead = (outcomes[key][:, NEW] - outcomes[key][:, OLD]) * self._scale
            tally[f"{key} difference"] = Sample.of(lead, outcomes["weight"] * self.seats_of[NEW])
        return tally

    def verdict(self, totals: Tally) -> Verdict:
        return self.test.verdict(totals.get("scores difference", Sample()), self.bounds)

    def is_settled(self, totals: Tally) -> bool:
        return self.verdict(totals) != Verdict.UNDECIDED

    def details(self, totals: Tally, predictions: Predictions, watched: bool) -> dict[str, Any]:
        scores, raw = (totals.get(f"{key} difference", Sample()) for key in ("scores", "raw"))
        low, high = self.test.interval(scores, self.bounds)
        new, old = predictions["bots"][:2] if predictions else (None, None)
        exact = None if new is None or old is None else (new - old) * self._scale
        difference = {"value": scores.mean, "low": low, "high": high, "predicted": exact}
        if isinstance(self.contest, CashGames):
            raw_low, raw_high = self.test.interval(raw, self.bounds)
            difference |= {"raw": raw.mean, "raw_low": raw_low, "raw_high": raw_high}
            plain = totals.get("plain difference", Sample())
            difference["saving"] = self.contest.saving(scores, plain)
        verdict = self.verdict(totals)
        decided = PASSED if verdict in _PASSING[self.require] else FAILED
        return {
            "new": self.entrants[NEW].name,
            "old": self.entrants[OLD].name,
            "verdict": str(verdict),
            "difference": difference,
            **vars(self.test),
            "exit_status": UNDECIDED if verdict == Verdict.UNDECIDED else decided,
        }
