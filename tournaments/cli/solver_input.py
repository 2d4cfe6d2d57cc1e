"""Reads what the `solve` commands are given. Its imports are heavy, so it waits until one runs."""

import re
from collections.abc import Sequence
from typing import Any

from evaluator.errors import InputError
from evaluator.inputs import parse_blinds, parse_chips, parse_count, parse_number
from evaluator.ranges import Range
from evaluator.solvers import class_chances, solve_spot
from evaluator.solvers.postflop.solution import SpotSolution, locate
from tournaments.cli.app import console, progress
from tournaments.contests.options.declared import Option


def read_option(option: Option, given: dict[str, Any]) -> Any:
    """Its value or default. Counts, big blinds and ranges are read as the metavar says."""
    text = option.default if given[option.name] is None else given[option.name]
    if text is None:
        return None
    if option.metavar == "N":
        return parse_count(text, option.flag)
    if option.metavar == "BB":
        return parse_number(re.sub(r"(?i)(?<=\d) ?bbs?$", "", text), option.flag)
    if option.metavar == "RANGE" and not given.get("hands"):  # whose file has names of its own
        for note in (hands := Range(text)).notes:
            console(stderr=True).print(note)
        return class_chances(hands, option.flag)
    return text


def solved_spot(given: dict[str, Any], after: Any, hole: Any) -> SpotSolution:
    """A line or a hand that cannot be shown is refused first, and not after the wait."""
    for name in ("board", "oop", "ip", "pot", "stack"):
        if name not in given:
            raise InputError(f"--{name} is needed, or else the file of a saved solution.")
    screen, locks = console(stderr=True), [it.partition("=") for it in given.pop("lock", ())]
    if not all(sign for _, sign, _ in locks):
        raise InputError("--lock takes a line, = and a range, as in 'check, bet 100=QQ+,AK'.")
    for note in (*Range(given["oop"]).notes, *Range(given["ip"]).notes):
        screen.print(note)

    def begin(unsolved: SpotSolution) -> None:
        locate(unsolved, after, hole)
        screen.print(f"Solving takes {max(unsolved.memory / 1e6, 1):,.0f} MB.", style="dim")

    with progress("Solving") as watch:
        lock = {line: hands for line, _, hands in locks}
        return solve_spot(**given, lock=lock, watch=watch, on_start=begin)


def read_stakes(given: dict[str, Any]) -> tuple[int, int, int]:
    """The two blinds and the ante."""
    small, big = parse_blinds(given["blinds"])
    return small, big, parse_chips(given["ante"], "--ante", big)


def read_heads_up(given: dict[str, Any]) -> tuple[int, int, int, int, int]:
    """The stack, the two blinds, the ante, and the stack to show."""
    small, big, ante = read_stakes(given)
    chips, at = parse_chips(given["stack"], "--stack", big, low=1), given["at"]
    shown = chips if at is None else parse_chips(at, "--at", big, low=1, high=2 * chips - 1)
    return chips, small, big, ante, shown


def read_own_ranges(
    given: dict[str, Any], positions: Sequence[str]
) -> tuple[int | None, dict[str, Any]]:
    """The seat of `--seat`, and what there is to pass to `TableSolution.price`."""
    own = {f"{name}s": given[name] for name in ("shove", "call") if given[name] is not None}
    if given["against"] is not None:
        if "calls" not in own:
            raise InputError("--against needs --call, the range to use against those seats.")
        own["against"] = _seats(given["against"], "--against", positions)
    if given["seat"] is None:
        if own:
            raise InputError("--shove and --call need --seat, to say whose range it is.")
        return None, own
    seat, *others = _seats(given["seat"], "--seat", positions)
    if others:
        raise InputError(f"--seat takes one seat, not {given['seat']!r}.")
    return seat, own


def _seats(text: str, name: str, positions: Sequence[str]) -> list[int]:
    """Each is a position such as BTN, or a place in the order of action from 1."""
    known = {str(seat + 1): seat for seat in range(len(positions))}
    known |= {position: seat for seat, position in enumerate(positions)}
    words = re.split(r"[,/\s]+", text.strip())
    for word in words:
        if word.upper() not in known:
            raise InputError(
                f"{name} must be {', '.join(positions)} or a number from 1 to {len(positions)}, "
                f"not {word!r}."
            )
    return [known[word.upper()] for word in words]
