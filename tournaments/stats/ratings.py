"""A league's ratings, the bots that they cannot tell apart, and the cycles that they hide.

Bots are numbered from 0. `pairings[i, j]` is the sample of i's results against j, and each pair
appears at most once, in either order. Results are taken to be independent of each other.
"""

import math
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tournaments.stats.intervals import Bounds, error_rate, interval
from tournaments.stats.quantiles import normal_radius
from tournaments.stats.sample import Sample

Results = Mapping[tuple[int, int], Sample]
Floats = NDArray[np.float64]

ELO_PER_LOGIT = 400 / math.log(10)

# A pairing's own variance outweighs the model's after this many units (more if it is lopsided).
_MODEL_UNITS = 20


@dataclass(frozen=True)
class Rating:
    """Elo points above the average of the league or of its marks, with an interval."""

    elo: float
    low: float
    high: float


@dataclass(frozen=True)
class Ratings:
    """`ratings` is by bot number and `order` is best first.

    Each of `groups` is a longest stretch of `order`, of two or more bots, in which no two can be
    told apart. Groups may overlap.
    """

    ratings: tuple[Rating, ...]
    order: tuple[int, ...]
    groups: tuple[tuple[int, ...], ...]


def bradley_terry(
    bots: int,
    pairings: Results,
    *,
    level: float = 0.95,
    watched: bool = False,
    marks: Sequence[int] = (),
) -> Ratings:
    """Fits Elo ratings to scores from 0 to 1, where a draw is one half. See docs/statistics.md.

    With `marks`, the average of those bots is rated 0.
    """
    alpha = error_rate(level)
    points, scatter, units = _tables(bots, pairings)
    played = units > 0
    share = 1 / np.maximum(played.sum(axis=1), 1)
    # About one drawn game each, so that a bot that never loses has a finite rating.
    drawn = played * (share[:, None] + share) / 2
    each = (points + points.T) / np.maximum(units, 1)
    points += drawn / 2
    games = points + points.T

    linked = _reachable(played)
    # Ratings are fixed only up to a shift of each connected set. This pins its average to 0.
    anchor = linked / linked.sum(axis=1)
    strength = _fit(points, games, anchor)
    order = tuple(int(bot) for bot in np.argsort(-strength.round(9), kind="stable"))
    elo = _from_marks(strength, marks) * ELO_PER_LOGIT
    if bots < 2 or not linked.all():
        unknown = tuple(Rating(float(e), -math.inf, math.inf) for e in elo)
        return Ratings(unknown, order, (order,) if bots > 1 else ())

    # The sandwich estimate, which stays right under draws, duplicates and a model that fits badly.
    chance = _chances(strength)
    model = chance * chance.T
    freedom = np.maximum(units - 1, 0)
    trust = 1 - _MODEL_UNITS / (4 * model * freedom + _MODEL_UNITS)
    noise = units * (trust * scatter / np.maximum(freedom, 1) + (1 - trust) * each**2 * model)
    inverse = _from_marks(_inverse(games * model, anchor), marks)
    covariance = inverse @ _laplacian(noise + drawn * model) @ inverse.T * ELO_PER_LOGIT**2
    variance = np.diag(covariance)

    seen = units.sum(axis=1)
    radii = np.sqrt(variance) * [normal_radius(n, alpha, watched) for n in seen]
    # A continuity correction of half a game, which matters for a bot with only a few losses.
    radii += (played * (np.diag(inverse)[:, None] - inverse)).max(axis=1) / 2 * ELO_PER_LOGIT
    ratings = (Rating(e, e - r, e + r) for e, r in zip(elo.tolist(), radii.tolist(), strict=True))
    z = np.array([normal_radius(n, alpha / math.comb(bots, 2), watched) for n in seen])
    errors = np.sqrt(np.maximum(variance[:, None] + variance - 2 * covariance, 0))
    apart = abs(elo[:, None] - elo) > np.maximum(z[:, None], z) * errors
    return Ratings(tuple(ratings), order, _groups(order, apart))


def cycles(
    pairings: Results,
    bounds: Bounds = (0.0, 1.0),
    *,
    even: float = 0.5,
    level: float = 0.95,
    watched: bool = False,
) -> list[tuple[int, ...]]:
    """Rings of bots in which each surely beats the next and the last beats the first.

    `even` is the result of level play: 0.5 for scores and 0 for chips. The chance that any win
    in any ring is luck is at most 1 - level. Gives a shortest ring through each bot that has one.
    """
    each_level = 1 - error_rate(level) / max(len(pairings), 1)
    beats: dict[int, list[int]] = {bot: [] for pair in pairings for bot in pair}
    for (first, second), sample in sorted(pairings.items()):
        low, high = interval(sample, bounds, level=each_level, watched=watched)
        if low > even:
            beats[first].append(second)
        elif high < even:
            beats[second].append(first)
    rings = {_shortest_ring(bot, beats) for bot in beats} - {()}
    return sorted(rings, key=lambda ring: (len(ring), ring))


def _from_marks(by_bot: Floats, marks: Sequence[int]) -> Floats:
    return by_bot - by_bot[list(marks)].mean(axis=0) if len(marks) else by_bot


def _tables(bots: int, pairings: Results) -> tuple[Floats, Floats, Floats]:
    """Points won, squared residuals and units, by bot and opponent."""
    points, scatter, units = np.zeros((3, bots, bots))
    for (first, second), sample in pairings.items():
        if first == second or (second, first) in pairings or min(first, second) < 0:
            raise ValueError(f"pairing {first, second} must be two bots, and appear once")
        if not 0 <= sample.mean <= 1:
            raise ValueError(f"pairing {first, second} has a score of {sample.mean}, not 0 to 1")
        points[first, second] = sample.total
        points[second, first] = sample.weight - sample.total
        scatter[first, second] = sample.rr
        units[first, second] = sample.count
    return points, scatter + scatter.T, units + units.T


def _fit(points: Floats, games: Floats, anchor: Floats) -> Floats:
    """Maximum likelihood by Newton's method, with steps cut short so that none overshoots."""
    strength = np.zeros(len(points))
    for _ in range(500):
        chance = _chances(strength)
        surplus = (points * chance.T - points.T * chance).sum(axis=1)
        step = _inverse(games * chance * chance.T, anchor) @ surplus
        longest = float(abs(step[:, None] - step)[games > 0].max(initial=0))
        strength += step / max(longest, 1)
        if longest < 1e-7:
            break
    return strength


def _chances(strength: Floats) -> Floats:
    return np.asarray(np.exp(-np.logaddexp(0, strength - strength[:, None])))


def _laplacian(links: Floats) -> Floats:
    return np.asarray(np.diag(links.sum(axis=1)) - links)


def _inverse(information: Floats, anchor: Floats) -> Floats:
    """The pseudo-inverse of the Fisher information."""
    return np.asarray(np.linalg.inv(_laplacian(information) + anchor) - anchor)


def _reachable(played: NDArray[np.bool_]) -> NDArray[np.bool_]:
    linked = played | np.eye(len(played), dtype=bool)
    for _ in range(len(played).bit_length()):
        linked = linked @ linked
    return linked


def _groups(order: Sequence[int], apart: NDArray[np.bool_]) -> tuple[tuple[int, ...], ...]:
    apart = apart[np.ix_(order, order)]
    groups, end = [], 0
    for start in range(len(order)):
        covered, end = end, max(end, start + 1)
        while end < len(order) and not apart[end, start:end].any():
            end += 1
        if end > covered and end - start > 1:
            groups.append(tuple(order[start:end]))
    return tuple(groups)


def _shortest_ring(start: int, beats: Mapping[int, Sequence[int]]) -> tuple[int, ...]:
    """The ring, written from its lowest-numbered bot, or () if there is none."""
    paths: deque[tuple[int, ...]] = deque([(start,)])
    seen = {start}
    while paths:
        path = paths.popleft()
        for loser in beats[path[-1]]:
            if loser == start:
                lowest = path.index(min(path))
                return path[lowest:] + path[:lowest]
            if loser not in seen:
                seen.add(loser)
                paths.append((*path, loser))
    return ()
