"""A report's breakdowns and a review's leaks, on the terminal."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from evaluator.cards import CLASS_NAMES, RANKS
from tournaments.study.analysis.breakdowns import Breakdown, CostlyHand, Rate
from tournaments.study.analysis.report import Report
from tournaments.study.analysis.review.leaks import Review
from tournaments.views.drawing import wording
from tournaments.views.drawing.felt import cards_view
from tournaments.views.drawing.names import cut_names
from tournaments.views.standings.pieces import colour

_NAME, _RATE = 22, 8
_SHOWN = 8


def breakdown_views(report: Report) -> Iterator[RenderableType]:
    """A `str` is a command, to be printed unwrapped so that it can be copied."""
    if report.breakdowns:
        is_sample = report.result is not None and report.games < report.result.games
        more = " Use --all for every game." * is_sample
        yield Text(f"Breakdowns from {report.source}.{more}", "bold")
        yield Text(f"{wording.ABOUT_LUCK} {wording.ABOUT_EQUITY}", "dim")
    for bot, breakdown in report.breakdowns.items():
        yield Text()
        yield Rule(Text(bot, "bold"), align="left", style="dim")
        yield _tables(breakdown)
        if breakdown.starting_hand:
            yield Text("\nBig blinds a hand, by starting hand; suited is above the diagonal", "dim")
            yield results_grid(breakdown.starting_hand)
        if breakdown.costliest:
            yield Text("\nCostliest hands", "dim")
        for costly in breakdown.costliest:
            yield from _costly(report, costly)
    yield from [Text()] * bool(report.breakdowns)


def results_grid(rows: dict[str, Rate]) -> Text:
    """A dot is a hand that was never dealt."""
    ranks = RANKS[::-1]
    text = Text(no_wrap=True, overflow="crop")
    text.append(" " + "".join(f"{rank:>5} " for rank in ranks), "bold")
    for index, name in enumerate(CLASS_NAMES):
        if index % len(ranks) == 0:
            text.append(f"\n{ranks[index // len(ranks)]}", "bold")
        if row := rows.get(name):
            cell = f"{wording.grid_figure(row):>5}{'*' if row.is_clear else ' '}"
            text.append(cell, colour(row.low, row.high))
        else:
            text.append("    . ", "dim")
    return text


def _tables(breakdown: Breakdown) -> Table:
    table = Table(box=None, pad_edge=False, header_style="dim")
    table.add_column(style="dim", no_wrap=True)
    table.add_column(overflow="fold")
    table.add_column("hands", justify="right", no_wrap=True)
    table.add_column("bb/100".rjust(_RATE - 1), no_wrap=True)  # padded here, to line up the marks
    table.add_column("95% interval", justify="right", no_wrap=True)
    table.add_column("bb won", justify="right", no_wrap=True)
    for heading, rows in wording.sections(breakdown).items():
        labels = cut_names(list(rows), _NAME)
        for place, (label, row) in enumerate(zip(labels, rows.values(), strict=True)):
            hands, rate, *rest = wording.cells(row)
            marked = Text(rate.rjust(_RATE), colour(row.low, row.high))
            table.add_row("" if place else heading, Text(label), hands, marked, *rest)
    return table


def _costly(report: Report, costly: CostlyHand) -> Iterator[RenderableType]:
    hand = costly.hand
    yield Text.assemble(
        (f"{wording.signed(-costly.big_blinds):>7} bb", "red"),
        f"  {hand.position(costly.seat):5} ",
        cards_view(hand.seats[costly.seat].hole),
        f"  equity {wording.equity(costly):>4}",
        "  board " * bool(hand.board),
        cards_view(hand.board),
    )
    yield f"{'':12}{wording.costly_command(report, costly)}"


def review_view(made: Review) -> Text:
    lines = [Text(made.heading, "bold")]
    for place, leak in enumerate(made.leaks[:_SHOWN], 1):
        lines += [Text(), Text(f"{place}. {leak.text}")]
        lines += [Text(f"   {it}", "dim") for it in wording.about_leak(made.run, leak)]
    if more := made.leaks[_SHOWN:]:
        lines += [Text(f"\n--json and the HTML report have {len(more)} smaller ones too.")]
    return Text("\n").join([*lines, Text(), *(Text(it, "yellow") for it in made.remarks)])
