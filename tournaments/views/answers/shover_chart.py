"""Alice's chart: her calls and her win chance at every stack, a row for each change of range."""

from typing import Any

from evaluator.solvers.pushfold.hands import holdem_hands
from evaluator.solvers.pushfold.shover import ShoverSolution
from tournaments.views.answers.solutions import Answer
from tournaments.views.drawing.grid import range_text

_MOST_ROWS = 500


def add_chart(answer: Answer, solution: ShoverSolution) -> None:
    """Where both seats post the same, one table on the screen serves both."""
    alike = solution.stakes.check_is_free
    on_button = _rows(solution, True)
    chart = {"on_button": on_button, "off_button": on_button if alike else _rows(solution, False)}
    answer.facts["chart"] = chart
    answer.rows = [{"seat": seat} | row for seat, rows in chart.items() for row in rows]
    for seat, rows in list(chart.items())[: 1 if alike else 2]:
        where = "" if alike else " " + seat.replace("_", " the ")
        answer.say("", f"Her chart{where}: a row wherever the range changes", style="bold")
        answer.tabulate(
            ["Her chips", "She wins, %", "Calls", "Range"],
            [_cells(row) for row in rows[:_MOST_ROWS]],
            text_last=True,
        )
        if len(rows) > _MOST_ROWS:
            answer.say(f"and {len(rows) - _MOST_ROWS:,} more rows (see --csv)")


def _rows(solution: ShoverSolution, on_button: bool) -> list[dict[str, Any]]:
    hands, rows = solution.hands, []
    for first, last in solution.chart(on_button):
        calls = solution.calls(first, on_button) * 1.0
        asked = min(first, solution.total_chips - first) > solution.stakes.posted(on_button)
        if asked and solution.fixed_calls is not None:
            calls = solution.fixed_calls
        if hands is holdem_hands():
            text = range_text(calls)
        else:
            text = ",".join(name for name, it in zip(hands.names, calls, strict=True) if it)
        rows.append(
            {
                "first_stack": first,
                "last_stack": last,
                "first_wins": solution.value(first, on_button),
                "last_wins": solution.value(last, on_button),
                "share": round(float(hands.dealt @ calls), 12),
                "range": text or "none",
            }
        )
    return rows


def _cells(row: dict[str, Any]) -> list[str]:
    stacks, wins = f"{row['first_stack']:,}", f"{100 * row['first_wins']:.2f}"
    if row["last_stack"] > row["first_stack"]:
        stacks, wins = f"{stacks}–{row['last_stack']:,}", f"{wins}–{100 * row['last_wins']:.2f}"
    return [stacks, wins, f"{row['share']:.1%}", row["range"].replace(",", ", ")]
