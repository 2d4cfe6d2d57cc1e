"""A written hand as the judge's kernel has it, and what the judge can find."""

from typing import Annotated

from evaluator.jit.records import Ints, reader
from evaluator.rules.hand import MAX_SEATS, PerSeat

# How the antes are posted.
MATCHED, DEAD, DEAD_AFTER_BLINDS = range(3)

# How a history that is in order ends, and then what can be wrong with one of its actions.
IN_ORDER, HIDES_CARDS, STOPS_EARLY = range(3)
OUT_OF_TURN, BAD_RAISE, TOO_LATE, TOO_SOON, BOARD_MISSING = range(3, 8)
NO_ACTION, NO_PLAYER, MISDEAL, DEALT_TWICE, NOT_HELD = range(8, 13)


class Script:
    """Player n sits in seat n, so the last seat has the button."""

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
