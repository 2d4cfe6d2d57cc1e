"""Two versions of a bot on the same cards, until a sequential test knows which is better."""

from typing import Any

from evaluator.errors import InputError
from tournaments.contests.entrants.entrant import Entrant, read_entrants
from tournaments.contests.formats import Outcomes, Predictions
from tournaments.contests.formats.parts.contenders import Contenders, filling_a_table, read_field
from tournaments.contests.games.cash import CashGame, if_finite
from tournaments.contests.games.contest import drawn_seats, plays_tournaments
from tournaments.contests.options import declared
from tournaments.contests.options.reading import Options
from tournaments.contests.results.parts import Comparison, Difference, Raw
from tournaments.contests.results.standings import Standing
from tournaments.stats import Sample, SequentialTest, Verdict
from tournaments.stats.tally import Tally

NEW, OLD = range(2)
PASSED, FAILED, UNDECIDED = 0, 1, 3  # exit statuses; 2 is for bad input
_PASSING = {"no-worse": (Verdict.BETTER, Verdict.NO_DIFFERENCE), "better": (Verdict.BETTER,)}


class Compare(Contenders):
    """The difference is NEW's score less OLD's against a field, or else NEW's edge over OLD."""

    stops_early = True

    @classmethod
    def read_bots(cls, options: Options) -> list[Entrant]:
        bots, field = super().read_bots(options), read_field(options)
        if len(bots) < 2 or (field and len(bots) > 2):
            raise InputError(f"bots: compare takes two, the new and the old, not {len(bots)}.")
        if len(bots) == 2 and not field and (plays_tournaments(options) or drawn_seats(options)):
            field = [filling_a_table(bots[OLD].renamed("field"), options)]
        return read_entrants([*bots, *field])

    def read(self, options: Options) -> None:
        self.read_contest(options, 2, declared.COMPARE_HANDS, declared.COMPARE_GAMES)
        self.roles = ["new", "old"]
        # Head to head, one's gain is the other's loss, and is counted once.
        self._scale = 1.0 if self.has_field else 0.5
        self.bounds = -self.greatest_lead * self._scale, self.greatest_lead * self._scale
        margin = options.positive(declared.MARGIN.given(self.contest.metric), or_zero=True)
        if margin >= self.bounds[1]:
            example = "2 (bb/100)" if self.cash else "1% or 0.01"
            raise InputError(f"margin: no difference can be over {margin:g}. Try {example}.")
        alpha, beta = options.positive(declared.ALPHA), options.positive(declared.BETA)
        self.test = SequentialTest(margin, alpha, beta)
        self.require = options.choice(declared.REQUIRE, list(_PASSING))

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

    def parts(self, totals: Tally, predictions: Predictions, watched: bool) -> list[Any]:
        scores, raw = (totals.get(f"{key} difference", Sample()) for key in ("scores", "raw"))
        low, high = self.test.interval(scores, self.bounds)
        new, old = predictions["bots"][:2] if predictions else (None, None)
        exact = None if new is None or old is None else (new - old) * self._scale
        difference = Difference(scores.mean, low, high, exact)
        if isinstance(self.contest, CashGame):
            saving = self.contest.saving([scores], [totals.get("plain difference", Sample())])
            beside = Raw(raw.mean, *self.test.interval(raw, self.bounds), if_finite(saving))
            difference = difference._replace(beside=beside)
        verdict, names = self.verdict(totals), (self.entrants[NEW].name, self.entrants[OLD].name)
        decided = PASSED if verdict in _PASSING[self.require] else FAILED
        status = UNDECIDED if verdict == Verdict.UNDECIDED else decided
        return [Comparison(*names, str(verdict), difference, **vars(self.test), exit_status=status)]

    def withhold_claims(self, parts: list[Any], standings: list[Standing], hands: int) -> list[Any]:
        (test,), unfit = parts, self.unfit(standings, hands)
        if not unfit or test.verdict == Verdict.WORSE:
            return parts
        status, why = FAILED if NEW in unfit else UNDECIDED, " and ".join(unfit.values())
        return [test._replace(verdict=str(Verdict.UNDECIDED), exit_status=status, withheld=why)]
