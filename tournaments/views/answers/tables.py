"""The answers of `solve table` and `solve freezeout --players 3`: each seat's ranges and worth."""

import dataclasses
import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from rich.text import Text

from evaluator.arrays import Floats
from evaluator.solvers import Stakes, share
from evaluator.solvers.pushfold.table.solution import RangePrice, TableRanges, TableSolution
from evaluator.solvers.pushfold.three_handed.solution import ThreeHandedSolution
from tournaments.views.answers.solutions import Answer, small_gap, stakes_facts, strategy_facts
from tournaments.views.drawing.grid import range_line, strategy_grid

# At a larger table, calling ranges have grids only for the seat that is asked for.
_MOST_WITH_ALL_GRIDS = 4

# A call against several all-ins is shown if the seat meets it in this share of hands.
_OFTEN = 0.001

_WORST_SHOWN = 5
_SHADES = ("dim",) * 2 + ("",) * 2 + ("yellow",) * 3 + ("bold red",) * 3


def positions(players: int, stakes: Stakes) -> list[str]:
    """In order of action, as hand histories name them."""
    if players == 2:
        return ["BTN", "BB"] if stakes.big_blind else ["UTG", "BTN"]
    last = ["BTN", "SB", "BB"] if stakes.big_blind else ["BTN"]
    others = players - len(last)
    late = ["LJ", "HJ", "CO"][3 - min(others - (others > 2), 3) :]
    early = [f"UTG+{place}" if place else "UTG" for place in range(others - len(late))]
    return early + late + last


def _prizes_text(prizes: Sequence[float]) -> str:
    return "/".join(f"{prize:,.10g}" for prize in prizes if prize)


def _seat_facts(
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


def _add_ranges(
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
            answer.show(strategy_grid(label, chances))
        else:
            answer.parts += [Text()] * (not spaced) + [range_line(label, chances)]
            spaced = True


def table_answer(solution: TableSolution, shown: int | None, price: RangePrice | None) -> Answer:
    """With a seat to be `shown`, only its ranges are printed. `price` is of that seat's own."""
    players = len(solution.stacks)
    names = positions(players, solution.stakes)
    answer = Answer(_facts(solution, names))
    prizes = "for chips" if solution.prizes is None else f"prizes {_prizes_text(solution.prizes)}"
    answer.head(f"Push/fold at a table of {players}: {solution.stakes}, {prizes}")
    digits = max(0, 5 - math.floor(math.log10(solution.pool)))
    _add_values(answer, solution, names, digits)
    _add_exploitability(answer, solution)
    if price is not None and shown is not None:
        answer.facts["price"] = {"position": names[shown]} | dataclasses.asdict(price)
        margin = f" ± {2 * price.error:,.{digits + 1}f}" if solution.deals else ""
        answer.head(f"Your range is worth {price.value:,.{digits}f} to {names[shown]}.")
        answer.say(f"That is {price.cost:z,.{digits + 1}f}{margin} less than the solver's range.")
    all_grids = shown is not None or players <= _MOST_WITH_ALL_GRIDS
    for seat in range(players) if shown is None else [shown]:
        spots = [
            rivals
            for rivals in solution.spots(seat)
            if len(rivals) < 2 or (all_grids and solution.reached(seat, rivals) >= _OFTEN)
        ]
        _add_ranges(answer, solution, seat, names, spots, most_in_grids=int(all_grids))
    if not all_grids:
        answer.say("", "--seat shows one seat's calls as grids, and against several all-ins.")
    return answer


def _facts(solution: TableSolution, names: list[str]) -> dict[str, object]:
    figures = {"stack": solution.stacks, "icm": solution.icm, "value": solution.values}
    figures |= {"error": solution.errors, "gain": solution.gains}
    players = [_seat_facts(solution, seat, names, figures) for seat in range(len(names))]
    for seat, player in enumerate(players):
        for call, rivals in zip(player["calls"], filter(None, solution.spots(seat)), strict=True):
            call["reached"] = solution.reached(seat, rivals)
    return {
        **stakes_facts(solution.stakes),
        "big_blind_ante": solution.stakes.big_blind_ante,
        "prizes": solution.prizes and [prize for prize in solution.prizes if prize],
        "pool": solution.pool,
        "deals": solution.deals,
        "seed": solution.seed,
        "exploitability": solution.exploitability,
        "exploitability_low": float(solution.gains_low.max()),
        "players": players,
    }


def _add_values(answer: Answer, solution: TableSolution, names: list[str], digits: int) -> None:
    seats = range(len(names))
    columns = {
        "Seat": names,
        "Stack": [f"{chips:,}" for chips in solution.stacks],
        "ICM before": [f"{it:,.{digits}f}" for it in solution.icm],
        "Value": [f"{it:,.{digits}f}" for it in solution.values],
        "±": [f"{2 * it:,.{digits}f}" for it in solution.errors],
        "Change": [f"{it:+z,.{digits}f}" for it in solution.values - solution.icm],
        "Shoves": [
            f"{share(solution.shoves(it)):.1%}" if () in solution.spots(it) else "" for it in seats
        ],
    }
    if solution.prizes is None:
        del columns["ICM before"]
    if not solution.deals:
        del columns["±"]
    answer.tabulate(list(columns), zip(*columns.values(), strict=True))


def _add_exploitability(answer: Answer, solution: TableSolution) -> None:
    gap, whole = solution.exploitability, "chips" if solution.prizes is None else "pool"
    if not solution.deals:
        answer.say("", f"Exploitability: {small_gap(gap)}, counted over all deals.")
        return
    answer.say(
        "",
        f"Exploitability: {small_gap(gap)}, or {gap / solution.pool:.4%} of the {whole}.",
        f"That is the most that one seat's best response gains on {solution.deals // 2:,} fresh "
        "deals. Noise pushes it up: scored on deals that it has not seen, the response gains "
        f"{solution.gains_low.max() / solution.pool:.4%}. Each ± is two standard errors.",
    )


def three_handed_answer(solution: ThreeHandedSolution, at: Sequence[int]) -> Answer:
    """`at` is the stacks, in order of action, of the hand whose ranges are shown."""
    stakes, names = solution.stakes, positions(3, solution.stakes)
    state, ranges = solution.state(at), solution.ranges(at)
    errors = abs(solution.icm - solution.values)
    answer = Answer(
        {
            "stack": solution.stack,
            **stakes_facts(stakes),
            "prizes": [prize for prize in solution.prizes if prize],
            "unit": solution.unit,
            "exploitability": solution.exploitability,
            "icm_error": {"mean": float(errors.mean()), "largest": float(errors.max())},
        }
    )
    figures = {"stack": at, "icm": solution.icm[state], "value": solution.values[state]}
    answer.facts["players"] = [_seat_facts(ranges, seat, names, figures) for seat in range(3)]
    columns = solution.states.tolist(), solution.values.tolist(), solution.icm.tolist()
    states = sorted(zip(*columns, strict=True))
    answer.facts["states"] = [{"stacks": s, "values": v, "icm": icm} for s, v, icm in states]
    keys = [f"{name.lower()}_{kind}" for kind in ("stack", "value", "icm") for name in names]
    answer.rows = [dict(zip(keys, s + v + icm, strict=True)) for s, v, icm in states]

    game = f"{solution.stack:,} chips each, {stakes}, prizes {_prizes_text(solution.prizes)}"
    answer.head(f"Three-handed push/fold: {game}")
    units = f", with chips moving in units of {solution.unit:,}" if solution.unit > 1 else ""
    gap, mean, most = small_gap(solution.exploitability), errors.mean(), errors.max()
    answer.say(
        f"Solved at all {len(states):,} states{units}.",
        f"Exploitability: {gap}, for one player from the worst state.",
        f"ICM is off by {mean:,.4f} on average, and {most:,.4f} at most.",
    )
    rows = [[names[it], f"{at[it]:,}", *_figures(solution, state, it)] for it in range(3)]
    answer.tabulate(["Seat", "Stack", "Value", "ICM", "ICM less value"], rows)
    _add_worst(answer, solution, errors, names)
    _add_map(answer, solution, errors.max(axis=1), names)
    answer.head(f"The hand with stacks {'/'.join(f'{it:,}' for it in at)}")
    for seat in range(3):
        _add_ranges(answer, ranges, seat, names, ranges.spots(seat), most_in_grids=1)
    return answer


def _figures(solution: ThreeHandedSolution, state: int, seat: int) -> list[str]:
    value, icm = solution.values[state, seat], solution.icm[state, seat]
    return [f"{value:,.4f}", f"{icm:,.4f}", f"{icm - value:+z,.4f}"]


def _add_worst(
    answer: Answer, solution: ThreeHandedSolution, errors: Floats, names: list[str]
) -> None:
    answer.head("Where ICM is furthest off")
    rows = []
    for state in np.argsort(-errors.max(axis=1), kind="stable")[:_WORST_SHOWN]:
        seat, stacks = int(errors[state].argmax()), solution.states[state]
        stacks_text = "/".join(f"{it:,}" for it in stacks)
        rows.append([stacks_text, names[seat], *_figures(solution, state, seat)])
    answer.tabulate(["/".join(names), "Seat", "Value", "ICM", "ICM less value"], rows)


def _add_map(
    answer: Answer, solution: ThreeHandedSolution, errors: Floats, names: list[str]
) -> None:
    """A character for each state, so that the largest game still fits 80 columns."""
    step = errors.max() / len(_SHADES) or 1.0
    units = f" in units of {solution.unit:,}" if solution.unit > 1 else ""
    answer.head("ICM's largest error at each state")
    answer.say(
        f"A digit counts steps of {step:,.3g}. Rows are {names[0]}'s chips and columns "
        f"{names[1]}'s{units}; {names[2]} has the rest. --csv lists the figures.",
        "",
    )
    side = 3 * solution.stack // solution.unit - 2
    ruler = "".join(f"{it:<5}" for it in range(5, side + 1, 5))
    answer.say(f"   1   {ruler.rstrip()}", style="dim")
    lines = [Text(f"{chips:>2} ") for chips in range(1, side + 1)]
    for state in np.lexsort(solution.states.T[::-1]):
        digit = min(int(errors[state] / step), len(_SHADES) - 1)
        lines[solution.states[state, 0] // solution.unit - 1].append(str(digit), _SHADES[digit])
    answer.parts += lines
