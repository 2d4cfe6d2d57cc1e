"""What hands and spots are worth: cards, ranks, ranges, equity and solvers."""

from evaluator.cards import (
    CLASS_COMBINATIONS,
    CLASS_NAMES,
    card_text,
    cards_text,
    hand_class,
    parse_cards,
    parse_class,
    rank_of,
    suit_of,
)
from evaluator.cards import COMBINATION_CLASSES as COMBO_CLASSES
from evaluator.cards import COMBINATIONS as COMBOS
from evaluator.cards import combination_index as combo_index
from evaluator.equities.players import Equity, equity
from evaluator.errors import InputError
from evaluator.hands import category, count_strengths, describe, evaluate
from evaluator.preflop import (
    CLASS_EQUITY,
    MATCHUPS,
    PREFLOP_EQUITY,
    TIES,
    TOP_SHARE,
    WINS,
    matchup_equity,
)
from evaluator.ranges import Range
from evaluator.ranking import NO_CARDS, Category, category_of, strength, with_card

__all__ = [
    "CLASS_COMBINATIONS",
    "CLASS_EQUITY",
    "CLASS_NAMES",
    "COMBOS",
    "COMBO_CLASSES",
    "MATCHUPS",
    "NO_CARDS",
    "PREFLOP_EQUITY",
    "TIES",
    "TOP_SHARE",
    "WINS",
    "Category",
    "Equity",
    "InputError",
    "Range",
    "card_text",
    "cards_text",
    "category",
    "category_of",
    "combo_index",
    "count_strengths",
    "describe",
    "equity",
    "evaluate",
    "hand_class",
    "matchup_equity",
    "parse_cards",
    "parse_class",
    "rank_of",
    "strength",
    "suit_of",
    "with_card",
]
