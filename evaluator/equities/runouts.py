"""Who wins, exactly, over every way to complete the board, for 2 to 10 known hands.

Most boards differ only in suits that make nobody a flush. So boards are first counted by ranks
alone, and then the ones that bring a flush are moved to their true winners. Before the flop that
takes some 40,000 showdowns in place of 1,712,304. Hands, board and dead cards are sets of cards, as
in `evaluator.ranking`.
"""

import numpy as np
from numpy.typing import NDArray

from evaluator.arrays import Floats, Integers
from evaluator.jit.intrinsics import count_bits, scratch
from evaluator.jit.kernels import inline, kernel
from evaluator.ranking import flush_strength, key_of, suited_ranks, unsuited_strength
from evaluator.tables import RANK_KEYS

MAX_PLAYERS = 10
_FACTORIALS = np.array([1, 1, 2, 6, 24, 120])
_KEY, _RANKS, _ORDERS, _BITS = range(4)


def _list_draws() -> list[Integers]:
    """For 0 to 5 cards, a row for each draw by ranks alone.

    A row has the draw's key, its ranks (four bits each, ascending), the number of orders in which
    they can fall, and one bit for each rank that it holds.
    """
    levels = [np.array([[0, 0, 1, 0]])]
    for size in range(1, 6):
        smaller = levels[-1]
        held = smaller[:, _RANKS, None] >> 4 * np.arange(size - 1) & 15
        row, rank = np.nonzero(held.max(axis=1, initial=0)[:, None] <= np.arange(13))
        copies = 1 + (held[row] == rank[:, None]).sum(axis=1)
        key, ranks, orders, bits = smaller[row].T
        larger = key + RANK_KEYS[rank], ranks << 4 | rank, orders * size // copies, bits | 1 << rank
        levels.append(np.stack(larger, axis=1)[copies <= 4])
    return levels


def _joined(levels: list[Integers]) -> tuple[NDArray[np.int32], Integers]:
    return np.concatenate(levels).astype(np.int32), np.cumsum([0, *map(len, levels)])


_levels = _list_draws()
_DRAWS, _DRAWS_START = _joined(_levels)
_SUITED_DRAWS, _SUITED_START = _joined(
    [level[np.bitwise_count(level[:, _BITS]) == size] for size, level in enumerate(_levels)]
)


@inline
def pot_shares(hands: Integers, players: int, board: int, dead: int, shares: Floats) -> None:
    """Set `shares[:players]` to what each of `hands[:players]` can expect of one pot.

    For a side pot, pass its contenders as the hands and the other known cards as dead.
    """
    contenders, tally = scratch(), scratch()
    for player in range(players):
        contenders[player] = hands[player]
        shares[player] = 0.0
    boards = count_winners(contenders, int(players), int(board), int(dead), tally)
    for winners in range(1, 1 << players):
        if tally[winners]:
            share = tally[winners] / (boards * count_bits(winners))
            for player in range(players):
                shares[player] += share * (winners >> player & 1)


@kernel
def count_winners(hands: Integers, players: int, board: int, dead: int, tally: Integers) -> int:
    """Count boards into `tally[winners]`, where `winners` has a bit a player. Returns their sum."""
    keys = scratch()
    seen = board | dead
    for player in range(players):
        keys[player] = key_of(hands[player] | board)
        seen |= hands[player]
    for winners in range(1 << players):
        tally[winners] = 0
    missing = 5 - count_bits(board)
    unseen = _unseen(seen, 0) + _unseen(seen, 1) + _unseen(seen, 2) + _unseen(seen, 3)

    # Until the end, a board counts once for each order in which its missing cards can fall.
    for draw in range(_DRAWS_START[missing], _DRAWS_START[missing + 1]):
        ways = _ways(draw, missing, unseen)
        if ways:
            _, winners = _unsuited_showdown(keys, players, _DRAWS[draw, _KEY])
            tally[winners] += ways
    for suit in range(4):
        _move_flushes(hands, keys, players, board, seen, suit, unseen - _unseen(seen, suit), tally)

    boards = 0
    for winners in range(1 << players):
        if tally[winners]:
            tally[winners] //= _FACTORIALS[missing]
            boards += tally[winners]
    return boards


@inline
def _move_flushes(
    hands: Integers,
    keys: Integers,
    players: int,
    board: int,
    seen: int,
    suit: int,
    unseen_offsuit: int,
    tally: Integers,
) -> None:
    """Correct the tally for boards that make someone a flush in this suit. No board has two."""
    missing = 5 - count_bits(board)
    longest = 0
    for player in range(players):
        longest = max(longest, count_bits(suited_ranks(hands[player] | board, suit)))
    for suited in range(max(5 - longest, 0), missing + 1):
        offsuit = missing - suited
        orders = _FACTORIALS[missing] // _FACTORIALS[offsuit]
        for flush_draw in range(_SUITED_START[suited], _SUITED_START[suited + 1]):
            drawn = _SUITED_DRAWS[flush_draw, _BITS]
            if drawn & suited_ranks(seen, suit):
                continue
            flush = flush_holders = 0
            for player in range(players):
                held = flush_strength(suited_ranks(hands[player] | board, suit) | drawn)
                flush, flush_holders = _contest(flush, flush_holders, held, player)
            for draw in range(_DRAWS_START[offsuit], _DRAWS_START[offsuit + 1]):
                ways = orders * _ways(draw, offsuit, unseen_offsuit)
                if ways:
                    key = _SUITED_DRAWS[flush_draw, _KEY] + _DRAWS[draw, _KEY]
                    best, winners = _unsuited_showdown(keys, players, key)
                    if flush > best:
                        tally[winners] -= ways
                        tally[flush_holders] += ways


@inline
def _unseen(seen: int, suit: int) -> int:
    """Four bits for each rank: 1 if its card in this suit is still in the deck."""
    counts = 0
    for rank in range(13):
        counts |= (~suited_ranks(seen, suit) >> rank & 1) << 4 * rank
    return counts


@inline
def _ways(draw: int, size: int, unseen: int) -> int:
    """How many ordered deals from the unseen cards have the ranks of this draw."""
    ways = int(_DRAWS[draw, _ORDERS])
    for place in range(size):
        shift = 4 * (int(_DRAWS[draw, _RANKS]) >> 4 * place & 15)
        ways *= unseen >> shift & 15
        unseen -= 1 << shift
    return ways


@inline
def _unsuited_showdown(keys: Integers, players: int, drawn: int) -> tuple[int, int]:
    best = winners = 0
    for player in range(players):
        best, winners = _contest(best, winners, unsuited_strength(keys[player] + drawn), player)
    return best, winners


@inline
def _contest(best: int, winners: int, strength: int, player: int) -> tuple[int, int]:
    """The best strength and its holders, once one more player has shown."""
    return max(best, strength), winners * (strength <= best) | (strength >= best) << player
