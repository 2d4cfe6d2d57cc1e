"""Reads what the `solve` commands are given. Heavy imports wait until a command runs."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from tournaments.cli.app import console
from tournaments.contests.options import declared

if TYPE_CHECKING:
    from evaluator.arrays import Floats


def read_stakes(given: dict[str, Any]) -> tuple[int, int, int]:
    """The two blinds and the ante."""
    from evaluator.inputs import parse_blinds, parse_chips

    blinds, ante = (
        it.default if given[it.name] is None else given[it.name]
        for it in (declared.BLINDS, declared.ANTE)
    )
    small, big = parse_blinds(blinds)
    return small, big, parse_chips(ante, "--ante", big)


def read_heads_up(given: dict[str, Any]) -> tuple[int, int, int, int, int]:
    """The stack, the two blinds, the ante, and the stack to show."""
    from evaluator.inputs import parse_chips

    small, big, ante = read_stakes(given)
    stack, at = declared.STACK.default if given["stack"] is None else given["stack"], given["at"]
    chips = parse_chips(stack, "--stack", big, low=1)
    shown = chips if at is None else parse_chips(at, "--at", big, low=1, high=2 * chips - 1)
    return chips, small, big, ante, shown


def read_big_blinds(text: str, name: str) -> float:
    from evaluator.inputs import parse_number

    return parse_number(re.sub(r"(?i)(?<=\d) ?bbs?$", "", text), name)


def read_classes(text: str | None, name: str) -> "Floats":
    from evaluator.ranges import Range
    from evaluator.solvers import class_chances

    hands = Range("none" if text is None else text)
    for note in hands.notes:
        console(stderr=True).print(note)
    return class_chances(hands, name)


def read_own_ranges(
    given: dict[str, Any], positions: Sequence[str]
) -> tuple[int | None, dict[str, Any]]:
    """The seat of `--seat`, and what there is to pass to `TableSolution.price`."""
    from evaluator.errors import InputError

    own: dict[str, Any] = {
        f"{name}s": read_classes(given[name], f"--{name}")
        for name in ("shove", "call")
        if given[name] is not None
    }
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
    from evaluator.errors import InputError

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
