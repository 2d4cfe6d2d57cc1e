"""The names of a table's seats, and their ranges as grids, as text and for `--json`."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from rich.text import Text

from evaluator.solvers import Stakes
from evaluator.solvers.pushfold.table.ranges import TableRanges
from tournaments.views.answers.solutions import Answer, strategy_facts
from tournaments.views.drawing.grid import range_line, strategy_grid


def positions(players: int, stakes: Stakes) -> list[str]:
    """In order of action, as hand histories name them."""
    if players == 2:
        return ["BTN", "BB"] if stakes.big_blind else ["UTG", "BTN"]
    last = ["BTN", "SB", "BB"] if stakes.big_blind else ["BTN"]
    others = players - len(last)
    late = ["LJ", "HJ", "CO"][3 - min(others - (others > 2), 3) :]
    early = [f"UTG+{place}" if place else "UTG" for place in range(others - len(late))]
    return early + late + last


def prizes_text(prizes: Sequence[float]) -> str:
    return "/".join(f"{prize:,.10g}" for prize in prizes if prize)


def seat_facts(
    ranges: TableRanges, seat: int, names: Sequence[str], figures: Mapping[str, Any]
) -> dict[str, Any]:
    """Each of the `figures` has a number for every seat."""
    spots = ranges.spots(seat)
    return {
        "position": names[seat],
        **{key: np.asarray(by_seat)[seat].item() for key, by_seat in figures.items()},
        "shoves": strategy_facts(ranges.shoves(seat)) if () in spots else None,
        "calls": [
            {"against": [names[it] for it in rivals]} | strategy_facts(ranges.calls(seat, rivals))
            for rivals in spots
            if rivals
        ],
    }


def add_ranges(
    answer: Answer,
    ranges: TableRanges,
    seat: int,
    names: Sequence[str],
    spots: Sequence[tuple[int, ...]],
    most_in_grids: int,
) -> None:
    """A spot is the seats that have moved in. It gets a grid if they are few enough."""
    if not spots:
        answer.say("", f"{names[seat]} has no decision.")
    spaced = False
    for rivals in spots:
        label = f"{names[seat]} calls {' and '.join(names[it] for it in rivals)} with"
        label, chances = label if rivals else f"{names[seat]} shoves", ranges.calls(seat, rivals)
        if len(rivals) <= most_in_grids:
            answer.parts.append(strategy_grid(label, chances))
        else:
            answer.parts += [Text()] * (not spaced) + [range_line(label, chances)]
            spaced = True
