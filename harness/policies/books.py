"""Asking a blueprint about a whole range, straight from its playbook."""

from typing import Any

from numpy import float64

from evaluator.cards import COMBINATIONS
from evaluator.holdings import HANDS
from evaluator.jit.intrinsics import scratch
from evaluator.jit.kernels import inline, kernel
from evaluator.rules.actions import CALL, CHECK, FOLD, RAISE, encode
from evaluator.rules.hand import Hand, hand_at
from harness.bot.modelling import add_answer
from harness.strategy.book import Playbook
from harness.strategy.choosing import CALL_BET, FOLD_BET, choose


@kernel
def ask_book(
    book: Playbook, address: int, weights: Any, actions: Any, mixes: Any
) -> tuple[int, bool]:
    """Fill in the codes of the range's `actions` at this decision, and `mixes` as [action, hand].

    Returns how many there are, and whether every hand has a mix. One has none where the book has
    nothing to say, or `actions` might not have room.
    """
    bets, chances, count, complete = scratch(), scratch().view(float64), 0, True
    for hand in range(HANDS):
        if not weights[hand]:
            continue
        length = choose(book, address, COMBINATIONS[hand, 0], COMBINATIONS[hand, 1], bets, chances)
        if length == 0 or count + length > len(actions):
            length, complete = 0, False
        for place in range(length):
            code = _code_of(hand_at(address), bets[place])
            count = add_answer(actions, mixes, count, code, hand, chances[place])
    return count, complete


@inline
def _code_of(hand: Hand, bet: int) -> int:
    if bet == CALL_BET:
        return encode(CALL, hand.to_call) if hand.to_call else CHECK
    return FOLD if bet == FOLD_BET else encode(RAISE, bet)
