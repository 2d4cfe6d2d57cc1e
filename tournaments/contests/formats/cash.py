"""One table, with the stacks reset every hand. Each game draws its own seats."""

import dataclasses
import functools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from evaluator.rules.hand import MAX_SEATS
from harness.seats.lineup import Lineup
from tournaments.contests.entrants.entrant import Entrant
from tournaments.contests.formats._format import Format, Outcomes, Predictions, Winnings
from tournaments.contests.games.cash import CashGame, if_finite
from tournaments.contests.luck.scoring import AIVAT
from tournaments.contests.options import declared
from tournaments.contests.options.reading import Options
from tournaments.contests.results.parts import Raw
from tournaments.contests.results.standings import BB_PER_100, Standing
from tournaments.predicting.refusals import Attempts, is_predictable
from tournaments.predicting.tables import MOST_BOTS, predict_rates
from tournaments.stats import Sample, interval
from tournaments.stats.tally import Tally

_FEW_GAMES, _GAMES_TO_TELL = 16, 5
_AIVAT_PAYS = 1000  # hands a second, below which it saves more time than it takes


class ChipsWon(NamedTuple):
    chips: int


class Scoring(NamedTuple):
    adjust: str
    rotations: int
    deals: int
    saving: float | None


class Cash(Format):
    """`hands` counts every rotation of a deal, and is rounded up to whole deals.

    A game's outcome has the chips `won` by each entry, those `adjusted` for luck unless the run is
    raw, and in duplicate those of the `plain` game that its first rotation is.
    """

    length_option = "hands"
    out_of_reach = "Cash is predicted at two or three seats."

    def __init__(self, entrants: list[Entrant], options: Options) -> None:
        super().__init__(entrants, options)
        self.need_entries(2, MAX_SEATS)
        self.hands = options.length(declared.HANDS)
        self.game = CashGame(options, len(self.bot_of))
        self.table_size = self.game.seats
        self.game.allow_for_seating(options, self.bot_of.tolist(), self.hands)
        self.seatings_needed = self.game.seatings_needed
        self.stakes, self.stack = self.game.stakes, self.game.stack
        self.game_hands = self.game.game_hands
        self.length_per_game = self.game_hands * self.game.rotations
        self.deals = -(-self.hands // self.game.rotations)
        self.games = -(-self.deals // self.game_hands)
        self._to_a_precision = options.has(declared.PRECISION)
        self.planned_hands = self.deals * self.game.rotations

    @property
    def title(self) -> str:
        name = "Duplicate cash" if self.game.rotations > 1 else "Cash"
        return f"{name}, {self.game.seats} seats, {self.stack:,} chips each hand, {self.stakes}"

    @property
    def hands_per_game(self) -> int:
        return self.game_hands * self.game.rotations * self.game.seats // 2

    def play(self, lineup: Lineup, first: int, count: int) -> Outcomes:
        game = self.game
        starts = np.arange(first, first + count) * self.game_hands
        deals = np.minimum(self.deals - starts, self.game_hands)
        traced = deals[: max(_FEW_GAMES - first, 0)]
        trace = np.zeros((len(traced), 2, traced.max(initial=0), game.seats))
        won, adjusted = game.play(lineup, first, deals, [range(game.seats)], trace)
        lineup.findings += [self._by_deal(trace[at, :, :size]) for at, size in enumerate(traced)]
        chips: dict[str, Any] = {"won": won[:, 0].sum(axis=1)}
        if game.adjusts:
            chips["adjusted"] = adjusted[:, 0]
        if game.rotations > 1:
            chips["plain"] = won[:, 0, 0]
        fields = [(name, it.dtype, (game.seats,)) for name, it in chips.items()]
        outcomes = np.zeros(count, [("hands", np.uint32), *fields])
        outcomes["hands"] = deals * game.rotations
        for name, values in chips.items():
            outcomes[name] = values
        return outcomes

    def _by_deal(self, totals: Any) -> Tally:
        """From one game's running totals, samples whose units are its deals."""
        raw, adjusted = np.diff(totals, axis=1, prepend=0) * (100 / self.stakes.unit)
        scored = {"raw": raw} | ({"adjusted": adjusted} if self.game.adjusts else {})
        return {
            f"{name} {bot} by deal": Sample.of(
                won[:, self.bot_of == bot].sum(axis=1), self.game.rotations * entrant.entries
            )
            for name, won in scored.items()
            for bot, entrant in enumerate(self.entrants)
        }

    def _from_deals(self, totals: Tally) -> bool:
        """Whether the games are too few to give the intervals. A precision waits for more, and
        a game's deals say nothing of the luck of its seating."""
        first, deals = totals.get("raw 0", Sample()), totals.get("raw 0 by deal", Sample())
        if self._to_a_precision or self.seatings_needed or not 0 < first.weight == deals.weight:
            return False
        # Games that differ by more than their deals explain have something of their own.
        return first.count < _GAMES_TO_TELL or not any(
            totals[key.removesuffix(" by deal")].standard_error > 2 * it.standard_error
            for key, it in totals.items()
            if key.endswith(" by deal")
        )

    def _sample(self, totals: Tally, key: str) -> Sample:
        games: Sample = totals.get(key, Sample())
        deals: Sample = totals[f"{key} by deal"] if self._from_deals(totals) else games
        return dataclasses.replace(deals, total=games.total)  # which is rounded as outcomes are

    def tally(self, outcomes: Outcomes) -> Tally:
        tally: Tally = {"chips": outcomes["won"].sum(axis=0, dtype=float)}
        for name, field, part in (
            ("raw", "won", 1),
            ("adjusted", "adjusted", 1),
            ("plain", "plain", self.game.rotations),
        ):
            if field in (outcomes.dtype.names or ()):
                for bot, entrant in enumerate(self.entrants):
                    chips = outcomes[field][:, self.bot_of == bot].sum(axis=1)
                    hands = outcomes["hands"] / part * entrant.entries
                    tally[f"{name} {bot}"] = Sample.of(chips * (100 / self.stakes.unit), hands)
        return tally

    def standings(self, totals: Tally, predictions: Predictions, watched: bool) -> list[Standing]:
        chips = totals.get("chips", np.zeros(len(self.bot_of)))
        rates, error, rows = predictions.get("bb_per_100"), predictions.get("error", 0.0), []
        watched = self.is_wary(totals.get("raw 0", Sample()), watched)
        for bot, entrant in enumerate(self.entrants):
            own, raw = self.bot_of == bot, self._sample(totals, f"raw {bot}")
            bounds, saving = self.game.bounds, if_finite(self._saving(totals, [bot]))
            parts = (
                ChipsWon(int(chips[own].sum())),
                Raw(raw.mean, *interval(raw, bounds, watched=watched), saving),
            )
            exact = float(np.mean(rates, where=own)) if rates else None
            scored = self._sample(totals, f"{'adjusted' if self.game.adjusts else 'raw'} {bot}")
            measure = BB_PER_100, scored, bounds, exact, watched
            rows.append(Standing.measured(entrant, *measure, *parts, error=error))
            if error:
                rows[-1].add({"predicted_error": error})
        return rows

    def parts(self, totals: Tally, predictions: Predictions, watched: bool) -> list[Any]:
        hands = round(totals.get("raw 0", Sample()).weight / self.entrants[0].entries)
        saving, rotations = self._saving(totals, range(len(self.entrants))), self.game.rotations
        return [Scoring(self.game.method, rotations, hands // rotations, if_finite(saving))]

    def notes(self, totals: Tally, predictions: Predictions) -> list[str]:
        used = ["duplicate"] * (self.game.rotations > 1) + ["luck taken out"] * self.game.adjusts
        saving = self._saving(totals, range(len(self.entrants)))
        notes = [*super().notes(totals, predictions), *self.game.notes()]
        if self._from_deals(totals):
            notes.append("With so few games, the intervals are from the hands as they were played.")
        if error := predictions.get("error"):
            notes.append(f"The predictions are good to ±{error:.2g} bb/100.")
        if not used or math.isnan(saving):
            return notes
        if math.isinf(saving):
            worth = "every game scores the same"
        else:
            worth = f"worth {saving:,.{1 if saving < 100 else 0}f} times as many hands"
        return [f"{', '.join(used).capitalize()}: {worth}.", *notes]

    def advice(self, hands_a_second: float) -> list[str]:
        if self.game.may_use_aivat and self.game.method != AIVAT and hands_a_second < _AIVAT_PAYS:
            return ["At this pace, --adjust aivat would make each hand worth several of these."]
        return []

    def winnings(self, totals: Tally, standings: list[Standing]) -> Winnings:
        return Winnings.of_cash(totals[f"raw {bot}"].total for bot in range(len(standings)))

    def may_predict(self) -> bool:
        able = all(is_predictable(entrant.bot) for entrant in self.entrants)
        return able and self.game.seats <= MOST_BOTS

    def predict(self) -> Predictions:
        attempts = Attempts()
        solve = functools.partial(predict_rates, stack=self.stack, stakes=self.stakes)
        rates = attempts.answer(solve, *(self.entrants[bot] for bot in self.bot_of))
        return attempts.why_not if rates is None else rates._asdict()

    def _scored(self, totals: Tally, bot: int) -> Sample:
        sample: Sample = totals.get(f"{'adjusted' if self.game.adjusts else 'raw'} {bot}", Sample())
        return sample

    def _saving(self, totals: Tally, bots: Sequence[int]) -> float:
        key = "plain" if self.game.rotations > 1 else "raw"
        plain = [totals.get(f"{key} {bot}", Sample()) for bot in bots]
        return self.game.saving([self._scored(totals, bot) for bot in bots], plain)
