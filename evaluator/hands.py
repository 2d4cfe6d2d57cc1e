"""Ranking for Python callers: one hand or a batch, checked, with its category and description."""

from collections.abc import Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from evaluator.arrays import Integers
from evaluator.batches import count_all, rank_batch
from evaluator.cards import DECK, RANKS, parse_cards
from evaluator.errors import InputError
from evaluator.ranking import BEST_STRENGTH, Category, category_of, hand_of, strength
from evaluator.tables import five_card_hands

_WORDS = "two three four five six seven eight nine ten jack queen king ace".split()  # noqa: SIM905
_PLURALS = ["sixes" if word == "six" else word + "s" for word in _WORDS]


@overload
def evaluate(cards: str | Sequence[int | str]) -> int: ...
@overload
def evaluate(cards: NDArray[np.integer[Any]]) -> Any: ...
def evaluate(cards: Any) -> Any:
    """The strength of 5 to 7 cards, from 1 to 7462; higher is better.

    Takes text or a sequence of cards. An array of shape [N, 5 to 7] gives an array of N strengths.
    """
    if isinstance(cards, np.ndarray) and cards.ndim > 1:
        return _evaluate_batch(cards)
    hand = parse_cards(cards)
    _check_size(len(hand))
    return strength(hand_of(hand))


def category(strength: int) -> Category:
    if not hasattr(strength, "__index__") or not 1 <= strength <= BEST_STRENGTH:
        raise InputError(f"A strength is a whole number from 1 to 7462, not {strength!r}.")
    return Category(category_of(strength))


def describe(strength: int) -> str:
    """Such as 'two pair, kings and fours, ace kicker'. No two strengths read the same."""
    kind = category(strength)
    ranks = list(dict.fromkeys(five_card_hands()[strength - 1][0]))
    first, second = _PLURALS[ranks[0]], _PLURALS[ranks[1]]

    def run(start: int) -> str:
        return "-".join(RANKS[rank] for rank in ranks[start:])

    return (
        f"high card, {run(0)}",
        f"pair of {first}, {run(1)} kickers",
        f"two pair, {first} and {second}, {_WORDS[ranks[-1]]} kicker",
        f"three {first}, {run(1)} kickers",
        f"straight, {_WORDS[ranks[0]]} high",
        f"flush, {run(0)}",
        f"full house, {first} full of {second}",
        f"four {first}, {_WORDS[ranks[-1]]} kicker",
        "royal flush" if strength == BEST_STRENGTH else f"straight flush, {_WORDS[ranks[0]]} high",
    )[kind]


def count_strengths(cards: int = 7) -> Integers:
    """Rank every hand of so many cards. `counts[strength]` is how many have that strength."""
    _check_size(cards)
    return count_all(cards)


def _check_size(cards: int) -> None:
    if not 5 <= cards <= 7:
        raise InputError(f"A hand has 5 to 7 cards, not {cards}.")


def _evaluate_batch(hands: NDArray[Any]) -> NDArray[np.int16]:
    if hands.ndim != 2 or hands.dtype.kind not in "iu":
        raise InputError("A batch is an array of integers with one hand in each row.")
    _check_size(hands.shape[1])
    # A cast to bytes would wrap around: -1 and 256 must stay wrong.
    cards = (
        hands if hands.dtype == np.uint8 else np.where((hands >= 0) & (hands < DECK), hands, DECK)
    )
    strengths, bad_row = rank_batch(np.ascontiguousarray(cards, np.uint8))
    if bad_row >= 0:
        try:
            parse_cards(hands[bad_row])
        except InputError as error:
            raise InputError(f"Row {bad_row}: {error}") from None
    return strengths
