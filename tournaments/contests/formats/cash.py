"""One table, with the stacks reset every hand or carried. Each game draws its own seats."""

import dataclasses
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from evaluator.rules.hand import MAX_SEATS
from harness.seats.lineup import Lineup
from tournaments.contests.formats import Format, Outcomes, Predictions, from_columns
from tournaments.contests.games.cash import CashGame, if_finite
from tournaments.contests.options import declared
from tournaments.contests.options.reading import Options
from tournaments.contests.results.parts import Estimate, Raw
from tournaments.contests.results.standings import BB_PER_100, Standing
from tournaments.stats import Sample
from tournaments.stats.tally import Tally

_FEW_GAMES, _GAMES_TO_TELL = 16, 5


class ChipsWon(NamedTuple):
    chips: int


class Scoring(NamedTuple):
    adjust: str
    rotations: int
    deals: int
    saving: float | None


class Cash(Format):
    """A game's outcome has the chips `won` by each entry, those `adjusted` for luck unless the
    run is raw, and in duplicate those of the `plain` game that its first rotation is. Carried
    stacks add its `busts`."""

    def read(self, options: Options) -> None:
        self.need_entries(2, MAX_SEATS)
        self.contest = CashGame(options, self.bot_of.tolist(), declared.HANDS)
        self.take_terms_of(self.contest)
        self._to_a_precision = options.has(declared.PRECISION)
        self._scored = "adjusted" if self.contest.adjusts else "raw"

    def play(self, lineup: Lineup, first: int, count: int) -> Outcomes:
        game, seats = self.contest, self.table_size
        deals = game.deals_in(np.arange(first, first + count))
        traced = deals[: 0 if game.carries else max(_FEW_GAMES - first, 0)]
        trace = np.zeros((len(traced), 2, traced.max(initial=0), seats))
        groups = np.broadcast_to(np.arange(seats), (count, 1, seats))
        won, adjusted, dealt = game.play(lineup, first, deals, groups, trace)
        lineup.findings += [self._by_deal(trace[at, :, :size]) for at, size in enumerate(traced)]
        columns: dict[str, Any] = {"hands": dealt.astype(np.uint32)}
        columns["won"] = won[:, 0].sum(axis=1)
        if game.adjusts:
            columns["adjusted"] = adjusted[:, 0]
        if game.rotations > 1:
            columns["plain"] = won[:, 0, 0]
        if game.carries:
            columns["busts"] = (won[:, 0] == -game.stack).sum(axis=1)
        return from_columns(columns)

    def _by_deal(self, totals: Any) -> Tally:
        """From one game's running totals, samples whose units are its deals."""
        raw, adjusted = np.diff(totals, axis=1, prepend=0) * (100 / self.stakes.unit)
        scored = {"raw": raw} | ({"adjusted": adjusted} if self.contest.adjusts else {})
        return {
            f"{name} {bot} by deal": Sample.of(
                won[:, self.bot_of == bot].sum(axis=1), self.contest.rotations * entrant.entries
            )
            for name, won in scored.items()
            for bot, entrant in enumerate(self.entrants)
        }

    def counts_deals(self, totals: Tally) -> bool:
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
        deals: Sample = totals[f"{key} by deal"] if self.counts_deals(totals) else games
        return dataclasses.replace(deals, total=games.total)  # which is rounded as outcomes are

    def tally(self, outcomes: Outcomes) -> Tally:
        tally: Tally = {"chips": outcomes["won"].sum(axis=0, dtype=float)}
        scale, full = 100 / self.stakes.unit, np.full(len(outcomes), self.length_per_game)
        length = full if self.contest.carries else outcomes["hands"]
        for name, field, part, unit in (
            ("raw", "won", 1, scale),
            ("adjusted", "adjusted", 1, scale),
            ("plain", "plain", self.contest.rotations, scale),
            ("busts", "busts", 1, 1),
        ):
            if field in (outcomes.dtype.names or ()):
                for bot, entrant in enumerate(self.entrants):
                    chips = outcomes[field][:, self.bot_of == bot].sum(axis=1)
                    hands = length / part * entrant.entries
                    tally[f"{name} {bot}"] = Sample.of(chips * unit, hands)
        return tally

    def standings(self, totals: Tally, predictions: Predictions, watched: bool) -> list[Standing]:
        chips = totals.get("chips", np.zeros(len(self.bot_of)))
        rates, error, rows = predictions.get("bb_per_100"), predictions.get("error", 0.0), []
        watched = self.needs_sequence(totals.get("raw 0", Sample()), watched)
        for bot, entrant in enumerate(self.entrants):
            own, bounds = self.bot_of == bot, self.contest.bounds
            raw, scored = (self._sample(totals, f"{key} {bot}") for key in ("raw", self._scored))
            exact = float(np.mean(rates, where=own)) if rates else None
            measure = BB_PER_100, scored, bounds, exact, watched
            row = Standing.measured(entrant, *measure, error=error)
            beside = Raw(*Estimate.of(raw, bounds, watched), if_finite(self.saving(totals, [bot])))
            row.add(ChipsWon(int(chips[own].sum())), beside)
            rows.append(self.contest.with_busts(row, totals.get(f"busts {bot}", Sample())))
            if error:
                rows[-1].add({"predicted_error": error})
        return rows

    def parts(self, totals: Tally, predictions: Predictions, watched: bool) -> list[Any]:
        hands = round(totals.get("raw 0", Sample()).weight / self.entrants[0].entries)
        saving, rotations = self.saving(totals, range(len(self.entrants))), self.contest.rotations
        return [Scoring(self.contest.method, rotations, hands // rotations, if_finite(saving))]

    def saving(self, totals: Tally, bots: Sequence[int]) -> float:
        keys = self._scored, "plain" if self.contest.rotations > 1 else "raw"
        scored, plain = ([totals.get(f"{key} {bot}", Sample()) for bot in bots] for key in keys)
        return self.contest.saving(scored, plain)
