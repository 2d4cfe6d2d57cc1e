"""Heads-up play that solves each late street as it comes. Released bots play by it: it is frozen.

A street's first solve starts from the ranges that a net and a playbook would have there, or from
those that the turn's solve left. A rival's bet that is not in the tree starts another, just after.

The *guard* is the gadget of Burch, Johanson and Bowling (2014). Each of the rival's hands may stay
out and keep a *limit*: what it would win at best from the net on the river, or in place of its bet
from the solve before. A hand that can beat its limit gains weight, until it is answered.

Every answer follows from the public hand alone. Solved nodes are kept only to save time.
"""

import functools
from typing import Annotated, Any

import numpy as np
from numpy import float32, uint64

from evaluator.cards import combination_index
from evaluator.holdings import HANDS
from evaluator.jit.kernels import allocating_kernel, inline, kernel
from evaluator.jit.masks import each
from evaluator.jit.records import Bits64, Ints, address_of, layout, reader
from evaluator.jit.streams import STEP, scrambled
from evaluator.ranking import HOLES
from evaluator.rules.actions import encode, unpack_turn
from evaluator.rules.hand import PREFLOP, RIVER, TURN, Hand, hand_at
from evaluator.solvers.blueprint.tree import DEAL, DECISION
from evaluator.solvers.postflop import subgame
from evaluator.solvers.postflop.rows import WIDTH
from evaluator.solvers.postflop.walk import LEARN, NO_BOARD, RESPOND, Pass, Subgame, walk
from harness.bot import modelling, stepping
from harness.bot.modelling import narrow
from harness.bot.ranges import seen_cards
from harness.bot.solving import subgame_at
from harness.policies.models import Models, narrow_by_models, play_as_net

MAX_CHOICES = 5
# Shares of the pot beside all in, as [first street, after a bet, street, bets so far, size].
_MENUS = np.zeros((RIVER + 1, 2, RIVER + 1, 3, 2))
_MENUS[RIVER, 0, RIVER, :2] = (0.4, 1.0), (0.8, 0.0)
_MENUS[RIVER, 1, RIVER, 1:] = (0.5, 1.25), (0.8, 0.0)
_MENUS[TURN, :, TURN, :2, 0], _MENUS[TURN, :, RIVER, 0, 0] = (0.66, 0.8), 0.75

_ANY_HAND = 0.02  # of the mean weight, for each of the rival's hands
_SURE_TO_BET = 0.1  # the share of the rival's range that makes an unexpected bet in any case
_RARE = 0.01  # smaller chances are what is left of the first iterations

_ROOM, _NONE = 512, -1
_OWN, _RIVALS, _DEALT = range(3)
_HAND = layout(Hand)


class Solved:
    """Nodes, by a key of all that led to each. The rows of the bot's own have its chances. Those of
    the others have its range, the rival's, and the rival's limits."""

    used: int
    key: Annotated[Bits64, _ROOM]
    kind: Annotated[Ints, _ROOM]
    count: Annotated[Ints, _ROOM]
    actions: Annotated[Ints, _ROOM, MAX_CHOICES]
    rows: Annotated[Annotated[Any, float32], _ROOM, MAX_CHOICES, HANDS]


_solved_at = reader(Solved)


@functools.cache
def solved_nodes() -> Any:
    """The process's memory for `resolved_mix`. It is marked read-only, as it is no bot's state."""
    memory = np.zeros(layout(Solved).itemsize // 8, np.int64)
    memory.flags.writeable = False
    return memory


@allocating_kernel
def resolved_mix(
    address: int, models: Models, memory: Any, first: int, iterations: int, mix: Any
) -> int:
    """Fill in the `mix`, as actions and chances, for a hand that has come to the street `first`.

    Returns its length, which is 0 if the seat has itself left the solved lines.
    """
    hand, solved, street, node = hand_at(address), _solved_at(memory.ctypes.data), PREFLOP, _NONE
    key, (actions, chances) = _first_key(hand, models, first, iterations), mix
    for number in range(hand.action_count + 1):
        turn = unpack_turn(hand.actions[min(number, hand.action_count - 1)])
        now = turn.street if number < hand.action_count else hand.street
        if now >= first:
            if now != street:
                street, node = now, _find(solved, key)
                for card in hand.board[: now + 2]:
                    key = _with(key, card)
            before, node = node, _find(solved, key)
            if node == _NONE and before != _NONE and solved.kind[before] == _OWN:
                return 0
            if node == _NONE:
                node = _solve(address, number, models, solved, before, key, iterations)
        key = _with(key, encode(turn.kind, turn.amount))
    own, count, total = combination_index(hand.first_card, hand.second_card), 0, 0.0
    for place in range(solved.count[node]):
        if solved.rows[node, place, own] >= _RARE:
            actions[count] = solved.actions[node, place]
            chances[count] = solved.rows[node, place, own]
            count, total = count + 1, total + chances[count]
    for place in range(count):
        chances[place] /= total
    return count


@inline
def _with(key: Any, number: Any) -> Any:
    return scrambled(key + uint64(number + 1) * STEP)


@inline
def _first_key(hand: Hand, models: Models, first: int, iterations: int) -> Any:
    key = _with(_with(uint64(models.net.ctypes.data), first), iterations)
    key = _with(key, np.int64(models.book.weights.ctypes.data))
    for number in (hand.seat, hand.button, hand.small_blind_seat, hand.big_blind_seat, hand.dealt):
        key = _with(key, number)
    for number in (hand.small_blind, hand.big_blind, hand.ante, hand.big_blind_ante):
        key = _with(key, number)
    for seat in each(hand.dealt):
        key = _with(key, hand.starting_stack[seat])
    return key


@inline
def _find(solved: Solved, key: Any) -> int:
    for node in range(solved.used - 1, -1, -1):
        if solved.key[node] == key:
            return node
    return _NONE


@allocating_kernel
def _solve(
    address: int, turns: int, models: Models, solved: Solved, before: int, key: Any, iterations: int
) -> int:
    """From the decision after so many turns, whose node it returns. `before` is the last known."""
    hands, known, seat = np.empty(3, _HAND), np.zeros((3, HANDS)), hand_at(address).seat
    root = address_of(hands[1])
    stepping.imagine(address_of(hands[0]), address, 0, 0.5, None)
    hands[0].hand_number = 0  # which the playbook's draws depend on
    stepping.copy(root, address_of(hands[0]))
    modelling.go_back(root, address, turns)
    own, after_bet = int(hands[1].seat != seat), before != _NONE and solved.kind[before] == _RIVALS
    for row in range(3):
        for held in range(HANDS):
            if not HOLES[held] & seen_cards(hands[1])[1]:
                known[row, held] = 1.0 if before == _NONE else solved.rows[before, row, held]
    if before == _NONE:
        narrow_by_models(hands, turns, seat, models, known)
    ranges = np.empty((2, HANDS))
    _set_ranges(known, seen_cards(hands[1])[1], ranges[own], ranges[1 - own])
    game = subgame_at(root, ranges, _MENUS[hands[1].street, int(after_bet)])
    room, limits = subgame.new_room(game.tree, game.boards), known[2:]
    if hands[1].street == RIVER and not after_bet:
        play_as_net(game, own, hands, models, ranges[own])
        subgame.values_on(game, room, 0, 1 - own, RESPOND)
        limits = subgame.by_hand(game.boards, 0, 1 - own, game.values[1 - own], 0, 1)
        game.played[:] = 0
    elif after_bet:
        limits /= game.tree.nodes[0].stake
    else:
        limits[:] = np.inf
    guard = np.zeros((4, *game.reach[0].shape), float32)
    subgame.put_by_hand(game.boards, 0, 1 - own, limits, guard[0], 0, 1)
    _iterate_guarded(game, room, 1 - own, guard, _SURE_TO_BET if after_bet else 1.0, iterations)
    return _keep(game, own, ranges, subgame.values_on(game, room, 0, 1 - own, RESPOND), solved, key)


@kernel
def _set_ranges(known: Any, board: int, own: Any, rivals: Any) -> None:
    """The bot's own keeps its scale, since the rival's limits are sums over it."""
    total = 0.0
    for held in range(HANDS):
        total += known[1, held]
    for held in range(HANDS):
        own[held] = known[0, held]
        rivals[held] = (known[1, held] + _ANY_HAND * total / HANDS) * (not HOLES[held] & board)
    modelling.scale_to_one(rivals)


@kernel
def _iterate_guarded(
    game: Subgame, room: Any, rival: int, guard: Any, sure: float, iterations: int
) -> None:
    """The share `sure` of the rival's range comes in whatever its limit. `guard` has the limits by
    block, and room for the range and for the regrets of coming in and of staying out."""
    limits, weights, coming, staying = guard[0], guard[1], guard[2], guard[3]
    reach, values, mean = game.reach[rival], game.values[rival], 0.0
    slots = game.boards.each[0].slots[rival]
    for slot in range(slots):
        at = divmod(slot, WIDTH)
        weights[at], mean = reach[at], mean + reach[at] / slots
    for iteration in range(1, iterations + 1):
        for player in (rival, 1 - rival):
            step = Pass(player, LEARN, iteration, NO_BOARD, room.rows)
            walk(game, room, step, room.reach[0], game.boards.tour)
            for slot in range(slots if player == rival else 0):
                at = divmod(slot, WIDTH)
                margin, comes = max(values[at] - limits[at], -1e9), _share(coming[at], staying[at])
                coming[at] = max(coming[at] + (1 - comes) * margin, 0)
                staying[at] = max(staying[at] - comes * margin, 0)
                comes = _share(coming[at], staying[at])
                reach[at] = sure * weights[at] + comes * (weights[at] + mean)


@inline
def _share(part: float, rest: float) -> float:
    return part / (part + rest) if part else 0.0


@allocating_kernel
def _keep(game: Subgame, own: int, ranges: Any, values: Any, solved: Solved, key: Any) -> int:
    """Note the nodes of the first street, and return the root's. `values` are the rival's rows."""
    nodes, chances = game.tree.nodes, [subgame.chances_on(game, 0, it) for it in range(2)]
    keys, streets = np.full(len(nodes), key), game.tree.streets
    if solved.used + streets[0].carried + streets[0].decisions.sum() > _ROOM:
        solved.used = 0  # all at once, so that a node is never without its children
    root = solved.used
    for number, node in enumerate(nodes):
        if number:
            keys[number] = _with(keys[node.parent], node.action)
        if node.depth or (node.kind != DECISION and node.kind != DEAL):
            continue
        place, solved.used = solved.used, solved.used + 1
        kind = _DEALT if node.kind == DEAL else _OWN if node.player == own else _RIVALS
        solved.key[place], solved.kind[place], rows = keys[number], kind, solved.rows[place]
        if kind == _OWN:
            solved.count[place] = node.children
            for action, code in enumerate(subgame.actions_at(nodes, number)):
                solved.actions[place, action] = code
                _copy(rows[action], chances[own][node.first + action])
            continue
        _copy(rows[0], ranges[own])
        _copy(rows[1], ranges[1 - own])
        below = node
        while below.parent >= 0:
            above = nodes[below.parent]
            taken = chances[above.player][above.first + below.place]
            narrow(rows[int(above.player != own)], taken, rows[int(above.player != own)])
            below = above
        for action in range(node.children if kind == _RIVALS else 0):
            for held in range(HANDS):
                value = values[node.first + action, held]
                rows[2, held] = max(value, rows[2, held]) if action else value
    return root


@inline
def _copy(target: Any, source: Any) -> None:
    for held in range(HANDS):
        target[held] = source[held]
