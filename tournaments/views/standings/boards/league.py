import itertools
import operator
from collections import defaultdict
from collections.abc import Callable, Iterator

from rich.table import Table
from rich.text import Text

from tournaments.contests.results.parts import Elo, Pairing, Pairings, Raw
from tournaments.contests.results.standings import WIN_RATE, Result, Standing
from tournaments.views.drawing.figures import compact, figure, figures_table, measure
from tournaments.views.drawing.names import cut_names, shortened
from tournaments.views.standings.pieces import Column, Drawing, is_adjusted, savings, unadjusted

Cell = tuple[str, str]  # text and its style

_MOST_CYCLES = 3
_MOST_CROSSED = 15  # at drawn tables. With more, two bots meet too seldom for a sign to show
_MOST_NAME, _LEAST_NAME = 20, 8
_STYLES = {"+": "green", "-": "red", "·": "dim", "!": "bold red"}


def columns(result: Result) -> list[Column]:
    """In cash Elo counts games won and not money, so it is left to the JSON."""
    rated = result.standings[0].metric == WIN_RATE
    by_elo = rated and not result.part(Pairings).gauntlet

    def ranks(row: Standing) -> str:
        places = row.part(Elo).elo_ranks if by_elo else _overlapping(result.standings, row)
        return f"{places[0]}-{places[-1]}" if places[-1] > places[0] else str(places[0])

    rank = Column("rank", ranks, True, "the places of those that it cannot be told from")
    return [*[Column("Elo", _elo, True)] * rated, rank, *unadjusted(result)]


def panels(result: Result, width: int) -> Iterator[Text | Table]:
    yield Text()
    if result.part(Pairings).gauntlet:
        yield _gauntlet(result, width)
    elif result.part(Pairings).seats and len(result.bots) > _MOST_CROSSED:
        yield _best_and_worst(result, width)
    else:
        yield from cross_table(result, width)
    yield from savings(row.find(Raw) for row in result.standings)
    rings = result.part(Pairings).cycles or []
    for first, *rest in rings[:_MOST_CYCLES]:
        yield Text(f"A cycle: {first} beats {', which beats '.join([*rest, first])}.")
    if len(rings) > _MOST_CYCLES:
        yield Text(f"--json lists {len(rings) - _MOST_CYCLES} more cycles.", "dim")
    for pairing in result.part(Pairings).pairings:
        if pairing.disagrees:
            pair = f"{pairing.first} against {pairing.second}"
            yield Text(f"{pair} disagrees with its prediction.", "bold red")


def _best_and_worst(result: Result, width: int) -> Table | Text:
    takings, names = defaultdict(list), [row.bot for row in result.standings]
    for (bot, rival), it in both_sides(result).items():
        takings[bot].append((it.value * it.games, rival))
    if not takings:
        return Text("For so many bots, `report` shows whom each wins from and loses to.", "dim")
    table = figures_table("bot", "won most from", "lost most to", style="")
    short = dict(zip(names, cut_names(names, (width - 4) // 3), strict=True))
    for bot in filter(takings.get, names):
        (most, best), (least, worst) = max(takings[bot]), min(takings[bot])
        table.add_row(
            *map(Text, (short[bot], short[best] * (most > 0), short[worst] * (least < 0)))
        )
    return table


def _elo(row: Standing) -> str:
    elo, high = row.part(Elo).elo, row.part(Elo).elo_high
    return "" if high is None else f"{round(elo):+d} ±{high - elo:.0f}"


def _overlapping(rows: list[Standing], row: Standing) -> list[int]:
    return [at for at, it in enumerate(rows, 1) if it.low <= row.high and row.low <= it.high]


def _gauntlet(result: Result, width: int) -> Table:
    pairings, row = result.part(Pairings).pairings, result.standings[0]
    headings = {"value": "result", "low": "95% from", "high": "to"}
    if is_adjusted(result) and not result.part(Pairings).seats:
        headings["raw"] = "raw"
    if any(pairing.predicted is not None for pairing in pairings):
        headings["predicted"] = "predicted"
    room = max(width - 10 * len(headings), 12)
    verb = "took from" if result.part(Pairings).seats else "against"
    rivals = Text(f"{shortened(result.bots[0], room - len(verb) - 1)} {verb}", "bold")
    table = figures_table(rivals, *headings.values(), style="")
    pairings = sorted(pairings, key=lambda pairing: pairing.value)
    names = cut_names([it.second for it in pairings], room)
    for name, pairing in zip(names, pairings, strict=True):
        if pairing.games:
            table.add_row(Text(name), *(figure(getattr(pairing, key), row) for key in headings))
    return table


def cross_table(result: Result, width: int) -> list[Text]:
    """In as much detail as the width allows. Rows and columns are in the standings' order."""
    names = [row.bot for row in result.standings]
    rates = result.standings[0].metric == WIN_RATE
    even, what = (0.5, f"{measure(result)} (%)") if rates else (0.0, "bb/100")
    cells = both_sides(result)
    digits = len(str(len(names)))
    margin = digits + 3  # the place, two spaces before the name and one after it
    longest = min(max(map(len, names)), _MOST_NAME)
    room = width - margin - min(longest, _LEAST_NAME)
    cell = min(room // len(names), 9)

    def number(value: float) -> str:
        if rates:
            return f"{100 * value:.{cell >= 7:d}f}"
        return f"{value:+.1f}" if cell >= 8 and abs(value) < 999.9 else compact(value, signed=True)

    def measured(pairing: Pairing) -> Cell:
        sign = _sign(pairing, even)
        if not in_figures:
            return sign, _STYLES[sign]
        mark = {"·": "?", "!": "!"}.get(sign, " ")
        return number(pairing.value) + mark, _STYLES[sign]

    def predicted(pairing: Pairing) -> Cell:
        exact = pairing.predicted
        return "" if exact is None else f"({number(exact)})", "dim"

    widest = max((len(number(it.value)) for it in cells.values()), default=0)
    in_figures = cell >= widest + 2
    cell = cell if in_figures else min(max(cell, 1), 3)
    columns = names[: room // cell]
    name_width = min(longest, width - margin - cell * len(columns))

    short = dict(zip(names, cut_names(names, name_width), strict=True))

    def line(place: str, name: str, row: str, write: Callable[[Pairing], Cell]) -> Text:
        text = Text.assemble((f"{place:>{digits}}  ", "dim"), short.get(name, name))
        text.pad_right(margin + name_width - text.cell_len)
        entries = (write(cells[row, it]) if (row, it) in cells else ("", "dim") for it in columns)
        for style, run in itertools.groupby(entries, operator.itemgetter(1)):
            text.append("".join(f"{entry:>{cell}}" for entry, _ in run), style)
        text.rstrip()
        return text

    title = f"Each row's {what} against" if in_figures else "Whether each row is ahead of"
    if result.part(Pairings).seats:
        title = (
            "The raw bb/100 that each row took from" if in_figures else "Whether each row wins from"
        )
    lines = [Text(f"{title} each column", "bold")]
    lines += [
        Text(" " * (margin + name_width) + heading, "dim")
        for heading in _headings(len(columns), cell, in_figures)
    ]
    has_predictions = False
    for place, name in enumerate(names, 1):
        lines.append(line(str(place), name, name, measured))
        if in_figures and cell >= widest + 3 and (below := line("", "", name, predicted)):
            lines.append(below)
            has_predictions = True
    key = ["? not surely ahead or behind" if in_figures else "+ ahead, - behind, · not yet sure"]
    key += ["(predicted)"] * has_predictions
    key += ["! disagrees with its prediction"] * any(it.disagrees for it in cells.values())
    key += [f"the first {len(columns)} columns; --json has all"] * (len(columns) < len(names))
    return list(map(Drawing.assemble, [*lines, Text("; ".join(key), "dim")]))


def _headings(columns: int, cell: int, in_figures: bool) -> list[str]:
    """Places. Where they would run together, they are written downwards."""
    places = [str(place) for place in range(1, columns + 1)]
    if (digits := len(places[-1])) < cell:
        return ["".join(f"{place + ' ' * in_figures:>{cell}}" for place in places).rstrip()]
    return ["".join(f"{it.rjust(digits)[row]:>{cell}}" for it in places) for row in range(digits)]


def _sign(pairing: Pairing, even: float) -> str:
    if pairing.disagrees:
        return "!"
    return "+" if pairing.low > even else "-" if pairing.high < even else "·"


def both_sides(result: Result) -> dict[tuple[str, str], Pairing]:
    """Each pairing that has been played, by (bot, opponent)."""
    even, cells = 0.5 * any(row.metric == WIN_RATE for row in result), {}
    for pairing in result.part(Pairings).pairings:
        if pairing.games:
            value, low, high = (2 * even - it for it in (pairing.value, pairing.high, pairing.low))
            exact = None if pairing.predicted is None else 2 * even - pairing.predicted
            turned = pairing._replace(value=value, low=low, high=high, predicted=exact)
            cells[pairing.first, pairing.second] = pairing
            cells[pairing.second, pairing.first] = turned
    return cells
