"""A spot as its user describes it, and the lines of play in it."""

import itertools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from evaluator.cards import COMBINATIONS, card_text, cards_text, parse_cards, quoted
from evaluator.errors import InputError
from evaluator.inputs import MAX_SIZES, Menu, parse_chips, read_menu
from evaluator.jit.kernels import kernel
from evaluator.jit.records import layout
from evaluator.ranges import Range
from evaluator.ranking import HOLES, hand_of
from evaluator.rules.actions import RAISE, Kind, amount_of, kind_of
from evaluator.rules.betting import give_turn, open_round
from evaluator.rules.hand import FLOP, RIVER, Hand, hand_at
from evaluator.solvers.blueprint.tree import DEAL, DECISION
from evaluator.solvers.postflop.tree import MAX_NODES, SpotTree, grow_spot

PLAYERS = "oop", "ip"
STREETS = "flop", "turn", "river"
_MOST_BETS = 20  # on a street
_BETWEEN_ACTIONS = re.compile(r",(?!\d{3}\b)")  # not that of 1,000

Line = str | Sequence[str]


@dataclass(frozen=True)
class SpotTerms:
    """`ranges` has the weights for each of PLAYERS, and `locks` those of each locked line."""

    board: tuple[int, ...]
    ranges: Any
    pot: int
    stack: int
    menus: tuple[Menu, ...]  # for each of STREETS
    all_in: bool
    locks: dict[str, Any]

    def grow(self) -> SpotTree:
        hand = np.zeros(1, layout(Hand))
        _open(hand.ctypes.data, len(self.board) - 2, self.pot, self.stack)
        sizes = np.zeros((RIVER + 1, max(1, *map(len, self.menus)), MAX_SIZES))
        for street, menu in enumerate(self.menus, FLOP):
            for bets, shares in enumerate(menu):
                sizes[street, bets, : len(shares)] = shares
        try:
            return grow_spot(hand.ctypes.data, sizes, self.all_in)
        except ValueError:
            raise InputError(f"These sizes make over {MAX_NODES:,} nodes. Give fewer.") from None


@kernel
def _open(address: int, street: int, pot: int, stack: int) -> None:
    hand = hand_at(address)
    hand.seats, hand.button, hand.min_bet, hand.pot = 2, 1, 1, pot
    hand.dealt = hand.live = hand.active = 0b11
    hand.street, hand.board_size, hand.stack[0], hand.stack[1] = street, street + 2, stack, stack
    open_round(hand, 0, hand.button)
    give_turn(hand)


def read_terms(
    board: Any, ranges: Any, pot: Any, stack: Any, menus: Any, all_in: bool, locks: Any
) -> SpotTerms:
    if not 3 <= len(cards := parse_cards(board)) <= 5:
        raise InputError(f"board must be 3, 4 or 5 cards, not {len(cards)}.")
    weights = np.array([_weights(it) for it in ranges]) * (HOLES & hand_of(cards) == 0)
    for name, most in zip(PLAYERS, weights.max(axis=1), strict=True):
        if not most:
            raise InputError(f"{name} has no hand left on {cards_text(cards)}.")
    weights /= weights.max(axis=1, keepdims=True)
    if not weights[0] @ unblocked(weights[1]) > 1e-9:
        raise InputError("oop and ip cannot meet, since their hands all need the same cards.")
    coming = zip(menus, STREETS, range(3, 6), strict=True)
    read = tuple(read_menu(it, name) if size >= len(cards) else () for it, name, size in coming)
    if max(map(len, read)) > _MOST_BETS:
        raise InputError(f"A menu may list up to {_MOST_BETS} bets and raises in a row.")
    if not isinstance(locks, Mapping):
        raise InputError("lock maps a line to a range, as in {'check, bet 100': 'QQ+,AK'}.")
    pot, stack = parse_chips(pot, "pot", 0, low=1), parse_chips(stack, "stack", 0, low=1)
    locked = {", ".join(words_of(line)): _weights(it) for line, it in locks.items()}
    return SpotTerms(cards, weights, pot, stack, read, bool(all_in), locked)


def _weights(given: Any) -> Any:
    return (Range.from_weights if isinstance(given, np.ndarray) else Range)(given).weights


def unblocked(weights: Any) -> Any:
    """For each hand, the weight of those that share no card with it. Sums keep one order."""
    first, second = np.bincount(COMBINATIONS.ravel(), weights.repeat(2))[COMBINATIONS.T]
    return weights.cumsum()[-1] - first - second + weights


def words_of(line: Line) -> list[str]:
    parts = _BETWEEN_ACTIONS.split(line) if isinstance(line, str) else line or ()
    return [word for it in parts if (word := " ".join(str(it).split()))]


def actions_at(terms: SpotTerms, nodes: Any, node: int) -> dict[str, int]:
    """Each action's name, and the node that it leads to."""
    children, found = np.flatnonzero(nodes["parent"] == node).tolist(), {}
    behind = terms.stack - (nodes["stake"][node] - terms.pot / 2)
    for child in children:
        code, name = int(nodes["action"][child]), Kind(kind_of(nodes["action"][child])).name.lower()
        if kind_of(code) == RAISE:
            name = f"{'bet' if 'check' in found else 'raise to'} {amount_of(code):,}"
            if amount_of(code) - _matched(nodes, node) == behind:
                name = "all-in"
        found[name] = child
    return found


def _matched(nodes: Any, node: int) -> float:
    """What both have put in on this street."""
    opening = node
    while nodes["action"][opening]:
        opening = nodes["parent"][opening]
    return float(nodes["stake"][node] - nodes["stake"][opening])


def follow(terms: SpotTerms, nodes: Any, line: Line, name: str) -> tuple[list[int], list[int]]:
    """(the nodes from the root to the end of the line, the cards that it deals)."""
    path, cards = [0], list[int]()
    for word in words_of(line):
        kind = nodes["kind"][path[-1]]
        if kind == DEAL:
            card = parse_cards(word) if re.fullmatch(r"(10|\S)\S{1,2}", word) else ()
            if len(card) != 1 or card[0] in (*terms.board, *cards):
                raise InputError(f"{name}: a new card such as 7h comes next, not {quoted(word)}.")
            cards.append(card[0])
            path.append(path[-1] + 1)
            continue
        actions = actions_at(terms, nodes, path[-1])
        plain = {_plain(action): child for action, child in actions.items()}
        for child in actions.values():  # an all-in also goes by its amount
            plain.setdefault(f"bet {amount_of(nodes['action'][child])}", child)
        if kind != DECISION:
            raise InputError(f"{name}: the hand is over before {quoted(word)}.")
        if _plain(word) not in plain or _plain(word) == "bet 0":
            raise InputError(f"{name}: {quoted(word)} is not one of {'; '.join(actions)}.")
        path.append(plain[_plain(word)])
    return path, cards


def _plain(action: str) -> str:
    action = re.sub(r"^(raise to|raise) ", "bet ", action.lower().replace(",", ""))
    return re.sub(r"^all[ -]?in$", "all-in", action)


def line_text(terms: SpotTerms, nodes: Any, path: list[int], cards: list[int]) -> str:
    words, dealt = [], map(card_text, cards)
    for above, node in itertools.pairwise(path):
        if nodes["kind"][above] == DEAL:
            words.append(next(dealt))
        else:
            words.append(list(actions_at(terms, nodes, above))[nodes["place"][node]])
    return ", ".join(words)
