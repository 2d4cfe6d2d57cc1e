"""`railbird solve`: the exact solvers."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tournaments.cli.app import SOLVE, Json, announce_compiling, app, console, print_json

if TYPE_CHECKING:
    from evaluator.solvers.stakes import Floats
    from tournaments.views.solutions import Answer

solve = typer.Typer(no_args_is_help=True, epilog="Example: railbird solve pushfold --stack 10")
app.add_typer(solve, name="solve", help="Solve a small game exactly.", rich_help_panel=SOLVE)

# The depths of `--growth`, in big blinds or antes.
_DEPTHS = (10, 100, 1_000, 10_000, 100_000)
_GROUPED = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?")

Stack = Annotated[str, typer.Option(metavar="CHIPS", help="Each player's chips, as 1500 or 100bb.")]
Blinds = Annotated[str, typer.Option(metavar="SB/BB", help="0/0 is allowed with an ante.")]
Ante = Annotated[str, typer.Option(metavar="CHIPS", help="Paid by each player.")]
Depth = Annotated[str, typer.Option(metavar="BB", help="The effective stack, before posting.")]


@solve.command(
    epilog="Example: railbird solve shover --stack 1000 --blinds 0/0 --ante 1 --folds KK"
)
def shover(
    stack: Stack = "200",
    blinds: Blinds = "1/2",
    ante: Ante = "0",
    at: Annotated[
        str | None,
        typer.Option(metavar="CHIPS", help="Show the caller's range with this many chips."),
    ] = None,
    folds: Annotated[
        list[str] | None,
        typer.Option(
            metavar="HAND", help="List the stacks at which the caller folds it. May be repeated."
        ),
    ] = None,
    growth: Annotated[
        bool, typer.Option("--growth", help="Show how the shover's chance falls as stacks grow.")
    ] = False,
    calls: Annotated[
        str | None, typer.Option(metavar="RANGE", help="Value a fixed calling range instead.")
    ] = None,
    hands: Annotated[
        Path | None,
        typer.Option(metavar="FILE.csv", help="Any list of hands: columns hand, chance, win, tie."),
    ] = None,
    plot: Annotated[
        bool, typer.Option("--plot", help="Draw the caller's chance and range at every stack.")
    ] = False,
    to: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="The plot: a .png, .svg or .pdf.", show_default="shover.png"
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """The best way to play a freezeout against someone who shoves every hand."""
    from evaluator.solvers import ShoverSolution, holdem_hands, read_hands, solve_shover
    from evaluator.solvers.shover import MOST_CHIPS
    from tournaments.reports.shover import checked_file, plot_shover
    from tournaments.views.solutions import shover_answer

    picture = checked_file(to or "shover.png") if plot or to else None
    announce_compiling()
    chips, small, big, paid, shown = _table(stack, blinds, ante, at)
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
    _show(answer, as_json)


@solve.command(epilog="Example: railbird solve pushfold --stack 10 --ante 0.125")
def pushfold(
    stack: Depth = "10",
    ante: Annotated[str, typer.Option(metavar="BB", help="Paid by each player.")] = "0",
    as_json: Json = False,
) -> None:
    """The equilibrium of one heads-up push/fold hand. Amounts are in big blinds."""
    from evaluator.solvers import solve_pushfold
    from tournaments.views.solutions import pushfold_answer

    solution = solve_pushfold(_big_blinds(stack, "--stack"), _big_blinds(ante, "--ante"))
    _show(pushfold_answer(solution), as_json)


@solve.command(epilog="Example: railbird solve freezeout --stack 4000 --blinds 300/600 --at 1800")
def freezeout(
    stack: Stack = "200",
    blinds: Blinds = "1/2",
    ante: Ante = "0",
    at: Annotated[
        str | None,
        typer.Option(
            metavar="CHIPS", help="Show the hand in which the first to act has this many."
        ),
    ] = None,
    most_stacks: Annotated[
        str | None,
        typer.Option(metavar="N", help="Solve up to N stacks, and interpolate if there are more."),
    ] = None,
    as_json: Json = False,
) -> None:
    """The equilibrium of a whole heads-up freezeout in which both players shove or fold."""
    from evaluator.reading import parse_count
    from evaluator.solvers import solve_freezeout
    from tournaments.views.solutions import freezeout_answer

    announce_compiling()
    chips, small, big, paid, shown = _table(stack, blinds, ante, at)
    most = None if most_stacks is None else parse_count(most_stacks, "--most-stacks")
    with console(stderr=True).status("Solving"):
        answer = freezeout_answer(solve_freezeout(chips, small, big, paid, most_stacks=most), shown)
    _show(answer, as_json)


@solve.command(
    epilog="Example: railbird solve shortstack --raise-call 22+,A8o+,A2s+,KT+ --raise-fold QJs-54s"
)
def shortstack(
    stack: Depth = "20",
    raise_to: Annotated[str, typer.Option(metavar="BB", help="The cutoff's raise.")] = "3",
    dead: Annotated[str, typer.Option(metavar="BB", help="The blinds and any antes.")] = "1.5",
    raise_call: Annotated[
        str | None,
        typer.Option(metavar="RANGE", help="The cutoff raises these, and calls a shove."),
    ] = None,
    raise_fold: Annotated[
        str | None, typer.Option(metavar="RANGE", help="The cutoff raises these, and folds to one.")
    ] = None,
    shove: Annotated[
        str | None, typer.Option(metavar="RANGE", help="The button shoves these over a raise.")
    ] = None,
    simplified: Annotated[
        bool, typer.Option("--simplified", help="Choose best responses ignoring card removal.")
    ] = False,
    as_json: Json = False,
) -> None:
    """The cutoff raises, the button may shove: the equilibrium, or the best response to ranges."""
    from evaluator.errors import InputError
    from evaluator.solvers import Raiser, Shortstack, solve_shortstack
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
        answer = response_answer(Shortstack(*sums), raiser, shoves, card_removal=not simplified)
    elif simplified:
        raise InputError("--simplified needs a range: give --raise-call, --raise-fold or --shove.")
    else:
        answer = equilibrium_answer(solve_shortstack(*sums))
    _show(answer, as_json)


@solve.command(epilog="Example: railbird solve icm 5000 3000 2000 --prizes 50/30/20")
def icm(
    stacks: Annotated[list[str], typer.Argument(metavar="CHIPS", help="Each player's stack.")],
    prizes: Annotated[
        str, typer.Option(metavar="AMOUNTS", help="What is left to win, as 500/300/200.")
    ],
    trials: Annotated[
        str | None,
        typer.Option(metavar="N", help="Sample N finishes, as is done above 20 players."),
    ] = None,
    seed: Annotated[str, typer.Option(metavar="N", help="Decides a sample.")] = "0",
    as_json: Json = False,
) -> None:
    """What each stack is worth in prizes, by the independent chip model."""
    from evaluator.reading import parse_count
    from evaluator.solvers import solve_icm
    from tournaments.views.solutions import icm_answer

    announce_compiling()
    solution = solve_icm(
        _amounts(" ".join(stacks), "A stack"),
        _amounts(prizes, "A prize"),
        trials=None if trials is None else parse_count(trials, "--trials"),
        seed=parse_count(seed, "--seed"),
    )
    _show(icm_answer(solution), as_json)


def _show(answer: "Answer", as_json: bool) -> None:
    if as_json:
        print_json(answer.facts)
    else:
        console().print(answer)


def _table(stack: str, blinds: str, ante: str, at: str | None) -> tuple[int, int, int, int, int]:
    """The stack, the two blinds, the ante, and the stack to show."""
    from evaluator.reading import parse_blinds, parse_chips

    small, big = parse_blinds(blinds)
    chips = parse_chips(stack, "--stack", big, low=1)
    shown = chips if at is None else parse_chips(at, "--at", big, low=1, high=2 * chips - 1)
    return chips, small, big, parse_chips(ante, "--ante", big), shown


def _big_blinds(text: str, name: str) -> float:
    from evaluator.reading import parse_number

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
    from evaluator.errors import InputError
    from evaluator.reading import parse_number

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
