import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from rich.text import Text

from tournaments.contests.formats.sweep import Grid
from tournaments.contests.results.parts import Raw, Role
from tournaments.contests.results.standings import ROI, WIN_RATE, Result, Standing
from tournaments.views.drawing.figures import estimate, figure
from tournaments.views.drawing.names import cut_names
from tournaments.views.standings.pieces import Drawing, is_adjusted, label, savings

HEIGHT = 11
_MOST_GAP = 12  # columns between points

_MOST_NAMED = 4


def ranked(result: Result) -> Result:
    """The field is no setting, so it is only named."""
    field = [row for row in result.standings if row.part(Role).role == "field"]
    named = [
        label(it) + (" (sat out)" if it.sat_out else f" (faults: {it.faults:,})" * bool(it.faults))
        for it in field
    ]
    settings = [row for row in result.standings if row not in field]
    notes = [f"The field: {', '.join(named)}.", *result.notes]
    return replace(result, standings=settings, notes=notes)


def panels(result: Result, width: int) -> Iterator[Text]:
    yield from savings(row.find(Raw) for row in result.standings)
    for title, _, points in sweeps(result):
        yield Drawing()
        yield Drawing(title, "bold")
        yield from curve(points, result.part(Grid).winner.bot, width)


def sweeps(result: Result) -> Iterator[tuple[str, str, list[tuple[Any, Standing]]]]:
    """(title, parameter, points) for each parameter, with the others at the winner's values."""
    winner, rows = result.part(Grid).winner, {row.bot: row for row in result.standings}
    metric = {WIN_RATE: "Win rate", ROI: "Return"}.get(result.standings[0].metric, "bb/100")
    for parameter in result.part(Grid).values:
        held = {key: it for key, it in winner.parameters.items() if key != parameter}
        points = [
            (setting[parameter], rows[name])
            for name, setting in result.part(Grid).candidates.items()
            if setting | held == setting
        ]
        if len(points) > 1:
            at = "".join(f", at {key}={value!r}" for key, value in held.items())
            yield f"{metric} by {parameter}{at}", parameter, points


def conclusion(result: Result, width: int) -> Iterator[Text]:
    winner = result.part(Grid).winner
    yield Text()
    setting = ", ".join(f"{key}={value!r}" for key, value in winner.parameters.items())
    yield Text(f"◆ {'Winner' if result.complete else 'Leader'}: {setting}", "bold")
    if not winner.games:
        return
    signed, runner_up = result.standings[0].metric != WIN_RATE, winner.leads[0]
    fresh = winner.value, winner.low, winner.high
    yield Text(f"On fresh deals: {estimate(fresh, result, signed=signed)}")
    if is_adjusted(result):
        yield Text(f"           raw: {estimate(winner.beside[:3], result)}")
    yield Text(f"Its lead there over {runner_up.over}: {estimate(runner_up[1:], result)}")
    rivals = [lead.over for lead in winner.leads if lead.low <= 0]
    if winner.confirmed:
        yield Text("Confirmed: on fresh deals it beats every other setting.", "bold green")
    elif winner.withheld:
        yield Text(f"Not confirmed, since {winner.withheld}.", "bold red")
    else:
        more = f" and {len(rivals) - _MOST_NAMED} more" if len(rivals) > _MOST_NAMED else ""
        named = "; ".join(rivals[:_MOST_NAMED])
        yield Text(f"Not confirmed as better than {named}{more}.", "bold yellow")


def curve(points: Sequence[tuple[Any, Standing]], winner: str, width: int) -> list[Text]:
    """Two or more, in characters. Numbers are drawn to scale, and other values as they come."""
    if all(isinstance(value, int | float) for value, _ in points):
        points = sorted(points, key=lambda point: point[0])
        along = [value for value, _ in points]
    else:
        along = list(range(len(points)))
    rows = [row for _, row in points]
    bottom, top = min(row.low for row in rows), max(row.high for row in rows)
    worst, best = min(row.value for row in rows), max(row.value for row in rows)
    if best > worst:  # wide intervals run off the chart, and do not flatten it
        bottom, top = max(bottom, 2 * worst - best), min(top, 2 * best - worst)
    labels = {
        line: figure(top - (top - bottom) * line / (HEIGHT - 1), rows[0])
        for line in (0, HEIGHT // 2, HEIGHT - 1)
    }
    margin = max(map(len, labels.values()))
    span = max(min(width - margin - 9, _MOST_GAP * (len(points) - 1)), 1)
    columns = [2 + round(span * (at - along[0]) / (along[-1] - along[0])) for at in along]

    def line_of(score: float) -> int:
        down = (top - score) / (top - bottom) if top > bottom else 0.5
        return min(max(round(down * (HEIGHT - 1)), 0), HEIGHT - 1)

    cells = [[(" ", "")] * (span + 3) for _ in range(HEIGHT)]
    placed = list(zip(columns, rows, strict=True))
    for (start, left), (end, right) in itertools.pairwise(placed):
        for column in range(start + 1, end):
            between = left.value + (right.value - left.value) * (column - start) / (end - start)
            cells[line_of(between)][column] = ("·", "dim")
    for column, row in sorted(placed, key=lambda point: point[1].bot == winner):
        for line in range(line_of(row.high), line_of(row.low) + 1):
            cells[line][column] = ("│", "cyan")
        mark = ("◆", "bold yellow") if row.bot == winner else ("●", "bold cyan")
        cells[line_of(row.value)][column] = mark
    lines = [
        Text.assemble((f"{labels.get(line, ''):>{margin}} {'│┤'[line in labels]}", "dim"), *drawn)
        for line, drawn in enumerate(cells)
    ]
    axis = "".join("─┬"[column in columns] for column in range(span + 3))
    ticks = _ticks(columns, [str(value) for value, _ in points], width - margin - 2)
    for text in lines:
        text.rstrip()
    lines += [Text(f"{'':{margin}} └{axis}", "dim"), Text(f"{'':{margin}}  {ticks}")]
    return list(map(Drawing.assemble, lines))


def _ticks(columns: Sequence[int], values: Sequence[str], width: int) -> str:
    """Each value under its column, but for those that would touch the one before."""
    text = ""
    for column, value in zip(columns, cut_names(values, _MOST_GAP - 1), strict=True):
        start = min(max(column - len(value) // 2, 0), width - len(value))
        if not text or start > len(text):
            text = text.ljust(start) + value
    return text
