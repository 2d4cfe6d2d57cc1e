"""The parts of PyPokerEngine's messages: seats, pots, cards and made hands."""

import collections
import functools
import hashlib
from collections.abc import Iterable, Sequence
from typing import Any

from evaluator.cards import ACE, DECK, RANKS, SUITS, rank_of, suit_of
from evaluator.hands import category, evaluate
from evaluator.ranking import Category
from harness.programs.guests.followed import FollowedHand

_CARDS = [f"{SUITS[suit_of(card)].upper()}{RANKS[rank_of(card)]}" for card in range(DECK)]
_UUID_LETTERS = 22
_CATEGORIES = (
    *("HIGHCARD", "ONEPAIR", "TWOPAIR", "THREECARD", "STRAIGHT"),
    *("FLASH", "FULLHOUSE", "FOURCARD", "STRAIGHTFLASH"),
)


def suit_first(cards: Iterable[int]) -> list[str]:
    return [_CARDS[card] for card in cards]


@functools.cache
def uuid_of(id: int) -> str:
    digest = hashlib.blake2b(str(id).encode(), digest_size=_UUID_LETTERS).digest()
    return "".join(chr(ord("a") + byte % 26) for byte in digest)


def seat_entry(id: int, stack: int, state: str) -> dict[str, Any]:
    return {"name": f"player_{id}", "uuid": uuid_of(id), "stack": stack, "state": state}


def pots(hand: FollowedHand) -> dict[str, Any]:
    """Each all-in closes a pot, even an empty one, and the last has whatever is left."""
    paid, found, below = hand.paid, [], 0
    if all(hand.stacks.values()):
        return {"main": {"amount": hand.dead_money + sum(paid.values())}, "side": []}
    all_in = (seat for seat in paid if not (hand.stacks[seat] or seat in hand.folded))
    for level in sorted(paid[seat] for seat in all_in):
        within = hand.dead_money + sum(min(chips, level) for chips in paid.values())
        seats = [seat for seat in paid if paid[seat] >= level and seat not in hand.folded]
        found.append((within - below, seats))
        below = within
    most, rest = max(paid.values()), hand.dead_money + sum(paid.values()) - below
    found.append((rest, [seat for seat in paid if paid[seat] == most]))
    sides = [
        {"amount": chips, "eligibles": [uuid_of(hand.ids[seat]) for seat in seats]}
        for chips, seats in found[1:]
    ]
    return {"main": {"amount": found[0][0]}, "side": sides}


def made_hand(hole: Sequence[int], board: Sequence[int]) -> dict[str, Any]:
    """Ranks run from 2 to 14. A straight goes by its lowest card, which in a wheel is 1."""
    cards, own = [*hole, *board], sorted((rank_of(card) + 2 for card in hole), reverse=True)
    kind = category(evaluate(cards))
    if kind in (Category.FLUSH, Category.STRAIGHT_FLUSH):
        suit = collections.Counter(map(suit_of, cards)).most_common(1)[0][0]
        cards = [card for card in cards if suit_of(card) == suit]
    counts = collections.Counter(rank_of(card) + 2 for card in cards)
    high, low = sorted(counts, key=lambda rank: (counts[rank], rank), reverse=True)[:2]
    if kind in (Category.STRAIGHT, Category.STRAIGHT_FLUSH):
        ranks = {*counts, 1} if ACE + 2 in counts else {*counts}
        high = max(rank for rank in ranks if ranks.issuperset(range(rank, rank + 5)))
    if kind == Category.HIGH_CARD:
        high, low = own
    elif kind not in (Category.TWO_PAIR, Category.FULL_HOUSE):
        low = 0
    return {
        "hand": {"strength": _CATEGORIES[kind], "high": high, "low": low},
        "hole": {"high": own[0], "low": own[1]},
    }
