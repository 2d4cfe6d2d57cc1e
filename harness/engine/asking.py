"""Asking a bot: the guarded call to its seat, and turning any reply into a legal action."""

from typing import Any

from evaluator.jit.kernels import inline
from evaluator.jit.records import address_of
from evaluator.jit.streams import STEP
from evaluator.rules.actions import CHECK, FOLD, MIX, RAISE, SHORT, amount_of, encode, kind_of
from evaluator.rules.betting import nearest_legal
from evaluator.rules.chance import uniform
from evaluator.rules.hand import PUBLIC_AT, Hand, public_size
from harness.bot.modelling import add_answer, legal_code
from harness.engine.calls import call_seat
from harness.engine.faults import EXCEPTION, FORCED, ILLEGAL_CHECK, SHORT_RAISE, failure
from harness.engine.objects import call_python, python_bytes
from harness.engine.table import MAX_CHOICES, Player, Table

DONE = FOLD  # the reply of a seat function that decides nothing and met no fault
_MIX_START_BITS = 8


@inline
def public_bytes(hand: Hand) -> int:
    return python_bytes(address_of(hand) + PUBLIC_AT, public_size(hand))


@inline
def tell_python(function: int, table: Table) -> int:
    """Call a Python callable with a copy of the public part of the hand."""
    return call_python(function, public_bytes(table.hand))


@inline
def report_fault(table: Table, player: Player, fault: int) -> None:
    table.fault = fault
    table.fault_player = player.id
    tell_python(table.on_fault, table)


@inline
def call_bot(table: Table, player: Player, function: int) -> int:
    """Run one of a player's seat functions. A fault is reported, and the reply is then 0."""
    table.calls += 1
    game = player.forced_game
    if table.game >= game and (table.game > game or table.calls >= player.forced_call):
        reply = failure(FORCED)
    else:
        table.called = player.bot
        reply, error = call_seat(function, address_of(table), address_of(player))
        table.called = -1
        if error:
            table.fault_error = error
            reply = failure(EXCEPTION)
    if kind_of(reply):
        return reply
    report_fault(table, player, amount_of(reply))
    return 0


@inline
def ask_to_act(table: Table, player: Player) -> int:
    """A player's reply as it gave it, or 0 if it sits out or is at fault."""
    table.offered_count = 0
    return 0 if player.sitting_out else call_bot(table, player, player.act)


@inline
def decide(table: Table, player: Player) -> tuple[int, int]:
    """The legal (kind, amount) that a player's turn comes to, whatever the bot does."""
    hand = table.hand
    reply = ask_to_act(table, player)
    if reply == CHECK and not hand.to_call:  # the commonest reply needs no looking at
        return CHECK, 0
    if kind_of(reply) == MIX:
        reply = _draw_from_mix(table, player, reply)
    kind = kind_of(reply)
    if kind == RAISE and hand.can_raise:
        if reply & SHORT or amount_of(reply) < hand.min_raise_to:
            report_fault(table, player, SHORT_RAISE)
    elif kind == CHECK and hand.to_call:
        report_fault(table, player, ILLEGAL_CHECK)
    return nearest_legal(hand, reply)


@inline
def mix_reply(start: int, count: int) -> int:
    """The reply that stands for `count` offered choices from `start` on."""
    return encode(MIX, count << _MIX_START_BITS | start)


@inline
def places_of(mix: int) -> tuple[int, int]:
    """(start, end) of the offered choices that a `mix_reply` stands for."""
    count, start = divmod(amount_of(mix), 1 << _MIX_START_BITS)
    return start, start + count


@inline
def add_reply(table: Table, reply: int, actions: Any, mixes: Any, count: int, hand: int) -> int:
    """Add a reply with this hand to a model's answers, and return how many there then are."""
    if kind_of(reply) != MIX:
        return add_answer(actions, mixes, count, legal_code(table.hand, reply), hand, 1.0)
    start, end = places_of(reply)
    for place in range(start, end):
        if table.offered_chance[place]:
            code = legal_code(table.hand, table.offered_action[place])
            count = add_answer(actions, mixes, count, code, hand, table.offered_chance[place])
    return count


@inline
def declare(table: Table, reply: int, chance: float) -> None:
    """Put on record that this turn had this chance of this reply, for the luck adjustment."""
    place = table.declared_count
    table.declared_turn[place] = table.hand.actions_dropped + table.hand.action_count
    table.declared_action[place] = legal_code(table.hand, reply)
    table.declared_chance[place] = chance
    table.declared_count += 1


@inline
def room_to_declare(table: Table, count: int) -> bool:
    """A mix goes on record whole or not at all."""
    return table.declared_count + count <= MAX_CHOICES


@inline
def _draw_from_mix(table: Table, player: Player, mix: int) -> int:
    """The engine draws, not the bot, so that the declared chances are the true ones."""
    start, end = places_of(mix)
    on_record = room_to_declare(table, end - start)
    player.mix_stream += STEP
    left, reply = uniform(player.mix_stream), 0
    for place in range(start, end):
        chance = table.offered_chance[place]
        if chance > 0:
            if left >= 0:
                reply = table.offered_action[place]
            left -= chance
            if on_record:
                declare(table, table.offered_action[place], chance)
    return reply
