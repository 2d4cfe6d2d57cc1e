"""Slow, obvious twins of the evaluator. They share no code or table with it."""

import functools
import math
from collections import Counter
from itertools import combinations, product


def five_card_value(cards):
    """(category, ranks by weight): larger is better."""
    counts = Counter(card // 4 for card in cards)
    ranks = sorted(counts, key=lambda rank: (counts[rank], rank), reverse=True)
    if ranks == [12, 3, 2, 1, 0]:
        ranks = [3, 2, 1, 0, -1]
    flush = len({card % 4 for card in cards}) == 1
    straight = len(ranks) == 5 and ranks[0] - ranks[4] == 4
    shape = sorted(counts.values(), reverse=True)
    holds = [
        True,
        shape == [2, 1, 1, 1],
        shape == [2, 2, 1],
        shape == [3, 1, 1],
        straight,
        flush,
        shape == [3, 2],
        shape == [4, 1],
        straight and flush,
    ]
    return max(category for category, held in enumerate(holds) if held), tuple(ranks)


_five_card_value = functools.lru_cache(1 << 16)(five_card_value)


def hand_value(cards):
    return max(map(_five_card_value, combinations(sorted(cards), 5)))


def equities(ranges, board, dead=(), value=hand_value):
    """[equity, win, tie] for each range, which is a dict from two cards to their weight."""
    results = [[0.0, 0.0, 0.0] for _ in ranges]
    total = 0.0
    for holes in product(*ranges):
        seen = [*board, *dead, *(card for hole in holes for card in hole)]
        if len(set(seen)) < len(seen):
            continue
        weight = math.prod(held[hole] for held, hole in zip(ranges, holes, strict=True))
        for rest in combinations(set(range(52)) - set(seen), 5 - len(board)):
            values = [value([*hole, *board, *rest]) for hole in holes]
            winners = [player for player, shown in enumerate(values) if shown == max(values)]
            total += weight
            for player in winners:
                results[player][0] += weight / len(winners)
                results[player][1 if len(winners) == 1 else 2] += weight
    return [[part / total for part in row] for row in results]
