"""One table: the rules, the Bot interface, the seats that run bots, and hand histories."""

from evaluator import CLASS_NAMES, Category, card_text, cards_text, parse_cards, rank_of, suit_of
from evaluator.rules.actions import CALL, CHECK, FOLD, MIX, RAISE, Action, Turn
from evaluator.rules.hand import FLOP, PREFLOP, RIVER, TURN
from harness.bot.base import Bot, compiled
from harness.bot.batch import BatchBot
from harness.bot.clock import off_the_clock
from harness.bot.data import data_file
from harness.bot.observation import (
    BET_SIZES,
    OBSERVATION_FIELDS,
    OBSERVATION_SIZE,
    OBSERVATION_VERSION,
)
from harness.bot.prompts import prompt_for
from harness.bot.pushfold import Chart, ChartBot, PushFoldBot, PushFoldSpot
from harness.bot.replies import read_reply
from harness.bot.spot import HandState, IllegalAction, Spot
from harness.bot.view import ACTIVE, ALL_IN, EMPTY, FOLDED, HandResult, HandView
from harness.strategy.net import NET_BET_SIZES, net_chances, read_net

__all__ = [
    "ACTIVE",
    "ALL_IN",
    "BET_SIZES",
    "CALL",
    "CHECK",
    "CLASS_NAMES",
    "EMPTY",
    "FLOP",
    "FOLD",
    "FOLDED",
    "MIX",
    "NET_BET_SIZES",
    "OBSERVATION_FIELDS",
    "OBSERVATION_SIZE",
    "OBSERVATION_VERSION",
    "PREFLOP",
    "RAISE",
    "RIVER",
    "TURN",
    "Action",
    "BatchBot",
    "Bot",
    "Category",
    "Chart",
    "ChartBot",
    "HandResult",
    "HandState",
    "HandView",
    "IllegalAction",
    "PushFoldBot",
    "PushFoldSpot",
    "Spot",
    "Turn",
    "card_text",
    "cards_text",
    "compiled",
    "data_file",
    "net_chances",
    "off_the_clock",
    "parse_cards",
    "prompt_for",
    "rank_of",
    "read_net",
    "read_reply",
    "suit_of",
]
