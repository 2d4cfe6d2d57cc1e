from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from rich.text import Text

from tournaments.contests.formats.sweep import Grid
from tournaments.contests.results.parts import Raw, Role
from tournaments.contests.results.standings import ROI, WIN_RATE, Result, Standing
from tournaments.views.standings.curve import curve
from tournaments.views.standings.pieces import (
    Drawing,
    estimate,
    is_adjusted,
    label,
    savings,
)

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
    if result.games:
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
    if not result.games:
        return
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
