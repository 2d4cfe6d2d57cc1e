"""The grammar of a bot's name: `label=source::Class(arguments)@entries`."""

import ast
import contextlib
import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from evaluator.support.errors import InputError
from evaluator.support.reading import parse_count

MAX_ENTRIES = 10_000
MAX_NAME_LENGTH = 50_000
_LONGEST_ARGUMENT = 10_000
_NOT_STORED = re.compile(r"'<(\w+) at 0x\w+, not stored>'")

_PARTS = re.compile(
    r"""(?:(?P<label>[^=()"'/\\]+?)\s*=\s*)?
    (?P<named>
        (?P<source>[^"']+?\.py|/.+?\.py|[^()"']+?)\s*
        (?:::\s*(?P<class_name>\w+)\s*)?
        (?P<arguments>\(.*\))?
    )
    (?:\s*@\s*(?P<entries>[^()/\\@]*?(?<!\.py)))?""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_SHELL_HINT = """Quote the whole name for the shell, as in 'caller(range="77+")'."""


@dataclass(frozen=True)
class BotName:
    source: str  # a built-in bot, a file or a module
    class_name: str = ""
    positional: tuple[Any, ...] = ()
    keywords: dict[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        given = [*map(repr, self.positional), *(f"{k}={v!r}" for k, v in self.keywords.items())]
        named = f"{self.source}::{self.class_name}" if self.class_name else self.source
        return f"{named}({', '.join(given)})" if given else named

    def without_addresses(self) -> str:
        return _NOT_STORED.sub(r"<\1>", str(self))


def storable(arguments: dict[str, Any]) -> dict[str, Any]:
    """Arguments from Python as a name can hold them: what has no literal leaves only a mark."""

    def literal(value: Any) -> Any:
        plain = value.item() if isinstance(value, np.generic) else value
        with contextlib.suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
            if len(text := repr(plain)) <= _LONGEST_ARGUMENT:
                return ast.literal_eval(text)
        return f"<{type(value).__name__} at {id(value):#x}, not stored>"

    return {key: literal(value) for key, value in arguments.items()}


def check_stored(name: BotName) -> None:
    for key, value in name.keywords.items():
        if lost := _NOT_STORED.fullmatch(repr(value)):
            raise InputError(
                f"{name.class_name or name.source} cannot be built again: its {key} was a "
                f"{lost[1]}, and a run keeps only literals: numbers, text and lists of those."
            )


def parse_name(text: str) -> tuple[str, BotName, int]:
    """(what the standings call it, which bot it is, how many entries it has)."""
    if len(text) > MAX_NAME_LENGTH:
        raise InputError(f"A bot's name may be at most {MAX_NAME_LENGTH:,} characters long.")
    parts = _PARTS.fullmatch(text.strip())
    if parts is None or "\0" in text:
        raise InputError(
            f"Cannot read the bot {text!r}. A name looks like alice, mine.py, "
            f"mine.py::Careful(threshold=0.7) or tag@8. {_SHELL_HINT}"
        )
    entries = 1
    if parts["entries"] is not None:
        entries = parse_count(parts["entries"], f"entries of {text!r}", low=1, high=MAX_ENTRIES)
    arguments = _literals(parts["arguments"] or "()", text)
    name = BotName(parts["source"].strip(), parts["class_name"] or "", *arguments)
    return parts["label"] or parts["named"].strip(), name, entries


def _literals(arguments: str, text: str) -> tuple[tuple[Any, ...], dict[str, Any]]:
    try:
        call = ast.parse(f"bot{arguments}", mode="eval").body
        if not (isinstance(call, ast.Call) and isinstance(call.func, ast.Name)):
            raise ValueError
        keywords = {given.arg or "": ast.literal_eval(given.value) for given in call.keywords}
        if "" in keywords or len(keywords) < len(call.keywords):
            raise ValueError
        return tuple(map(ast.literal_eval, call.args)), keywords
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise InputError(
            f"Cannot read the arguments of {text!r}. Each is given once, as a literal: a number, "
            f"True, False, text in quotes, or a list of those. {_SHELL_HINT}"
        ) from None
