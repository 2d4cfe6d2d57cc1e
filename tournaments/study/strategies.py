"""What a blueprint does at one point of a hand, with each starting hand."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from evaluator.arrays import Floats
from evaluator.cards import (
    CLASS_COMBINATIONS,
    CLASS_NAMES,
    COMBINATION_CLASSES,
    cards_text,
    parse_cards,
)
from evaluator.errors import InputError
from evaluator.holdings import HANDS
from evaluator.inputs import parse_chips
from evaluator.ranking import HOLES, hand_of
from evaluator.rules.actions import RAISE, Action
from harness.bot.spot import HandState, IllegalAction, Spot, state_with
from harness.policies.mixes import mixes_of
from harness.policies.narrowing import narrow, rule_out
from harness.strategy.book import SHIPPED, open_book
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
    cards = parse_cards(board or ())
    state, reach = _new_hand(file, Options(given), cards), np.ones((2, HANDS))
    parts = after.split(",") if isinstance(after, str) else after or ()
    words = [it.strip() for it in parts if it.strip()]
    for word in words:
        action = _read_action(word, spot := _spot_of(state, cards))
        mixes = mixes_of(book, spot, _possible_hands(spot))
        if action in mixes:  # a size that the strategy never uses says nothing of its hand
            narrow(reach[spot.seat], mixes[action], reach[spot.seat])
        try:
            state.apply(action)
        except IllegalAction as why:
            raise InputError(f"after: {word}: {why}") from None
    possible = _possible_hands(spot := _spot_of(state, cards))
    weights, mixes = reach[spot.seat] * possible, mixes_of(book, spot, possible)
    if not (mixes and weights.any()):
        raise InputError("The strategy never comes to this point.")
    in_order = sorted(mixes, key=lambda action: (action.kind, action.amount))
    ranges = {_in_words(action, spot): weights * mixes[action] for action in in_order}
    ranges, sums = {name: it for name, it in ranges.items() if it.any()}, _by_class(weights)
    return StrategyGrids(
        _title(spot, words),
        {name: (_by_class(it) / np.maximum(sums, 1e-300)).tolist() for name, it in ranges.items()},
        (sums / CLASS_COMBINATIONS).tolist(),
        {name: float(it.sum() / weights.sum()) for name, it in ranges.items()},
    )


def _by_class(weights: Floats) -> Any:
    return np.bincount(COMBINATION_CLASSES, weights)


def _new_hand(file: str | Path | None, options: Options, board: tuple[int, ...]) -> HandState:
    recipe = read_strategy(Path(file).expanduser()).recipe if file else None
    stakes = recipe.stakes if recipe and not any(map(options.has, declared.STAKES[1:])) else None
    stakes = stakes or options.stakes()
    usual = round(recipe.big_blinds * stakes.unit) if recipe else declared.TRAIN_STACK.default
    stack = options.stack(stakes.unit, 2, declared.STACK.but(default=usual))
    options.refuse_the_rest("strategy")
    return state_with([stack] * 2, stakes, button=0, board=board, seed=0)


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


def _possible_hands(spot: Spot) -> Floats:
    rule_out(weights := np.ones(HANDS), HOLES, hand_of(spot.board))
    return weights


def _in_words(action: Action, spot: Spot) -> str:
    if action.kind != RAISE:
        return action.kind.name.lower()
    if action.amount == spot.max_raise_to:
        return "all-in"
    return f"raise to {action.amount:,}" if spot.high_bet else f"bet {action.amount:,}"


def _title(spot: Spot, words: list[str]) -> str:
    who = "The button" if spot.on_button else "The big blind"
    where = f" on {cards_text(spot.board)}" if spot.street else ""
    when = f", after {', '.join(words)}" if words else ""
    return f"{who}{where}{when}, with {spot.effective_stack / spot.big_blind:g} big blinds"
