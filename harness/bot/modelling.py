"""What a *model* of a player would do with each hand, and the range that a turn then leaves.

A model's *answers* are the codes of the actions that it takes, and `mixes` as [action, hand].
"""

import dataclasses
from collections import defaultdict
from typing import Any

import numpy as np
from numpy import uint64

from evaluator.cards import COMBINATIONS
from evaluator.holdings import HANDS
from evaluator.jit.intrinsics import scratch
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.masks import each
from evaluator.jit.streams import scrambled
from evaluator.ranking import HOLES
from evaluator.rules.actions import CALL, FOLD, RAISE, Action, action_of, amount_of, encode, kind_of
from evaluator.rules.betting import nearest_legal
from evaluator.rules.hand import Hand, hand_at
from evaluator.rules.replay import next_turn, play_turn, rewind
from harness.bot.ranges import seen_cards

MAX_ANSWERS = 24


def mix_of(bot: Any, spot: Any, hand: int) -> dict[Action, float]:
    """From Python: for one hand, with each action as a game would play it.

    A bot that draws its own random numbers gives one action, which is right on average.
    """
    first, second = COMBINATIONS[hand].tolist()
    asked = spot._but(first_card=first, second_card=second)
    asked._extras = dataclasses.replace(spot._extras, draws_mixes=False)
    answer, mix = bot.act(asked), defaultdict[Action, float](float)
    for action, chance in answer.choices or [(answer, 1.0)]:
        if chance:
            mix[action_of(legal_code(spot, action._code))] += chance
    return dict(mix)


def ask_model(model: Any, state: Any, weights: Any, actions: Any, mixes: Any) -> int:
    """Fill in the answers for the hands with a weight, and return how many there are.

    A compiled bot has the form of this that is in `compiler/states.py`.
    """
    spot = state.spot
    count = start_answers(spot, actions, mixes)
    for hand in np.flatnonzero(weights).tolist():
        for action, chance in mix_of(model, spot, hand).items():
            count = add_answer(actions, mixes, count, action._code, hand, chance)
    return count


@inline
def legal_code(hand: Hand, reply: int) -> int:
    kind, amount = nearest_legal(hand, reply)
    return encode(kind, amount)


@inline
def hold(hand: Hand, hole: int) -> None:
    """Show the seat to act this row of COMBINATIONS as its own cards."""
    hand.first_card, hand.second_card = COMBINATIONS[hole, 0], COMBINATIONS[hole, 1]


@inline
def start_answers(hand: Hand, actions: Any, mixes: Any) -> int:
    """Those that are no raise come first, so that there is always room for them."""
    actions[0], actions[1] = legal_code(hand, FOLD), legal_code(hand, CALL)
    mixes[0, :], mixes[1, :] = 0.0, 0.0
    return 1 + int(hand.to_call > 0)


@inline
def add_answer(actions: Any, mixes: Any, count: int, code: int, hand: int, chance: float) -> int:
    """Returns the new count. With no room left, a raise counts as the one nearest in size."""
    place = 0
    while place < count and actions[place] != code:
        place += 1
    if place == len(actions):
        place = nearest_action(actions, code)
    elif place == count:
        actions[place], mixes[place, :], count = code, 0.0, count + 1
    mixes[place, hand] += chance
    return count


@inline
def likeness(code: int, other: int) -> float:
    """1 for the same action, the ratio of their sizes for two raises, and otherwise 0."""
    if kind_of(code) == kind_of(other) == RAISE:
        return min(amount_of(code), amount_of(other)) / max(amount_of(code), amount_of(other))
    return 1.0 if kind_of(code) == kind_of(other) else 0.0


@inline
def nearest_action(actions: Any, code: int) -> int:
    best = 0
    for place in range(len(actions)):
        if likeness(actions[place], code) > likeness(actions[best], code):
            best = place
    return best


@kernel
def start_ranges(address: int, rows: Any) -> None:
    """Each seat that is still in may hold any hand without a card of the board."""
    board = seen_cards(hand_at(address))[1]
    for seat in each(hand_at(address).live):
        for hand in range(HANDS):
            rows[seat, hand] = not HOLES[hand] & board


@kernel
def go_back(target: int, seen: int, turns: int) -> None:
    """Take the hand at `target` back to its decision after so many of the turns of `seen`."""
    past, hand = hand_at(target), hand_at(seen)
    rewind(past, past)
    for _ in range(turns):
        play_turn(past, next_turn(past, hand.actions))
    next_turn(past, hand.actions)
    past.own_stream = scrambled(past.own_stream + uint64(turns))


@kernel
def narrow_by(actions: Any, mixes: Any, seen: int, doubt: float, weights: Any) -> None:
    """Keep each hand by its chance of the action `seen`, and bring the likeliest back to 1.

    If the model never raises by that much, its other raises count, each by its `likeness`. With
    `doubt` they always count a little, and so does the whole range. An action that the model
    never takes says nothing.
    """
    chances = scratch().view(np.float32)
    others, mean, total = 1.0, 0.0, 0.0
    for place, action in enumerate(actions):
        for hand in range(HANDS if action == seen else 0):
            others = doubt if mixes[place, hand] * weights[hand] > 0 else others
    chances[:HANDS] = 0
    for place, action in enumerate(actions):
        share = 1.0 if action == seen else others * likeness(action, seen)
        for hand in range(HANDS if share else 0):
            chances[hand] += share * mixes[place, hand]
    for hand in range(HANDS):
        mean, total = mean + weights[hand] * chances[hand], total + weights[hand]
    for hand in range(HANDS if mean else 0):
        weights[hand] *= chances[hand] + doubt * mean / total
    scale_to_one(weights)


@inline
def scale_to_one(weights: Any) -> None:
    most = 0.0
    for weight in weights:
        most = max(most, weight)
    for hand in range(len(weights) if most else 0):
        weights[hand] /= most


@inline
def narrow(weights: Any, chances: Any, narrowed: Any) -> None:
    """Fill in the range that takes an action, which each hand does with these chances."""
    for hand in range(len(weights)):
        narrowed[hand] = weights[hand] * chances[hand]


@inline
def rule_out(weights: Any, holes: Any, cards: int) -> None:
    """Drop the hands that hold one of these cards. `holes` has each as a set of cards."""
    for hand in range(len(weights)):
        if holes[hand] & cards:
            weights[hand] = 0.0
