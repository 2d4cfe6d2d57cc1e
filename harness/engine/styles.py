"""How each bot plays, counted from the engine's own record of every hand."""

from evaluator.jit.kernels import kernel
from evaluator.jit.masks import each, holds, only, several
from evaluator.rules.actions import CALL, FOLD, RAISE, unpack_turn
from evaluator.rules.hand import PREFLOP
from harness.engine.table import Table, player_at

STYLE_COUNTS = (
    "hands",
    "voluntary_hands",
    "raised_hands",
    "later_raises",
    "later_calls",
    "flops",
    "showdowns",
)


@kernel
def count_styles(table: Table) -> None:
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
