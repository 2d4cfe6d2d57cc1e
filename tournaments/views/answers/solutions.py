"""The solvers' answers, each as something to print and as an object for `--json`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from evaluator import solvers
from evaluator.arrays import Floats
from evaluator.cards import CLASS_NAMES
from evaluator.solvers.icm import IcmSolution
from evaluator.solvers.pushfold.freezeout import FreezeoutSolution
from evaluator.solvers.pushfold.hands import holdem_hands
from evaluator.solvers.pushfold.one_hand import PushFoldSolution
from evaluator.solvers.pushfold.shover import ShoverSolution
from tournaments.views.drawing.grid import range_text, strategy_grid

_LADDER_ROWS = 11
_MOST_RUNS = 40
_MOST_ROWS = 500


@dataclass
class Answer:
    """`facts` is the JSON object, `parts` are printed in order, and `rows` are for `--csv`."""

    facts: dict[str, Any] = field(default_factory=dict)
    parts: list[RenderableType] = field(default_factory=list)
    rows: list[dict[str, Any]] = field(default_factory=list)

    def say(self, *lines: str, style: str = "") -> None:
        self.parts += [Text(line, style) for line in lines]

    def head(self, title: str) -> None:
        """After an empty line, unless it is the first."""
        self.show(*[Text()] * bool(self.parts), Text(title, "bold"))

    def show(self, *parts: RenderableType) -> None:
        self.parts += parts

    def tabulate(
        self, headings: Sequence[str], rows: Iterable[Sequence[str]], text_last: bool = False
    ) -> None:
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for heading in headings:
            table.add_column(heading, justify="right", overflow="fold", no_wrap=text_last)
        if text_last:
            table.columns[-1].justify, table.columns[-1].no_wrap = "left", False
        for row in rows:
            table.add_row(*row)
        self.parts += [Text(), table]

    def add_strategy(self, key: str, label: str, chances: Floats) -> None:
        """As a grid, and under this key of the JSON."""
        self.facts[key] = strategy_facts(chances)
        self.parts.append(strategy_grid(label, chances))

    def __rich__(self) -> Group:
        return Group(*self.parts)


def strategy_facts(chances: Floats) -> dict[str, Any]:
    played = {name: float(c) for name, c in zip(CLASS_NAMES, chances, strict=True) if c}
    return {"range": range_text(chances), "share": solvers.share(chances), "chances": played}


def stakes_facts(stakes: solvers.Stakes) -> dict[str, Any]:
    return {"blinds": [stakes.small_blind, stakes.big_blind], "ante": stakes.ante}


def small_gap(gap: float) -> str:
    """An exploitability, without the digits that are only rounding."""
    return "under 1e-10" if gap < 1e-10 else f"{gap:.1e}" if gap < 1e-4 else f"{gap:.6f}"


def shover_answer(
    solution: ShoverSolution, at: int, folds: Sequence[str], growth: Sequence[ShoverSolution]
) -> Answer:
    """The value, the calls at one stack, where some hands fold, and the value at other depths."""
    stakes, hands = solution.stakes, solution.hands
    limit = 1 - hands.best_decisive_chance
    answer = Answer({"stack": solution.stack, **stakes_facts(stakes), "at": at})
    answer.facts |= {"caller_wins": solution.caller_wins, "shover_wins": solution.shover_wins}
    answer.facts |= {"delta": limit, "calls": {}, "folds": {hand: {} for hand in folds}}
    policy = "The best caller" if solution.fixed_calls is None else "This caller"
    answer.head(f"Against an always-shover: {solution.stack:,} chips each, {stakes}")
    answer.say(
        f"{policy} wins {solution.caller_wins:.6%}, and the shover {solution.shover_wins:.6%}.",
        f"However deep the stacks, the shover wins at least delta = {limit:.4%}.",
    )
    seats = {"on_button": " on the button", "off_button": " off the button"}
    for key, seat in seats.items():
        on_button = key == "on_button"
        calls = solution.calls(at, on_button)
        called = [name for name, call in zip(hands.names, calls, strict=True) if call]
        answer.facts["calls"][key] = called
        for hand in folds:
            answer.facts["folds"][hand][key] = solution.folding_stacks(hand, on_button)
        if stakes.check_is_free and not on_button:
            continue
        seat = "" if stakes.check_is_free else seat
        label = f"With {at:,} chips{seat} she calls"
        if min(at, solution.total_chips - at) <= stakes.posted(on_button):
            answer.say("", f"With {at:,} chips{seat} she has no decision: someone is all in.")
        elif hands is holdem_hands():
            weights = solution.fixed_calls
            answer.show(strategy_grid(label, calls if weights is None else weights))
        else:
            answer.say("", f"{label} {hands.dealt @ calls:.1%}: {', '.join(called) or 'nothing'}")
        for hand in folds:
            name = hands.names[hands.index(hand)]
            runs = answer.facts["folds"][hand][key]
            where = f" at {_runs(runs)}" if runs else ""
            answer.say(f"She {'folds' if runs else 'never folds'} {name}{seat}{where}.")
    if growth:
        answer.facts["growth"] = [{"stack": s.stack, "shover_wins": s.shover_wins} for s in growth]
        rows = [(f"{s.stack:,}", s.shover_wins) for s in growth]
        if solution.fixed_calls is None:
            rows.append(("limit", limit))
        cells = [(stack, f"{1 - wins:.8%}", f"{wins:.8%}") for stack, wins in rows]
        answer.tabulate(["Chips each", "Caller wins", "Shover wins"], cells)
    _add_chart(answer, solution)
    return answer


def pushfold_answer(solution: PushFoldSolution) -> Answer:
    answer = Answer({key: it for key, it in vars(solution).items() if np.isscalar(it)})
    ante = f", ante {solution.ante:g}" if solution.ante else ""
    answer.head(f"Heads-up push/fold: {solution.stack:,g} big blinds deep{ante}")
    answer.say(
        f"The small blind's value is {round(solution.value, 6) + 0:+.6f} bb a hand.",
        f"Exploitability: {small_gap(solution.exploitability)} bb.",
    )
    answer.add_strategy("shoves", "The small blind shoves", solution.shoves)
    answer.add_strategy("calls", "The big blind calls", solution.calls)
    return answer


def freezeout_answer(solution: FreezeoutSolution, at: int) -> Answer:
    """`at` is the stack of the first to act, in the hand whose grids are shown."""
    stakes, total, gap = solution.stakes, solution.total_chips, solution.exploitability
    first = stakes.acts_first(True)
    value, solved = solution.value(solution.stack, first), len(solution.solved_stacks)
    opener, other = ("small blind", "big blind") if first else ("first player", "button")
    answer = Answer({"stack": solution.stack, **stakes_facts(stakes), "at": at})
    answer.facts |= {"value": value, "exploitability": gap, "exact": solution.exact}
    answer.facts["solved_stacks"] = solved
    answer.head(f"Push/fold freezeout: {solution.stack:,} chips each, {stakes}")
    answer.say(f"Whoever starts as the {opener} wins {value:.4%}.")
    if solution.exact:
        answer.say(f"Solved at every stack that play can reach ({solved:,}).")
    else:
        answer.say(
            f"Approximate: solved at {solved:,} of the {total // solution.unit - 1:,} stacks that "
            "play can reach, with win chances interpolated between them."
        )
    answer.say(
        "Exploitability: not measured, as there are too many stacks."
        if gap is None
        else f"Exploitability: {small_gap(gap)} in win chance."
    )
    picks = np.unique(np.linspace(0, solved - 1, _LADDER_ROWS).round().astype(int))
    rows = [
        (
            f"{stack:,}",
            f"{solution.value(stack, first):.4%}",
            f"{solvers.share(solution.shoves(stack, first)):.1%}",
            f"{solvers.share(solution.calls(total - stack, not first)):.1%}",
        )
        for stack in solution.solved_stacks[picks].tolist()
    ]
    answer.tabulate([f"Chips of the {opener}", "Wins", "Shoves", f"The {other} calls"], rows)
    shoves, rest = solution.shoves(at, first), total - at
    calls = solution.calls(rest, not first)
    answer.add_strategy("shoves", f"With {at:,} chips the {opener} shoves", shoves)
    answer.add_strategy("calls", f"With {rest:,} chips the {other} calls", calls)
    if stakes.check_is_free:
        reshoves, traps = solution.shoves(rest, not first), solution.calls(at, first) - shoves
        answer.add_strategy("shoves_after_check", f"After a check the {other} shoves", reshoves)
        answer.add_strategy("check_calls", f"The {opener} checks and calls", traps)
    return answer


def icm_answer(solution: IcmSolution) -> Answer:
    stacks, equities, low, high = solution.stacks, solution.equities, solution.low, solution.high
    keys, figures = ("stack", "equity", "low", "high"), np.transpose([stacks, equities, low, high])
    players = [dict(zip(keys, row, strict=True)) for row in figures.tolist()]
    answer = Answer({"players": players, "prizes": solution.prizes.tolist()})
    answer.facts |= {"exact": solution.exact, "trials": solution.trials, "seed": solution.seed}
    method = f"sampled from {solution.trials:,} finishes with seed {solution.seed}"
    answer.head(f"ICM, {'exact' if solution.exact else method}")
    columns = {
        "Player": [str(place + 1) for place in range(len(stacks))],
        "Stack": [f"{it:,.15g}" for it in stacks],
        "Of chips": [f"{it:.2%}" for it in stacks / stacks.sum()],
        "Equity": [f"{it:,.4f}" for it in equities],
        "Of prizes": [f"{it:.2%}" for it in equities / (solution.prizes.sum() or 1)],
    }
    if not solution.exact:
        columns["95% interval"] = [f"{a:,.4f} to {b:,.4f}" for a, b in zip(low, high, strict=True)]
    answer.tabulate(list(columns), zip(*columns.values(), strict=True))
    return answer


def _runs(runs: Sequence[tuple[int, int]]) -> str:
    shown = [f"{low:,}" if low == high else f"{low:,} to {high:,}" for low, high in runs]
    if len(shown) > _MOST_RUNS:
        shown[_MOST_RUNS:] = [f"and {len(shown) - _MOST_RUNS:,} more runs (see --json)"]
    return f"the stacks {'; '.join(shown)}"


def _add_chart(answer: Answer, solution: ShoverSolution) -> None:
    """A row for each change of range. Where both seats post the same, one table serves both."""
    alike = solution.stakes.check_is_free
    on_button = _chart_rows(solution, True)
    chart = {
        "on_button": on_button,
        "off_button": on_button if alike else _chart_rows(solution, False),
    }
    answer.facts["chart"] = chart
    answer.rows = [{"seat": seat} | row for seat, rows in chart.items() for row in rows]
    for seat, rows in list(chart.items())[: 1 if alike else 2]:
        where = "" if alike else " " + seat.replace("_", " the ")
        answer.head(f"Her chart{where}: a row wherever the range changes")
        cells = map(_chart_cells, rows[:_MOST_ROWS])
        answer.tabulate(["Her chips", "She wins, %", "Calls", "Range"], cells, text_last=True)
        if len(rows) > _MOST_ROWS:
            answer.say(f"and {len(rows) - _MOST_ROWS:,} more rows (see --csv)")


def _chart_rows(solution: ShoverSolution, on_button: bool) -> list[dict[str, Any]]:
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


def _chart_cells(row: dict[str, Any]) -> list[str]:
    stacks, wins = f"{row['first_stack']:,}", f"{100 * row['first_wins']:.2f}"
    if row["last_stack"] > row["first_stack"]:
        stacks, wins = f"{stacks}–{row['last_stack']:,}", f"{wins}–{100 * row['last_wins']:.2f}"
    return [stacks, wins, f"{row['share']:.1%}", row["range"].replace(",", ", ")]
