"""One table: the rules, the Bot interface, the seats that run bots, and hand histories."""

from evaluator import CLASS_NAMES, Category, card_text, cards_text, parse_cards, rank_of, suit_of
from harness.actions import CALL, CHECK, FOLD, MIX, RAISE, Action, Kind, Turn
from harness.bot import Bot, compiled
from harness.charts import Chart, ChartBot
from harness.clock import off_the_clock
from harness.pushfold import PushFoldBot, PushFoldSpot
from harness.spot import Spot
from harness.table import FLOP, PREFLOP, RIVER, TURN
from harness.view import ACTIVE, ALL_IN, EMPTY, FOLDED, HandResult

__all__ = [
    "ACTIVE",
    "ALL_IN",
    "CALL",
    "CHECK",
    "CLASS_NAMES",
    "EMPTY",
    "FLOP",
    "FOLD",
    "FOLDED",
    "MIX",
    "PREFLOP",
    "RAISE",
    "RIVER",
    "TURN",
    "Action",
    "Bot",
    "Category",
    "Chart",
    "ChartBot",
    "HandResult",
    "Kind",
    "PushFoldBot",
    "PushFoldSpot",
    "Spot",
    "Turn",
    "card_text",
    "cards_text",
    "compiled",
    "off_the_clock",
    "parse_cards",
    "rank_of",
    "suit_of",
]
