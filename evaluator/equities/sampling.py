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

from evaluator.arrays import Floats, Integers
from evaluator.equities.deals import EQUITY, TIE, WIN
from evaluator.jit.intrinsics import count_bits, scratch
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.streams import STEP, scrambled
from evaluator.ranking import (
    HOLE_KEYS,
    HOLES,
    WHOLE_DECK,
    flush_strength,
    hand_of,
    key_of,
    suited_ranks,
    unsuited_strength,
)

_CHAIN_LENGTH = 4_096
_FEWEST_CHAINS, _MOST_CHAINS = 1_024, 65_536
_FEWEST_USEFUL_CHAINS = 20
_Z_95 = 1.96
LANES = 64
FULL_WEIGHT = 1 << 30  # so that a weight times 32 random bits fits an int64
_POT = 2520  # splits evenly among any number of players up to ten

Lanes = Integers


class _Ranges(NamedTuple):
    """Each has a row for a player, of which the first `sizes[player]` hands are in the range."""

    holes: Integers  # sets of two cards
    odds: Integers  # a whole weight above bit 32, and the hand's rank key below it
    sizes: Integers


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
    odds = np.take_along_axis(odds, used_first, axis=1)
    ranges = _Ranges(HOLES[used_first], odds, (held > 0).sum(axis=1))
    known = hand_of(board), hand_of(dead)

    chains = min(max(trials // _CHAIN_LENGTH, _FEWEST_CHAINS), _MOST_CHAINS) // LANES * LANES
    lengths = (trials + np.arange(chains)) // chains
    streams = np.random.SeedSequence(seed).generate_state(chains, np.uint64).astype(np.uint64)
    chances, results = np.zeros(chains), np.zeros((chains, len(held), 3))
    for start in range(0, chains, LANES):
        some = slice(start, start + LANES)
        run_chains(ranges, *known, streams[some], lengths[some], chances[some], results[some])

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


@kernel
def run_chains(
    ranges: _Ranges,
    board: int,
    dead: int,
    seeds: NDArray[np.uint64],
    lengths: Lanes,
    chances: Floats,
    results: Floats,
) -> None:
    """Fill in each chain's weight, which is 0 if its deal failed, and its mean results.

    LANES chains go in step, so that each stage is a loop of vector instructions. Arrays for all
    players hold the first player's lanes, then the next's.
    """
    players = len(ranges.sizes)
    streams, seen, boards, counted = scratch(), scratch(), scratch(), scratch()
    hands, held_odds, strengths = scratch(), scratch(), scratch()
    shares, wins, pots = scratch(), scratch(), scratch()
    for lane in range(LANES):
        streams[lane], seen[lane], chances[lane] = int64(seeds[lane]), board | dead, 1.0
        for player in range(players):
            bits = _draw(streams, lane)
            choice, room = _deal(ranges, player, seen[lane], bits)
            seat = player * LANES + lane
            hands[seat], held_odds[seat] = ranges.holes[player, choice], ranges.odds[player, choice]
            shares[seat] = wins[seat] = pots[seat] = 0
            seen[lane] |= hands[seat]
            chances[lane] *= room
        if not chances[lane]:
            # The lane runs on and counts for nothing, but clashing cards would overrun a table.
            seen[lane] = board | dead
            for player in range(players):
                hands[player * LANES + lane] = held_odds[player * LANES + lane] = 0

    for trial in range(lengths[LANES - 1]):
        for player in range(players):
            mine = slice(player * LANES, None)
            _offer(ranges, player, streams, seen, hands[mine], held_odds[mine])
        _complete_boards(board, streams, seen, boards)
        _rank(hands, held_odds, players, boards, strengths)
        for lane in range(LANES):
            counted[lane] = trial < lengths[lane]
        _settle(strengths, players, counted, shares, wins, pots)

    for lane in range(LANES):
        chances[lane] *= lengths[lane]
        for player in range(players):
            seat, trials = player * LANES + lane, max(lengths[lane], 1)
            results[lane, player, EQUITY] = shares[seat] / (_POT * trials)
            results[lane, player, WIN] = wins[seat] / trials
            results[lane, player, TIE] = (pots[seat] - wins[seat]) / trials


@inline
def _draw(streams: Lanes, lane: int) -> Any:
    stream = uint64(streams[lane]) + STEP
    streams[lane] = int64(stream)
    return scrambled(stream)


@inline
def _deal(ranges: _Ranges, player: int, seen: int, bits: Any) -> tuple[int, int]:
    """One of the hands that avoid the seen cards, drawn by weight, and their total weight."""
    holes, odds, size = ranges.holes[player], ranges.odds[player], ranges.sizes[player]
    room = 0
    for choice in range(size):
        room += (odds[choice] >> 32) * (holes[choice] & seen == 0)
    left = int(room * (int64(bits >> uint64(11)) * 2.0**-53))
    for choice in range(size):
        left -= (odds[choice] >> 32) * (holes[choice] & seen == 0)
        if left < 0:
            return choice, room
    return 0, 0


@inline
def _offer(
    ranges: _Ranges, player: int, streams: Lanes, seen: Lanes, hands: Lanes, held_odds: Lanes
) -> None:
    """A player takes a new hand if its cards are free, and less often if it weighs less."""
    holes, odds, size = ranges.holes[player], ranges.odds[player], ranges.sizes[player]
    for lane in range(LANES):
        bits = _draw(streams, lane)
        choice = (bits >> uint64(32)) * uint64(size) >> uint64(32)
        offer, offer_odds = holes[choice], odds[choice]
        needed = int64(bits & uint64(0xFFFFFFFF)) * (held_odds[lane] >> 32) >> 32
        others = seen[lane] ^ hands[lane]
        taken = -int64((offer & others == 0) & (offer_odds >> 32 > needed))  # all ones, or none
        hands[lane] ^= (hands[lane] ^ offer) & taken
        held_odds[lane] ^= (held_odds[lane] ^ offer_odds) & taken
        seen[lane] = others | hands[lane]


@inline
def _complete_boards(board: int, streams: Lanes, seen: Lanes, boards: Lanes) -> None:
    """Point at one of a hand's 64 bits at a time, and keep those that are unseen cards."""
    missing = scratch()
    unfinished = 5 - count_bits(board)
    for lane in range(LANES):
        boards[lane], missing[lane] = board, unfinished
    while unfinished:
        unfinished = 0
        for lane in range(LANES):
            bits = int64(_draw(streams, lane))
            deck = WHOLE_DECK & ~seen[lane]
            left, wanted = deck & ~boards[lane], missing[lane]
            for place in range(10):
                card = left & (wanted > 0) << (bits >> 6 * place & 63)
                left ^= card
                wanted -= card != 0
            boards[lane], missing[lane] = board | deck ^ left, wanted
            unfinished |= wanted


@inline
def _rank(hands: Lanes, held_odds: Lanes, players: int, boards: Lanes, strengths: Lanes) -> None:
    """A board's key is worked out once for all players, as is its one suit that may be a flush."""
    keys, suits = scratch(), scratch()
    for lane in range(LANES):
        keys[lane], suits[lane] = key_of(boards[lane]), 0
        for suit in range(1, 4):
            suits[lane] += suit * (count_bits(suited_ranks(boards[lane], suit)) >= 3)
    for player in range(players):
        for lane in range(LANES):
            seat = uint64(player * LANES + lane)
            flush = flush_strength(suited_ranks(hands[seat] | boards[lane], suits[lane]))
            strengths[seat] = max(flush, unsuited_strength(keys[lane] + held_odds[seat]))


@inline
def _settle(
    strengths: Lanes, players: int, counted: Lanes, shares: Lanes, wins: Lanes, pots: Lanes
) -> None:
    best, sharing, prize = scratch(), scratch(), scratch()
    for lane in range(LANES):
        best[lane] = sharing[lane] = 0
    for player in range(players):
        for lane in range(LANES):
            shown = strengths[uint64(player * LANES + lane)]
            sharing[lane] = sharing[lane] * (shown <= best[lane]) + (shown >= best[lane])
            best[lane] = max(best[lane], shown)
    for lane in range(LANES):
        prize[lane] = int64(_POT / sharing[lane])
    for player in range(players):
        for lane in range(LANES):
            seat = uint64(player * LANES + lane)
            won = counted[lane] & (strengths[seat] == best[lane])
            shares[seat] += prize[lane] & -won
            wins[seat] += won & (sharing[lane] == 1)
            pots[seat] += won
