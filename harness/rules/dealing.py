"""The deck. Cards come in a fixed order, hole cards by seat and then the board, so a deal is the
same whatever is played; and each is drawn only when it is needed."""

from typing import Any

from numpy import uint64

from evaluator.jit import inline
from evaluator.streams import STEP, scrambled
from harness.chance import below
from harness.masks import each
from harness.table import Table


@inline
def shuffle(table: Table) -> None:
    if not table.stacked:
        table.deal_stream = scrambled(table.deal_key + uint64(table.hand_number) * STEP)
        for card in range(64):
            table.deck[card] = card


@inline
def _draw(table: Table, stream: Any, top: int) -> tuple[Any, int]:
    """(the stream moved on, the card at `top`), by one step of a Fisher-Yates shuffle."""
    card: int = table.deck[top & 63]
    if not table.stacked:
        stream, depth = below(stream, 52 - top)
        other = (top + depth) & 63  # the masks spare numba its check for a negative index
        card, table.deck[other] = table.deck[other], card
    return stream, card


@inline
def deal_hole_cards(table: Table) -> None:
    stream, top = table.deal_stream, 0
    for seat in each(table.dealt):
        stream, table.hole[seat, 0] = _draw(table, stream, top)
        stream, table.hole[seat, 1] = _draw(table, stream, top + 1)
        top += 2
    table.deal_stream, table.first_board_card = stream, top


@inline
def deal_board(table: Table) -> None:
    """Bring the board up to the size of the current street."""
    stream, first = table.deal_stream, table.first_board_card
    for place in range(table.board_size, table.street + 2):
        stream, table.board[place & 7] = _draw(table, stream, first + place)
    table.deal_stream, table.board_size = stream, table.street + 2
