"""Each of three bots' chance of every place, in a sit-and-go at fixed blinds.

The game is solved as a chain over a grid of stacks. If play can leave the grid, the grid's answer
is corrected. Each hand adds (the mean of the grid's values after it) - (the grid's value before
it), and the mean of that sum over whole games is exactly what the answer lacks. The terms are
small, so a few thousand sampled games find it closely.
"""

import functools
import math
import pickle

import numpy as np

from evaluator.arrays import Floats, Integers
from evaluator.solvers.pushfold.chains import Chain
from evaluator.solvers.pushfold.three_handed.showdowns import SEATINGS
from evaluator.solvers.remembering import Arrays, Watch, remembered
from tournaments.contests.entrants import roster
from tournaments.predicting.policies import Asker, distinct_rows
from tournaments.predicting.predictions import Setup, mean_length
from tournaments.predicting.refusals import NoPrediction
from tournaments.predicting.three_handed.grid import MOST_CHIPS, StackGrid, States, moves_from
from tournaments.predicting.three_handed.hands import HandEndings

MOST_ERROR = 0.001
# Allowed for the sampling in the table of three-way showdowns, as a share of a figure's span.
TABLE_ERROR = 0.00015
MOST_SAMPLED_HANDS = 5_000_000
_HANDS_A_SECOND = 20_000  # a slow machine's, to turn patience into a limit that no timing decides

_STANDARD_ERRORS = 4
_FIRST_GAMES, _MOST_AT_ONCE = 1200, 12_000
_POINTS_AT_ONCE = 4096
_WORK_OF_A_STEP = 200  # in hands, however few games are left

# [finish, bot, place]: 1 where the bot has that place.
_PLACES: Floats = (SEATINGS[:, None, :] == np.arange(3)[:, None]).astype(float)


def sit_and_go_prediction(
    askers: list[Asker], setup: Setup, patience: float, watch: Watch
) -> Arrays:
    """`places` as [bot, place], the mean `hands`, and the `error` of a chance or a return."""
    if setup.structure.rises:
        raise NoPrediction("Three bots are predicted only at fixed blinds. Give blinds, as 25/50.")
    if sum(setup.stacks) > MOST_CHIPS:
        raise NoPrediction(f"Three bots are predicted with at most {MOST_CHIPS:,} chips in all.")
    bots = tuple(asker.bot for asker in askers)
    solve = functools.partial(_predict, askers, setup, patience, watch)
    # Built-in bots' play is frozen. A user's bot may play otherwise with the same name and code.
    if all(type(bot).__module__.startswith(f"{roster.PACKAGE}.") for bot in bots):
        return remembered("predictions", __name__, (pickle.dumps(bots), setup), solve)
    return solve()


def _predict(askers: list[Asker], setup: Setup, patience: float, watch: Watch) -> Arrays:
    hands = HandEndings(askers, setup.structure.first, setup.payouts, watch)
    grid = StackGrid(setup.stacks, setup.structure.first)
    starts = States(np.array(setup.stacks)[SEATINGS], SEATINGS)
    chain, on_grid = _chain(grid, hands, watch)
    corners, weights = grid.corners(starts)
    mean_length(chain, corners[weights > 0], setup)
    # As [point, figure]: the chance of each finish, and last the hands to come.
    finishes = np.eye(len(SEATINGS), grid.size, grid.first_finish)
    to_come = np.nan_to_num(chain.expected_steps(), posinf=0)
    values = np.column_stack([*map(chain.expected_payoff, finishes), to_come])
    figures = _between(grid, values, starts).mean(axis=0)

    prizes = 3 * np.pad(setup.payouts, (0, 3 - len(setup.payouts)))
    error = TABLE_ERROR * max(1.0, prizes[0] - prizes[2])
    if not (on_grid and grid.holds(starts)):
        stated = np.hstack([_PLACES.reshape(len(SEATINGS), -1), _PLACES @ prizes])
        sampler = _Sampler(grid, values, hands, starts, patience)
        correction, sampled = sampler.correction(stated, MOST_ERROR - error, watch)
        figures, error = figures + correction, error + sampled
    places = np.tensordot(figures[:-1], _PLACES, 1).clip(0, 1)
    return {"places": places, "hands": np.array(figures[-1]), "error": np.array(error)}


def _chain(grid: StackGrid, hands: HandEndings, watch: Watch) -> tuple[Chain, bool]:
    """(the chain, whether no hand that starts exactly at a point ends between points)."""
    from scipy import sparse

    (numbers, points), on_grid = grid.points(), True
    flows = sparse.csr_matrix((grid.size, grid.size))
    for start in range(0, len(numbers), _POINTS_AT_ONCE):
        watch(start, len(numbers))
        block = slice(start, start + _POINTS_AT_ONCE)
        moves = moves_from(points.at(block), hands)
        corners, weights = grid.corners(moves.targets)
        exact_sources = grid.corners(points.at(block))[1].max(axis=1) == 1
        on_grid &= grid.holds(moves.targets.at(np.flatnonzero(exact_sources[moves.sources])))
        cells = np.repeat(numbers[block][moves.sources], 3), corners.ravel()
        flows += sparse.csr_matrix(((weights * moves.chances[:, None]).ravel(), cells), flows.shape)
    widths = np.diff(flows.indptr)
    filled = np.arange(widths.max()) < widths[:, None]
    targets, chances = np.zeros(filled.shape, np.int64), np.zeros(filled.shape)
    targets[filled], chances[filled] = flows.indices, flows.data
    return Chain(targets, chances, widths == 0), on_grid


def _between(grid: StackGrid, values: Floats, states: States) -> Floats:
    corners, weights = grid.corners(states)
    return np.asarray(np.einsum("sc,scf->sf", weights, values[corners]))


class _Sampler:
    def __init__(
        self, grid: StackGrid, values: Floats, hands: HandEndings, starts: States, patience: float
    ) -> None:
        self._grid, self._values, self._hands, self._starts = grid, values, hands, starts
        self._random = np.random.default_rng(0)
        self._hands_played = self._steps = 0
        self._most_work = min(MOST_SAMPLED_HANDS, patience * _HANDS_A_SECOND)

    def correction(self, stated: Floats, allowed: float, watch: Watch) -> tuple[Floats, float]:
        """(what the grid's figures lack, the worst error of those `stated` as [finish, figure])."""
        sums, needed = np.zeros((0, self._values.shape[1])), _FIRST_GAMES
        while True:
            watch(len(sums), needed)
            rounds = math.ceil(min(needed - len(sums), _MOST_AT_ONCE) / len(SEATINGS))
            sums = np.vstack([sums, self._games(rounds)])
            spread = _STANDARD_ERRORS * float((sums[:, :-1] @ stated).std(axis=0).max())
            if (error := spread / math.sqrt(len(sums))) <= allowed:
                return sums.mean(axis=0), error
            needed = max(math.ceil(1.1 * (spread / allowed) ** 2), len(sums) + _FIRST_GAMES)
            self._refuse_if_over(self._hands_played * needed / len(sums))

    def _games(self, rounds: int) -> Floats:
        """The sum of the terms in each game, for so many games from each seating."""
        states = self._starts.at(np.tile(np.arange(len(SEATINGS)), rounds))
        games = np.arange(len(states.stacks))
        sums = np.zeros((len(games), self._values.shape[1]))
        while len(games):
            self._hands_played, self._steps = self._hands_played + len(games), self._steps + 1
            self._refuse_if_over(self._hands_played + self._steps * _WORK_OF_A_STEP)
            examples, kind_of = distinct_rows(np.hstack(states)[:, [0, 1, 3, 4]])
            distinct = states.at(examples)
            moves = moves_from(distinct, self._hands)
            firsts = np.searchsorted(moves.sources, np.arange(len(examples)))
            after = _between(self._grid, self._values, moves.targets) * moves.chances[:, None]
            terms = np.add.reduceat(after, firsts) - _between(self._grid, self._values, distinct)
            terms[:, -1] += 1
            sums[games] += terms[kind_of]
            states = moves.targets.at(self._drawn(moves.chances, firsts, kind_of))
            # Where the grid's values are exact, every term is 0.
            going_on = np.flatnonzero(states.players > (2 if self._grid.is_exact_heads_up else 1))
            states, games = states.at(going_on), games[going_on]
        return sums

    def _drawn(self, chances: Floats, firsts: Integers, sources: Integers) -> Integers:
        """A move for each of `sources`. Those of source s span s to s + 1 in the running total."""
        drawn = np.searchsorted(np.cumsum(chances), sources + self._random.random(len(sources)))
        lasts = np.append(firsts[1:], len(chances)) - 1
        return np.asarray(drawn.clip(firsts[sources], lasts[sources]))

    def _refuse_if_over(self, hands: float) -> None:
        if hands > self._most_work:
            patient = self._most_work == MOST_SAMPLED_HANDS
            raise NoPrediction(
                f"Bringing its error under {100 * MOST_ERROR:g} points would take over "
                f"{self._most_work:,.0f} sampled hands. "
                + ("Try shorter stacks." if patient else "`railbird predict` allows more.")
            )
