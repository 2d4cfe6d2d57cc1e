"""`solve_table`: checks the game, solves it, and gives each seat's ranges and their worth."""

import functools
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from evaluator.arrays import Floats, Integers
from evaluator.cards import CLASSES
from evaluator.errors import InputError
from evaluator.inputs import MAX_CHIPS, read_prizes, read_stacks
from evaluator.jit.masks import each, only
from evaluator.rules.hand import MAX_SEATS
from evaluator.rules.stakes import Stakes, whole_number
from evaluator.solvers.pushfold.deals import RangeLike, class_chances
from evaluator.solvers.pushfold.table import responses
from evaluator.solvers.pushfold.table.linear import count_prospects, solve_two_seats
from evaluator.solvers.pushfold.table.outcomes import final_stacks, prize_equities
from evaluator.solvers.pushfold.table.responses import CLASS_CHANCE, Prospects, earned
from evaluator.solvers.pushfold.table.training import train
from evaluator.solvers.pushfold.table.tree import NO_NODE, HandTree, hand_tree
from evaluator.solvers.remembering import Arrays, Watch, remembered, unwatched

Seats = int | Iterable[int]

_LARGEST_PRIZE = 1e100
FEWEST_DEALS, MOST_DEALS = 10_000, 100_000_000

# A table of four is the usual bubble, and gets fewer so that it is answered in about a second.
DEALS, DEALS_FOR_FOUR = 960_000, 560_000


class TableRanges:
    """Seats count from 0 in order of action. A seat that posting puts all in has not moved in."""

    def __init__(self, tree: HandTree, strategy: Floats) -> None:
        self._tree, self._strategy = tree, strategy

    def spots(self, seat: int) -> list[tuple[int, ...]]:
        """For each turn that the seat may get, the seats that have moved in by then."""
        masks = self._tree.against[self._tree.seat == self._seat(seat)].tolist()
        return sorted((tuple(each(it)) for it in masks), key=lambda seats: (len(seats), seats))

    def shoves(self, seat: int) -> Floats:
        """The 169 chances of moving in first. All are 1 if the seat is not asked."""
        return self.calls(seat, ())

    def calls(self, seat: int, against: Seats) -> Floats:
        """The 169 chances of staying in once just these seats have moved in.

        After a check of the seat's own, they apply to the hands that checked. All are 1 if the seat
        is not asked.
        """
        node = self._node(seat, against)
        return np.ones(CLASSES) if node == NO_NODE else np.array(self._strategy[node])

    def _replaced(
        self, seat: int, shoves: RangeLike | None, calls: RangeLike | None, against: Seats | None
    ) -> Floats:
        """The whole strategy by [node, class], with some of one seat's ranges changed."""
        strategy, first_in = self._strategy.copy(), self._node(seat, ())
        if shoves is not None:
            if first_in == NO_NODE:
                raise InputError("This seat is never first in, so it has no shoving range.")
            strategy[first_in] = class_chances(shoves, "shoves")
        if calls is not None:
            rivals = range(len(self._tree.stacks)) if against is None else [against]
            nodes = {self._node(seat, it) for it in rivals} - {NO_NODE, first_in}
            if not nodes:
                whom = "a shove" if against is None else "just those seats"
                raise InputError(f"This seat is never asked to call {whom}.")
            strategy[list(nodes)] = class_chances(calls, "calls")
        return strategy

    def _node(self, seat: int, against: Seats) -> int:
        rivals = set(map(self._seat, against if isinstance(against, Iterable) else [against]))
        tree = self._tree
        same = (tree.seat == self._seat(seat)) & (tree.against == sum(map(only, rivals)))
        return int(same.argmax()) if same.any() else NO_NODE

    def _seat(self, seat: int) -> int:
        last = len(self._tree.stacks) - 1
        if (seat := whole_number(seat, "seat", low=0)) > last:
            raise InputError(f"The seat must be from 0 to {last}, not {seat}.")
        return seat


@dataclass(frozen=True)
class RangePrice:
    """A seat's `value` with its own ranges, their `cost` beside the solver's, and its `error`."""

    value: float
    cost: float
    error: float  # one standard error


class TableSolution(TableRanges):
    """Every seat's ranges, and by seat their worth, in the prizes' unit or else in chips."""

    stacks: tuple[int, ...]
    stakes: Stakes
    prizes: tuple[float, ...] | None  # one for each place
    deals: int  # that it was solved on: 0 heads-up, where nothing is sampled
    seed: int
    pool: float  # all the prizes, or all the chips

    icm: Floats  # before the hand; without prizes, the stacks
    values: Floats  # the mean after the hand
    errors: Floats  # the standard errors of `values`
    gains: Floats  # what a best response adds, by an estimate that noise pushes up
    gains_low: Floats  # and by one that noise pushes down

    def __init__(self, game: tuple[Any, ...], watch: Watch) -> None:
        self.stacks, self.stakes, self.prizes, self.deals, self.seed = game
        self._tree = hand_tree(self.stacks, self.stakes)
        self.pool = float(sum(self.prizes or self.stacks))
        self.icm = self._worth(self._tree.stacks[None]).ravel()
        solved = remembered("hands", __name__, game, lambda: self._solve(watch))
        self._strategy, self._reached = solved["strategy"], solved["reached"]
        self.values, self.errors = solved["values"], solved["errors"]
        self.gains, self.gains_low = solved["gains"], solved["gains_low"]

    @property
    def exploitability(self) -> float:
        """The most that any one seat can gain, by the estimate that errs high."""
        return float(self.gains.max())

    def reached(self, seat: int, against: Seats = ()) -> float:
        """The chance that the seat gets a turn after just these seats have moved in."""
        node = self._node(seat, against)
        return 0.0 if node == NO_NODE else float(self._reached[node])

    def price(
        self,
        seat: int,
        shoves: RangeLike | None = None,
        calls: RangeLike | None = None,
        against: Seats | None = None,
        *,
        watch: Watch = unwatched,
    ) -> RangePrice:
        """Its worth with ranges of its own. By default, `calls` is `against` any one seat."""
        if calls is None and (shoves is None or against is not None):
            raise InputError("Give shoves, calls or both to price. `against` goes with calls.")
        tree, own = self._tree, self._replaced(seat, shoves, calls, against)
        costs = [
            (earned(tree, gains, self._strategy) - earned(tree, gains, own))[seat] * self.pool
            for gains in self._prospects(self._strategy, watch, seat).gains
        ]
        cost, error = map(float, responses.mean_and_error(np.array(costs)))
        return RangePrice(float(self.values[seat]) - cost, cost, error)

    @functools.cached_property
    def _payoffs(self) -> Floats:
        """Each outcome's gain to each seat, as a share of the pool."""
        return (self._worth(final_stacks(self._tree)) - self.icm) / self.pool

    def _worth(self, stacks: Integers) -> Floats:
        if self.prizes is None:
            return stacks.astype(float)
        return prize_equities(self._tree.stacks, stacks, np.array(self.prizes))

    def _prospects(self, strategy: Floats, watch: Watch, seat: int | None = None) -> Prospects:
        game = self._tree, self._payoffs, strategy
        if not self.deals:
            return count_prospects(*game)
        return responses.sample_prospects(*game, self.deals // 2, self.seed, watch, seat)

    def _solve(self, watch: Watch) -> Arrays:
        tree, payoffs = self._tree, self._payoffs
        if self.deals:
            strategy = train(
                tree, payoffs, self.deals, self.seed, lambda n, of: watch(2 * n, 3 * of)
            )
        else:
            strategy = solve_two_seats(tree, payoffs)
        prospects = self._prospects(strategy, lambda n, of: watch(2 * of + n, 3 * of))
        by_group = prospects.passing + [earned(tree, gains, strategy) for gains in prospects.gains]
        changes, errors = responses.mean_and_error(by_group)
        if errors.any():
            # The true changes add up to 0, so the sum of these is noise, and mostly the noisiest's.
            changes -= changes.sum() * errors**2 / (errors**2).sum()
        high, low = responses.deviation_gains(tree, prospects, strategy)
        checks = ((1 - strategy) * CLASS_CHANCE).sum(axis=1)[tree.checked_at]
        return {
            "strategy": strategy,
            "reached": prospects.reached * np.where(tree.checked_at == NO_NODE, 1, checks),
            "values": self.icm + changes * self.pool,
            "errors": errors * self.pool,
            "gains": high * self.pool,
            "gains_low": low * self.pool,
        }


def solve_table(
    stacks: Iterable[int],
    small_blind: int = 0,
    big_blind: int = 0,
    ante: int = 0,
    *,
    big_blind_ante: bool = False,
    prizes: ArrayLike | None = None,
    deals: int | None = None,
    seed: int = 0,
    watch: Watch = unwatched,
) -> TableSolution:
    """One hand in which every player shoves or folds, remembered on disk.

    `stacks` are in order of action, the big blind last. With `prizes` the seats play for ICM, and
    otherwise for chips. Three or more are solved on so many `deals`, and measured on half as many.
    """
    stakes = Stakes(small_blind, big_blind, ante, bool(big_blind_ante))
    chips = tuple(read_stacks(stacks, stakes.big_blind))
    if not 2 <= len(chips) <= MAX_SEATS:
        raise InputError(f"stacks: a table has 2 to {MAX_SEATS} players, not {len(chips):,}.")
    if max(stakes.big_blind, stakes.ante) > MAX_CHIPS:
        raise InputError(f"The blinds and the ante must each be at most {MAX_CHIPS:,}.")
    if deals is None:
        deals = DEALS_FOR_FOUR if len(chips) == 4 else DEALS
    if not FEWEST_DEALS <= (deals := whole_number(deals, "number of deals", low=0)) <= MOST_DEALS:
        raise InputError(f"deals must be from {FEWEST_DEALS:,} to {MOST_DEALS:,}, not {deals:,}.")
    paid = None if prizes is None else tuple(checked_prizes(prizes, len(chips)).tolist())
    seed = whole_number(seed, "seed", low=0)
    return TableSolution((chips, stakes, paid, deals * (len(chips) > 2), seed), watch)


def checked_prizes(prizes: ArrayLike, players: int) -> Floats:
    """A prize for each place from the first, with 0 for the places that are not paid."""
    amounts = np.array(read_prizes(prizes))
    if not 0 < amounts.max(initial=0) <= _LARGEST_PRIZE:
        raise InputError(f"prizes must be amounts from first place down, not {prizes!r:.60}.")
    if len(amounts) > players:
        raise InputError(
            f"prizes has {len(amounts)} places, for only {players} players. "
            "Leave out those that are already paid."
        )
    amounts = np.pad(amounts, (0, players - len(amounts)))
    if amounts[0] == amounts[-1]:
        raise InputError("prizes are the same for every place, so there is nothing to play for.")
    return amounts
