"""What a PHH hand says, checked for form and put in whole chips. The rules judge it later."""

import difflib
import functools
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from evaluator.cards import quoted
from evaluator.errors import InputError
from evaluator.rules.actions import RAISE
from evaluator.rules.hand import MAX_SEATS
from harness.histories import written
from harness.histories.files import Unreadable
from harness.histories.written import MAX_AMOUNT, UNUSUAL_RAISE, Amount, read_amount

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
_read_raise = functools.lru_cache(maxsize=4096)(written.read_action_text)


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
    words = list(map(written.action_word, actions))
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
        if word == UNUSUAL_RAISE or word & written.VERB_MASK == RAISE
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
        hand.words[place] = written.pack_action(RAISE, action.player, int(action.amount * scale))
