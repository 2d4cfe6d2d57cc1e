"""The search itself: CMA-ES over the unit cube, with more games as the candidates draw together.

It is a function of its seed and of the generations so far, so those are all that is saved.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from cmaes import CMA

from tournaments.learning.tuning.trials import Setting

FEWEST_GAMES = 2  # of a candidate, from which the noise can be told
_MARGIN = 0.1  # it may look this far past each end, so that the end itself is within reach
_SPREAD = 0.25
_GENERATIONS, _GROWTH = 12, 1.25
_CLEAR = 2.0  # times the noise: while the scores vary more, their order can be told
_AVERAGED = 0.3  # the last part of the games, over which the winner is the mean


class Generation(NamedTuple):
    games: int  # of each candidate
    points: list[list[float]]
    scores: list[float]
    noise: float  # the variance that luck alone would give those scores, on shared deals

    @classmethod
    def of(cls, points: list[list[float]], scores: Any) -> "Generation":
        """From scores by candidate and game."""
        games, means = scores.shape[1], scores.mean(axis=1)
        noise = (scores - scores.mean(axis=0)).var(axis=1, ddof=1).sum() / (len(scores) - 1) / games
        return cls(games, points, means.tolist(), float(noise))


def population_of(parameters: int) -> int:
    """A little over the usual, for the noise, and a number that two workers share evenly."""
    return 4 * math.ceil((6 + 3 * math.log(parameters)) / 4)


class ParameterSearch:
    """It has so many `games` for each place in the population, over all generations."""

    def __init__(self, ends: dict[str, list[Any]], defaults: Setting, games: int, seed: int):
        self._ends, self._all_games = ends, games
        shares = [(defaults[name] - low) / (high - low) for name, (low, high) in ends.items()]
        start = np.clip(shares, _MARGIN, 1 - _MARGIN)
        bounds = np.tile([-_MARGIN, 1 + _MARGIN], (len(ends), 1))
        size = population_of(len(ends))
        self._cma = CMA(start, _SPREAD, bounds, seed=seed % 2**32, population_size=size)
        # More parameters need more generations. The first are a quarter as large as the last.
        self._most = max(games / (_GENERATIONS + len(ends)), FEWEST_GAMES)
        self._wanted = max(self._most / 4, FEWEST_GAMES)
        self.generations, self._means, self.played = list[Generation](), list[Any](), 0
        self._draw()

    @property
    def next_games(self) -> range:
        """Empty once the search is over."""
        left = self._all_games - self.played
        count = left if left < 1.5 * self._wanted + 1 else round(self._wanted)
        return range(self.played, self.played + count)

    @property
    def winner(self) -> Setting:
        """The centre of the search moves with the noise, so its latest places are averaged."""
        games = np.array([it.games for it in self.generations])
        late = games.cumsum() > (1 - _AVERAGED) * self.played
        return self._setting(np.average(self._means, axis=0, weights=games * late))

    def tell(self, generation: Generation) -> None:
        scored = zip(generation.points, generation.scores, strict=True)
        self._cma.tell([(np.array(point), -score) for point, score in scored])
        self.generations.append(generation)
        self._means.append(self._cma.mean.copy())
        self.played += generation.games
        if np.var(generation.scores, ddof=1) <= _CLEAR * generation.noise:
            self._wanted = min(self._wanted * _GROWTH, self._most)
        self._draw()

    def _draw(self) -> None:
        self.points = [self._cma.ask().tolist() for _ in range(self._cma.population_size)]
        self.candidates = [self._setting(point) for point in self.points]

    def _setting(self, point: Any) -> Setting:
        """Real values have some three digits of their range."""
        setting = {}
        for (name, (low, high)), share in zip(self._ends.items(), map(float, point), strict=True):
            digits = None if isinstance(low, int) else 3 - math.ceil(math.log10(high - low))
            setting[name] = min(max(round(low + (high - low) * share, digits), low), high)
        return setting
