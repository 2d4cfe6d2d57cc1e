"""The answer of `solve table`."""

import dataclasses
import math

from evaluator.solvers import share
from evaluator.solvers.pushfold.table.solution import RangePrice, TableSolution
from tournaments.views.answers.solutions import Answer, small_gap, stakes_facts
from tournaments.views.answers.table_ranges import add_ranges, positions, prizes_text, seat_facts

# At a larger table, calling ranges have grids only for the seat that is asked for.
_MOST_WITH_ALL_GRIDS = 4

# A call against several all-ins is shown if the seat meets it in this share of hands.
_OFTEN = 0.001


def table_answer(solution: TableSolution, shown: int | None, price: RangePrice | None) -> Answer:
    """With a seat to be `shown`, only its ranges are printed. `price` is of that seat's own."""
    players = len(solution.stacks)
    names = positions(players, solution.stakes)
    answer = Answer(_facts(solution, names))
    prizes = "for chips" if solution.prizes is None else f"prizes {prizes_text(solution.prizes)}"
    answer.say(f"Push/fold at a table of {players}: {solution.stakes}, {prizes}", style="bold")
    digits = max(0, 5 - math.floor(math.log10(solution.pool)))
    _add_values(answer, solution, names, digits)
    _add_exploitability(answer, solution)
    if price is not None and shown is not None:
        answer.facts["price"] = {"position": names[shown]} | dataclasses.asdict(price)
        margin = f" ± {2 * price.error:,.{digits + 1}f}" if solution.deals else ""
        answer.say(
            "", f"Your range is worth {price.value:,.{digits}f} to {names[shown]}.", style="bold"
        )
        answer.say(f"That is {price.cost:z,.{digits + 1}f}{margin} less than the solver's range.")
    all_grids = shown is not None or players <= _MOST_WITH_ALL_GRIDS
    for seat in range(players) if shown is None else [shown]:
        spots = [
            rivals
            for rivals in solution.spots(seat)
            if len(rivals) < 2 or (all_grids and solution.reached(seat, rivals) >= _OFTEN)
        ]
        add_ranges(answer, solution, seat, names, spots, most_in_grids=int(all_grids))
    if not all_grids:
        answer.say("", "--seat shows one seat's calls as grids, and against several all-ins.")
    return answer


def _facts(solution: TableSolution, names: list[str]) -> dict[str, object]:
    figures = {"stack": solution.stacks, "icm": solution.icm, "value": solution.values}
    figures |= {"error": solution.errors, "gain": solution.gains}
    players = [seat_facts(solution, seat, names, figures) for seat in range(len(names))]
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
