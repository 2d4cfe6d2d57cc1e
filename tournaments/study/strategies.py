"""What a blueprint does at one point of a hand, with each starting hand."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from evaluator.cards import (
    CLASS_NAMES,
    CLASSES,
    COMBINATION_CLASSES,
    COMBINATIONS,
    as_cards,
    cards_text,
)
from evaluator.errors import InputError
from evaluator.inputs import parse_chips
from evaluator.ranking import HOLES, hand_of
from evaluator.rules.actions import FOLD, RAISE, Action
from evaluator.solvers.blueprint.walk import MAX_ACTIONS
from harness.bot.referee import IllegalAction
from harness.bot.spot import Spot
from harness.bot.state import HandState
from harness.bot.view import hand_address
from harness.strategy.book import SHIPPED, Playbook, open_book
from harness.strategy.choosing import CALL_BET, FOLD_BET, choose
from harness.strategy.file import read_strategy
from tournaments.contests.options import declared
from tournaments.contests.options.reading import Options


@dataclass(frozen=True)
class StrategyGrids:
    """`actions` has each action's chance for each of the 169 starting hands. A hand that `reach`
    gives 0 never comes to this point."""

    title: str
    actions: dict[str, list[float]]
    reach: list[float]
    shares: dict[str, float]  # of the hands that do come here

    def to_json(self) -> dict[str, Any]:
        return {"title": self.title, "hands": list(CLASS_NAMES), **vars(self)}


def strategy(
    file: str | Path | None = None,
    *,
    after: str | Sequence[str] = (),
    board: Any = (),
    **given: Any,
) -> StrategyGrids:
    """What `blueprint`, or the strategy in a file, does after actions such as "raise 6, call".

    The stack and stakes are as for cash, and by default those that the file was trained for.
    """
    book = open_book([Path(file).expanduser()] if file else SHIPPED)
    state, cards = _new_hand(file, Options(given), as_cards(board or ())), as_cards(board or ())
    words = [it.strip() for it in (after.split(",") if isinstance(after, str) else after or ())]
    reach = np.ones((2, len(COMBINATIONS)))
    for word in filter(None, words):
        action, seat = _read_action(word, _spot_of(state, cards)), state.seat
        bet = action.amount if action.kind == RAISE else FOLD_BET * (action.kind == FOLD)
        reach[seat] *= _mixes(book, state.spot).get(bet, 1.0)  # a size that it never uses
        try:
            state.apply(action)
        except IllegalAction as why:
            raise InputError(f"after: {word}: {why}") from None
    spot = _spot_of(state, cards)
    weights, mixes = reach[spot.seat] * (HOLES & hand_of(spot.board) == 0), _mixes(book, spot)
    if not (mixes and weights.any()):
        raise InputError("The strategy never comes to this point.")
    sums = np.bincount(COMBINATION_CLASSES, weights, CLASSES)
    named = {_in_words(bet, spot): weights * it for bet, it in sorted(mixes.items())}
    return StrategyGrids(
        _title(spot, list(filter(None, words))),
        {
            name: (
                np.bincount(COMBINATION_CLASSES, it, CLASSES) / np.maximum(sums, 1e-300)
            ).tolist()
            for name, it in named.items()
            if it.any()
        },
        (sums / np.bincount(COMBINATION_CLASSES)).tolist(),
        {name: float(it.sum() / weights.sum()) for name, it in named.items() if it.any()},
    )


def _new_hand(file: str | Path | None, options: Options, board: tuple[int, ...]) -> HandState:
    recipe = read_strategy(Path(file).expanduser()).recipe if file else None
    stakes = recipe.stakes if recipe and not any(map(options.has, declared.STAKES[1:])) else None
    stakes = stakes or options.stakes()
    usual = round(recipe.big_blinds * stakes.unit) if recipe else declared.TRAIN_STACK.default
    stack = options.stack(stakes.unit, 2, declared.STACK.but(default=usual))
    options.refuse_the_rest("strategy")
    blinds, antes = (stakes.small_blind, stakes.big_blind), stakes.big_blind_ante
    return HandState(
        [stack] * 2, blinds, ante=stakes.ante, big_blind_ante=antes, button=0, board=board, seed=0
    )


def _spot_of(state: HandState, board: tuple[int, ...]) -> Spot:
    if state.over:
        raise InputError("after: the hand is over by then.")
    if len(board) < (needed := len(state.board)):
        raise InputError(f"board: these actions need a board of {needed} cards.")
    return state.spot


def _read_action(word: str, spot: Spot) -> Action:
    verb, *rest = word.lower().replace("all in", "all-in").replace(" to ", " ").split()
    plain = {"fold": spot.fold, "check": spot.call, "call": spot.call, "all-in": spot.all_in}
    if verb in plain and not rest:
        return plain[verb]()
    if verb in ("bet", "raise") and rest:
        return spot.raise_to(parse_chips(" ".join(rest), f"after: {word}", spot.big_blind, low=1))
    raise InputError(f"after: cannot read '{word}'. Write check, call, bet 4, raise 3bb or all-in.")


def _mixes(book: Playbook, spot: Spot) -> dict[int, Any]:
    """The chance of each bet, for each of the 1,326 hands."""
    mixes: dict[int, Any] = {}
    bets, chances, board = np.zeros(MAX_ACTIONS, np.int64), np.zeros(MAX_ACTIONS), spot.board
    for hand, (first, second) in enumerate(COMBINATIONS.tolist()):
        if first not in board and second not in board:
            for place in range(choose(book, hand_address(spot), first, second, bets, chances)):
                of_bet = mixes.setdefault(int(bets[place]), np.zeros(len(COMBINATIONS)))
                of_bet[hand] = chances[place]
    return mixes


def _in_words(bet: int, spot: Spot) -> str:
    if bet in (FOLD_BET, CALL_BET):
        return "fold" if bet == FOLD_BET else "call" if spot.to_call else "check"
    if bet == spot.max_raise_to:
        return "all-in"
    return f"raise to {bet:,}" if spot.high_bet else f"bet {bet:,}"


def _title(spot: Spot, words: list[str]) -> str:
    who = "The button" if spot.on_button else "The big blind"
    where = f" on {cards_text(spot.board)}" if spot.street else ""
    when = f", after {', '.join(words)}" if words else ""
    return f"{who}{where}{when}, with {spot.effective_stack / spot.big_blind:g} big blinds"
