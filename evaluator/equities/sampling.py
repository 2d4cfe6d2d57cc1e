"""Equity by sampling, with a margin of error.

Throwing away every deal in which two players share a card is hopeless for many narrow ranges. So
trials come in independent chains. A chain deals its players in turn from the cards left, and is
weighted to undo the bias of that order. Then, for each trial, every player is offered a new hand
and takes it if its cards are free (a Metropolis step), and a new board is dealt. The margin comes
from the spread between chains, so it allows for trials within one being alike.
"""

from collections.abc import Sequence

import numpy as np

from evaluator.arrays import Floats
from evaluator.equities.deals import EQUITY
from evaluator.equities.sampler import FULL_WEIGHT, LANES, run_chains
from evaluator.ranking import HOLE_KEYS, HOLES, hand_of

_CHAIN_LENGTH = 4_096
_FEWEST_CHAINS, _MOST_CHAINS = 1_024, 65_536
_FEWEST_USEFUL_CHAINS = 20
_Z_95 = 1.96


def sample(
    weights: Sequence[Floats],
    board: Sequence[int],
    dead: Sequence[int],
    trials: int,
    seed: int,
) -> tuple[Floats, Floats, int] | None:
    """(results, 95% margins on equity, trials), or None if hardly any deal fits the ranges."""
    # The narrowest range is dealt first, which keeps the chains' weights close.
    order = np.argsort([np.count_nonzero(held) for held in weights], kind="stable")
    held = np.array(weights)[order]
    used_first = np.argsort(held == 0, axis=1, kind="stable")
    odds = np.ceil(held * FULL_WEIGHT).astype(np.int64) << 32 | HOLE_KEYS
    ranges = HOLES[used_first], np.take_along_axis(odds, used_first, axis=1), (held > 0).sum(axis=1)
    known = hand_of(board), hand_of(dead)

    chains = min(max(trials // _CHAIN_LENGTH, _FEWEST_CHAINS), _MOST_CHAINS) // LANES * LANES
    lengths = (trials + np.arange(chains)) // chains
    streams = np.random.SeedSequence(seed).generate_state(chains, np.uint64).astype(np.uint64)
    chances, results = np.zeros(chains), np.zeros((chains, len(held), 3))
    for start in range(0, chains, LANES):
        some = slice(start, start + LANES)
        run_chains(*ranges, *known, streams[some], lengths[some], chances[some], results[some])

    if not chances.any():
        return None
    chances /= chances.sum()
    if 1 / (chances @ chances) < _FEWEST_USEFUL_CHAINS:
        return None
    mean = np.tensordot(chances, results, 1)
    error = np.sqrt(chances**2 @ (results[:, :, EQUITY] - mean[:, EQUITY]) ** 2)
    played = int(lengths[chances > 0].sum())
    # An outcome that was never seen may still have a chance of three in the number of trials.
    margins = np.maximum(_Z_95 * error, 3 / played)
    return mean[order.argsort()], margins[order.argsort()], played
