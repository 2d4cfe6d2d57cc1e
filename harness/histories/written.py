"""The entries of a PHH hand's `actions`, read from text and packed into words for the judge."""

import functools
import re
from decimal import Decimal
from typing import Any, NamedTuple, TypeAlias

from evaluator.cards import DECK, card_text, parse_cards, quoted
from evaluator.errors import InputError
from evaluator.inputs import parse_number
from evaluator.jit.kernels import inline
from evaluator.rules.actions import CALL, FOLD, RAISE
from evaluator.rules.hand import MAX_SEATS
from harness.histories.files import Unreadable

Amount: TypeAlias = int | Decimal

MAX_AMOUNT = 3 * 10**12  # in the smallest unit; a turn must fit its word when chips are cut up
MAX_DECIMALS = 8

# Beside FOLD, RAISE and CALL (which here is a check too), the verbs of a history.
MUCK, REMARK, DEAL_HOLE, DEAL_BOARD, SHOW, NONSENSE = range(8, 14)
UNUSUAL_RAISE = -1  # stands for a raise that has cents, or is too large, until the unit is known
UNKNOWN = DECK  # a card
CARD_BITS, VERB_MASK = 6, 15

_PLAYERS = {f"p{player + 1}": player for player in range(MAX_SEATS)}
_CARDS = {card_text(card): card for card in range(DECK)} | {"??": UNKNOWN}
_VERBS = {"f": FOLD, "cc": CALL, "sm": MUCK}


class WrittenAction(NamedTuple):
    verb: int
    player: int = 0
    amount: Amount = 0
    cards: tuple[int, ...] = ()


def pack_action(verb: int, player: int, load: int) -> int:
    """`load` is a raise's amount, or cards from the lowest bits up, each one more than it is."""
    return load << 8 | player << 4 | verb


@inline
def unpack_action(word: int) -> tuple[int, int, int]:
    return word & VERB_MASK, word >> 4 & 15, word >> 8


@inline
def next_card(cards: int) -> tuple[int, int]:
    """(the first card of a load, the rest of it)."""
    return cards % (1 << CARD_BITS) - 1, cards >> CARD_BITS


@inline
def count_cards(cards: int) -> int:
    count = 0
    while cards >> CARD_BITS * count:
        count += 1
    return count


_DEALS = {f"d dh {name}": pack_action(DEAL_HOLE, player, 0) for name, player in _PLAYERS.items()}
_DEALS["d db"] = pack_action(DEAL_BOARD, 0, 0)
_LOADS = {name: pack_action(0, 0, card + 1) for name, card in _CARDS.items()}


@functools.lru_cache(maxsize=4096)
def action_word(action: str) -> int:
    # Hole cards and flops are too many for the cache, so their usual spelling takes a short cut.
    deal, _, cards = action.rpartition(" ")
    if deal in _DEALS and len(cards) in (4, 6):
        try:
            word = _DEALS[deal] | _LOADS[cards[:2]] | _LOADS[cards[2:4]] << CARD_BITS
            return word | _LOADS[cards[4:]] << 2 * CARD_BITS if cards[4:] else word
        except KeyError:
            pass
    try:
        verb, player, amount, dealt = read_action_text(action)
    except InputError:
        return NONSENSE
    if not isinstance(amount, int) or amount > MAX_AMOUNT:
        return UNUSUAL_RAISE
    for place, card in enumerate(dealt):
        amount |= card + 1 << CARD_BITS * place
    return pack_action(verb, player, amount)


def read_action_text(action: str) -> WrittenAction:
    match action.partition("#")[0].lower().split():
        case player, "cbr", *digits if digits and player in _PLAYERS:
            return WrittenAction(RAISE, _PLAYERS[player], _bet(" ".join(digits)))
        case player, verb if player in _PLAYERS and verb in _VERBS:
            return WrittenAction(_VERBS[verb], _PLAYERS[player])
        case player, "sm", *cards if player in _PLAYERS:
            return WrittenAction(SHOW, _PLAYERS[player], 0, () if cards == ["-"] else _cards(cards))
        case "d", "dh", player, *cards if cards and player in _PLAYERS:
            return WrittenAction(DEAL_HOLE, _PLAYERS[player], 0, _cards(cards))
        case "d", "db", *cards if cards:
            return WrittenAction(DEAL_BOARD, 0, 0, _cards(cards))
        case []:
            return WrittenAction(REMARK)
    raise InputError("it is not an action of no-limit hold'em")


def read_amount(given: object, name: str) -> Any:
    """An int, or a Decimal if it is not whole."""
    if type(given) is int and abs(given) < 10**20:
        return given
    if isinstance(given, str):
        try:
            given = Decimal(repr(parse_number(given.lstrip("$€£"), name)))
        except InputError as error:
            raise Unreadable(str(error).rstrip(".")) from None
    if not isinstance(given, Decimal) or not given.is_finite() or given.adjusted() > 18:
        raise Unreadable(f"{name} holds {quoted(str(given))}, which is not an amount")
    amount = round(given, MAX_DECIMALS)  # which drops a float's noise
    return int(amount) if amount == int(amount) else amount.normalize()


def _bet(text: str) -> Amount:
    if text.isdecimal() and len(text) < 20:
        return int(text)
    plain = re.fullmatch(r"\d+\.\d+", text)
    amount: Amount = read_amount(Decimal(text) if plain else text, "the bet")
    if amount < 0:
        raise InputError("a bet cannot be negative")
    return amount


def _cards(words: list[str]) -> tuple[int, ...]:
    text = "".join(words)
    names = [text[place : place + 2].capitalize() for place in range(0, len(text), 2)]
    if all(name in _CARDS for name in names):
        cards = tuple(_CARDS[name] for name in names)
    else:
        known, unknown = re.subn(r"\?[?cdhs]|[2-9tjqka]\?", "", text)
        cards = (*parse_cards(known), *[UNKNOWN] * unknown)
    if len(cards) > 5:
        raise InputError("that is too many cards")
    return cards
