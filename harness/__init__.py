"""One table: the rules, the Bot interface, the seats that run bots, and hand histories."""

from evaluator import CLASS_NAMES, Category, card_text, cards_text, parse_cards, rank_of, suit_of
from harness.bot.base import Bot, compiled
from harness.bot.charts import Chart, ChartBot
from harness.bot.clock import off_the_clock
from harness.bot.data import data_file
from harness.bot.pushfold import PushFoldBot, PushFoldSpot
from harness.bot.spot import Spot
from harness.bot.view import ACTIVE, ALL_IN, EMPTY, FOLDED, HandResult
from harness.rules.actions import CALL, CHECK, FOLD, MIX, RAISE, Action, Kind, Turn
from harness.rules.hand import FLOP, PREFLOP, RIVER, TURN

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
    "data_file",
    "off_the_clock",
    "parse_cards",
    "rank_of",
    "suit_of",
]
