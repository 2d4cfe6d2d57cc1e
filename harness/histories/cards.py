"""Finding which cards a written hand names, so that the engine can deal the same ones."""

from typing import Any

from evaluator.cards import DECK
from evaluator.jit.intrinsics import lowest_bit
from evaluator.jit.kernels import inline
from evaluator.jit.masks import each, holds, only
from evaluator.rules.hand import MAX_SEATS, NO_CARD, Hand
from harness.histories import script as findings
from harness.histories import written
from harness.histories.script import IN_ORDER, Script


@inline
def read_cards(script: Script, actions: Any) -> tuple[int, int]:
    """Fill in the script's cards. Returns the first flaw or IN_ORDER, and the actions before it."""
    script.unseen, script.board_size, under_way = (1 << DECK) - 1, 0, False
    for seat in range(MAX_SEATS):
        script.hole[seat, 0] = script.hole[seat, 1] = script.board[seat // 2] = NO_CARD
        script.hole_cards_dealt[seat] = 0
    for place in range(len(actions)):
        verb, seat, cards = written.unpack_action(actions[place])
        if verb == written.NONSENSE or seat >= script.players:
            return findings.NO_ACTION if verb == written.NONSENSE else findings.NO_PLAYER, place
        under_way |= verb <= written.MUCK or verb == written.DEAL_BOARD
        while verb > written.MUCK and cards:
            card, cards = written.next_card(cards)
            flaw = _note_card(script, verb, seat, card, under_way)
            if flaw:
                return flaw, place
    return IN_ORDER, len(actions)


@inline
def _note_card(script: Script, verb: int, seat: int, card: int, under_way: bool) -> int:
    held = script.hole[seat]
    if verb == written.DEAL_HOLE:
        if under_way or script.hole_cards_dealt[seat] == 2:
            return findings.MISDEAL
        script.hole_cards_dealt[seat] += 1
        return _place(script, held, script.hole_cards_dealt[seat] - 1, card)
    if verb == written.DEAL_BOARD:
        if script.board_size == 5:
            return findings.MISDEAL
        script.board_size += 1
        return _place(script, script.board, script.board_size - 1, card)
    if card == written.UNKNOWN or card == held[0] or card == held[1]:  # shown, and no news
        return IN_ORDER
    if held[0] != NO_CARD and held[1] != NO_CARD:
        return findings.NOT_HELD
    return _place(script, held, 0 if held[0] == NO_CARD else 1, card)


@inline
def _place(script: Script, cards: Any, place: int, card: int) -> int:
    if card != written.UNKNOWN:
        if not holds(script.unseen, card):
            return findings.DEALT_TWICE
        cards[place] = card
        script.unseen &= ~only(card)
    return IN_ORDER


@inline
def stack_deck(hand: Hand, script: Script) -> None:
    """The known cards in the order of the deal, with unseen ones for the rest."""
    unseen, holes = script.unseen, 2 * script.players
    for place in range(holes + 5):
        card = script.hole[place // 2, place % 2] if place < holes else script.board[place - holes]
        hand.deck[place] = lowest_bit(unseen) if card == NO_CARD else card
        unseen &= ~only(hand.deck[place])
    hand.stacked = 1


@inline
def hides_cards(script: Script, seats: int) -> bool:
    """Whether a card of the board, or of one of these seats, is unknown."""
    hidden = unknown_hands(script, seats) != 0
    for place in range(5):
        hidden |= script.board[place] == NO_CARD
    return hidden


@inline
def unknown_hands(script: Script, seats: int) -> int:
    unknown = 0
    for seat in each(seats):
        if script.hole[seat, 0] == NO_CARD or script.hole[seat, 1] == NO_CARD:
            unknown |= only(seat)
    return unknown
