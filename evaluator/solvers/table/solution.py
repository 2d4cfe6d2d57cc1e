"""`solve_table`: checks the game, solves it, and measures the answer."""

import functools
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from evaluator.cards import CLASSES
from evaluator.solvers.deals import RangeLike, class_chances
from evaluator.solvers.remembering import Arrays, Watch, remembered, unwatched
from evaluator.solvers.stakes import Floats, Stakes, whole_number
from evaluator.solvers.table import responses
from evaluator.solvers.table.outcomes import final_stacks, prize_equities
from evaluator.solvers.table.prizes import checked_prizes
from evaluator.solvers.table.responses import CLASS_CHANCE, Prospects, earned, mean_and_error
from evaluator.solvers.table.training import train
from evaluator.solvers.table.tree import NO_NODE, HandTree, hand_tree, node_of
from evaluator.solvers.table.two_seats import count_prospects, solve_two_seats
from evaluator.support.errors import InputError
from evaluator.support.masks import each
from evaluator.support.reading import MAX_CHIPS

MOST_PLAYERS = 10
FEWEST_DEALS, MOST_DEALS = 10_000, 100_000_000

_DEALS_A_RIVAL, _FEWEST_BY_DEFAULT = 150_000, 450_000


@dataclass(frozen=True)
class _Game:
    stacks: tuple[int, ...]
    stakes: Stakes
    big_blind_ante: bool
    prizes: tuple[float, ...] | None  # one for each seat
    deals: int  # 0 heads-up, where they are counted
    seed: int

    @functools.cached_property
    def tree(self) -> HandTree:
        return hand_tree(self.stacks, self.stakes, self.big_blind_ante)

    @functools.cached_property
    def before(self) -> Floats:
        return self._worth(self.tree.stacks[None])[0]  # type: ignore[no-any-return]

    @functools.cached_property
    def pool(self) -> float:
        return float(sum(self.prizes or self.stacks))

    @functools.cached_property
    def payoffs(self) -> Floats:
        """Each outcome's gain to each seat, as a share of the pool."""
        return (self._worth(final_stacks(self.tree)) - self.before) / self.pool

    def prospects(self, strategy: Floats, watch: Watch, seat: int | None = None) -> Prospects:
        if not self.deals:
            return count_prospects(self.tree, self.payoffs, strategy)
        return responses.sample_prospects(
            self.tree, self.payoffs, strategy, self.deals, self.seed, watch, seat
        )

    def _worth(self, stacks: np.ndarray) -> Floats:
        if self.prizes is None:
            return stacks.astype(float)
        return prize_equities(self.tree.stacks, stacks, np.array(self.prizes))


@dataclass(frozen=True)
class RangePrice:
    """A seat's `value` with its own ranges, and their `cost` beside the solver's.

    `error` is the standard error of the cost.
    """

    value: float
    cost: float
    error: float


@dataclass(frozen=True, eq=False)
class TableSolution:
    """Seats count from 0 in order of action. Sums are in the prizes' unit, or else in chips.

    `values` are the seats' mean worth after the hand, with standard `errors`, and `before` is their
    ICM before it, or their stacks. `gains` is what a best response adds in each seat. Sampling
    noise pushes those up, and pushes `gains_low` down. `deals` is 0 if nothing was sampled.
    """

    stacks: tuple[int, ...]
    stakes: Stakes
    big_blind_ante: bool
    prizes: tuple[float, ...] | None
    deals: int
    seed: int
    before: Floats
    values: Floats
    errors: Floats
    gains: Floats
    gains_low: Floats
    _game: _Game
    _strategy: Floats
    _reached: Floats

    @property
    def pool(self) -> float:
        """All the prizes, or all the chips."""
        return self._game.pool

    @property
    def exploitability(self) -> float:
        """The most that any one seat can gain, by the estimate that errs high."""
        return float(self.gains.max())

    def spots(self, seat: int) -> dict[tuple[int, ...], float]:
        """For each set of seats that may have moved in at this seat's turn, the chance of that."""
        tree = self._game.tree
        nodes = np.flatnonzero(tree.seat == self._seat(seat))
        found = {tuple(each(int(tree.against[it]))): float(self._reached[it]) for it in nodes}
        return dict(sorted(found.items(), key=lambda spot: (len(spot[0]), spot[0])))

    def shoves(self, seat: int) -> Floats:
        """The 169 chances of moving in first. All are 1 if the seat is then not asked."""
        return self.calls(seat, ())

    def calls(self, seat: int, against: int | Iterable[int]) -> Floats:
        """The 169 chances of staying in once these seats have moved in, and the rest have passed.

        A seat that is all in from posting has not moved in. All are 1 if there is no such turn.
        """
        node = self._node(seat, against)
        return np.ones(CLASSES) if node == NO_NODE else np.array(self._strategy[node])

    def price(
        self,
        seat: int,
        shoves: RangeLike | None = None,
        calls: RangeLike | None = None,
        against: int | Iterable[int] | None = None,
        *,
        watch: Watch = unwatched,
    ) -> RangePrice:
        """What the seat gets with ranges of its own, while the others play as before.

        `calls` is used `against` just those seats, or by default against any one seat.
        """
        tree, changed = self._game.tree, self._strategy.copy()
        if shoves is None and calls is None:
            raise InputError("Give a range to price: shoves, calls or both.")
        if shoves is not None:
            if (node := self._node(seat, ())) == NO_NODE:
                raise InputError("shoves: this seat is never the first to move in.")
            changed[node] = class_chances(shoves, "shoves")
        if calls is not None:
            rivals = range(len(self.stacks)) if against is None else [against]
            nodes = {self._node(seat, it) for it in rivals} - {NO_NODE, self._node(seat, ())}
            if not nodes:
                whom = "a shove" if against is None else "those seats"
                raise InputError(f"calls: this seat is never asked to call {whom}.")
            changed[list(nodes)] = class_chances(calls, "calls")
        costs = [
            (earned(tree, gains, self._strategy) - earned(tree, gains, changed))[seat] * self.pool
            for gains in self._game.prospects(self._strategy, watch, seat).gains
        ]
        cost, error = map(float, mean_and_error(np.array(costs)))
        return RangePrice(float(self.values[seat]) - cost, cost, error)

    def _seat(self, seat: int) -> int:
        if (seat := whole_number(seat, "seat", low=0)) >= len(self.stacks):
            raise InputError(f"The seat must be from 0 to {len(self.stacks) - 1}, not {seat}.")
        return seat

    def _node(self, seat: int, against: int | Iterable[int]) -> int:
        rivals = against if isinstance(against, Iterable) else [against]
        return node_of(self._game.tree, self._seat(seat), map(self._seat, rivals))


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
    otherwise for chips. Three or more are solved on so many `deals`, and measured on as many fresh
    ones. `watch` is told how much is done, and how much there is in all.
    """
    chips = _checked_stacks(stacks)
    stakes = Stakes(small_blind, big_blind, ante)
    if max(stakes.big_blind, stakes.ante) > MAX_CHIPS:
        raise InputError(f"The blinds and the ante must each be at most {MAX_CHIPS:,}.")
    if big_blind_ante and not (big_blind and ante):
        raise InputError("big_blind_ante needs both a big blind and an ante.")
    if deals is None:
        deals = max(_DEALS_A_RIVAL * (len(chips) - 1), _FEWEST_BY_DEFAULT)
    if not FEWEST_DEALS <= (deals := whole_number(deals, "number of deals", low=0)) <= MOST_DEALS:
        raise InputError(f"deals must be from {FEWEST_DEALS:,} to {MOST_DEALS:,}, not {deals:,}.")
    paid = None if prizes is None else tuple(checked_prizes(prizes, len(chips)).tolist())
    seed = whole_number(seed, "seed", low=0)
    game = _Game(chips, stakes, bool(big_blind_ante), paid, deals * (len(chips) > 2), seed)
    solved = remembered("hands", __name__, game, lambda: _solve(game, watch))
    return TableSolution(
        *(game.stacks, game.stakes, game.big_blind_ante, game.prizes, game.deals, game.seed),
        before=game.before,
        values=solved["values"],
        errors=solved["errors"],
        gains=solved["gains"],
        gains_low=solved["gains_low"],
        _game=game,
        _strategy=solved["strategy"],
        _reached=solved["reached"],
    )


def _solve(game: _Game, watch: Watch) -> Arrays:
    tree = game.tree
    if game.deals:
        strategy = train(tree, game.payoffs, game.deals, game.seed, lambda n, of: watch(n, 2 * of))
    else:
        strategy = solve_two_seats(tree, game.payoffs)
    prospects = game.prospects(strategy, lambda n, of: watch(of + n, 2 * of))
    by_group = prospects.passing + [earned(tree, gains, strategy) for gains in prospects.gains]
    changes, errors = mean_and_error(by_group)
    if errors.any():
        # The true changes add up to 0. Whatever these add up to is noise, most of it in the noisiest.
        changes -= changes.sum() * errors**2 / (errors**2).sum()
    high, low = responses.deviation_gains(tree, prospects, strategy)
    checks = ((1 - strategy) * CLASS_CHANCE).sum(axis=1)[tree.checked_at]
    return {
        "strategy": strategy,
        "reached": prospects.reached * np.where(tree.checked_at == NO_NODE, 1, checks),
        "values": game.before + changes * game.pool,
        "errors": errors * game.pool,
        "gains": high * game.pool,
        "gains_low": low * game.pool,
    }


def _checked_stacks(stacks: Iterable[int]) -> tuple[int, ...]:
    if isinstance(stacks, str) or not isinstance(stacks, Iterable):
        raise InputError(f"stacks must be a list of chips, not {stacks!r}.")
    given = list(stacks)
    if not 2 <= len(given) <= MOST_PLAYERS:
        raise InputError(f"stacks: a table has 2 to {MOST_PLAYERS} players, not {len(given):,}.")
    for chips in given:
        if not hasattr(chips, "__index__") or not 1 <= chips <= MAX_CHIPS:
            raise InputError(
                f"stacks must be whole numbers from 1 to {MAX_CHIPS:,}, not {chips!r}."
            )
    return tuple(map(int, given))
