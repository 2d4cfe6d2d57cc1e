"""A net and a playbook as models of the players, for `resolving` and AIVAT, and frozen with them.

`hands` are three: the real one with imagined cards, that at the root of a solve, and a spare.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy import float64, int16, uint64

from evaluator.buckets import bucket_of
from evaluator.cards import COMBINATION_CLASSES, COMBINATIONS, rank_of
from evaluator.holdings import HANDS
from evaluator.jit.intrinsics import scratch
from evaluator.jit.kernels import allocating_kernel, inline, kernel
from evaluator.jit.records import address_of
from evaluator.ranking import HOLES
from evaluator.rules.actions import CALL, CHECK, FOLD, RAISE, encode, unpack_turn
from evaluator.rules.hand import PREFLOP, PUBLIC_AT, RIVER, Hand, hand_at
from evaluator.solvers.blueprint.tree import DECISION
from evaluator.solvers.postflop import subgame
from evaluator.solvers.postflop.walk import Subgame
from harness.bot import modelling, stepping
from harness.bot.modelling import MAX_ANSWERS, add_answer
from harness.bot.observation import numbered
from harness.bot.ranges import seen_cards
from harness.compiler.views import as_spot
from harness.strategy.book import Playbook
from harness.strategy.choosing import CALL_BET, FOLD_BET, choose
from harness.strategy.net import ACTIONS, NET_BET_SIZES, net_chances

_OWN_DOUBT, _RIVALS_DOUBT = 0.002, 0.1  # of a model, at each turn


class Models(NamedTuple):
    net: Any
    book: Playbook


@allocating_kernel
def narrow_by_models(hands: Any, turns: int, seat: int, models: Models, ranges: Any) -> None:
    """The bot's own range is the net's. The rival's is half that, and half the playbook's."""
    actions, mixes = np.empty(MAX_ANSWERS, np.int64), np.empty((MAX_ANSWERS, HANDS))
    for number in range(turns):
        turn = unpack_turn(hands[0].actions[number])
        stepping.copy(address_of(hands[2]), address_of(hands[0]))
        modelling.go_back(address_of(hands[2]), address_of(hands[0]), number)
        for row in range(1) if turn.seat == seat else range(1, 3):
            count = _ask(hands[2], models, row == 2, ranges[row], actions, mixes)
            seen, doubt = encode(turn.kind, turn.amount), _RIVALS_DOUBT if row else _OWN_DOUBT
            modelling.narrow_by(actions[:count], mixes, seen, doubt, ranges[row])
    by_net, by_book = ranges[1].sum(), ranges[2].sum()
    for held in range(HANDS):
        ranges[1, held] = ranges[1, held] / by_net + ranges[2, held] / by_book


@kernel
def _ask(hand: Hand, models: Models, by_book: bool, weights: Any, actions: Any, mixes: Any) -> int:
    """One hand answers for all of its kind, which takes a tenth of the time."""
    first_of, stand_ins, asked = scratch().view(int16), scratch().view(int16), scratch().view(int16)
    first_of[:], asked[:], board = -1, 0, seen_cards(hand)[1]
    for held in range(HANDS):
        stand_ins[held] = held
        if weights[held]:
            kind = bucket_of(HOLES[held], board) if board else COMBINATION_CLASSES[held]
            if PREFLOP < hand.street < RIVER:
                high, low = rank_of(COMBINATIONS[held, 0]), rank_of(COMBINATIONS[held, 1])
                kind = 26 * kind + 2 * high + (high == low)
            if first_of[kind] < 0:
                first_of[kind], asked[held] = held, 1
            stand_ins[held] = first_of[kind]
    if by_book:
        count = ask_book(models.book, address_of(hand), asked, actions, mixes)[0]
    else:
        count = _ask_net(hand, models.net, asked, actions, mixes)
    for place in range(count):
        for held in range(HANDS):
            mixes[place, held] = mixes[place, uint64(stand_ins[held])]
    return count


@inline
def _ask_net(hand: Hand, net: Any, weights: Any, actions: Any, mixes: Any) -> int:
    chances, count = scratch().view(np.float64), modelling.start_answers(hand, actions, mixes)
    for held in range(HANDS):
        if weights[held]:
            modelling.hold(hand, held)
            net_chances(as_spot(address_of(hand) + PUBLIC_AT), net, chances[:ACTIONS])
            for number in range(ACTIONS):
                if chances[number]:
                    code, chance = numbered(hand, number, NET_BET_SIZES), chances[number]
                    count = modelling.add_answer(actions, mixes, count, code, held, chance)
    return count


@allocating_kernel
def play_as_net(game: Subgame, own: int, hands: Any, models: Models, weights: Any) -> None:
    """Make the net's play the bot's average strategy, with each raise as the tree's nearest."""
    nodes, line = game.tree.nodes, np.empty(len(game.tree.nodes), np.int64)
    actions, mixes = np.empty(ACTIONS, np.int64), np.empty((ACTIONS, HANDS))
    for number, node in enumerate(nodes):
        if node.kind != DECISION or node.player != own:
            continue
        length, above = 0, number
        while above:
            line[length], above, length = nodes[above].action, nodes[above].parent, length + 1
        stepping.copy(address_of(hands[2]), address_of(hands[1]))
        for place in range(length - 1, -1, -1):
            stepping.step_nearest(address_of(hands[2]), line[place])
        offered, chances = subgame.actions_at(nodes, number), np.zeros((node.children, HANDS))
        for place in range(_ask(hands[2], models, False, weights, actions, mixes)):
            row = chances[modelling.nearest_action(offered, actions[place])]
            for held in range(HANDS):
                row[held] += mixes[place, held]
        subgame.set_chances(game, 0, number, chances, game.played)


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
