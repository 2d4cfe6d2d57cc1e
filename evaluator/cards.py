"""Cards and the 169 classes of starting hand. A card is 4 * rank + suit: 2c is 0 and As is 51."""

import operator
import re
from collections.abc import Iterable

import numpy as np

from evaluator.arrays import make_read_only
from evaluator.errors import InputError
from evaluator.jit.kernels import inline

RANKS = "23456789TJQKA"
SUITS = "cdhs"
ACE = 12
DECK = 52
CLASSES = 169
MAX_CARDS_TEXT = 1_000

# Suit symbols, typeset and full-width punctuation, and marks that pasted text carries unseen.
_PLAIN = str.maketrans(
    "♣♦♥♠♧♢♡♤‐‑–—−‘’“”，；：", "cdhscdhs-----''\"\",;:", "\ufe0e\ufe0f\ufeff\u200b\u2060\xad"
)
_BETWEEN_CARDS = re.compile(r"""[\s,;/|\[\](){}'"-]+""")


@inline
def rank_of(card: int) -> int:
    """0 for a deuce, up to 12 for an ace."""
    return int(card) >> 2


@inline
def suit_of(card: int) -> int:
    """0 to 3: clubs, diamonds, hearts, spades."""
    return int(card) & 3


@inline
def hand_class(first: int, second: int) -> int:
    """The cell of the usual 13 x 13 grid, row by row: AA is 0, AKs 1, AKo 13 and 22 is 168."""
    high = ACE - max(rank_of(first), rank_of(second))
    low = ACE - min(rank_of(first), rank_of(second))
    return 13 * high + low if suit_of(first) == suit_of(second) else 13 * low + high


@inline
def combination_index(first: int, second: int) -> int:
    """The row of COMBINATIONS that holds these two cards."""
    high, low = int(max(first, second)), int(min(first, second))
    return high * (high - 1) // 2 + low


@inline
def suit_pattern(first: int, second: int, third: int, fourth: int) -> int:
    """How one hand's suits meet another's, 0 to 6. With the two classes, it fixes the odds."""
    suits = suit_of(max(third, fourth)), suit_of(min(third, fourth))
    high, low = suit_of(max(first, second)), suit_of(min(first, second))
    high_meets = 1 if high == suits[0] else 2 if high == suits[1] else 0
    low_meets = 1 if low == suits[0] else 2 if low == suits[1] else 0
    return (0, 1, 2, 3, 3, 4, 5, 6, 5)[3 * high_meets + low_meets]


def _class_name(row: int, column: int) -> str:
    suffix = "s" if row < column else "o" if row > column else ""
    return RANKS[ACE - min(row, column)] + RANKS[ACE - max(row, column)] + suffix


CLASS_NAMES = tuple(_class_name(row, column) for row in range(13) for column in range(13))
CLASS_COMBINATIONS = np.array(
    [{"": 6, "s": 4, "o": 12}[name[2:]] for name in CLASS_NAMES], dtype=np.int64
)

# The 1,326 pairs of hole cards, higher card first: 2d2c, 2h2c, 2h2d, 2s2c and so on up to AsAh.
COMBINATIONS = np.stack(np.tril_indices(DECK, -1), axis=1)
COMBINATION_CLASSES = np.array([hand_class(*cards) for cards in COMBINATIONS.tolist()])
make_read_only(CLASS_COMBINATIONS, COMBINATIONS, COMBINATION_CLASSES)

_CARD_NAMES = tuple(rank + suit for rank in RANKS for suit in SUITS)
_CARD_BY_NAME = {name.lower(): card for card, name in enumerate(_CARD_NAMES)}
_CLASS_BY_NAME = {
    (ranks + name[2:]).lower(): index
    for index, name in enumerate(CLASS_NAMES)
    for ranks in (name[:2], name[1::-1])
}


def plain(text: str) -> str:
    """Card text in one spelling: lower case, with letters for suit symbols."""
    return text.translate(_PLAIN).lower().strip()


def quoted(text: str) -> str:
    """The user's own words for an error message, cut short and safe to print."""
    return repr(text if len(text) <= 40 else text[:37] + "...")


def parse_cards(text: str | Iterable[int | str]) -> tuple[int, ...]:
    """Read 'AhKd', 'ah kd', '10h, 9h', 'A♥K♦' or, suit first, 'HA DK'. No card may appear twice.

    It also takes a sequence of cards' numbers or names.
    """
    if not isinstance(text, Iterable):
        raise InputError(f"Expected cards as text or as a sequence, not {text!r}.")
    found: list[int] = []
    for card in _cards_in(text) if isinstance(text, str) else map(_one_card, text):
        if card in found:
            raise InputError(f"The card {card_text(card)} is used twice.")
        found.append(card)
    return tuple(found)


def _cards_in(text: str) -> list[int]:
    if len(text) > MAX_CARDS_TEXT:
        raise InputError(f"A list of cards may be at most {MAX_CARDS_TEXT:,} characters long.")
    cards = []
    for word in _BETWEEN_CARDS.split(plain(text)):
        order = -1 if re.match("[cdhs][^cdhs]", word) else 1
        for name in re.findall(r"(?:10|.)(?:10|.)?", word):
            card = _CARD_BY_NAME.get(name.replace("10", "t")[::order])
            if card is None:
                where = "" if name == plain(text) else f" in {quoted(text)}"
                raise InputError(
                    f"{quoted(name.capitalize())}{where} is not a card. "
                    "Write a rank (2-9, T, J, Q, K, A) and a suit (c, d, h, s), as in Ah."
                )
            cards.append(card)
    return cards


def _one_card(card: int | str) -> int:
    if not isinstance(card, str):
        return _checked(card)
    if len(cards := parse_cards(card)) != 1:
        raise InputError(f"Expected one card, but {quoted(card)} has {len(cards)}.")
    return cards[0]


def card_text(card: int) -> str:
    return _CARD_NAMES[_checked(card)]


def cards_text(cards: Iterable[int]) -> str:
    return "".join(map(card_text, cards))


def parse_class(text: str) -> int:
    """The index of a class such as 'AKs', 'ka o' or '1010'."""
    name = "".join(plain(text).split()).replace("10", "t")
    if name in _CLASS_BY_NAME:
        return _CLASS_BY_NAME[name]
    if name + "s" in _CLASS_BY_NAME:
        ranks = name.upper()
        raise InputError(f"{quoted(text)} is two classes of hand: write {ranks}s or {ranks}o.")
    raise InputError(f"{quoted(text)} is not a class of hand, such as QQ, AKs or T9o.")


def _checked(card: int) -> int:
    if not hasattr(card, "__index__") or not 0 <= card < DECK:
        raise InputError(f"{card} is not a card: cards are whole numbers from 0 to 51.")
    return operator.index(card)
