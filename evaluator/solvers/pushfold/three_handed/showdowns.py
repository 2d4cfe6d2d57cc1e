"""How three hands rank at a showdown, for every three classes, with card removal.

The chance of each deal is exact. Its split among the 13 orderings is sampled from a fixed stream,
then scaled until every two of the three hands meet with their exact heads-up odds. That takes a few
seconds on first use, and is kept in the cache folder.
"""

import functools
import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy import int16, uint64
from numpy.typing import NDArray

from evaluator.arrays import Floats, Integers, Singles
from evaluator.cards import CLASS_COMBINATIONS, CLASSES, COMBINATION_CLASSES, DECK
from evaluator.jit.intrinsics import count_bits
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.streams import STEP, scrambled
from evaluator.ranking import HOLES, NO_CARDS, strength, with_card
from evaluator.solvers.pushfold.deals import LOST, TIED, WON
from evaluator.solvers.remembering import Arrays, Watch, remembered, unwatched

# Each row has a strength for each of the three hands: (1, 0, 0) means that the first beats a tie.
ORDERINGS: Integers = np.array(
    [row for row in itertools.product(range(3), repeat=3) if len(set(row)) == max(row) + 1]
)

_PAIRS = np.array([(0, 1), (0, 2), (1, 2)])
# [ordering, pair]: 0, 1 or 2 as the first of the pair loses, ties or wins.
_RESULTS = np.ascontiguousarray(
    np.sign(ORDERINGS[:, _PAIRS[:, 0]] - ORDERINGS[:, _PAIRS[:, 1]]) + 1
)
_CODES = (_RESULTS @ [9, 3, 1]).astype(int16)

_BY_CLASS = np.argsort(COMBINATION_CLASSES, kind="stable")
_HANDS: Integers = HOLES[_BY_CLASS]
_FIRST_HAND: Integers = np.append(0, np.cumsum(CLASS_COMBINATIONS))

# A block of boards serves one triple in so many, so that the table rests on many more boards than
# any one triple sees.
_BOARDS_A_BLOCK, _BLOCKS_A_TRIPLE, _TRIPLES_APART = 512, 16, 8
_SCALINGS = 12
_ALL_DEALS = 1326 * 1225 * 1128


# The six orders of three hands; and in each, the number that every ordering then has.
SEATINGS: Integers = np.array(list(itertools.permutations(range(3))))
REORDERED = {
    hands: np.array([ORDERINGS.tolist().index(row) for row in ORDERINGS[:, hands].tolist()])
    for hands in itertools.permutations(range(3))
}
_REORDERED_ROWS = np.array(list(REORDERED.values()))

_loaded: list[Singles] = []


def three_way_showdowns(watch: Watch = unwatched) -> Singles:
    """The chance of a deal and of its ordering, as [first, second, ordering, third]: 250 MB."""
    if not _loaded:
        build = functools.partial(sample_triples, 0, watch)
        _loaded.append(spread(remembered("three-way", __name__, (), build, compress=False)))
    return _loaded[0]


def sample_triples(seed: int, watch: Watch) -> Arrays:
    """Each set of three `classes` once, with the `chances` of all its deals by ordering."""
    rising = np.arange(CLASSES)[:, None] <= np.arange(CLASSES)
    triples = np.argwhere(rising[:, :, None] & rising).astype(np.uint8, order="C")
    deals = np.zeros(len(triples), np.int64)
    _count_deals(triples, deals)
    triples, dealt = triples[deals > 0], deals[deals > 0] / _ALL_DEALS
    counts = np.zeros((len(triples), len(ORDERINGS)), np.uint16)
    strengths = np.zeros((len(_HANDS), _BOARDS_A_BLOCK), int16)
    codes, blocks = np.zeros(_BOARDS_A_BLOCK, int16), _BLOCKS_A_TRIPLE * _TRIPLES_APART
    streams = np.random.SeedSequence(seed).generate_state(2 * blocks, uint64).reshape(-1, 2)
    for block, (for_boards, for_hands) in enumerate(streams):
        watch(block, blocks)
        _rank_boards(for_boards, strengths)
        _count_orderings(triples, block % _TRIPLES_APART, for_hands, strengths, codes, counts)

    chances = counts.astype(np.float32)
    exact, factors = np.stack([LOST, TIED, WON], axis=-1), np.ones((CLASSES, CLASSES, 3))
    for _ in range(_SCALINGS):
        found = np.zeros_like(exact)
        _scale(triples, dealt, factors, chances, found)
        found += found.transpose(1, 0, 2)[:, :, ::-1]
        # Half a step, since a hand that runs too strong is scaled against both of its rivals.
        factors = np.sqrt(exact / found)
    return {"classes": triples, "chances": chances}


def spread(triples: Arrays) -> Singles:
    """What `sample_triples` gives, for the three classes in every order."""
    table = np.zeros((CLASSES, CLASSES, len(ORDERINGS), CLASSES), np.float32)
    _spread(triples["classes"], triples["chances"], table)
    table.flags.writeable = False
    return table


@kernel
def _count_deals(triples: NDArray[np.uint8], deals: Integers) -> None:
    """Suits are alike, so one combination of the first class stands for all."""
    for row in range(len(triples)):
        first, second, third = triples[row]
        held, ways = _HANDS[_FIRST_HAND[first]], 0
        for middle in _HANDS[_FIRST_HAND[second] : _FIRST_HAND[second + 1]]:
            for last in _HANDS[_FIRST_HAND[third] : _FIRST_HAND[third + 1]]:
                ways += count_bits(held | middle | last) == 6
        deals[row] = ways * CLASS_COMBINATIONS[first]


@kernel
def _rank_boards(stream: Any, strengths: NDArray[np.int16]) -> None:
    """Deal a board for each column. A hand that holds one of its cards gets 0."""
    for column in range(strengths.shape[1]):
        board = NO_CARDS
        while count_bits(board) < 5:
            stream += STEP
            board = with_card(board, int(np.int64(scrambled(stream) % uint64(DECK))))
        for row, hand in enumerate(_HANDS):
            strengths[row, column] = 0 if hand & board else strength(hand | board)


@kernel
def _count_orderings(
    triples: NDArray[np.uint8],
    start: int,
    stream: Any,
    strengths: NDArray[np.int16],
    codes: NDArray[np.int16],
    counts: NDArray[np.uint16],
) -> None:
    """Each triple gets one deal, on every board. All sums are in 16 bits, to fill the vectors."""
    for row in range(start, len(triples), _TRIPLES_APART):
        while True:
            first = _some_hand(triples[row, 0], stream + STEP)
            second = _some_hand(triples[row, 1], stream + STEP + STEP)
            stream += uint64(3) * STEP
            third = _some_hand(triples[row, 2], stream)
            if count_bits(_HANDS[first] | _HANDS[second] | _HANDS[third]) == 6:
                break
        firsts, seconds, thirds = strengths[first], strengths[second], strengths[third]
        for board in range(_BOARDS_A_BLOCK):
            a, b, c = firsts[board], seconds[board], thirds[board]
            code = int16(9 * _result(a, b) + 3 * _result(a, c) + _result(b, c))
            codes[board] = code if min(a, b, c) else int16(-1)
        for ordering in range(len(_CODES)):
            wanted, seen = _CODES[ordering], int16(0)
            for board in range(_BOARDS_A_BLOCK):
                seen = int16(seen + (codes[board] == wanted))
            counts[row, ordering] += seen


@inline
def _some_hand(hand_class: int, stream: Any) -> int:
    ways = uint64(CLASS_COMBINATIONS[hand_class])
    pick = (scrambled(stream) >> uint64(32)) * ways >> uint64(32)
    return int(_FIRST_HAND[hand_class] + np.int64(pick))


@inline
def _result(own: Any, other: Any) -> Any:
    return int16(own >= other) + int16(own > other)


@kernel
def _scale(
    triples: NDArray[np.uint8], dealt: Floats, factors: Floats, chances: Singles, found: Floats
) -> None:
    """Apply factors by [class, class, result], restore each deal's chance, and add up the pairs."""
    for row in range(len(triples)):
        a, b, c = triples[row]
        total = 0.0
        for ordering in range(len(_RESULTS)):
            ab, ac, bc = _RESULTS[ordering]
            chances[row, ordering] *= factors[a, b, ab] * factors[a, c, ac] * factors[b, c, bc]
            total += chances[row, ordering]
        share = _share_of_order(a, b, c)
        for ordering in range(len(_RESULTS)):
            ab, ac, bc = _RESULTS[ordering]
            chances[row, ordering] *= dealt[row] / total
            found[a, b, ab] += share * chances[row, ordering]
            found[a, c, ac] += share * chances[row, ordering]
            found[b, c, bc] += share * chances[row, ordering]


@inline
def _share_of_order(lowest: int, middle: int, highest: int) -> float:
    """Where classes are equal, several of their six orders are the same deal, and share it."""
    return 1 / 6 if lowest == highest else 1 / 2 if middle in (lowest, highest) else 1.0


@kernel
def _spread(triples: NDArray[np.uint8], chances: Singles, table: Singles) -> None:
    for seating in range(len(SEATINGS)):
        first, second, third = SEATINGS[seating]
        for row in range(len(triples)):
            classes = triples[row]
            share = _share_of_order(classes[0], classes[1], classes[2])
            cells = table[classes[first], classes[second], :, classes[third]]
            for ordering in range(len(_RESULTS)):
                cells[_REORDERED_ROWS[seating, ordering]] += share * chances[row, ordering]


def against_ranges(pairs: Sequence[tuple[Floats, Floats]]) -> Singles:
    """For each pair of ranges: the chance that the first two hands are in them, as
    [pair, ordering, the third hand's class].

    It is quickest when each pair's second range differs little from the one before.
    """
    rows: dict[bytes, int] = {}
    picks = [rows.setdefault(one.tobytes() + other.tobytes(), len(rows)) for one, other in pairs]
    ranges = np.frombuffer(b"".join(rows)).reshape(-1, 2, CLASSES).astype(np.float32)
    size = len(ORDERINGS) * CLASSES
    sums, running = np.zeros((len(rows), size), np.float32), np.zeros(size, np.float32)
    _add_up(three_way_showdowns().reshape(CLASSES, CLASSES, size), ranges, running, sums)
    return sums.reshape(-1, len(ORDERINGS), CLASSES)[picks]


@kernel
def _add_up(showdowns: Singles, ranges: Singles, running: Singles, sums: Singles) -> None:
    """`running` is the sum over the second range, and changes only where that range does."""
    for first in range(CLASSES):
        latest = -1
        for cell in range(len(running)):
            running[cell] = 0
        for row in range(len(ranges)):
            if not ranges[row, 0, first]:
                continue
            for second in range(CLASSES):
                change = ranges[row, 1, second]
                if latest >= 0:
                    change -= ranges[latest, 1, second]
                if change:
                    add_scaled(running, change, showdowns[first, second])
            add_scaled(sums[row], ranges[row, 0, first], running)
            latest = row


@inline
def add_scaled(sums: Singles, scale: float, addends: Singles) -> None:
    for cell in range(len(sums)):
        sums[cell] += np.float32(scale) * addends[cell]
