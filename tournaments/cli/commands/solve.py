"""`railbird solve`: the solvers."""

import csv
import functools
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tournaments.cli.app import JSON, SOLVE, app, command, console, print_either, progress, refuse
from tournaments.cli.arguments import argument
from tournaments.contests.options import declared
from tournaments.contests.options.declared import Option

if TYPE_CHECKING:
    from tournaments.views.answers.solutions import Answer

solve = typer.Typer(no_args_is_help=True, epilog="Example: railbird solve pushfold --stack 10")
app.add_typer(solve, name="solve", help="Solve a spot, or a small game.", rich_help_panel=SOLVE)

# The depths of `--growth`, in big blinds or antes.
_DEPTHS = (10, 100, 1_000, 10_000, 100_000)

_PLOT = "shover.png"
_DEPTH = Option("stack", "BB", "The effective stack, before posting.", "10")
_PRIZES = Option("prizes", "AMOUNTS", "Play for these, as 50/30/20, and not for chips.")
_CSV = Option("as_csv", "--csv", "Print the chart as CSV and nothing else.", False)
_THREE_HANDED_STACK = 15
_SOLVING = "A new solution"


def _solver(example: str, *options: Option) -> Callable[[Callable[..., "Answer"]], None]:
    def register(function: Callable[..., "Answer"]) -> None:
        @functools.wraps(function)
        def solved(as_json: bool, **given: Any) -> None:
            from tournaments.cli.solver_input import read_option

            if as_json and given.get("as_csv"):
                refuse("Give --csv or --json, not both.")
            answer = function(**given | {it.name: read_option(it, given) for it in options})
            if given.get("as_csv"):
                writer = csv.DictWriter(sys.stdout, list(answer.rows[0]), lineterminator="\n")
                writer.writeheader()
                writer.writerows(answer.rows)
            else:
                print_either(as_json, answer.facts, answer)

        command(None, f"solve {example}", *options, JSON, within=solve)(solved)

    return register


@_solver(
    "spot --board Ks7d2c9h --oop 22+,A2s+,KT+ --ip 30% --pot 200 --stack 900 --menu 0.5,1/1",
    Option("after", "ACTIONS", "Show the decision after these, as 'check, bet 100, call, 7h'."),
    Option("hole", "CARDS", "Give this hand's chances, and the worth of each action."),
    Option("to", "FILE", "Save the solution."),
    *(
        Option(name, metavar, help, panel=_SOLVING, repeats=name == "lock")
        for name, metavar, help in (
            ("board", "CARDS", "3, 4 or 5 cards."),
            ("oop", "HANDS", "The range of the first to act."),
            ("ip", "HANDS", "The other's range."),
            ("pot", "CHIPS", "In the middle."),
            ("stack", "CHIPS", "What each has behind."),
            ("menu", "SIZES", "Shares of the pot to bet, then / to raise. Default: 0.5/1."),
            *((it, "SIZES", f"The menu for the {it} alone.") for it in ("flop", "turn", "river")),
            ("all_in", "--all-in/--no-all-in", "Whether all in is added to every menu."),
            ("accuracy", "SHARE", "Of the pot, that a best response may gain. Default: 0.3%."),
            ("iterations", "N", "Or else after so many."),
            ("lock", "LINE=RANGE", "These hands take the last action, as 'check, bet 100=QQ+'."),
            ("workers", "N", "Threads that solve. Default: all cores."),
        )
    ),
)
def spot(
    file: Annotated[str | None, argument("FILE", "A solution that was saved.")] = None,
    *,
    after: Any,
    hole: Any,
    to: Any,
    **given: Any,
) -> "Answer":
    """Heads-up play from a flop, turn or river, between two ranges. Amounts are in chips."""
    from evaluator.solvers import open_spot
    from tournaments.cli.solver_input import solved_spot
    from tournaments.views.answers.postflop import spot_answer

    given = {name: it for name, it in given.items() if it is not None}
    if file and given:
        refuse(f"--{min(given).replace('_', '-')} is for a new solution, and not for a saved one.")
    if to and (Path(to).exists() or not Path(to).parent.is_dir()):
        refuse(f"--to must be a new file in a folder that exists, and {to} is not.")
    solution = open_spot(file) if file else solved_spot(given, after, hole)
    if to:
        solution.save(to)
    return spot_answer(solution, after, hole)


@_solver(
    "shover --stack 1000 --blinds 0/0 --ante 1 --folds KK",
    *(declared.STACK, declared.BLINDS, declared.ANTE),
    Option("at", "CHIPS", "Show the caller's range with this many chips."),
    Option("folds", "HAND", "List the stacks at which the caller folds it.", repeats=True),
    Option("growth", "", "Show how the shover's chance falls as stacks grow."),
    Option("calls", "RANGE", "Value a fixed calling range instead."),
    Option("hands", "FILE.csv", "Any list of hands: columns hand, chance, win, tie."),
    Option("plot", "", "Draw the caller's chance and range at every stack."),
    Option("to", "FILE", "The plot: a .png, .svg or .pdf.", in_words=_PLOT),
    _CSV,
)
def shover(
    folds: Any, growth: bool, calls: Any, hands: Any, plot: bool, to: Any, **table: Any
) -> "Answer":
    """The best way to play a freezeout against someone who shoves every hand."""
    from evaluator.solvers import read_hands, solve_shover
    from evaluator.solvers.pushfold.hands import holdem_hands
    from evaluator.solvers.pushfold.shover import MOST_CHIPS, ShoverSolution
    from tournaments.cli.solver_input import read_heads_up
    from tournaments.views.answers.solutions import shover_answer
    from tournaments.views.reports.plots.shover import checked_file, plot_shover

    picture = checked_file(to or _PLOT) if plot or to else None
    chips, small, big, paid, shown = read_heads_up(table)
    listed = read_hands(hands) if hands else holdem_hands()
    for hand in folds or []:
        listed.index(hand)
    fixed = listed.chances_of(calls) if hands and calls is not None else calls

    def solved(chips: int) -> ShoverSolution:
        return solve_shover(chips, small, big, paid, hands=listed, fixed_calls=fixed)

    solution = solved(chips)
    stacks = {chips} | {depth * (big or paid) for depth in _DEPTHS} if growth else set()
    # Stacks of 100,000 large blinds take long to solve, and add nothing that the limit does not.
    deeper = [solved(each) for each in sorted(stacks) if each <= max(chips, MOST_CHIPS // 20)]
    answer = shover_answer(solution, shown, folds or [], deeper)
    if picture:
        answer.facts["plot"] = str(plot_shover(solution, picture))
        answer.say("", f"The plot is in {picture}")
    return answer


@_solver("pushfold --stack 10 --ante 0.125", _DEPTH, declared.ANTE.but(metavar="BB", default="0"))
def pushfold(stack: float, ante: float) -> "Answer":
    """The equilibrium of one heads-up push/fold hand. Amounts are in big blinds."""
    from evaluator.solvers import solve_pushfold
    from tournaments.views.answers.solutions import pushfold_answer

    return pushfold_answer(solve_pushfold(stack, ante))


@_solver(
    "table 1000 1500 800 2000 --blinds 50/100 --prizes 50/30/20",
    *(declared.BLINDS, declared.ANTE, declared.BIG_BLIND_ANTE, _PRIZES),
    Option("seat", "SEAT", "Show this seat alone, as BTN, or 1 for the first to act."),
    Option("shove", "RANGE", "Price this range for --seat, when it is first in."),
    Option("call", "RANGE", "Price this range for --seat, against one shove."),
    Option("against", "SEAT,...", "Use --call only when just these have moved in."),
    Option("deals", "N", "Solve on N deals; more are slower and more precise."),
    Option("seed", "N", "Decides the deals.", "0"),
)
def table(
    stacks: Annotated[list[str], argument("CHIPS", "Stacks in order of action, big blind last.")],
    **given: Any,
) -> "Answer":
    """One push/fold hand for 2 to 10 players, played for chips or for prizes."""
    from evaluator.inputs import read_stacks
    from evaluator.solvers import Stakes, solve_table
    from tournaments.cli.solver_input import read_own_ranges, read_stakes
    from tournaments.views.answers.tables import positions, table_answer

    small, big, ante = read_stakes(given)
    chips = read_stacks(" ".join(stacks), big)
    seat, own = read_own_ranges(given, positions(len(chips), Stakes(small, big, ante)))
    game = {name: given[name] for name in ("big_blind_ante", "prizes", "deals", "seed")}
    with progress("Solving") as watch:
        solution = solve_table(chips, small, big, ante, watch=watch, **game)
        price = solution.price(seat, **own, watch=watch) if own and seat is not None else None
    return table_answer(solution, seat, price)


@_solver(
    "freezeout --stack 4000 --blinds 300/600 --at 1800",
    declared.STACK.but(default=None, in_words=f"200, or {_THREE_HANDED_STACK} for three"),
    *(declared.BLINDS, declared.ANTE),
    Option("players", "N", "2, or 3 with --prizes.", "2"),
    _PRIZES.but(help="For three players, as 50/30/20."),
    Option("at", "CHIPS", "The hand to show: the first to act's chips, or all three as 9/16/20."),
    Option("most_stacks", "N", "Heads-up, solve up to N stacks and interpolate if there are more."),
    _CSV.but(help="For three players, print every state as CSV."),
)
def freezeout(players: int, most_stacks: int | None, **table: Any) -> "Answer":
    """The equilibrium of a whole freezeout of two or three players, who shove or fold."""
    from evaluator.inputs import parse_count
    from evaluator.solvers import solve_freezeout
    from tournaments.cli.solver_input import read_heads_up
    from tournaments.views.answers.solutions import freezeout_answer

    if table["stack"] is None:
        table["stack"] = _THREE_HANDED_STACK if players == 3 else declared.STACK.default
    if parse_count(players, "--players", low=2, high=3) == 3:
        if most_stacks is not None:
            refuse("--most-stacks is for two players. Three are solved at every state.")
        return _three_handed(table)
    if table["prizes"] is not None:
        refuse("--prizes needs --players 3. Heads-up, prizes do not change the play.")
    if table["as_csv"]:
        refuse("--csv needs --players 3.")
    *game, shown = read_heads_up(table)
    with console(stderr=True).status("Solving"):
        return freezeout_answer(solve_freezeout(*game, most_stacks=most_stacks), shown)


def _three_handed(given: dict[str, Any]) -> "Answer":
    from evaluator.inputs import parse_chips, read_stacks
    from evaluator.solvers import solve_three_handed
    from evaluator.solvers.pushfold.three_handed.solution import checked_state, chip_unit
    from tournaments.cli.solver_input import read_stakes
    from tournaments.views.answers.tables import three_handed_answer

    if given["prizes"] is None:
        refuse("--players 3 needs --prizes, such as 50/30/20, or 100 for the winner.")
    prizes, stakes = given["prizes"], read_stakes(given)
    stack = parse_chips(given["stack"], "--stack", stakes[1], low=1)
    at = [stack] * 3 if given["at"] is None else read_stacks(given["at"], stakes[1], "--at")
    checked_state(at, stack, chip_unit(stack, *stakes), "--at")  # before minutes of solving
    with progress("Solving") as watch:
        solution = solve_three_handed(stack, *stakes, prizes=prizes, watch=watch)
    return three_handed_answer(solution, at)


@_solver(
    "shortstack --raise-call 22+,A8o+,A2s+,KT+ --raise-fold QJs-54s",
    _DEPTH.but(default="20"),
    Option("raise_to", "BB", "The cutoff's raise.", "3"),
    Option("dead", "BB", "The blinds and any antes.", "1.5"),
    Option("raise_call", "RANGE", "The cutoff raises these, and calls a shove."),
    Option("raise_fold", "RANGE", "The cutoff raises these, and folds to one."),
    Option("shove", "RANGE", "The button shoves these over a raise."),
    Option("simplified", "", "Choose best responses ignoring card removal."),
)
def shortstack(shove: Any, simplified: bool, **game: Any) -> "Answer":
    """The cutoff raises, the button may shove: the equilibrium, or the best response to ranges."""
    from evaluator.solvers import Raiser, Shortstack, solve_shortstack
    from tournaments.views.answers.shortstack import equilibrium_answer, response_answer

    ranges = {name: game.pop(name) for name in ("raise_fold", "raise_call")}
    plans = {name: hands for name, hands in ranges.items() if hands is not None}
    if plans or shove is not None:
        raiser = Raiser.of(**plans) if plans else None
        return response_answer(Shortstack(**game), raiser, shove, card_removal=not simplified)
    if simplified:
        refuse("--simplified needs a range: give --raise-call, --raise-fold or --shove.")
    return equilibrium_answer(solve_shortstack(**game))


@_solver(
    "icm 5000 3000 2000 --prizes 50/30/20",
    Option("trials", "N", "Sample N finishes, as is done above 20 players."),
    Option("seed", "N", "Decides a sample.", "0"),
)
def icm(
    stacks: Annotated[list[str], argument("CHIPS", "Each player's stack.")],
    prizes: Annotated[str, typer.Option(metavar="AMOUNTS", help="To be won, as 500/300/200.")],
    **sampling: Any,
) -> "Answer":
    """What each stack is worth in prizes, by the independent chip model."""
    from evaluator.solvers import solve_icm
    from tournaments.views.answers.solutions import icm_answer

    return icm_answer(solve_icm(" ".join(stacks), prizes, **sampling))
