"""The kernel that plays a written hand by the engine's own rules."""

from typing import Any

from evaluator.jit.kernels import inline, kernel
from evaluator.jit.masks import each, holds, only, several
from evaluator.rules.actions import CALL, CHECK
from evaluator.rules.betting import apply_action, give_turn, is_legal, open_round, wager
from evaluator.rules.dealing import deal_hole_cards
from evaluator.rules.hand import MAX_SEATS, Hand, hand_at
from evaluator.rules.posting import post_ante, post_dead_ante
from evaluator.rules.pots import pay_pots, rank_hands
from evaluator.rules.streets import clear_hand, deal_on
from harness.histories import script as findings
from harness.histories.cards import hides_cards, read_cards, stack_deck, unknown_hands
from harness.histories.script import IN_ORDER, Script, script_at
from harness.histories.written import DEAL_BOARD, MUCK, SHOW, next_card, unpack_action


@kernel
def judge(hand_address: int, script_address: int, actions: Any) -> tuple[int, int]:
    """(the finding, the number of actions that were in order).

    Each of those is replaced by the word of the turn that it was, or by 0.
    """
    hand, script = hand_at(hand_address), script_at(script_address)
    flaw_in_cards, readable = read_cards(script, actions)
    _start(hand, script)
    for place in range(readable):
        verb, seat, load = unpack_action(actions[place])
        flaw, turns = IN_ORDER, hand.actions_dropped + hand.action_count
        if verb == DEAL_BOARD:
            flaw = _see_board(hand, script, load)
        elif verb == MUCK:
            flaw = _muck(hand, script, seat, place)
        elif verb == SHOW:
            script.showed |= only(seat)
        elif verb < MUCK:
            flaw = _bet(hand, script, verb, seat, load * script.scale)
        if flaw:
            return flaw, place
        was_a_turn = hand.actions_dropped + hand.action_count > turns
        actions[place] = hand.actions[hand.action_count - 1] if was_a_turn else 0
    _note_stacks(hand, script)
    if flaw_in_cards or script.betting:
        return flaw_in_cards or findings.STOPS_EARLY, readable
    return _pay(hand, script, readable), readable


@inline
def _start(hand: Hand, script: Script) -> None:
    players, rule, scale = script.players, script.ante_rule, script.scale
    hand.seats, hand.dealt, hand.button = players, only(players) - 1, players - 1
    hand.min_bet, high_bet = script.min_bet * scale, 0
    for seat in range(MAX_SEATS):
        hand.stack[seat] = script.stack[seat] * scale
    clear_hand(hand)
    for seat in each(hand.dealt):
        ante, blind = script.ante[seat] * scale, abs(script.blind[seat]) * scale
        high_bet = max(high_bet, blind)
        post_ante(hand, seat, ante * (rule == findings.MATCHED))
        post_dead_ante(hand, seat, ante * (rule == findings.DEAD))
        wager(hand, seat, blind)
        post_dead_ante(hand, seat, ante * (rule == findings.DEAD_AFTER_BLINDS))
        script.blind[seat] = hand.bet[seat]
        script.ante[seat] = hand.starting_stack[seat] - hand.stack[seat] - hand.bet[seat]
    open_round(hand, high_bet, script.last_blind)
    stack_deck(hand, script)
    deal_hole_cards(hand)
    script.board_size = script.mucked = script.showed = script.unshown = 0
    _move_on(hand, script)


@inline
def _move_on(hand: Hand, script: Script) -> None:
    script.betting = deal_on(hand)
    if script.betting:
        give_turn(hand)


@inline
def _see_board(hand: Hand, script: Script, cards: int) -> int:
    """The engine deals as soon as it may, so the history can only catch up with it."""
    while cards:
        script.board_size, cards = script.board_size + 1, next_card(cards)[1]
    if script.board_size > hand.board_size:
        return findings.TOO_SOON if script.betting else findings.TOO_LATE
    return IN_ORDER


@inline
def _muck(hand: Hand, script: Script, seat: int, place: int) -> int:
    if holds(hand.live, seat):
        if script.betting:
            return findings.TOO_SOON
        script.mucked |= only(seat)
        script.mucked_at[seat] = place
    return IN_ORDER


@inline
def _bet(hand: Hand, script: Script, verb: int, seat: int, amount: int) -> int:
    if not script.betting:
        # Some houses let the last player with chips check, which changes nothing.
        idle_check = verb == CALL and several(hand.live) and hand.active == only(seat)
        return IN_ORDER if idle_check else findings.TOO_LATE
    kind = CHECK if verb == CALL and hand.to_call == 0 else verb
    if script.board_size < hand.board_size:
        return findings.BOARD_MISSING
    if seat != hand.seat:
        return findings.OUT_OF_TURN
    if not is_legal(hand, kind, amount):
        return findings.BAD_RAISE
    apply_action(hand, seat, kind, amount)
    _move_on(hand, script)
    return IN_ORDER


@inline
def _note_stacks(hand: Hand, script: Script) -> None:
    """What a history that stops before the payout may give as its finishing stacks."""
    yet_to_show = hand.live & ~script.mucked & ~script.showed
    contested = several(hand.live & ~script.mucked)
    showdown_to_come = contested and (yet_to_show != 0 or script.board_size < 5)
    script.pot_is_open = script.betting != 0 or showdown_to_come
    for seat in each(hand.dealt):
        script.behind[seat], script.uncalled[seat] = hand.stack[seat], 0
    if not script.betting:
        for seat in each(hand.live):
            matched = _most_paid(hand, hand.dealt & ~only(seat))
            script.uncalled[seat] = max(hand.paid[seat] - matched, 0)


@inline
def _most_paid(hand: Hand, seats: int) -> int:
    most = -1
    for seat in each(seats):
        most = max(most, hand.paid[seat])
    return most


@inline
def _pay(hand: Hand, script: Script, actions: int) -> int:
    shown = hand.live & ~script.mucked
    if several(shown) and script.board_size < 5:
        return findings.STOPS_EARLY
    if several(hand.live):
        rank_hands(hand)
    script.unshown = unknown_hands(script, shown & script.showed) if several(shown) else 0
    tabled = shown & ~script.unshown
    # A tabled hand beats an unshown one, which beats a mucked one. Of those, the last mucked wins.
    for seat in each(hand.live):
        strength = actions + hand.strength[seat] * holds(tabled, seat)
        hand.strength[seat] = strength if holds(shown, seat) else script.mucked_at[seat]
    pay_pots(hand, True)
    # No tabled hand is in the side pot of those who have paid more than all of them.
    deeper, covered = 0, _most_paid(hand, tabled)
    for seat in each(script.unshown):
        deeper |= (hand.paid[seat] > covered) << seat
    undecided = several(deeper) or (several(shown) and hides_cards(script, tabled))
    return findings.HIDES_CARDS if undecided else IN_ORDER
