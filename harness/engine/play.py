"""What a format's kernel is made of: begin a game, enter and seat players, play a hand."""

from typing import Any

from evaluator.jit.kernels import inline, kernel
from evaluator.jit.masks import each, holds, only, several
from evaluator.jit.records import address_of
from evaluator.jit.streams import STEP, scrambled
from evaluator.rules.actions import CALL, FOLD, RAISE, unpack_turn
from evaluator.rules.betting import apply_action, give_turn, show_hole_cards
from evaluator.rules.chance import below, derive_key, uniform
from evaluator.rules.hand import MAX_ACTIONS, MAX_SEATS, PREFLOP, Hand
from evaluator.rules.streets import advance, start_hand
from harness.bot.base import ACTION_SEEN, GAME_END, HAND_START
from harness.engine.asking import call_bot, decide, tell_python
from harness.engine.calls import call_seat
from harness.engine.table import Player, Table, player_at

_DEAL, _DRAWS, _FIRST_BOT_KEY = range(3)


@inline
def begin_game(table: Table, game: int) -> None:
    """Setting `hand_number` back to 0 later deals the same cards again."""
    table.game = game
    table.calls = 0
    table.hand.hand_number = 0
    table.deal_key = derive_key(table.seed[0], table.seed[1], game, _DEAL)
    table.draw_stream = derive_key(table.seed[0], table.seed[1], game, _DRAWS)


@inline
def draw_below(table: Table, limit: int) -> int:
    """A whole number under `limit` for a draw of seats, a first button or a coin."""
    table.draw_stream, number = below(table.draw_stream, limit)
    return number


@inline
def give_key(player: Player, key: Any) -> None:
    """Start all of a player's random streams from one seed."""
    player.key = player.stream = key
    player.next_number = uniform(key + STEP)
    player.mix_stream = scrambled(key)


@kernel
def enter(table: Table, player: Player, key_number: int) -> None:
    """Give a player a fresh instance of its bot, with this game's `key_number`th seed.

    A bot that cannot be built sits this game out.
    """
    key = derive_key(table.seed[0], table.seed[1], table.game, _FIRST_BOT_KEY + key_number)
    give_key(player, key)
    player.sitting_out = player.struck_out
    if not player.sitting_out:
        player.sitting_out = call_bot(table, player, player.renew) == 0


@inline
def leave(table: Table, player: Player) -> None:
    """The game of a player's instance is over."""
    if player.hooks & GAME_END:
        tell_of(table, player, GAME_END)


@inline
def clear_seats(table: Table, seats: int) -> None:
    hand = table.hand
    hand.seats = seats
    hand.dealt = table.listeners = table.followers = 0
    for seat in range(MAX_SEATS):
        hand.stack[seat] = hand.starting_stack[seat] = hand.bet[seat] = hand.paid[seat] = 0
        hand.id[seat] = -1


@inline
def sit(table: Table, seat: int, player: Player, chips: int) -> None:
    """Deal an entered player in at an empty seat. It must have chips."""
    hand = table.hand
    table.player[seat] = address_of(player)
    hand.id[seat] = player.id
    hand.stack[seat] = chips
    hand.dealt |= only(seat)
    table.listeners |= (player.hand_ended != 0) << seat
    table.followers |= (player.hooks & (HAND_START | ACTION_SEEN) != 0) << seat


@kernel
def play_hand(table: Table) -> None:
    """Play one hand among the seated players, leaving the outcome in their stacks."""
    hand = table.hand
    begin_hand(table)
    while advance(hand):
        seat = give_turn(hand)
        kind, amount = decide(table, player_at(table.player[seat]))
        take_turn(table, seat, kind, amount)
    end_hand(table)


@inline
def begin_hand(table: Table) -> None:
    table.declared_count = 0
    start_hand(table.hand, table.deal_key)
    if table.followers:
        tell_followers(table, table.followers, HAND_START)


@inline
def take_turn(table: Table, seat: int, kind: int, amount: int) -> None:
    if table.hand.action_count == MAX_ACTIONS:
        _keep_early_actions(table)
    apply_action(table.hand, seat, kind, amount)
    if table.followers:
        tell_followers(table, table.followers, ACTION_SEEN)


@inline
def end_hand(table: Table) -> None:
    hand = table.hand
    hand.waiting = 0
    if table.listeners:
        tell_listeners(table, table.listeners)
    if table.counts_styles:
        _count_styles(table)
    if table.recorder:
        _record(table)
    hand.hand_number += 1
    table.hands_played += 1


@kernel
def _count_styles(table: Table) -> None:
    """Add a finished hand to the counts of its players."""
    hand = table.hand
    voluntary = raised = 0
    saw_flop = hand.dealt if hand.board_size else 0
    for place in range(hand.action_count):
        turn = unpack_turn(hand.actions[place])
        if turn.street != PREFLOP:
            player = player_at(table.player[turn.seat])
            player.later_raises += turn.kind == RAISE
            player.later_calls += turn.kind == CALL
        elif turn.kind == FOLD:
            saw_flop &= ~only(turn.seat)
        else:
            voluntary |= (turn.kind >= CALL) << turn.seat
            raised |= (turn.kind == RAISE) << turn.seat
    for seat in each(hand.dealt):
        player = player_at(table.player[seat])
        player.hands += 1
        player.voluntary_hands += holds(voluntary, seat)
        player.raised_hands += holds(raised, seat)
        player.flops += holds(saw_flop, seat)
        player.showdowns += several(hand.live) and holds(hand.live, seat)


@kernel
def _record(table: Table) -> None:
    if not (table.tape_writer and call_seat(table.tape_writer, address_of(table), table.tape)[0]):
        tell_python(table.recorder, table)


@inline
def _keep_early_actions(table: Table) -> None:
    """The hand is full, and its next action will drop the earlier half."""
    if not table.hand.actions_dropped:
        for place in range(MAX_ACTIONS // 2):
            table.first_actions[place] = table.hand.actions[place]
    if table.recorder:
        tell_python(table.recorder, table)


@kernel
def tell_of(table: Table, player: Player, hook: int) -> None:
    if player.hooks & hook and not player.sitting_out:
        table.hook = hook
        call_bot(table, player, player.on_hook)
        table.hook = 0


@kernel
def tell_followers(table: Table, seats: int, hook: int) -> None:
    """Call a hook of the players in these seats, each with its own view."""
    hand = table.hand
    # With nobody waiting, a fault here is not put down to a turn.
    latest, waiting, hand.waiting = hand.seat, hand.waiting, 0
    for seat in each(seats):
        show_hole_cards(hand, seat)
        tell_of(table, player_at(table.player[seat]), hook)
    hand.seat, hand.waiting = latest, waiting


@inline
def show_down(hand: Hand) -> None:
    """Make public the cards of a hand that has ended in a showdown."""
    if several(hand.live):
        for seat in each(hand.live):
            hand.shown[2 * seat] = hand.hole[seat, 0]
            hand.shown[2 * seat + 1] = hand.hole[seat, 1]


@kernel
def tell_listeners(table: Table, seats: int) -> None:
    """Call `hand_ended` of the players in these seats, who must have one."""
    hand = table.hand
    show_down(hand)
    for seat in each(seats):
        show_hole_cards(hand, seat)
        player = player_at(table.player[seat])
        if not player.sitting_out:
            call_bot(table, player, player.hand_ended)
    for place in range(2 * MAX_SEATS):
        hand.shown[place] = 0
