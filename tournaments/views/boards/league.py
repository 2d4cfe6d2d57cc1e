from collections.abc import Iterator

from rich.table import Table
from rich.text import Text

from tournaments.results.parts import Elo, Pairings, Raw
from tournaments.results.standings import Result, Standing
from tournaments.views.crosstable import cross_table
from tournaments.views.figures import figure
from tournaments.views.leaderboard import Column, shortened
from tournaments.views.scores import is_adjusted, savings, unadjusted

_MOST_CYCLES, _MOST_GROUPS, _MOST_NAMED = 3, 4, 6


def columns(result: Result) -> list[Column]:
    return [Column("Elo", _elo), Column("rank", _ranks, True), *unadjusted(result)]


def panels(result: Result, width: int) -> Iterator[Text | Table]:
    if not result.games:
        return
    yield Text()
    if result.part(Pairings).gauntlet:
        yield _gauntlet(result)
    else:
        yield from cross_table(result, width)
    yield from savings(row.find(Raw) for row in result.standings)
    yield from _groups(result)
    rings = result.part(Pairings).cycles
    for first, *rest in rings[:_MOST_CYCLES]:
        yield Text(f"A cycle: {first} beats {', which beats '.join([*rest, first])}.")
    if len(rings) > _MOST_CYCLES:
        yield Text(f"--json lists {len(rings) - _MOST_CYCLES} more cycles.", "dim")
    for pairing in result.part(Pairings).pairings:
        if pairing.disagrees:
            pair = f"{pairing.first} against {pairing.second}"
            yield Text(f"{pair} disagrees with its prediction.", "bold red")


def _elo(row: Standing) -> str:
    elo, high = row.part(Elo).elo, row.part(Elo).elo_high
    return "" if high is None else f"{round(elo):+d} ±{high - elo:.0f}"


def _ranks(row: Standing) -> str:
    first, last = row.part(Elo).elo_ranks
    return f"{first}-{last}" if last > first else str(first)


def _groups(result: Result) -> Iterator[Text]:
    groups = result.part(Pairings).groups
    if len(groups) > _MOST_GROUPS or any(len(group) > _MOST_NAMED for group in groups):
        yield Text("By rating, a bot cannot be told apart from those in its span of ranks.")
    elif groups:
        yield Text(f"Cannot be told apart by rating: {'; '.join(map(', '.join, groups))}.")


def _gauntlet(result: Result) -> Table:
    pairings, row = result.part(Pairings).pairings, result.standings[0]
    headings = {"value": "result", "low": "95% from", "high": "to"}
    if is_adjusted(result):
        headings["raw"] = "raw"
    if any(pairing.predicted is not None for pairing in pairings):
        headings["predicted"] = "predicted"
    table = Table(box=None, pad_edge=False, header_style="dim")
    table.add_column(Text(f"{shortened(result.bots[0], 18)} against", "bold"), no_wrap=True)
    for heading in headings.values():
        table.add_column(heading, justify="right", no_wrap=True)
    for pairing in sorted(pairings, key=lambda pairing: pairing.value):
        if pairing.games:
            name = Text(shortened(pairing.second, 26))
            table.add_row(name, *(figure(getattr(pairing, key), row) for key in headings))
    return table
