"""Counts every heads-up preflop matchup. Run as a module, it rewrites the data file."""

import itertools
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from evaluator.cards import CLASSES, COMBINATION_CLASSES, COMBINATIONS, suit_pattern
from evaluator.equities.runouts import count_winners
from evaluator.ranking import NO_CARDS, hand_of

DATA_FILE = Path(__file__).parents[1] / "data" / "preflop.npz"
SUIT_PATTERNS = 7
_OF_CLASS = [COMBINATIONS[it == COMBINATION_CLASSES].tolist() for it in range(CLASSES)]


def count_class(first_class: int, others: Sequence[int]) -> dict[str, NDArray[np.int64]]:
    """One row of each table in the data file: this class against each of the others.

    `matchups` counts disjoint pairs of combinations and `wins` the boards won, summed over them.
    `suited_wins` has the boards that one such pair wins, for each pattern of suits.
    """
    pairs = np.zeros((len(others), SUIT_PATTERNS), np.int64)
    suited_wins = np.zeros_like(pairs)
    tally = np.zeros(4, np.int64)
    for column, other_class in enumerate(others):
        for hand, other in itertools.product(_OF_CLASS[first_class], _OF_CLASS[other_class]):
            if set(hand).isdisjoint(other):
                pattern = suit_pattern(*hand, *other)
                if not pairs[column, pattern]:
                    hands = np.array([hand_of(hand), hand_of(other)])
                    count_winners(hands, 2, NO_CARDS, NO_CARDS, tally)
                    suited_wins[column, pattern] = tally[0b01]
                pairs[column, pattern] += 1
    return {
        "matchups": pairs.sum(axis=1),
        "wins": (pairs * suited_wins).sum(axis=1),
        "suited_wins": suited_wins,
    }


def main() -> None:
    rows = [count_class(first_class, range(CLASSES)) for first_class in range(CLASSES)]
    tables = {name: np.array([row[name] for row in rows], np.int32) for name in rows[0]}
    np.savez_compressed(DATA_FILE, **tables)  # type: ignore[arg-type]


if __name__ == "__main__":
    main()
