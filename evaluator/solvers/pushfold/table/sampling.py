"""What moving in gains at each node, sampled from real deals with all card removal.

Each seat in turn is the hero. The others keep their cards and play their strategy, and the hero
tries a hand of every class at once. Suits are alike, so one fixed combination stands for each
class, and it sits a deal out if the board or another seat holds one of its cards.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy import float32, int32, uint64
from numpy.typing import NDArray

from evaluator.arrays import Floats, Integers, Singles
from evaluator.cards import CLASSES, COMBINATION_CLASSES, DECK, hand_class
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.masks import each, holds, only
from evaluator.jit.streams import STEP, scrambled
from evaluator.ranking import BEST_STRENGTH, HOLES, NO_CARDS, strength, with_card
from evaluator.solvers.pushfold.table.outcomes import outcome_of
from evaluator.solvers.pushfold.table.tree import MOVE_IN, NO_NODE, PASS, HandTree

# Ranking the hero's hands costs as much as a few deals, so these share a board.
DEALS_A_BOARD = 4

# Clubs and diamonds lie in the low 32 bits of a hand, so eight of these fit one instruction.
_HERO_HANDS = np.array(
    [
        HOLES[(cell == COMBINATION_CLASSES) & (HOLES < 1 << 32)][-(cell % 2)]
        for cell in range(CLASSES)
    ],
    int32,
)


class Dealer(NamedTuple):
    """A stream of deals, the latest of them, and sums over those dealt since they were cleared."""

    tree: HandTree
    payoffs: Floats  # [outcome, seat]
    strategy: Floats

    stream: NDArray[np.uint64]
    deck: Integers
    holes: Integers  # by seat
    classes: Integers
    strengths: Integers  # doubled, so that one more beats a hand and ties no other
    draws: Floats  # [first or second decision, seat]
    hero_strengths: NDArray[np.int32]  # by class

    gains: Singles  # [node, class]: what moving in there is worth, less passing at every turn
    visits: Integers  # [node]: how often the others' play led there
    passing: Floats  # [seat]: what passing at every turn is worth with a hand that never wins,
    showdowns: Singles  # [seat, class]: and what a real hand adds to that


def new_dealer(tree: HandTree, payoffs: Floats, strategy: Floats, key: Sequence[int]) -> Dealer:
    """Different keys give independent deals."""
    players, nodes = len(tree.stacks), len(tree.seat)
    holes, classes, strengths = np.zeros((3, players), np.int64)
    return Dealer(
        tree,
        payoffs,
        strategy,
        stream=np.random.SeedSequence(key).generate_state(1, uint64).astype(uint64),
        deck=np.arange(DECK),
        holes=holes,
        classes=classes,
        strengths=strengths,
        draws=np.zeros((2, players)),
        hero_strengths=np.zeros(CLASSES, int32),
        gains=np.zeros((nodes, CLASSES), float32),
        visits=np.zeros(nodes, np.int64),
        passing=np.zeros(players),
        showdowns=np.zeros((players, CLASSES), float32),
    )


@kernel
def deal_boards(dealer: Dealer, heroes: int, boards: int) -> None:
    """Add to the dealer's sums for a mask of seats."""
    for _ in range(boards):
        board = NO_CARDS
        for place in range(5):
            board = with_card(board, _draw_card(dealer, place))
        for cell in range(CLASSES):
            dealer.hero_strengths[cell] = 2 * strength(board | _HERO_HANDS[cell])
        for _ in range(DEALS_A_BOARD):
            seen = board
            for seat in range(len(dealer.holes)):
                _deal_to(dealer, seat, board)
                seen |= dealer.holes[seat]
            start = dealer.tree.root
            for hero in each(heroes):
                link = _follow(dealer, hero, start)
                _play(dealer, hero, link, int32(seen ^ dealer.holes[hero]))
                if link >= 0:
                    start = link  # the next hero acts later, so the hand begins the same way


@inline
def _random_bits(dealer: Dealer) -> Any:
    dealer.stream[0] += STEP
    return scrambled(dealer.stream[0])


@inline
def _draw_card(dealer: Dealer, place: int) -> int:
    """One step of a Fisher-Yates shuffle."""
    deck, bits = dealer.deck, _random_bits(dealer) >> uint64(8)
    other = place + np.int64(bits * uint64(DECK - place) >> uint64(56))
    deck[place], deck[other] = deck[other], deck[place]
    return int(deck[place])


@inline
def _deal_to(dealer: Dealer, seat: int, board: int) -> None:
    first, second = _draw_card(dealer, 5 + 2 * seat), _draw_card(dealer, 6 + 2 * seat)
    dealer.holes[seat] = with_card(with_card(NO_CARDS, first), second)
    dealer.classes[seat] = hand_class(first, second)
    dealer.strengths[seat] = 2 * strength(board | dealer.holes[seat])
    bits = _random_bits(dealer)
    dealer.draws[0, seat] = np.int64(bits >> uint64(32)) * 2.0**-32
    dealer.draws[1, seat] = np.int64(bits & uint64(0xFFFFFFFF)) * 2.0**-32


@inline
def _play(dealer: Dealer, hero: int, link: int, taken: Any) -> None:
    """From `link`, try both actions at each of the hero's turns. It cannot hold `taken` cards."""
    node = last_turn = passed = link
    while passed >= 0:
        last_turn = passed
        passed = _follow(dealer, hero, dealer.tree.links[passed, PASS])
    passing = _payoff(dealer, hero, ~passed, 0)
    dealer.passing[hero] += passing
    _add_showdown(dealer, hero, ~passed, taken, 1, dealer.showdowns[hero])
    while node >= 0:
        moved_in = _follow(dealer, hero, dealer.tree.links[node, MOVE_IN])
        gains = dealer.gains[node]
        gain = float32(_payoff(dealer, hero, ~moved_in, 0) - passing)
        for cell in range(CLASSES):
            gains[cell] += float32(0) if int32(_HERO_HANDS[cell] & taken) else gain
        _add_showdown(dealer, hero, ~moved_in, taken, 1, gains)
        _add_showdown(dealer, hero, ~passed, taken, -1, gains)
        dealer.visits[node] += 1
        node = last_turn if node != last_turn else NO_NODE


@inline
def _follow(dealer: Dealer, hero: int, link: int) -> int:
    """The others play on from a link, until the hero's turn or an ending."""
    tree = dealer.tree
    while link >= 0 and tree.seat[link] != hero:
        seat = tree.seat[link]
        draw = dealer.draws[int(tree.checked_at[link] != NO_NODE), seat]
        link = tree.links[link, int(draw < dealer.strategy[link, dealer.classes[seat]])]
    return link


@inline
def _add_showdown(
    dealer: Dealer, hero: int, ending: int, taken: Any, sign: int, sums: Singles
) -> None:
    """Add what each class wins beyond a hand that loses to all, one rival's strength at a time."""
    live = dealer.tree.live[ending]
    rivals = live ^ only(hero) if holds(live, hero) else 0
    while rivals:
        weakest = 2 * BEST_STRENGTH
        for seat in each(rivals):
            weakest = min(weakest, dealer.strengths[seat])
        for seat in each(rivals):
            rivals ^= (dealer.strengths[seat] == weakest) << seat
        lost = _payoff(dealer, hero, ending, weakest - 1)
        tie = float32(sign * (_payoff(dealer, hero, ending, weakest) - lost))
        win = float32(sign * (_payoff(dealer, hero, ending, weakest + 1) - lost))
        for cell in range(CLASSES):
            lead = int32(dealer.hero_strengths[cell] - weakest)
            won = win if lead > 0 else tie if lead == 0 else float32(0)
            sums[cell] += float32(0) if int32(_HERO_HANDS[cell] & taken) else won


@inline
def _payoff(dealer: Dealer, hero: int, ending: int, held: int) -> float:
    """The hero's payoff with a hand of the strength `held`."""
    dealt, dealer.strengths[hero] = dealer.strengths[hero], held
    outcome = outcome_of(dealer.tree, ending, dealer.strengths)
    dealer.strengths[hero] = dealt
    return float(dealer.payoffs[outcome, hero])
