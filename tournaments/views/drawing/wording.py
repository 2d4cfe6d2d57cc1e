"""Words and figures that the report shows alike on the terminal and on the page."""

import shlex
from pathlib import Path

from tournaments.study.analysis.breakdowns import Breakdown, CostlyHand, Rate
from tournaments.study.analysis.report import Report
from tournaments.study.analysis.review.leaks import PricedLeak

ABOUT_LUCK = (
    "These are the chips that were won, luck and all, in big blinds of each hand. A * marks a "
    "figure whose 95% interval leaves out zero; any other may be no more than luck. Chance "
    "alone can mark up to 1 in 20 of the figures that are truly zero."
)
ABOUT_EQUITY = (
    "A costly hand's equity is the average as its chips went in, against those who stayed: a high "
    "one was bad luck, and a low one is worth a look."
)


def sections(breakdown: Breakdown) -> dict[str, dict[str, Rate]]:
    """The rows of a bot's table, under their headings."""
    return {
        "overall": {"": breakdown.overall},
        "position": breakdown.position,
        "street": breakdown.street,
        "depth": breakdown.depth,
        "stage": breakdown.stage,
        "opponent": breakdown.opponent,
    }


def signed(value: float) -> str:
    return f"{value:+z,.{1 if abs(value) < 99.95 else 0}f}"


def cells(row: Rate) -> tuple[str, str, str, str]:
    """Hands, bb/100 with its mark, the interval, and the big blinds won."""
    rate = signed(row.bb_per_100) + ("*" if row.is_clear else " ")
    interval = f"{signed(row.low)} to {signed(row.high)}"
    return f"{row.hands:,}", rate, interval, signed(row.big_blinds)


def grid_figure(row: Rate) -> str:
    """Big blinds a hand, in four characters where it is under 1,000."""
    each = row.bb_per_100 / 100
    if abs(each) >= 999.5:
        return f"{each / 1000:+.0f}k"
    return f"{each:+z.{1 if abs(each) < 9.95 else 0}f}"


def equity(costly: CostlyHand) -> str:
    return f"{'~' * costly.hides_cards}{costly.equity:.0%}"


def replay_command(source: Path, game: int | None, hand: int) -> str:
    which = "" if game is None else f" --game {game}"
    return f"railbird replay {shlex.quote(str(source))}{which} --hand {hand}"


def costly_command(report: Report, costly: CostlyHand) -> str:
    game = costly.hand.game if report.result else None
    return replay_command(report.path, game, costly.hand.number)


def about_leak(run: Path, leak: PricedLeak) -> list[str]:
    """The lines under its text."""
    return [
        f"{leak.count:,} times; 95% interval {leak.low:,.1f} to {leak.high:,.1f} bb/100",
        f"if {leak.code}: return {leak.action}  # where it would {leak.played}",
        replay_command(run, leak.game, leak.hand),
    ]
