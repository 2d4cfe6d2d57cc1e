"""The answer of `solve freezeout --players 3`."""

from collections.abc import Sequence

import numpy as np
from rich.text import Text

from evaluator.arrays import Floats
from evaluator.solvers.pushfold.three_handed.solution import ThreeHandedSolution
from tournaments.views.answers.solutions import Answer, small_gap, stakes_facts
from tournaments.views.answers.table_ranges import add_ranges, positions, prizes_text, seat_facts

_WORST_SHOWN = 5
_SHADES = ("dim",) * 2 + ("",) * 2 + ("yellow",) * 3 + ("bold red",) * 3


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
    answer.facts["players"] = [seat_facts(ranges, seat, names, figures) for seat in range(3)]
    columns = solution.states.tolist(), solution.values.tolist(), solution.icm.tolist()
    states = sorted(zip(*columns, strict=True))
    answer.facts["states"] = [{"stacks": s, "values": v, "icm": icm} for s, v, icm in states]
    keys = [f"{name.lower()}_{kind}" for kind in ("stack", "value", "icm") for name in names]
    answer.rows = [dict(zip(keys, s + v + icm, strict=True)) for s, v, icm in states]

    game = f"{solution.stack:,} chips each, {stakes}, prizes {prizes_text(solution.prizes)}"
    answer.say(f"Three-handed push/fold: {game}", style="bold")
    units = f", with chips moving in units of {solution.unit:,}" if solution.unit > 1 else ""
    gap, mean, most = small_gap(solution.exploitability), errors.mean(), errors.max()
    answer.say(
        f"Solved at all {len(states):,} states{units}.",
        f"Exploitability: {gap}, for one player from the worst state.",
        f"ICM is off by {mean:,.4f} on average, and {most:,.4f} at most.",
    )
    answer.tabulate(
        ["Seat", "Stack", "Value", "ICM", "ICM less value"],
        [
            [name, f"{at[seat]:,}", *_figures(solution, state, seat)]
            for seat, name in enumerate(names)
        ],
    )
    _add_worst(answer, solution, errors, names)
    _add_map(answer, solution, errors.max(axis=1), names)
    answer.say("", f"The hand with stacks {'/'.join(f'{it:,}' for it in at)}", style="bold")
    for seat in range(3):
        add_ranges(answer, ranges, seat, names, ranges.spots(seat), most_in_grids=1)
    return answer


def _figures(solution: ThreeHandedSolution, state: int, seat: int) -> list[str]:
    value, icm = solution.values[state, seat], solution.icm[state, seat]
    return [f"{value:,.4f}", f"{icm:,.4f}", f"{icm - value:+z,.4f}"]


def _add_worst(
    answer: Answer, solution: ThreeHandedSolution, errors: Floats, names: list[str]
) -> None:
    answer.say("", "Where ICM is furthest off", style="bold")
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
    answer.say("", "ICM's largest error at each state", style="bold")
    answer.say(
        f"A digit counts steps of {step:,.3g}. Rows are {names[0]}'s chips and columns "
        f"{names[1]}'s{units}; {names[2]} has the rest. --csv lists the figures.",
        "",
    )
    side = 3 * solution.stack // solution.unit - 2
    answer.say(
        "   1   " + "".join(f"{it:<5}" for it in range(5, side + 1, 5)).rstrip(), style="dim"
    )
    lines = [Text(f"{chips:>2} ") for chips in range(1, side + 1)]
    for state in np.lexsort(solution.states.T[::-1]):
        digit = min(int(errors[state] / step), len(_SHADES) - 1)
        lines[solution.states[state, 0] // solution.unit - 1].append(str(digit), _SHADES[digit])
    answer.parts += lines
