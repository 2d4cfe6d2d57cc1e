"""Equity by sampling, with a margin of error.

Throwing away every deal in which two players share a card is hopeless for many narrow ranges. So
trials come in independent chains. A chain deals its players in turn from the cards left, and is
weighted to undo the bias of that order. Then, for each trial, every player is offered a new hand
and takes it if its cards are free (a Metropolis step), and a new board is dealt. The margin comes
from the spread between chains, so it allows for trials within one being alike.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy import int64, uint64
from numpy.typing import NDArray

from evaluator.cards import DECK
from evaluator.deals import EQUITY, HOLES, add_tally, hand_of
from evaluator.intrinsics import count_bits, scratch
from evaluator.jit import inline, kernel
from evaluator.ranking import strength
from evaluator.runouts import contest
from evaluator.streams import STEP, scrambled

_CHAIN_LENGTH = 2_048
_FEWEST_CHAINS, _MOST_CHAINS = 1_000, 50_000
_FEWEST_USEFUL_CHAINS = 20
_TRIALS_A_CALL = 2_000_000
_Z_95 = 1.96
_WHOLE_DECK = hand_of(range(DECK))
# Weights are whole numbers up to this, so that a weight times 32 random bits fits an int64.
_FULL_WEIGHT = 1 << 30


class Estimate(NamedTuple):
    results: NDArray[np.float64]
    margins: NDArray[np.float64]
    trials: int


def sample(
    weights: Sequence[NDArray[np.float64]],
    board: Sequence[int],
    dead: Sequence[int],
    trials: int,
    seed: int,
) -> Estimate | None:
    """Results and 95% margins on equity, or None if hardly any deal fits the ranges."""
    # The narrowest range is dealt first, which keeps the chains' weights close.
    order = np.argsort([np.count_nonzero(held) for held in weights], kind="stable")
    held = np.array(weights)[order]
    used_first = np.argsort(held == 0, axis=1, kind="stable")
    odds = np.ceil(np.take_along_axis(held, used_first, axis=1) * _FULL_WEIGHT).astype(np.int64)
    table = HOLES[used_first], odds, np.count_nonzero(held, axis=1), hand_of(board), hand_of(dead)

    chains = min(max(trials // _CHAIN_LENGTH, _FEWEST_CHAINS), _MOST_CHAINS)
    lengths = (trials + np.arange(chains)) // chains
    streams = np.random.SeedSequence(seed).generate_state(chains, np.uint64).astype(np.uint64)
    chances, results = np.zeros(chains), np.zeros((chains, len(held), 3))
    step = max(1, _TRIALS_A_CALL * chains // trials)
    for start in range(0, chains, step):
        some = slice(start, start + step)
        _run_chains(*table, streams[some], lengths[some], chances[some], results[some])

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
    return Estimate(mean[order.argsort()], margins[order.argsort()], played)


@kernel
def _run_chains(
    holes: NDArray[np.int64],
    odds: NDArray[np.int64],
    sizes: NDArray[np.int64],
    board: int,
    dead: int,
    streams: NDArray[np.uint64],
    lengths: NDArray[np.int64],
    chances: NDArray[np.float64],
    results: NDArray[np.float64],
) -> None:
    """A player's first `sizes[player]` holes and odds are their range. Fills the last two."""
    hands, weights, tally = scratch(), scratch(), scratch()
    players = len(sizes)
    for chain in range(len(streams)):
        stream, seen, chance = streams[chain], board | dead, 1.0
        for player in range(players):
            stream += STEP
            choice, room = _deal(holes[player], odds[player], sizes[player], seen, stream)
            hands[player], weights[player] = holes[player, choice], odds[player, choice]
            seen |= hands[player]
            chance *= room
        if not chance:
            continue

        for winners in range(1 << players):
            tally[winners] = 0
        for _ in range(lengths[chain]):
            for player in range(players):
                stream += STEP
                bits = scrambled(stream)
                choice = (bits >> uint64(32)) * uint64(sizes[player]) >> uint64(32)
                offer, weight = holes[player, choice], odds[player, choice]
                likely = int64(bits & uint64(0xFFFFFFFF)) * weights[player] >> 32 < weight
                seen ^= hands[player]
                taken = -int64(likely & (offer & seen == 0))  # all ones or none: no branch to miss
                hands[player] ^= (hands[player] ^ offer) & taken
                weights[player] ^= (weights[player] ^ weight) & taken
                seen |= hands[player]
            stream, full_board = _complete(board, _WHOLE_DECK & ~seen, stream)
            best = winners = 0
            for player in range(players):
                best, winners = contest(best, winners, strength(hands[player] | full_board), player)
            tally[winners] += 1
        chances[chain] = chance
        add_tally(tally, 1 / lengths[chain], results[chain])


@inline
def _deal(
    holes: NDArray[np.int64], odds: NDArray[np.int64], size: int, seen: int, stream: Any
) -> tuple[int, int]:
    """One of the hands that avoid the seen cards, drawn by weight, and their total weight."""
    room = 0
    for choice in range(size):
        room += odds[choice] * (holes[choice] & seen == 0)
    left = int(room * (int64(scrambled(stream) >> uint64(11)) * 2.0**-53))
    for choice in range(size):
        left -= odds[choice] * (holes[choice] & seen == 0)
        if left < 0:
            return choice, room
    return 0, 0


@inline
def _complete(board: int, unseen: int, stream: Any) -> tuple[Any, int]:
    """Point at one of a hand's 64 bits at a time, and keep those that are unseen cards."""
    while count_bits(board) < 5:
        stream += STEP
        bits = int(int64(scrambled(stream)))
        for shift in range(0, 60, 6):
            drawn = board | unseen & 1 << (bits >> shift & 63)
            board = drawn if count_bits(board) < 5 else board
    return stream, board
