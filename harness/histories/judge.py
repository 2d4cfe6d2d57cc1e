"""The kernel that plays a written hand by the engine's own rules. Player n sits in seat n, so the
last seat has the button."""

from typing import Any

from evaluator.cards import DECK
from evaluator.intrinsics import lowest_bit
from evaluator.jit import inline, kernel
from harness.actions import CALL, CHECK
from harness.histories.steps import (
    CARD_BITS,
    DEAL_BOARD,
    DEAL_HOLE,
    MUCK,
    NONSENSE,
    SHOW,
    UNKNOWN,
    unpack_step,
)
from harness.masks import each, holds, only, several
from harness.rules.betting import apply_action, give_turn, is_legal, open_round, wager
from harness.rules.dealing import deal_hole_cards, shuffle
from harness.rules.posting import post_ante, post_dead_ante
from harness.rules.pots import pay_pots
from harness.rules.streets import advance, clear_hand
from harness.table import MAX_ACTIONS, MAX_SEATS, Table, table_at

# How the antes are posted.
MATCHED, DEAD, DEAD_AFTER_BLINDS = range(3)

# What `judge` finds: how the history ends, or else what is wrong with a step.
OVER, HIDES_CARDS, STOPS_EARLY = range(3)
OUT_OF_TURN, BAD_RAISE, TOO_LATE, TOO_SOON, BOARD_MISSING = range(3, 8)
NO_ACTION, NO_PLAYER, MISDEAL, DEALT_TWICE, NOT_HELD = range(8, 13)

# A script is a head; the players' stacks, antes and blinds; and from `steps_at` the steps' words.
PLAYERS, MIN_BET, ANTE_RULE, LAST_BLIND, SCALE, HEAD = range(6)
# The table's deck holds the cards as the engine deals them, and from here as far as they are known.
KNOWN = 32
_KNOWN_BOARD = KNOWN + 2 * MAX_SEATS


@inline
def steps_at(players: int) -> int:
    return HEAD + 3 * players


@kernel
def judge(address: int, script: Any) -> tuple[int, int]:
    """(the finding, the number of steps that were in order).

    The script is left with the antes and blinds as posted, and for each step its turn's word, or 0.
    """
    table, first = table_at(address), steps_at(script[PLAYERS])
    flaw, sound = _gather_cards(table, script)
    _start(table, script)
    board = mucked = 0
    going_on = due = True
    for place in range(first, first + sound + 1):
        if due:
            going_on, due = advance(table), False
            if going_on:
                give_turn(table)
        if place == first + sound:
            break
        verb, seat, load = unpack_step(script[place])
        script[place] = 0
        if verb == DEAL_BOARD:
            while load:
                board, load = board + 1, load >> CARD_BITS
            if board > table.board_size:
                return TOO_SOON if going_on else TOO_LATE, place - first
        elif verb == MUCK and holds(table.live, seat):
            if going_on:
                return TOO_SOON, place - first
            mucked |= only(seat)
            table.strength[seat] = place - len(script)
        elif verb < MUCK and going_on:
            kind = CHECK if verb == CALL and table.to_call == 0 else verb
            if board < table.board_size:
                return BOARD_MISSING, place - first
            if seat != table.seat:
                return OUT_OF_TURN, place - first
            if not is_legal(table, kind, load * script[SCALE]):
                return BAD_RAISE, place - first
            apply_action(table, seat, kind, load * script[SCALE])
            script[place] = table.actions[(table.action_count - 1) & (MAX_ACTIONS - 1)]
            due = True
        # Some houses let the last player with chips check, which changes nothing.
        elif verb < MUCK and not (verb == CALL and _is_last_with_chips(table, seat)):
            return TOO_LATE, place - first
    if flaw or going_on:
        return flaw if flaw else STOPS_EARLY, sound
    return _show_down(table, script, board, mucked) if several(table.live) else OVER, sound


@inline
def _is_last_with_chips(table: Table, seat: int) -> bool:
    return several(table.live) and table.active == only(seat)


@inline
def _gather_cards(table: Table, script: Any) -> tuple[int, int]:
    """Stack the deck, and return (the first flaw in form or cards or 0, the steps before it)."""
    players, first = script[PLAYERS], steps_at(script[PLAYERS])
    for place in range(KNOWN, _KNOWN_BOARD + 5):
        table.deck[place] = UNKNOWN
    unseen, board, under_way = (1 << DECK) - 1, 0, False
    once = twice = flaw = sound = 0  # the first two are masks of the seats dealt so many cards
    while not flaw and first + sound < len(script):
        verb, seat, load = unpack_step(script[first + sound])
        flaw = NO_ACTION if verb == NONSENSE else NO_PLAYER if seat >= players else 0
        under_way |= verb <= MUCK or verb == DEAL_BOARD
        while verb > MUCK and load and not flaw:
            card, load = load % (1 << CARD_BITS) - 1, load >> CARD_BITS
            place = KNOWN + 2 * seat
            if verb == DEAL_HOLE:
                flaw = MISDEAL if under_way or holds(twice, seat) else 0
                place += holds(once, seat)
                twice, once = twice | once & only(seat), once | only(seat)
            elif verb == DEAL_BOARD:
                flaw = MISDEAL if board == 5 else 0
                place, board = _KNOWN_BOARD + board, board + 1
            elif verb == SHOW:
                if card == UNKNOWN or card == table.deck[place] or card == table.deck[place + 1]:
                    continue
                place += table.deck[place] != UNKNOWN
                flaw = NOT_HELD if table.deck[place] != UNKNOWN else 0
            if not flaw and card != UNKNOWN:
                flaw = 0 if holds(unseen, card) else DEALT_TWICE
                table.deck[place] = UNKNOWN if flaw else card
                unseen &= ~only(card)
        sound += not flaw
    for place in range(2 * players + 5):
        known = table.deck[place + (KNOWN if place < 2 * players else _KNOWN_BOARD - 2 * players)]
        table.deck[place] = lowest_bit(unseen) if known == UNKNOWN else known
        unseen &= unseen - (known == UNKNOWN)
    return flaw, sound


@inline
def _start(table: Table, script: Any) -> None:
    players, rule, scale = script[PLAYERS], script[ANTE_RULE], script[SCALE]
    table.seats, table.dealt, table.button = players, only(players) - 1, players - 1
    table.min_bet, table.stacked = script[MIN_BET] * scale, 1
    for seat in range(MAX_SEATS):
        table.stack[seat] = script[HEAD + seat] * scale if seat < players else 0
    clear_hand(table)
    high_bet = 0
    for seat in each(table.dealt):
        ante_at, blind_at = HEAD + players + seat, HEAD + 2 * players + seat
        ante, blind = script[ante_at] * scale, abs(script[blind_at]) * scale
        high_bet = max(high_bet, blind)
        post_ante(table, seat, ante * (rule == MATCHED))
        post_dead_ante(table, seat, ante * (rule == DEAD))
        wager(table, seat, blind)
        post_dead_ante(table, seat, ante * (rule == DEAD_AFTER_BLINDS))
        script[blind_at] = table.bet[seat]
        script[ante_at] = table.starting_stack[seat] - table.stack[seat] - table.bet[seat]
    open_round(table, high_bet, script[LAST_BLIND])
    shuffle(table)
    deal_hole_cards(table)


@inline
def _show_down(table: Table, script: Any, board: int, mucked: int) -> int:
    """The engine has paid the pot as if every hand were shown and the whole board known."""
    if mucked or board < 5:
        for seat in each(table.dealt):
            dead = script[HEAD + table.seats + seat] * (script[ANTE_RULE] != MATCHED)
            table.stack[seat] = table.starting_stack[seat] - table.paid[seat] - dead
        if board < 5 and several(table.live & ~mucked):
            return STOPS_EARLY
        # A mucked hand loses to any that is shown, and to any that is mucked after it.
        for seat in each(table.live):
            table.strength[seat] += len(script)
        pay_pots(table)
    hidden, shown = False, table.live & ~mucked
    for place in range(KNOWN, _KNOWN_BOARD + 5):
        matters = place >= _KNOWN_BOARD or holds(shown, (place - KNOWN) // 2)
        hidden |= matters and table.deck[place] == UNKNOWN
    return HIDES_CARDS if hidden and several(shown) else OVER
