"""What a format's kernel is made of: begin a game, enter and seat players, play a hand."""

from typing import Any

from evaluator.jit import inline, kernel
from evaluator.streams import STEP, scrambled
from harness.asking import call_bot, decide, tell_python
from harness.chance import below, derive_key, uniform
from harness.masks import each, only, several
from harness.native.records import address_of
from harness.rules.betting import apply_action, give_turn, show_hole_cards
from harness.rules.streets import advance, start_hand
from harness.styles import count_styles
from harness.table import MAX_ACTIONS, MAX_SEATS, Player, Table, player_at

_DEAL, _DRAWS, _FIRST_BOT_KEY = range(3)


@inline
def begin_game(table: Table, game: int) -> None:
    """Setting `hand_number` back to 0 later deals the same cards again."""
    table.game = game
    table.calls = 0
    table.hand_number = 0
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
def clear_seats(table: Table, seats: int) -> None:
    table.seats = seats
    table.dealt = table.listeners = 0
    for seat in range(MAX_SEATS):
        table.stack[seat] = table.starting_stack[seat] = table.bet[seat] = table.paid[seat] = 0
        table.id[seat] = -1


@inline
def sit(table: Table, seat: int, player: Player, chips: int) -> None:
    """Deal an entered player in at an empty seat. It must have chips."""
    table.player[seat] = address_of(player)
    table.id[seat] = player.id
    table.stack[seat] = chips
    table.dealt |= only(seat)
    table.listeners |= (player.hand_ended != 0) << seat


@kernel
def play_hand(table: Table) -> None:
    """Play one hand among the seated players, leaving the outcome in their stacks."""
    start_hand(table)
    while advance(table):
        seat = give_turn(table)
        kind, amount = decide(table, player_at(table.player[seat]))
        if table.action_count == MAX_ACTIONS and table.recorder:
            tell_python(table.recorder, table)
        apply_action(table, seat, kind, amount)
    table.waiting = 0
    if table.listeners:
        _tell_listeners(table)
    if table.counts_styles:
        count_styles(table)
    if table.recorder:
        tell_python(table.recorder, table)
    table.hand_number += 1
    table.hands_played += 1


@inline
def _tell_listeners(table: Table) -> None:
    if several(table.live):
        for seat in each(table.live):
            table.shown[2 * seat] = table.hole[seat, 0]
            table.shown[2 * seat + 1] = table.hole[seat, 1]
    for seat in each(table.listeners):
        show_hole_cards(table, seat)
        player = player_at(table.player[seat])
        if not player.sitting_out:
            call_bot(table, player, player.hand_ended)
    for place in range(2 * MAX_SEATS):
        table.shown[place] = 0
