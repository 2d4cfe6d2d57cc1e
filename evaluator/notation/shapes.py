"""A shape is the hands that have two given ranks, such as AK, AKs or AhKh."""

from evaluator.cards import RANKS, parse_class

# The higher rank, the lower rank, and the suits: 's', 'o', one for each card, or '' for all.
Shape = tuple[int, int, str]


def name_of(shape: Shape) -> str:
    high, low, suits = shape
    if len(suits) == 2:
        return RANKS[high] + suits[0] + RANKS[low] + suits[1]
    return RANKS[high] + RANKS[low] + suits


def classes_of(shape: Shape) -> list[int]:
    """For a shape that does not name each card's suit."""
    high, low, suits = shape
    suffixes = [""] if high == low else list(suits or "so")
    return [parse_class(name_of((high, low, suffix))) for suffix in suffixes]
