"""What a PHH hand says, checked for form and put in whole chips. The rules judge it later.

Its `actions` are packed into words for the judge.
"""

import difflib
import functools
import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple, TypeAlias

from evaluator.cards import DECK, card_text, parse_cards, quoted
from evaluator.errors import InputError
from evaluator.inputs import parse_number
from evaluator.jit.kernels import inline
from evaluator.rules.actions import CALL, FOLD, RAISE
from evaluator.rules.hand import MAX_SEATS
from harness.histories.files import Unreadable

_OTHER_VARIANTS = {
    "FT": "fixed-limit Texas hold'em",
    "NS": "no-limit short-deck hold'em",
    "PO": "pot-limit Omaha",
    "FO/8": "fixed-limit Omaha eight or better",
    "F7S": "seven-card stud",
    "F7S/8": "seven-card stud eight or better",
    "FR": "razz",
    "N2L1D": "no-limit deuce-to-seven single draw",
    "F2L3D": "fixed-limit deuce-to-seven triple draw",
    "FB": "badugi",
}
_REQUIRED = ("variant", "antes", "blinds_or_straddles", "min_bet", "starting_stacks", "actions")
_USED = (*_REQUIRED, "finishing_stacks", "ante_trimming_status")
_WHOLE = {int}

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


class OutOfScope(InputError):
    """A valid hand that this engine cannot play: another variant, say."""


@dataclass(slots=True)
class Transcript:
    """Lists are by player, heads-up too. All but `finishing` is in units of 10 ** -decimals."""

    fields: dict[str, Any]
    stacks: list[int]
    antes: list[int]
    blinds: list[int]  # negative for one posted out of position, which does not move the action
    min_bet: int
    antes_are_dead: bool
    words: list[int]  # one for each action
    decimals: int
    finishing: list[Amount]  # as written, or empty

    def text(self, chips: Amount) -> str:
        return amount_text(chips, self.decimals)

    def player(self, place: int) -> str:
        """As the history's actions call them."""
        return f"p{place + 1}"


def amount_text(chips: Amount, decimals: int) -> str:
    return f"{Decimal(chips).scaleb(-decimals):f}" if decimals else str(chips)


def transcribe(fields: dict[str, Any]) -> Transcript:
    """Raises Unreadable or OutOfScope."""
    if (code := str(fields.get("variant", "NT")).strip().upper()) != "NT":
        name = f"{_OTHER_VARIANTS[code]} ({code})" if code in _OTHER_VARIANTS else quoted(code)
        raise OutOfScope(f"another variant, {name}")
    if fault := _fault_in_keys(tuple(fields)):
        raise Unreadable(fault)
    stacks = _amounts(fields, "starting_stacks")
    players = len(stacks)
    if players > MAX_SEATS:
        raise OutOfScope(f"it has {players} players, and a table has at most {MAX_SEATS} seats")
    if players < 2 or min(stacks) <= 0:
        raise Unreadable("starting_stacks needs two or more players, each with chips")
    antes = _amounts(fields, "antes", players)
    blinds = _amounts(fields, "blinds_or_straddles", players)
    min_bet = read_amount(fields["min_bet"], "min_bet")
    if min_bet <= 0 or min(antes) < 0:
        raise Unreadable("min_bet must be positive, and antes cannot be negative")
    if players == 2:
        antes, blinds = antes[::-1], blinds[::-1]
    finishing = read_outcome(fields, "finishing_stacks", players)
    trimming, actions = fields.get("ante_trimming_status", False), fields["actions"]
    if not isinstance(trimming, bool):
        raise Unreadable("ante_trimming_status must be true or false, without quotes")
    if not isinstance(actions, list) or not set(map(type, actions)) <= {str}:
        raise Unreadable("actions must be a list of text")
    words = list(map(action_word, actions))
    hand = Transcript(fields, stacks, antes, blinds, min_bet, not trimming, words, 0, finishing)
    total = sum(stacks) + sum(antes) + sum(map(abs, blinds)) + min_bet
    if type(total) is not int or total > MAX_AMOUNT or UNUSUAL_RAISE in words:
        _count_in_cents(hand)
    return hand


def read_outcome(fields: dict[str, Any], key: str, players: int) -> list[Amount]:
    """The finishing stacks or winnings as written, or empty if absent. Raises Unreadable."""
    if key not in fields:
        return []
    if len(amounts := _amounts(fields, key)) != players:
        raise Unreadable(f"{key} has {len(amounts)} amounts for {players} players")
    return amounts


@functools.lru_cache(maxsize=64)
def _fault_in_keys(keys: tuple[str, ...]) -> str:
    used = _USED if "finishing_stacks" in keys else (*_USED, "winnings")
    absent = [key for key in used if key not in keys]
    for key in keys:
        if key not in used and not key.startswith("_"):
            for meant in difflib.get_close_matches(key, absent, 1, 0.8):
                return f"there is no field {quoted(key)}. Did you mean '{meant}'?"
    missing = [key for key in _REQUIRED if key in absent]
    return f"it has no {', '.join(missing)}" if missing else ""


def _amounts(fields: dict[str, Any], key: str, players: int = 0) -> list[Any]:
    """Forced bets may leave off the zeros at the end, and one ante may stand for everyone's."""
    given = fields[key]
    if not isinstance(given, list):
        if key != "antes":
            raise Unreadable(f"{key} must be a list of amounts")
        given = [given] * players
    if 0 < players < len(given):
        raise Unreadable(f"{key} has {len(given)} amounts for {players} players")
    if set(map(type, given)) != _WHOLE:
        if key == "starting_stacks" and any(str(it) in ("None", "Infinity") for it in given):
            raise OutOfScope("a starting stack is unknown")
        given = [read_amount(each, key) for each in given]
    return given if len(given) >= players else given + [0] * (players - len(given))


def _count_in_cents(hand: Transcript) -> None:
    raises = {
        place: _read_raise(hand.fields["actions"][place])
        for place, word in enumerate(hand.words)
        if word == UNUSUAL_RAISE or word & VERB_MASK == RAISE
    }
    amounts: list[Any] = [*hand.stacks, *hand.antes, *hand.blinds, hand.min_bet]
    amounts += [action.amount for action in raises.values()]
    places = [-int(it.as_tuple().exponent) for it in amounts if isinstance(it, Decimal)]
    hand.decimals = max(2, *places) if places else 0
    scale = 10**hand.decimals
    if max(map(abs, amounts)) * scale > MAX_AMOUNT:
        raise OutOfScope(f"an amount is over the limit of {MAX_AMOUNT:,} chips or cents")
    hand.stacks, hand.antes, hand.blinds = (
        [int(amount * scale) for amount in each] for each in (hand.stacks, hand.antes, hand.blinds)
    )
    hand.min_bet = int(hand.min_bet * scale)
    for place, action in raises.items():
        hand.words[place] = pack_action(RAISE, action.player, int(action.amount * scale))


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


_read_raise = functools.lru_cache(maxsize=4096)(read_action_text)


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
