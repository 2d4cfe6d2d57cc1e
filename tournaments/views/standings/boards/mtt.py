import dataclasses
from collections.abc import Iterator

from rich.cells import cell_len
from rich.console import RenderableType
from rich.text import Text

from tournaments.contests.formats.mtt import EntryShare, Finishing, Places, PredictedFinish, Shares
from tournaments.contests.results.parts import Estimate
from tournaments.contests.results.standings import ROI, Result, Standing
from tournaments.views.drawing.figures import PLACES, figures_table, height_bar
from tournaments.views.drawing.names import cut_names
from tournaments.views.standings.pieces import colour

_LEAST_NAME = 8
_MOST_ENTRIES = 20


def restated(result: Result, row: Standing) -> Standing:
    """Where several places are paid, first places alone would mislead."""
    if len(result.part(Places).payouts) == 1:
        return row
    value, low, high = row.part(Finishing).roi
    exact = row.find(PredictedFinish)
    predicted = exact.predicted_roi if exact else None if row.predicted is None else 0.0
    other = dataclasses.replace(row, metric=ROI, value=value, low=low, high=high)
    other.predicted, other.errors_away = predicted, None
    other.parts = *row.parts, Estimate(row.value, row.low, row.high)
    return other


def panels(result: Result, width: int) -> Iterator[RenderableType]:
    """A line for each bot, in the standings' order: its other measures, and its finishes."""
    rows, bands = result.standings, result.part(Places).finish_bands
    parts = [row.part(Finishing) for row in rows]
    spreads = [_per_place(row, bands) for row in rows]
    tallest = max(map(max, spreads))
    places = "{:,.2f}" if bands[-1][1] < 50 else "{:,.1f}"
    if rows[0].metric == ROI:
        others = {"win rate": ([row.part(Estimate) for row in rows], "{:.1%}")}
    else:
        others = {"return": ([it.roi for it in parts], "{:+,.1%}")}
    others["in the money"] = [it.in_the_money for it in parts], "{:.1%}"
    others["mean finish"] = [it.mean_finish for it in parts], places
    bars = [Text("".join(height_bar(it, tallest) for it in row), "cyan") for row in spreads]
    longest = max(cell_len(row.bot) for row in rows)
    for halves in (True, False):  # the ± go before a name is cut
        cells = {name: _figures(rows, *it, halves) for name, it in others.items()}
        cells["finishes"] = bars
        room = width - sum(2 + max(len(name), *map(len, it)) for name, it in cells.items())
        if room >= longest:
            break
    table = figures_table("bot", *cells)
    for name, *texts in zip(_names(rows, room), *cells.values(), strict=True):
        table.add_row(name, *texts)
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


def _names(rows: list[Standing], room: int) -> list[Text]:
    return list(map(Text, cut_names([row.bot for row in rows], max(room, _LEAST_NAME))))


def _predicted(rows: list[Standing], width: int) -> Iterator[RenderableType]:
    count = len(rows[0].part(PredictedFinish).predicted_places)
    table = figures_table("bot", "", *PLACES[:count], "return")
    for name, row in zip(_names(rows, width - 48), rows, strict=True):
        measured, (places, roi, _) = row.part(Finishing), row.part(PredictedFinish)
        table.add_row(name, "measured", *_chances(measured.finishes, measured.roi.value))
        table.add_row("", "predicted", *_chances(places, roi), style="dim")
    yield Text()
    yield table


def _chances(places: list[float], roi: float) -> list[str]:
    return [*(f"{chance:.2%}" for chance in places), f"{roi:+.2%}"]


def _beside_icm(rows: list[Standing], width: int) -> Iterator[RenderableType]:
    """A line for each entry from the largest stack down, or in a large field for each bot."""
    lines = [(row, entry) for row in rows for entry in row.part(Shares).by_entry]
    by_entry = len(lines) <= _MOST_ENTRIES
    if not by_entry:
        lines = [(row, _mean_entry(row.part(Shares))) for row in rows]
    lines.sort(key=lambda line: -line[1].stack)
    table = figures_table(
        "bot", "stack" if by_entry else "mean stack", "share of pool", "ICM (model)", "gap"
    )
    owners = [row for row, _ in lines]
    shares = _figures(owners, [entry.share for _, entry in lines], "{:.2%}", True)
    names = _names(owners, width - 50)
    for name, (_, (stack, share, icm)), measured in zip(names, lines, shares, strict=True):
        gap = Text(f"{share.value - icm:+.2%}", colour(share.low - icm, share.high - icm))
        table.add_row(name, f"{stack:,}", measured, f"{icm:.2%}", gap)
    yield Text()
    yield table
    yield Text("ICM is a model of the stacks alone. It does not predict these bots.", "dim")


def _mean_entry(shares: Shares) -> EntryShare:
    stacks = [entry.stack for entry in shares.by_entry]
    return EntryShare(round(sum(stacks) / len(stacks)), shares.share, shares.icm)


def _figures(
    rows: list[Standing], estimates: list[Estimate], form: str, halves: bool
) -> list[Text]:
    """Each value, and if `halves`, half the width of its interval."""
    if not halves or all(row.too_little for row in rows):
        return [Text(form.format(it.value)) for it in estimates]
    spans = [
        "?" if row.too_little else form.format((it.high - it.low) / 2).strip("+%")
        for row, it in zip(rows, estimates, strict=True)
    ]
    width = max(map(len, spans))
    return [
        Text.assemble(form.format(it.value), (f" ±{span:{width}}", "dim"))
        for it, span in zip(estimates, spans, strict=True)
    ]


def _per_place(row: Standing, bands: list[list[int]]) -> list[float]:
    """Bands may differ by a place, which must not look like a difference in play."""
    shares = zip(row.part(Finishing).finishes, bands, strict=True)
    return [share / (last - first + 1) for share, (first, last) in shares]
