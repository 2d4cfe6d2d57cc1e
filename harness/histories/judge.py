"""The kernel that plays a written hand by the engine's own rules, and what it can find."""

from typing import Annotated, Any

from evaluator.cards import DECK
from evaluator.jit.intrinsics import lowest_bit
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.masks import each, holds, only, several
from evaluator.jit.records import Ints, reader
from evaluator.rules.actions import CALL, CHECK
from evaluator.rules.betting import apply_action, give_turn, is_legal, open_round, wager
from evaluator.rules.dealing import deal_hole_cards
from evaluator.rules.hand import MAX_SEATS, NO_CARD, Hand, PerSeat, hand_at
from evaluator.rules.posting import post_ante, post_dead_ante
from evaluator.rules.pots import pay_pots, rank_hands
from evaluator.rules.streets import clear_hand, deal_on
from harness.histories import notation
from harness.histories.notation import DEAL_BOARD, MUCK, SHOW, count_cards, next_card, unpack_action

# How the antes are posted.
MATCHED, DEAD, DEAD_AFTER_BLINDS = range(3)

# How a history that is in order ends, and then what can be wrong with one of its actions.
IN_ORDER, HIDES_CARDS, STOPS_EARLY = range(3)
OUT_OF_TURN, BAD_RAISE, TOO_LATE, TOO_SOON, BOARD_MISSING = range(3, 8)
NO_ACTION, NO_PLAYER, MISDEAL, DEALT_TWICE, NOT_HELD = range(8, 13)


class Script:
    """A written hand. Player n sits in seat n, so the last seat has the button."""

    players: int
    min_bet: int
    ante_rule: int
    last_blind: int  # the seat after which the betting opens
    scale: int  # amounts are multiplied by this, so that a split pot leaves no odd chip
    stack: PerSeat
    ante: PerSeat  # as written, and once judged, as posted
    blind: PerSeat  # likewise

    # The rest is the judge's own. A card is NO_CARD where the history does not give it.
    hole: Annotated[Ints, MAX_SEATS, 2]
    board: Annotated[Ints, 5]
    hole_cards_dealt: PerSeat
    board_size: int  # as far as the history has dealt it
    unseen: int  # a mask of cards
    betting: int  # 1 while a decision is due
    mucked: int  # a mask of seats,
    mucked_at: PerSeat  # each with the place of that action
    showed: int  # a mask of the seats that showed, if only unknown cards
    unshown: int  # those of them whose cards stay unknown
    pot_is_open: int  # 1 if the history may have stopped before the pot was paid
    behind: PerSeat  # the stacks before the payout
    uncalled: PerSeat  # what nobody matched, once the betting is over


script_at = reader(Script)


@kernel
def play(hand_address: int, script_address: int, actions: Any) -> tuple[int, int]:
    """(the finding, the number of actions that were in order).

    Each of those is replaced by the word of the turn that it was, or by 0.
    """
    hand, script = hand_at(hand_address), script_at(script_address)
    flaw_in_cards, readable = _read_cards(script, actions)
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
        return flaw_in_cards or STOPS_EARLY, readable
    return _pay(hand, script, readable), readable


@inline
def _read_cards(script: Script, actions: Any) -> tuple[int, int]:
    """Fill in the script's cards. Returns the first flaw or IN_ORDER, and the actions before it."""
    script.unseen, script.board_size, under_way = (1 << DECK) - 1, 0, False
    for seat in range(MAX_SEATS):
        script.hole[seat, 0] = script.hole[seat, 1] = script.board[seat // 2] = NO_CARD
        script.hole_cards_dealt[seat] = 0
    for place in range(len(actions)):
        verb, seat, cards = unpack_action(actions[place])
        if verb == notation.NONSENSE or seat >= script.players:
            return NO_ACTION if verb == notation.NONSENSE else NO_PLAYER, place
        under_way |= verb <= MUCK or verb == DEAL_BOARD
        while verb > MUCK and cards:
            card, cards = next_card(cards)
            flaw = _note_card(script, verb, seat, card, under_way)
            if flaw:
                return flaw, place
    return IN_ORDER, len(actions)


@inline
def _note_card(script: Script, verb: int, seat: int, card: int, under_way: bool) -> int:
    held = script.hole[seat]
    if verb == notation.DEAL_HOLE:
        if under_way or script.hole_cards_dealt[seat] == 2:
            return MISDEAL
        script.hole_cards_dealt[seat] += 1
        return _place(script, held, script.hole_cards_dealt[seat] - 1, card)
    if verb == DEAL_BOARD:
        if script.board_size == 5:
            return MISDEAL
        script.board_size += 1
        return _place(script, script.board, script.board_size - 1, card)
    if card == notation.UNKNOWN or card == held[0] or card == held[1]:  # shown, and no news
        return IN_ORDER
    if held[0] != NO_CARD and held[1] != NO_CARD:
        return NOT_HELD
    return _place(script, held, 0 if held[0] == NO_CARD else 1, card)


@inline
def _place(script: Script, cards: Any, place: int, card: int) -> int:
    if card != notation.UNKNOWN:
        if not holds(script.unseen, card):
            return DEALT_TWICE
        cards[place] = card
        script.unseen &= ~only(card)
    return IN_ORDER


@inline
def _stack_deck(hand: Hand, script: Script) -> None:
    """The known cards in the order of the deal, with unseen ones for the rest."""
    unseen, holes = script.unseen, 2 * script.players
    for place in range(holes + 5):
        card = script.hole[place // 2, place % 2] if place < holes else script.board[place - holes]
        hand.deck[place] = lowest_bit(unseen) if card == NO_CARD else card
        unseen &= ~only(hand.deck[place])
    hand.stacked = 1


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
        post_ante(hand, seat, ante * (rule == MATCHED))
        post_dead_ante(hand, seat, ante * (rule == DEAD))
        wager(hand, seat, blind)
        post_dead_ante(hand, seat, ante * (rule == DEAD_AFTER_BLINDS))
        script.blind[seat] = hand.bet[seat]
        script.ante[seat] = hand.starting_stack[seat] - hand.stack[seat] - hand.bet[seat]
    open_round(hand, high_bet, script.last_blind)
    _stack_deck(hand, script)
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
    script.board_size += count_cards(cards)
    if script.board_size > hand.board_size:
        return TOO_SOON if script.betting else TOO_LATE
    return IN_ORDER


@inline
def _muck(hand: Hand, script: Script, seat: int, place: int) -> int:
    if holds(hand.live, seat):
        if script.betting:
            return TOO_SOON
        script.mucked |= only(seat)
        script.mucked_at[seat] = place
    return IN_ORDER


@inline
def _bet(hand: Hand, script: Script, verb: int, seat: int, amount: int) -> int:
    if not script.betting:
        # Some houses let the last player with chips check, which changes nothing.
        idle_check = verb == CALL and several(hand.live) and hand.active == only(seat)
        return IN_ORDER if idle_check else TOO_LATE
    kind = CHECK if verb == CALL and hand.to_call == 0 else verb
    if script.board_size < hand.board_size:
        return BOARD_MISSING
    if seat != hand.seat:
        return OUT_OF_TURN
    if not is_legal(hand, kind, amount):
        return BAD_RAISE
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
        return STOPS_EARLY
    if several(hand.live):
        rank_hands(hand)
    script.unshown = _unknown_hands(script, shown & script.showed) if several(shown) else 0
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
    hidden = _unknown_hands(script, tabled) != 0
    for place in range(5):
        hidden |= script.board[place] == NO_CARD
    return HIDES_CARDS if several(deeper) or (several(shown) and hidden) else IN_ORDER


@inline
def _unknown_hands(script: Script, seats: int) -> int:
    unknown = 0
    for seat in each(seats):
        if script.hole[seat, 0] == NO_CARD or script.hole[seat, 1] == NO_CARD:
            unknown |= only(seat)
    return unknown
