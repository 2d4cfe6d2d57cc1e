from collections import defaultdict
from collections.abc import Iterator

from rich.table import Table
from rich.text import Text

from tournaments.contests.results.parts import Elo, Pairings, Raw
from tournaments.contests.results.standings import WIN_RATE, Result, Standing
from tournaments.views.drawing.figures import figure
from tournaments.views.drawing.names import cut_names, shortened
from tournaments.views.standings.crosstable import both_sides, cross_table
from tournaments.views.standings.pieces import (
    Column,
    figures_table,
    is_adjusted,
    savings,
    unadjusted,
)

_MOST_CYCLES = 3
_MOST_CROSSED = 15  # at drawn tables. With more, two bots meet too seldom for a sign to show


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
    if not result.games:
        return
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
