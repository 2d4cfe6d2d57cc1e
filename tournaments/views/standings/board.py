"""What a result's board holds, whether it is drawn on a terminal or on a page.

A format adds to it with a module of its own name in `boards/`, which may have any of these:

    ranked(result)             the result with only the rows that the board ranks
    restated(result, row)      the row in the measure that the board is ordered by
    columns(result)            the columns that stand in for what was really won
    panels(result, width)      details, which go above the standings
    conclusion(result, width)  a verdict of a few lines, which goes below them

The last two are asked for only once a game has been played.
"""

import importlib
import importlib.util
from dataclasses import replace
from typing import Any

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from tournaments.contests.formats.cash import Scoring
from tournaments.contests.results.parts import Carried, Pairings, Rung, Style
from tournaments.contests.results.standings import BB_PER_100, Result, Standing
from tournaments.views.drawing.figures import (
    compact,
    figure,
    figures_table,
    half_width,
    measure,
    share,
)
from tournaments.views.drawing.names import cut_names
from tournaments.views.standings.pieces import Column, unadjusted

PLUS_MINUS, FAULTS = "±", "faults"

_ENOUGH_HANDS = 200
_STYLE_WIDTH = 38  # of that table's figures


def as_shown(result: Result) -> Result:
    ranked: Result = _from_format(result, "ranked", result)
    rows = [restated(ranked, row) for row in ranked.standings]
    if rows[0] is ranked.standings[0]:
        return ranked
    return replace(ranked, standings=sorted(rows, key=lambda row: -row.value))


def restated(result: Result, row: Standing) -> Standing:
    found: Standing = _from_format(result, "restated", row, row)
    return found


def columns(result: Result) -> list[Column]:
    """The format's own, then the figure and its ±, and then the rest."""
    rows, heading = result.standings, measure(result)
    meaning = "a draw is half a win" * (heading == "score")
    found = [
        *_from_format(result, "columns", unadjusted(result)),
        Column(heading, lambda row: _value(row) if result.games else "", meaning=meaning),
        Column(PLUS_MINUS, lambda row: half_width(row) if result.games else ""),
    ]
    if rows[0].find(Carried) and result.games:
        found.append(Column("chips/game", _chips_per_game, True))
        found.append(Column("bust", lambda row: share(row.part(Carried).bust_rate)))
    if any(row.predicted is not None for row in rows):
        found.append(Column("predicted", lambda row: figure(row.predicted, row, digits=3)))
    if any(row.errors_away is not None for row in rows):
        found.append(Column("SE off", _errors_away, True, "standard errors from the prediction"))
    return [*found, Column(FAULTS, _faults, not any(row.faults for row in rows))]


def panels(result: Result, width: int) -> list[RenderableType]:
    counted = any(row.find(Style) for row in result.standings)
    styles: list[RenderableType] = [Text(), _styles(result, width)] if counted else []
    return [*_once_played(result, "panels", width), *styles]


def conclusion(result: Result, width: int) -> list[RenderableType]:
    alarms = [
        Text(f"{row.bot} disagrees with its prediction.", "bold red")
        for row in result.standings
        if row.disagrees
    ]
    return [*_too_little(result), *_once_played(result, "conclusion", width), *alarms]


def _too_little(result: Result) -> list[Text]:
    if not (result.games and any(row.too_little for row in result.standings)):
        return []
    if not result.complete:
        advice = " so far."
    elif result.standings[0].metric != BB_PER_100:
        advice = ". Ten games would give one."
    elif result.find(Scoring) and result.games == 1 and len(result.bots) > 2:
        advice = ". One game has one order of seats, and that is luck too."
    elif result.find(Scoring) and result.hands < _ENOUGH_HANDS:
        advice = f". {_ENOUGH_HANDS} hands would give one."
    else:
        fixed = any(map(result.standings[0].find, (Rung, Carried)))  # or it would be another game
        or_shorten = "" if fixed else ", or lower --game-hands"
        each = "each" if (it := result.find(Pairings)) and it.seats else "a table"
        advice = f". Twenty games {each} would give one: raise --hands{or_shorten}."
    return [Text(f"?: too little play for an interval{advice}", "yellow")]


def _from_format(result: Result, name: str, default: Any, *more: Any) -> Any:
    module = f"tournaments.views.standings.boards.{result.format}"
    board = importlib.import_module(module) if importlib.util.find_spec(module) else None
    return getattr(board, name)(result, *more) if hasattr(board, name) else default


def _once_played(result: Result, name: str, width: int) -> Any:
    return _from_format(result, name, [], width) if result.games else []


def _value(row: Standing) -> Text:
    return Text(figure(row.value, row), "bold")


def _chips_per_game(row: Standing) -> str:
    return compact(row.part(Carried).chips_per_game.value, signed=True)


def _errors_away(row: Standing) -> Text:
    if row.errors_away is None:
        return Text()
    return Text(f"{row.errors_away:+.1f}", style="bold red" if row.disagrees else "green")


def _faults(row: Standing) -> Text:
    return Text("sat out" if row.sat_out else compact(row.faults), "red" if row.faults else "dim")


def _styles(result: Result, width: int) -> Table:
    table = figures_table("style", "VPIP", "PFR", "aggression", "showdown", style="")
    names = cut_names([row.bot for row in result.standings], width - _STYLE_WIDTH)
    for name, row in zip(names, result.standings, strict=True):
        table.add_row(Text(name), *map(share, row.part(Style)))
    return table
