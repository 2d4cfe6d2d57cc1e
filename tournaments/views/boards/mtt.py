from collections.abc import Iterator

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from tournaments.results import Result, Standing
from tournaments.views.figures import compact
from tournaments.views.heights import height_bar
from tournaments.views.leaderboard import Column, shortened

_LEAST_NAME = 8


def columns(result: Result) -> list[Column]:
    return [Column("wins", lambda row: compact(row.details["wins"]), True)]


def panels(result: Result, width: int) -> Iterator[RenderableType]:
    """A line for each bot, in the standings' order: its other measures, and its finishes."""
    if not result.games:
        return
    rows, bands = result.standings, result.details["finish_bands"]
    spreads = [_per_place(row, bands) for row in rows]
    tallest = max(map(max, spreads))
    cells = {
        "in the money": _figures(rows, "in_the_money", "{:.1%}"),
        "mean finish": _figures(rows, "mean_finish", "{:,.2f}" if bands[-1][1] < 50 else "{:,.1f}"),
        "return": _figures(rows, "roi", "{:+,.1%}"),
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
    paid = len(result.details["payouts"])
    yield Text(
        f"Figures are per entry. Finishes run from first to last. Places paid: {paid:,}.", "dim"
    )


def _figures(rows: list[Standing], name: str, form: str) -> list[Text]:
    """Each value, and half the width of its interval."""
    estimates = [row.details[name] for row in rows]
    halves = [form.format((it["high"] - it["low"]) / 2).strip("+%") for it in estimates]
    width = max(map(len, halves))
    return [
        Text.assemble((form.format(it["value"]), _colour(name, it)), (f" ±{half:{width}}", "dim"))
        for it, half in zip(estimates, halves, strict=True)
    ]


def _colour(name: str, estimate: dict[str, float]) -> str:
    if name != "roi" or estimate["low"] <= 0 <= estimate["high"]:
        return ""
    return "green" if estimate["low"] > 0 else "red"


def _per_place(row: Standing, bands: list[list[int]]) -> list[float]:
    """Bands may differ by a place, which must not look like a difference in play."""
    shares = zip(row.details["finishes"], bands, strict=True)
    return [share / (last - first + 1) for share, (first, last) in shares]
