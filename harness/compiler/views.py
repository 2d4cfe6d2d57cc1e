"""`Spot`, `HandResult` and `Action` as a compiled bot has them: each is one machine word."""

import inspect
import operator
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic, overload
from numpy import int64

from evaluator.cards import hand_class
from evaluator.jit.streams import STEP
from evaluator.ranking import NO_CARDS, hand_of, with_card
from evaluator.rules.actions import MIX, action_of, amount_of, kind_of, unpack_turn, unpack_turns
from evaluator.rules.chance import uniform
from evaluator.rules.hand import PUBLIC_AT, hand_at
from harness.bot.decision import check_mix, checked_sizes, drawn, mixed, next_random
from harness.bot.fields import ViewField
from harness.bot.payouts import payouts_address
from harness.bot.spot import Spot
from harness.bot.stepping import next_of
from harness.bot.view import HandResult, HandView, class_of, hand_address
from harness.compiler import structs
from harness.compiler.structs import INLINED, by_type, compile_as, retyper
from harness.engine.asking import mix_reply
from harness.engine.table import MAX_CHOICES, player_at, table_at

as_word = retyper(types.int64)
_ACTION_MEMBERS = {
    "kind": property(lambda action: kind_of(as_word(action))),
    "amount": property(lambda action: 0 if action.kind == MIX else amount_of(as_word(action))),
    "with_note": lambda action, note: action,  # only replays read notes, and they run plain Python
}
ACTION = structs.new_struct("Action", {}, _ACTION_MEMBERS, INLINED)  # its word is its code
as_action = retyper(ACTION)


def members_of(view: type) -> dict[str, Any]:
    return {
        name: member
        for name, member in inspect.getmembers_static(view)
        if not name.startswith(("__", "_repr_"))
        and (isinstance(member, property) or inspect.isfunction(member))
    }


def view_struct(view: type, name: str = "", owned_at: int | None = None) -> structs.Struct:
    members = members_of(view)
    places = {
        name: member.place for name, member in members.items() if isinstance(member, ViewField)
    }
    others = {name: member for name, member in members.items() if name not in places}
    return structs.new_struct(name or view.__name__, places, others, INLINED, owned_at=owned_at)


# Each takes the address of a hand's public part.
as_spot = retyper(view_struct(Spot))
as_result = retyper(view_struct(HandResult))
as_view = retyper(view_struct(HandView))


@intrinsic  # type: ignore[untyped-decorator]
def _public_address(context: Any, view: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return view.locate(context, builder, arguments[0])[0]

    return types.int64(view), lower


@by_type(next_random)
def _next_random(spot: Any) -> Any:
    """A `HandState`'s spot has a type of its own, so a game's pays nothing for the difference."""
    if isinstance(spot, structs.OwnedStruct):
        return lambda spot: next_of(hand_at(hand_address(spot)).dice)
    return _next_in_a_game


def _next_in_a_game(spot: Any) -> Any:
    table = table_at(hand_address(spot))
    player = player_at(table.player[table.hand.seat])
    player.stream += STEP
    number, player.next_number = player.next_number, uniform(player.stream + STEP)
    return number


def _mixed(spot: Any, actions: Any, chances: Any) -> Any:
    table = table_at(hand_address(spot))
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


@by_type(mixed)
def _mixed_by_spot(spot: Any, actions: Any, chances: Any) -> Any:
    return drawn if isinstance(spot, structs.OwnedStruct) else _mixed


@by_type(checked_sizes)
def _checked_sizes(bet_sizes: Any) -> Any:
    if isinstance(bet_sizes, types.Tuple):  # as (0.5, 1), which numba cannot loop over
        return lambda bet_sizes: checked_sizes(np.array(bet_sizes, np.float64))
    return checked_sizes


def _compare_with(comparison: Any, function: Any) -> None:
    overload(comparison, strict=False)(lambda a, b: function if a == b == ACTION else None)


compile_as(action_of, lambda code: as_action(code))
compile_as(hand_address, lambda view: _public_address(view) - PUBLIC_AT)
compile_as(class_of, hand_class)
compile_as(hand_of, _hand_of)
compile_as(unpack_turns, _unpack_turns)
compile_as(check_mix, check_mix)
compile_as(payouts_address, lambda shares: int64(shares.ctypes.data))
_compare_with(operator.eq, lambda one, other: one.kind == other.kind and one.amount == other.amount)
_compare_with(operator.ne, lambda first, second: not first == second)  # noqa: SIM201
