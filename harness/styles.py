"""How each bot plays, counted from the engine's own record of every hand."""

from evaluator.jit import inline
from harness.actions import CALL, FOLD, RAISE, unpack_turn
from harness.masks import each, holds, only, several
from harness.table import PREFLOP, Table, player_at

STYLE_COUNTS = (
    "hands",
    "voluntary_hands",
    "raised_hands",
    "later_raises",
    "later_calls",
    "flops",
    "showdowns",
)


@inline
def count_styles(table: Table) -> None:
    """Add a finished hand to the counts of its players."""
    voluntary = raised = 0
    saw_flop = table.dealt if table.board_size else 0
    for place in range(table.action_count):
        turn = unpack_turn(table.actions[place])
        if turn.street != PREFLOP:
            player = player_at(table.player[turn.seat])
            player.later_raises += turn.kind == RAISE
            player.later_calls += turn.kind == CALL
        elif turn.kind == FOLD:
            saw_flop &= ~only(turn.seat)
        else:
            voluntary |= (turn.kind >= CALL) << turn.seat
            raised |= (turn.kind == RAISE) << turn.seat
    for seat in each(table.dealt):
        player = player_at(table.player[seat])
        player.hands += 1
        player.voluntary_hands += holds(voluntary, seat)
        player.raised_hands += holds(raised, seat)
        player.flops += holds(saw_flop, seat)
        player.showdowns += several(table.live) and holds(table.live, seat)
