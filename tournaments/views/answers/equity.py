"""The table that `railbird equity` prints."""

from rich import box
from rich.console import Group
from rich.table import Table
from rich.text import Text

from evaluator import Equity, Range, describe, evaluate
from evaluator.cards import COMBINATIONS
from tournaments.views.drawing.felt import cards_view


def equity_view(result: Equity) -> Group:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column("Hand or range", overflow="fold")
    interval = [] if result.exact else ["95% interval"]
    for heading in ("Combos", "Equity", *interval, "Win", "Tie"):
        table.add_column(heading, justify="right", no_wrap=True)
    for player in result.players:
        table.add_row(
            _holding(player.range, result.board),
            f"{round(player.combinations, 2):,g}",
            Text(f"{player.equity:.3%}", style="bold"),
            *([] if result.exact else [f"{100 * player.low:.3f}–{player.high:.3%}"]),
            f"{player.win:.3%}",
            f"{player.tie:.3%}",
        )
    known = [
        Text.assemble(f"{label}: ", cards_view(cards))
        for label, cards in (("Board", result.board), ("Dead", result.dead))
        if cards
    ]
    method = "Exact." if result.exact else f"Sampled: {result.trials:,} trials, seed {result.seed}."
    return Group(*known, table, Text(method, style="dim"))


def _holding(held: Range, board: tuple[int, ...]) -> Text:
    holes = COMBINATIONS[held.weights > 0].tolist()
    if len(holes) > 1:
        return Text(str(held).replace(",", ", "))
    made = f"  {describe(evaluate([*holes[0], *board]))}" if board else ""
    return Text.assemble(cards_view(holes[0]), (made, "dim"))
