"""Each entry's chance of a knockout's title, over all of its random draws."""

import functools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from evaluator.arrays import Floats
from tournaments.contests.games.knockouts import halves

MOST_EXACT_TERMS = 1 << 20  # enough for 20 different bots, or for two kinds of 1,000 entries each
SAMPLED_DRAWS = 20_000
_CHUNK = 4096


def is_exact(counts: Sequence[int]) -> bool:
    """Whether `title_chances` averages over every draw, and not over a sample of them."""
    return math.prod(count + 1 for count in counts) <= MOST_EXACT_TERMS


def title_chances(beats: Floats, counts: Sequence[int]) -> Floats:
    """The title chance of one entry of each kind, of which there are `counts`.

    `beats[i, j]` is the chance that kind i knocks out kind j.
    """
    titles = _over_all_draws(beats, counts) if is_exact(counts) else _over_a_sample(beats, counts)
    titles = np.maximum(titles, 0)
    chances: Floats = titles / titles.sum() / counts
    return chances


def _winner(beats: Floats, left: Any, right: Any) -> Any:
    """Who comes through a match, from who reaches each side of it. The last axis is the kind."""
    return left * (right @ beats.T) + right * (left @ beats.T)


def _over_all_draws(beats: Floats, counts: Sequence[int]) -> Floats:
    """In proportion to each kind's titles.

    Fill every place in the draw independently, with kind k at weight x[k]. A kind's title chance is
    then a polynomial in x, whose term in prod(x[k] ^ counts[k]) sums the draws of the real field.
    A discrete Fourier transform of size counts[k] + 1 along each x[k] picks out that term alone,
    because any other that it would fold in has too high a degree.
    """
    sizes, entries = np.array(counts) + 1, sum(counts)
    titles, terms = np.zeros(len(counts)), math.prod(sizes.tolist())
    for start in range(0, terms, _CHUNK):
        steps = np.unravel_index(np.arange(start, min(start + _CHUNK, terms)), sizes.tolist())
        turns = np.exp(2j * np.pi * np.stack(steps, axis=1) / sizes)
        # These moduli make the wanted term the largest, so that rounding does not drown it.
        champion = _champion_of_alike(beats, turns * counts / entries, entries)
        titles += (turns.prod(axis=1) @ champion).real
    return titles


def _champion_of_alike(beats: Floats, place: Any, entries: int) -> Any:
    @functools.cache
    def champion(size: int) -> Any:
        return place if size == 1 else _winner(beats, *map(champion, halves(size)))

    return champion(entries)


def _over_a_sample(beats: Floats, counts: Sequence[int]) -> Floats:
    """Each draw's chances are exact; only the draws are sampled, and the same ones every time."""
    kinds, rng = np.eye(len(counts)), np.random.default_rng(0)
    field = np.repeat(np.arange(len(counts)), counts)

    def champion(draws: Any) -> Any:
        if len(draws) == 1:
            return kinds[draws[0]]
        middle = halves(len(draws))[0]
        return _winner(beats, champion(draws[:middle]), champion(draws[middle:]))

    titles, at_once = np.zeros(len(counts)), 500
    for _ in range(SAMPLED_DRAWS // at_once):
        titles += champion(rng.permuted(np.tile(field[:, None], at_once), axis=0)).sum(axis=0)
    return titles
