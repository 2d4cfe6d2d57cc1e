"""The betting tree that a strategy is trained on: the real rules, with a few bet sizes."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from evaluator.errors import InputError
from evaluator.rules.actions import RAISE, Action
from evaluator.rules.hand import PREFLOP
from evaluator.rules.stakes import Stakes
from evaluator.solvers.blueprint.tree import DEAL, DECISION, FOLDED, SHOWDOWN, Fork, grow
from evaluator.solvers.blueprint.walk import MAX_DEPTH
from harness.bot.spot import Spot
from harness.bot.state import HandState

# A street's sizes as shares of the pot: those of the first bet, of a raise of that, and so on.
Menu = tuple[tuple[float, ...], ...]

FOLDS, CALLS = -1.0, 0.0  # the sizes of the actions that are no raise
MAX_NODES = 1_000_000
_BUTTON = 0
_SCALE = 100  # chips in the tree for each real one, so that no size is much rounded
_LEAST_BEHIND = 0.25  # a raise that leaves less than this share of the pot is left to the all-in


@dataclass(frozen=True)
class TreePoint:
    """A place in the tree. `street` is behind the hand's own while cards are still to be dealt."""

    state: HandState
    pot: int  # without what is not yet matched
    street: int = PREFLOP
    size: float = CALLS  # of the action that led here
    depth: int = 0


def betting_tree(stack: int, stakes: Stakes, menus: tuple[Menu, ...]) -> tuple[Any, Any]:
    """(the nodes, the size of the action that leads to each). Player 0 has the button.

    Stakes are shares of one stack. A decision's actions are in order of size.
    """
    start = HandState(
        [stack * _SCALE] * 2,
        (stakes.small_blind * _SCALE, stakes.big_blind * _SCALE),
        ante=stakes.ante * _SCALE,
        big_blind_ante=stakes.big_blind_ante,
        button=_BUTTON,
        seed=0,
    )
    if start.over:
        raise InputError(f"With {stack:,} chips at {stakes}, nobody has a decision to make.")
    grown = iter(range(MAX_NODES))

    def fork_of(point: TreePoint) -> Fork:
        if next(grown, None) is None or point.depth >= MAX_DEPTH - 1:
            raise InputError("These menus make too large a tree. Give fewer sizes or raises.")
        return _fork(point, menus, stack * _SCALE)

    unmatched = start.spot.high_bet - start.spot.bet
    nodes, points = grow(TreePoint(start, start.pot - unmatched), fork_of)
    return nodes, np.array([point.size for point in points], np.float32)


def _fork(point: TreePoint, menus: tuple[Menu, ...], stack: int) -> Fork:
    """The stake is half the matched pot. So a big-blind ante counts as half from each, which
    moves every outcome alike and changes no decision."""
    state, street, stake = point.state, point.street, point.pot / 2 / stack
    if point.size == FOLDS:
        return Fork(FOLDED, state.actions[-1].seat, stake)
    if street < state.street:
        dealt = TreePoint(state, point.pot, street + 1, CALLS, point.depth + 1)
        return Fork(DEAL, 0, stake, [dealt])
    if state.over:
        return Fork(SHOWDOWN, 0, stake)
    spot, children = state.spot, []
    for action, size in _choices(spot, menus[street]).items():
        (after := state.copy()).apply(action)
        pot = point.pot + 2 * spot.to_call * (size != FOLDS)
        children.append(TreePoint(after, pot, street, size, point.depth + 1))
    return Fork(DECISION, state.seat, stake, children)


def _choices(spot: Spot, menu: Menu) -> dict[Action, float]:
    choices = {spot.fold(): FOLDS} if spot.to_call else {}
    choices[spot.call()] = CALLS
    pot = spot.pot + spot.to_call
    raises = [spot.raise_pot(size) for size in (menu[spot.raises :] or [()])[0]]
    for action in raises if spot.can_raise else ():
        called_pot = pot + 2 * (action.amount - spot.high_bet)
        if spot.max_raise_to - action.amount >= _LEAST_BEHIND * called_pot:
            choices[action] = (action.amount - spot.high_bet) / pot
    if (action := spot.all_in()).kind == RAISE:
        choices[action] = (action.amount - spot.high_bet) / pot
    return choices
