"""The deck. Cards come in a fixed order, hole cards by seat and then the board, so a deal is the
same whatever is played; and each is drawn only when it is needed."""

from numpy import uint64

from evaluator.jit import inline
from evaluator.streams import STEP, scrambled
from harness.chance import below
from harness.masks import each
from harness.table import Table


@inline
def shuffle(table: Table) -> None:
    table.cards_drawn = 0
    if not table.stacked:
        table.deal_stream = scrambled(table.deal_key + uint64(table.hand_number) * STEP)
        for card in range(64):
            table.deck[card] = card


@inline
def draw_card(table: Table) -> int:
    """One step of a Fisher-Yates shuffle."""
    top = table.cards_drawn & 63
    table.cards_drawn = top + 1
    card: int = table.deck[top]
    if not table.stacked:
        table.deal_stream, depth = below(table.deal_stream, 52 - top)
        card, table.deck[top + depth] = table.deck[top + depth], card
    return card


@inline
def deal_hole_cards(table: Table) -> None:
    for seat in each(table.dealt):
        table.hole[seat, 0] = draw_card(table)
        table.hole[seat, 1] = draw_card(table)


@inline
def deal_board(table: Table) -> None:
    """Bring the board up to the size of the current street."""
    for place in range(table.board_size & 7, table.street + 2):
        table.board[place] = draw_card(table)
    table.board_size = table.street + 2
