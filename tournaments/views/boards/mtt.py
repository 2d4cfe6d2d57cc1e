from collections.abc import Iterator

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from tournaments.formats.mtt import Finishing, Places, PredictedFinish
from tournaments.formats.parts.shares import EntryShare, Shares
from tournaments.results.parts import Estimate
from tournaments.results.standings import Result, Standing
from tournaments.views.bars import height_bar
from tournaments.views.figures import PLACES, compact
from tournaments.views.leaderboard import Column, shortened

_LEAST_NAME = 8
_MOST_ENTRIES = 20


def columns(result: Result) -> list[Column]:
    return [Column("wins", lambda row: compact(row.part(Finishing).wins), True)]


def panels(result: Result, width: int) -> Iterator[RenderableType]:
    """A line for each bot, in the standings' order: its other measures, and its finishes."""
    if not result.games:
        return
    rows, bands = result.standings, result.part(Places).finish_bands
    parts = [row.part(Finishing) for row in rows]
    spreads = [_per_place(row, bands) for row in rows]
    tallest = max(map(max, spreads))
    places = "{:,.2f}" if bands[-1][1] < 50 else "{:,.1f}"
    cells = {
        "in the money": _figures([it.in_the_money for it in parts], "{:.1%}"),
        "mean finish": _figures([it.mean_finish for it in parts], places),
        "return": _figures([it.roi for it in parts], "{:+,.1%}", coloured=True),
        "finishes": [
            Text("".join(height_bar(it, tallest) for it in row), "cyan") for row in spreads
        ],
    }
    used = sum(2 + max(len(heading), *map(len, texts)) for heading, texts in cells.items())
    name_width = max(width - used - len(str(len(rows))) - 2, _LEAST_NAME)
    table = Table(box=None, pad_edge=False, header_style="dim")
    table.add_column("#", justify="right", style="dim")
    table.add_column("bot", style="bold", no_wrap=True)
    for heading in cells:
        table.add_column(heading, justify="right", no_wrap=True)
    for place, (row, *texts) in enumerate(zip(rows, *cells.values(), strict=True), 1):
        table.add_row(str(place), Text(shortened(row.bot, name_width)), *texts)
    yield Text()
    yield table
    paid = len(result.part(Places).payouts)
    yield Text(
        f"Figures are per entry. Finishes run from first to last. Places paid: {paid:,}.", "dim"
    )
    if rows[0].find(PredictedFinish):
        yield from _predicted(rows, width)
    if rows[0].find(Shares):
        yield from _beside_icm(rows, width)


def _table(*headings: str) -> Table:
    table = Table(box=None, pad_edge=False, header_style="dim")
    table.add_column("bot", style="bold", no_wrap=True)
    for heading in headings:
        table.add_column(heading, justify="right", no_wrap=True)
    return table


def _predicted(rows: list[Standing], width: int) -> Iterator[RenderableType]:
    count = len(rows[0].part(PredictedFinish).predicted_places)
    table = _table("", *PLACES[:count], "return")
    for row in rows:
        measured, (places, roi, _) = row.part(Finishing), row.part(PredictedFinish)
        name = Text(shortened(row.bot, max(width - 48, _LEAST_NAME)))
        table.add_row(name, "measured", *_chances(measured.finishes, measured.roi.value))
        table.add_row("", "predicted", *_chances(places, roi), style="dim")
    yield Text()
    yield table


def _chances(places: list[float], roi: float) -> list[str]:
    return [*(f"{chance:.2%}" for chance in places), f"{roi:+.2%}"]


def _beside_icm(rows: list[Standing], width: int) -> Iterator[RenderableType]:
    """A line for each entry from the largest stack down, or in a large field for each bot."""
    lines = [(row.bot, entry) for row in rows for entry in row.part(Shares).by_entry]
    by_entry = len(lines) <= _MOST_ENTRIES
    if not by_entry:
        lines = [(row.bot, _mean_entry(row.part(Shares))) for row in rows]
    lines.sort(key=lambda line: -line[1].stack)
    table = _table("stack" if by_entry else "mean stack", "share of pool", "ICM (model)", "gap")
    shares = _figures([entry.share for _, entry in lines], "{:.2%}")
    for (bot, (stack, share, icm)), measured in zip(lines, shares, strict=True):
        gap = Estimate(*(it - icm for it in share))
        name = Text(shortened(bot, max(width - 50, _LEAST_NAME)))
        table.add_row(
            name, f"{stack:,}", measured, f"{icm:.2%}", Text(f"{gap.value:+.2%}", _colour(gap))
        )
    yield Text()
    yield table
    yield Text("ICM is a model of the stacks alone. It does not predict these bots.", "dim")


def _mean_entry(shares: Shares) -> EntryShare:
    stacks = [entry.stack for entry in shares.by_entry]
    return EntryShare(round(sum(stacks) / len(stacks)), shares.share, shares.icm)


def _figures(estimates: list[Estimate], form: str, coloured: bool = False) -> list[Text]:
    """Each value, and half the width of its interval."""
    halves = [form.format((it.high - it.low) / 2).strip("+%") for it in estimates]
    width = max(map(len, halves))
    return [
        Text.assemble((form.format(it.value), _colour(it) * coloured), (f" ±{half:{width}}", "dim"))
        for it, half in zip(estimates, halves, strict=True)
    ]


def _colour(estimate: Estimate) -> str:
    if estimate.low <= 0 <= estimate.high:
        return ""
    return "green" if estimate.low > 0 else "red"


def _per_place(row: Standing, bands: list[list[int]]) -> list[float]:
    """Bands may differ by a place, which must not look like a difference in play."""
    shares = zip(row.part(Finishing).finishes, bands, strict=True)
    return [share / (last - first + 1) for share, (first, last) in shares]
