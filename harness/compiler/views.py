"""`Spot`, `HandResult` and `Action` as a compiled bot has them: each is one machine word."""

import inspect
import operator
from typing import Any

from numba import types
from numba.extending import overload, overload_attribute, overload_method, register_model
from numpy import int64

from evaluator.cards import hand_class
from evaluator.ranking import NO_CARDS, hand_of, with_card
from evaluator.support.streams import STEP
from harness.bot.fields import ViewField
from harness.bot.payouts import payouts_address
from harness.bot.spot import Spot, check_mix, mixed, next_random
from harness.bot.view import HandResult, class_of
from harness.compiler.structs import Struct, WordModel, compile_as, new_struct, retyper
from harness.engine.asking import mix_reply
from harness.engine.table import MAX_CHOICES, player_at, table_at
from harness.rules.actions import MIX, action_of, amount_of, kind_of, unpack_turn, unpack_turns
from harness.rules.chance import uniform
from harness.rules.hand import PUBLIC_AT

_INLINED = {"forceinline": True, "boundscheck": False}


class ActionType(types.Type):  # type: ignore[misc]
    pass


register_model(ActionType)(WordModel)
ACTION = ActionType("Action")
as_action = retyper(ACTION)
as_word = retyper(types.int64)


def _view_struct(view: type) -> Struct:
    members = {
        name: member
        for name, member in inspect.getmembers_static(view)
        if not name.startswith("__")
        and (isinstance(member, property) or inspect.isfunction(member))
    }
    places = {
        name: member.place for name, member in members.items() if isinstance(member, ViewField)
    }
    others = {name: member for name, member in members.items() if name not in places}
    return new_struct(view.__name__, places, others, _INLINED)


# Each takes the address of a hand's public part.
as_spot = retyper(_view_struct(Spot))
as_result = retyper(_view_struct(HandResult))


def _next_random(spot: Any) -> Any:
    table = table_at(as_word(spot) - PUBLIC_AT)
    player = player_at(table.player[table.hand.seat])
    player.stream += STEP
    number, player.next_number = player.next_number, uniform(player.stream + STEP)
    return number


def _mixed(spot: Any, actions: Any, chances: Any) -> Any:
    table = table_at(as_word(spot) - PUBLIC_AT)
    start = table.offered_count
    if start + len(actions) > MAX_CHOICES:
        raise ValueError("too many mixes in one decision")
    for place in range(len(actions)):
        if actions[place].kind == MIX:
            raise ValueError("a mix cannot hold another mix")
        table.offered_action[start + place] = as_word(actions[place])
        table.offered_chance[start + place] = chances[place]
    table.offered_count += len(actions)
    return as_action(mix_reply(start, len(actions)))


def _hand_of(cards: Any) -> Any:
    """A short board repeats its last card, as a loop of fixed length has no end to mispredict."""
    hand, last = NO_CARDS, len(cards) - 1
    if last >= 0:
        for place in range(5):
            hand = with_card(hand, cards[min(place, last)])
    if last >= 5:
        raise ValueError("in a compiled bot, hand_of takes up to five cards")
    return hand


def _unpack_turns(words: Any) -> Any:
    """The list is allocated once, where a comprehension would grow it."""
    turns = [unpack_turn(0)] * len(words)
    for place in range(len(words)):
        turns[place] = unpack_turn(words[place])
    return turns


def _payouts_address(shares: Any) -> Any:
    return int64(shares.ctypes.data)


def _amount(action: Any) -> Any:
    return 0 if action.kind == MIX else amount_of(as_word(action))


def _same(first: Any, second: Any) -> Any:
    return first.kind == second.kind and first.amount == second.amount


def _compare_with(comparison: Any, function: Any) -> None:
    overload(comparison, strict=False)(lambda a, b: function if a == b == ACTION else None)


compile_as(lambda code: as_action(code), _INLINED, overload, action_of)
compile_as(_next_random, _INLINED, overload, next_random)
compile_as(hand_class, _INLINED, overload, class_of)
compile_as(_hand_of, _INLINED, overload, hand_of)
compile_as(_unpack_turns, _INLINED, overload, unpack_turns)
compile_as(_payouts_address, _INLINED, overload, payouts_address)
compile_as(check_mix, _INLINED, overload, check_mix)
compile_as(_mixed, _INLINED, overload, mixed)
compile_as(
    lambda action: kind_of(as_word(action)), _INLINED, overload_attribute, ActionType, "kind"
)
compile_as(_amount, _INLINED, overload_attribute, ActionType, "amount")
# Notes are read only when a hand is played again, and then the plain class plays.
compile_as(lambda action, note: action, _INLINED, overload_method, ActionType, "with_note")
_compare_with(operator.eq, _same)
_compare_with(operator.ne, lambda first, second: not first == second)  # noqa: SIM201
