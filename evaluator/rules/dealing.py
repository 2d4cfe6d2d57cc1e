"""The deck. Cards come in a fixed order, hole cards by seat and then the board, so a deal is the
same whatever is played; and each is drawn only when it is needed."""

from typing import Any

from numpy import uint64

from evaluator.jit.kernels import inline
from evaluator.jit.masks import each
from evaluator.jit.streams import STEP, scrambled
from evaluator.rules.chance import below
from evaluator.rules.hand import Hand


@inline
def shuffle(hand: Hand, deal_key: Any) -> None:
    if not hand.stacked:
        new_deck(hand, scrambled(deal_key + uint64(hand.hand_number) * STEP))


@inline
def new_deck(hand: Hand, stream: Any) -> None:
    hand.deal_stream = stream
    for card in range(64):
        hand.deck[card] = card


@inline
def take_out(hand: Hand, card: int, top: int) -> None:
    """Move a card to `top`, so that it is not drawn. No card may have been drawn yet."""
    place = card
    while hand.deck[place & 63] != card:
        place = hand.deck[place & 63]
    hand.deck[place & 63], hand.deck[top & 63] = hand.deck[top & 63], card


@inline
def draw(hand: Hand, stream: Any, top: int) -> tuple[Any, int]:
    """(the stream moved on, the card at `top`), by one step of a Fisher-Yates shuffle."""
    card: int = hand.deck[top & 63]
    if not hand.stacked:
        stream, depth = below(stream, 52 - top)
        other = (top + depth) & 63  # the masks spare numba its check for a negative index
        card, hand.deck[other] = hand.deck[other], card
    return stream, card


@inline
def deal_hole_cards(hand: Hand) -> None:
    stream, top = hand.deal_stream, 0
    for seat in each(hand.dealt):
        stream, hand.hole[seat, 0] = draw(hand, stream, top)
        stream, hand.hole[seat, 1] = draw(hand, stream, top + 1)
        top += 2
    hand.deal_stream, hand.first_board_card = stream, top


@inline
def deal_board(hand: Hand) -> None:
    """Bring the board up to the size of the current street."""
    stream = hand.deal_stream
    while hand.board_size < hand.street + 2:
        place = hand.board_size
        stream, hand.board[place & 7] = draw(hand, stream, hand.first_board_card + place)
        hand.board_size = place + 1
    hand.deal_stream = stream
