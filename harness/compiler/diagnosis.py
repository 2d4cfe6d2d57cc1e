"""Turns numba's account of why a bot does not compile into its author's line and one reason."""

import contextlib
import dis
import itertools
import linecache
import re
from collections.abc import Iterator
from types import CodeType
from typing import Any

from numba.core import errors
from numba.extending import typeof_impl

from evaluator.errors import InputError
from evaluator.jit.kernels import FragmentCompiler

_PLAIN_WORDS = (
    (
        r"Unknown attribute '(\w+)' of type (Spot|HandResult|HandView|HandState|Action)",
        r"a \2 has no '\1'",
    ),
    (
        r"(?:Unknown|Cannot resolve setattr: \(\w+\)\.|Unknown attribute ')'?(\w+)'? "
        r"(?:of type \w+_[0-9a-f]{16}\w*|= .*)",
        r"self.\1 is not declared: give it a default in the class body or set it in prepare()",
    ),
    (r"Untyped global name '(\w+)': .*spot\.random.*", r"'\1' is not seeded: use spot.random()"),
    (r"Untyped global name '(\w+)'.*", r"compiled code cannot use '\1'"),
    (
        r"numba has no (imagine|equity_against)\(.*",
        r"in compiled code \1 takes arrays of weights, such as Range(text).weights",
    ),
    (r".*opcode \(IMPORT_NAME\).*", "an import must be at the top of the file"),
    (
        r"Cannot infer the type.*build_list.*",
        "an empty list needs its own line, and an append",
    ),
    (
        r"Type of variable .* cannot be determined.*",
        "a value has no type. Give any := its own line",
    ),
    (r"Can't unify return type.*", "every return must give the same type of value"),
    (r"_[0-9a-f]{16}(_\d+)?", ""),
)


class Unseeded:
    """Stands in for `random` and `numpy.random`, whose compiled forms no seed of ours reaches."""


@typeof_impl.register(Unseeded)  # type: ignore[untyped-decorator]
def _refuse(value: Unseeded, context: Any) -> None:
    raise errors.TypingError("random numbers here are not seeded: use spot.random()")


@contextlib.contextmanager
def explaining(bot_class: type) -> Iterator[type]:
    """Gives the pipeline to compile with in this block.

    numba wraps an error once for each caller, so that catches it at the innermost function.
    """
    failures: list[tuple[CodeType, Exception]] = []

    class Noting(FragmentCompiler):  # type: ignore[misc]
        def compile_extra(self, function: Any) -> Any:
            try:
                return super().compile_extra(function)
            except Exception as error:
                failures.append((function.__code__, error))
                raise

    try:
        yield Noting
    except Exception as error:
        why = _placed(*failures[0]) if failures else _reason(error)
        raise InputError(
            f"{bot_class.__name__} cannot be compiled. {why}\n"
            "Change that, or remove @compiled to run it as plain Python."
        ) from None


def _placed(code: CodeType, error: Exception) -> str:
    line = _line(code, error)
    source = linecache.getline(code.co_filename, line).strip()
    return f"{code.co_filename}, line {line}:\n    {source}\n{_reason(error)}"


def _line(code: CodeType, error: Exception) -> int:
    """numba places some errors only at the `def`, but then names the global or opcode at fault."""
    if named := re.search(r"global name '(\w+)'|opcode \((\w+)\)", str(error)):
        for step in dis.get_instructions(code):
            if step.positions and (step.opname == named[2] or step.argval == (named[1] or ...)):
                return step.positions.lineno or code.co_firstlineno
    if "cannot be determined" in str(error):  # numba loses the value of some :=
        for step, then in itertools.pairwise(dis.get_instructions(code)):
            if step.positions and step.opname == "COPY" and then.opname.startswith("STORE_FAST"):
                return step.positions.lineno or code.co_firstlineno
    place = getattr(error, "loc", None)
    if place is not None and place.filename == code.co_filename:
        return int(place.line)
    quoted = re.findall(r"line ([1-9]\d*)", str(error))
    return int(quoted[-1]) if quoted else code.co_firstlineno


def _reason(error: Exception) -> str:
    lines = [line.strip() for line in re.sub(r"\x1b\[[\d;]*m", "", str(error)).splitlines()]
    lines = [line for line in lines if line and not line.startswith("Failed in nopython")]
    reason = lines[0] if lines else type(error).__name__
    if calls := [line for line in lines if line.startswith(">>>")]:
        reason = f"numba has no {calls[0].removeprefix('>>> ')}"
    for pattern, words in _PLAIN_WORDS:
        reason = re.sub(pattern, words, reason)
    return f"Reason: {reason.rstrip('.')}."
