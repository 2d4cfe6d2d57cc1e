"""Every board that a spot can come to, and the hands on each in order of strength.

A *symmetry* is an order of the suits that changes nothing: not the board, nor a range. Of the cards
that symmetries turn into one another, only the lowest is dealt. Such hands share a *slot*.
"""

import itertools
from typing import Annotated, Any, NamedTuple

import numpy as np

from evaluator.cards import COMBINATIONS, DECK, combination_index
from evaluator.holdings import HANDS
from evaluator.jit.intrinsics import count_bits
from evaluator.jit.kernels import allocating_kernel, inline, kernel
from evaluator.jit.masks import each
from evaluator.jit.records import Ints, layout
from evaluator.ranking import CARDS, HOLES, strength
from evaluator.solvers.postflop.rows import WIDTH, blocks_of

# [order of the suits, card or hand]: what it becomes. Order 0 is the usual one.
MOVED_CARDS = np.array(
    [[card & ~3 | it[card & 3] for card in range(DECK)] for it in itertools.permutations(range(4))]
)
_HIGH, _LOW = np.sort(MOVED_CARDS[:, COMBINATIONS]).transpose(2, 0, 1)[::-1]
MOVED_HANDS = (_HIGH * (_HIGH - 1) // 2 + _LOW).astype(np.int16)

# A hand, or a slot by one of its hands. `rank` is its strength on a whole board, and otherwise 0.
# A hand's `slot` is its own, and a slot's is the rival's for the same cards.
_HELD = np.dtype([(name, np.uint16) for name in ("first", "second", "rank", "slot")])
_STRONGEST = 9999  # the rank that ends a list of them
_BITS, _MASK = 11, 2047  # of a hand in a sorting key


class SpotBoard:
    """Boards lie depth first."""

    cards: int
    card: int  # the newest
    depth: int
    place: int  # among those just below the root
    symmetries: int  # a mask
    chance: float  # of its card and of all those that it stands for
    slots: Annotated[Ints, 2]
    hands: Annotated[Ints, 2]
    start: Annotated[Ints, 2]  # in a table


class SpotBoards(NamedTuple):
    """After the first two, all are by board and player."""

    each: Any
    tour: Any  # depth first: a board's number on the way down, and its complement on the way up
    hands: Any
    slots: Any
    above: Any  # by block: each slot's slot on the board before, or at the root one of its hands
    shares: Any  # what its value counts for there, or at the root how many hands it has


_BOARD = layout(SpotBoard)


@allocating_kernel
def deal_boards(cards: int, ranges: Any, patterns: Any) -> SpotBoards:
    """A symmetry must also leave alone each of `patterns`, which have a number for each hand."""
    depths = 5 - count_bits(cards)
    boards = np.zeros(2 + (depths > 0) * 49 + (depths > 1) * 49 * 48, _BOARD)
    boards[0].cards, boards[0].symmetries = cards, _symmetries(cards, ranges, patterns)
    tour = np.zeros(2 * len(boards), np.int64)
    boards = boards[: _list_boards(boards, tour)]
    held, counts = np.zeros((3, HANDS), np.int64), np.zeros(2, np.int64)
    for player in range(2):
        for hand in range(HANDS):
            held[player, counts[player]] = hand
            counts[player] += ranges[player, hand] > 0 and not HOLES[hand] & cards
    blocks = blocks_of(max(counts[0], counts[1]))
    made = SpotBoards(
        boards,
        tour[: 2 * len(boards)],
        np.zeros((len(boards), 2, blocks * WIDTH + 1), _HELD),
        np.zeros((len(boards), 2, blocks * WIDTH + 1), _HELD),
        np.zeros((len(boards), 2, blocks, WIDTH), np.uint16),
        np.zeros((len(boards), 2, blocks, WIDTH), np.float32),
    )
    placed = np.full((depths + 1, 2, HANDS, 2), -1, np.int16)
    for number, board in enumerate(boards):
        for player in range(2):
            keys = held[2, : _fill_keys(board, held[player, : counts[player]], held[2])]
            keys.sort()
            _fill_slots(made, number, player, keys, placed)
        _find_twins(made, number, placed)
    return made


@kernel
def _symmetries(cards: int, ranges: Any, patterns: Any) -> int:
    found = 0
    for order in range(len(MOVED_CARDS)):
        same = True
        for card in range(DECK):
            same &= (cards & CARDS[card] > 0) == (cards & CARDS[MOVED_CARDS[order, card]] > 0)
        for hand in range(HANDS if same and order else 0):
            if not HOLES[hand] & cards:
                for rows in (ranges, patterns):
                    for row in rows:
                        same &= row[hand] == row[MOVED_HANDS[order, hand]]
        found |= same << order
    return found


@kernel
def _list_boards(boards: Any, tour: Any) -> int:
    """Fill in all below the first, and return how many there are."""
    count, place = 1, 0
    for turn in range(DECK):
        number = count
        if _deal(boards[0], turn, boards[number]):
            boards[number].place, tour[2 * number - 1] = place, number
            count, place = count + 1, place + 1
            for river in range(DECK):
                if _deal(boards[number], river, boards[count]):
                    tour[2 * count - 2], tour[2 * count - 1] = count, ~count
                    count += 1
            tour[2 * count - 2] = ~number
    tour[2 * count - 1] = ~0
    return count


@inline
def _deal(board: SpotBoard, card: int, child: SpotBoard) -> bool:
    if board.cards & CARDS[card] or count_bits(board.cards) == 5:
        return False
    kept = 0
    for order in each(board.symmetries):
        if MOVED_CARDS[order, card] < card:
            return False
        kept |= (MOVED_CARDS[order, card] == card) << order
    child.cards, child.card, child.depth = board.cards | CARDS[card], card, board.depth + 1
    alike, unseen = count_bits(board.symmetries) / count_bits(kept), 48 - count_bits(board.cards)
    child.symmetries, child.chance = kept, alike / unseen
    return True


@kernel
def _fill_keys(board: SpotBoard, held: Any, keys: Any) -> int:
    """They sort by strength, if the board is whole, and then by the first hand of the slot."""
    count = 0
    for hand in held:
        if not HOLES[hand] & board.cards:
            first, rank = hand, 0
            for order in each(board.symmetries & ~1):
                first = min(first, MOVED_HANDS[order, hand])
            if count_bits(board.cards) == 5:
                rank = strength(HOLES[hand] | board.cards)
            keys[count], count = (rank << _BITS | first) << _BITS | hand, count + 1
    return count


@kernel
def _fill_slots(made: SpotBoards, number: int, player: int, keys: Any, placed: Any) -> None:
    """`placed` has each hand's slot and that slot's hands, on this board and those before it."""
    board, here = made.each[number], placed[made.each[number].depth, player]
    hands, slots, slot = made.hands[number, player], made.slots[number, player], -1
    start, before = 0, placed[board.depth - 1, player]
    for place, key in enumerate(keys):
        hand, entry = key & _MASK, hands[place]
        if hand == key >> _BITS & _MASK:
            start, slot = place, slot + 1
        entry.first, entry.second = COMBINATIONS[hand, 0], COMBINATIONS[hand, 1]
        entry.rank, entry.slot = key >> 2 * _BITS, slot
        slots[slot], size = entry, place + 1 - start
        for member in keys[start : place + 1]:
            here[member & _MASK, 0], here[member & _MASK, 1] = slot, size
        lane = number, player, slot // WIDTH, slot % WIDTH
        made.above[lane] = before[hand, 0] if number else hand
        made.shares[lane] = size * board.chance / before[hand, 1] if number else size
    board.hands[player], board.slots[player] = len(keys), slot + 1
    hands[len(keys)].rank = slots[slot + 1].rank = _STRONGEST


@kernel
def _find_twins(made: SpotBoards, number: int, placed: Any) -> None:
    board, spare = made.each[number], made.slots.shape[2] - 1
    for player in range(2):
        for entry in made.slots[number, player, : board.slots[player]]:
            twin = placed[board.depth, 1 - player, combination_index(entry.first, entry.second), 0]
            entry.slot = twin if twin >= 0 else spare
