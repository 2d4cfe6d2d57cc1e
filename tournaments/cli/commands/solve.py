"""`railbird solve`: the exact solvers."""

import functools
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tournaments.cli.app import SOLVE, app, console, print_either
from tournaments.cli.arguments import argument
from tournaments.cli.flags import JSON, command
from tournaments.options import declared
from tournaments.options.declared import Option

if TYPE_CHECKING:
    from evaluator.solvers.stakes import Floats
    from tournaments.views.solutions import Answer

solve = typer.Typer(no_args_is_help=True, epilog="Example: railbird solve pushfold --stack 10")
app.add_typer(solve, name="solve", help="Solve a small game exactly.", rich_help_panel=SOLVE)

# The depths of `--growth`, in big blinds or antes.
_DEPTHS = (10, 100, 1_000, 10_000, 100_000)
_GROUPED = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?")

_PLOT = "shover.png"
_TABLE = declared.STACK, declared.BLINDS, declared.ANTE
_DEPTH = Option("stack", "BB", "The effective stack, before posting.", "10")


def _solver(example: str, *options: Option) -> Callable[[Callable[..., "Answer"]], None]:
    def register(function: Callable[..., "Answer"]) -> None:
        @functools.wraps(function)
        def solved(as_json: bool, **given: Any) -> None:
            answer = function(**given)
            print_either(as_json, answer.facts, answer)

        command(None, f"solve {example}", *options, JSON, within=solve)(solved)

    return register


@_solver(
    "shover --stack 1000 --blinds 0/0 --ante 1 --folds KK",
    *_TABLE,
    Option("at", "CHIPS", "Show the caller's range with this many chips."),
    Option("folds", "HAND", "List the stacks at which the caller folds it.", repeats=True),
    Option("growth", "", "Show how the shover's chance falls as stacks grow."),
    Option("calls", "RANGE", "Value a fixed calling range instead."),
    Option("hands", "FILE.csv", "Any list of hands: columns hand, chance, win, tie."),
    Option("plot", "", "Draw the caller's chance and range at every stack."),
    Option("to", "FILE", "The plot: a .png, .svg or .pdf.", in_words=_PLOT),
)
def shover(
    folds: Any, growth: bool, calls: Any, hands: Any, plot: bool, to: Any, **table: Any
) -> "Answer":
    """The best way to play a freezeout against someone who shoves every hand."""
    from evaluator.solvers import ShoverSolution, holdem_hands, read_hands, solve_shover
    from evaluator.solvers.shover import MOST_CHIPS
    from tournaments.views.plots.shover import checked_file, plot_shover
    from tournaments.views.solutions import shover_answer

    picture = checked_file(to or _PLOT) if plot or to else None
    chips, small, big, paid, shown = _table(table)
    listed = read_hands(hands) if hands else holdem_hands()
    for hand in folds or []:
        listed.index(hand)
    fixed = None
    if calls is not None:
        fixed = listed.chances_of(calls) if hands else _range(calls, "--calls")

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
def pushfold(stack: str, ante: str) -> "Answer":
    """The equilibrium of one heads-up push/fold hand. Amounts are in big blinds."""
    from evaluator.solvers import solve_pushfold
    from tournaments.views.solutions import pushfold_answer

    solution = solve_pushfold(_big_blinds(stack, "--stack"), _big_blinds(ante, "--ante"))
    return pushfold_answer(solution)


@_solver(
    "freezeout --stack 4000 --blinds 300/600 --at 1800",
    *_TABLE,
    Option("at", "CHIPS", "Show the hand in which the first to act has this many."),
    Option("most_stacks", "N", "Solve up to N stacks, and interpolate if there are more."),
)
def freezeout(most_stacks: str | None, **table: Any) -> "Answer":
    """The equilibrium of a whole heads-up freezeout in which both players shove or fold."""
    from evaluator.solvers import solve_freezeout
    from evaluator.support.reading import parse_count
    from tournaments.views.solutions import freezeout_answer

    chips, small, big, paid, shown = _table(table)
    most = None if most_stacks is None else parse_count(most_stacks, "--most-stacks")
    with console(stderr=True).status("Solving"):
        return freezeout_answer(solve_freezeout(chips, small, big, paid, most_stacks=most), shown)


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
def shortstack(
    raise_call: Any,
    raise_fold: Any,
    shove: Any,
    simplified: bool,
    stack: str,
    raise_to: str,
    dead: str,
) -> "Answer":
    """The cutoff raises, the button may shove: the equilibrium, or the best response to ranges."""
    from evaluator.solvers import Raiser, Shortstack, solve_shortstack
    from evaluator.support.errors import InputError
    from tournaments.views.shortstack import equilibrium_answer, response_answer

    sums = (
        _big_blinds(stack, "--stack"),
        _big_blinds(raise_to, "--raise-to"),
        _big_blinds(dead, "--dead"),
    )
    raiser = None
    if raise_call is not None or raise_fold is not None:
        raiser = Raiser.of(_range(raise_fold, "--raise-fold"), _range(raise_call, "--raise-call"))
    shoves = None if shove is None else _range(shove, "--shove")
    if raiser is not None or shoves is not None:
        return response_answer(Shortstack(*sums), raiser, shoves, card_removal=not simplified)
    if simplified:
        raise InputError("--simplified needs a range: give --raise-call, --raise-fold or --shove.")
    return equilibrium_answer(solve_shortstack(*sums))


@_solver(
    "icm 5000 3000 2000 --prizes 50/30/20",
    Option("trials", "N", "Sample N finishes, as is done above 20 players."),
    Option("seed", "N", "Decides a sample.", "0"),
)
def icm(
    stacks: Annotated[list[str], argument("CHIPS", "Each player's stack.")],
    prizes: Annotated[str, typer.Option(metavar="AMOUNTS", help="To be won, as 500/300/200.")],
    trials: str | None,
    seed: str,
) -> "Answer":
    """What each stack is worth in prizes, by the independent chip model."""
    from evaluator.solvers import solve_icm
    from evaluator.support.reading import parse_count
    from tournaments.views.solutions import icm_answer

    solution = solve_icm(
        _amounts(" ".join(stacks), "A stack"),
        _amounts(prizes, "A prize"),
        trials=None if trials is None else parse_count(trials, "--trials"),
        seed=parse_count(seed, "--seed"),
    )
    return icm_answer(solution)


def _table(given: dict[str, Any]) -> tuple[int, int, int, int, int]:
    """The stack, the two blinds, the ante, and the stack to show."""
    from evaluator.support.reading import parse_blinds, parse_chips

    stack, blinds, ante = (
        it.default if given[it.name] is None else given[it.name] for it in _TABLE
    )
    small, big = parse_blinds(blinds)
    chips = parse_chips(stack, "--stack", big, low=1)
    at = given["at"]
    shown = chips if at is None else parse_chips(at, "--at", big, low=1, high=2 * chips - 1)
    return chips, small, big, parse_chips(ante, "--ante", big), shown


def _big_blinds(text: str, name: str) -> float:
    from evaluator.support.reading import parse_number

    return parse_number(re.sub(r"(?i)(?<=\d) ?bbs?$", "", text), name)


def _range(text: str | None, name: str) -> "Floats":
    from evaluator.ranges import Range
    from evaluator.solvers import class_chances

    hands = Range("none" if text is None else text)
    for note in hands.notes:
        console(stderr=True).print(note)
    return class_chances(hands, name)


def _amounts(text: str, name: str) -> list[float]:
    """Numbers between slashes, spaces or commas. A comma before three digits may group them."""
    from evaluator.support.errors import InputError
    from evaluator.support.reading import parse_number

    words = [word.strip(",") for word in re.split(r"[/;\s]+", re.sub("[%$€£]", "", text))]
    words = [word for word in words if word]
    if len(words) == 1 and "," in (word := words[0]):
        grouped, padded = _GROUPED.fullmatch(word), re.search(r",0\d", word)
        if bool(grouped) != bool(padded):
            raise InputError(
                f"In '{word}' a comma may part the list or group thousands. "
                "Part the list with slashes, and write a single amount without commas."
            )
        words = words if grouped else word.split(",")
    return [parse_number(word, name) for word in words]
