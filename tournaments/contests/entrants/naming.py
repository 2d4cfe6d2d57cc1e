"""The grammar of a bot's name: `label=source::Class(arguments)@entries`."""

import ast
import contextlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from evaluator.errors import InputError
from evaluator.inputs import parse_count

ACPC, EXEC, BLUEPRINT, REGULAR = "acpc", "exec", "blueprint", "regular"

MAX_ENTRIES = 10_000
MAX_NAME_LENGTH = 50_000
MAX_SOURCE_LENGTH = 1_000
_LONGEST_ARGUMENT = 10_000
_LONGEST_SHOWN = 200
_NOT_STORED = re.compile(r"'<(\w+) at 0x\w+, not stored>'")

# No part is matched twice, so the time grows with the length of the name.
_LABEL = re.compile(r"""([^=()"'/\\]++)=""")
_ENTRIES = re.compile(r"(?:(?!\.py)[^()/\\])*", re.IGNORECASE)  # `*+` errs before 3.11.5
_NAMED = re.compile(
    r"""(?P<source>[^"']+?\.py|/.+?\.py|[^()"']+?)(?<!\s)\s*+
    (?:::\s*+(?P<class_name>\w++)\s*+)?
    (?P<arguments>\(.*+(?<=\)))?""",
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

    @property
    def is_file(self) -> bool:
        return self.source.lower().endswith(".py")

    @property
    def built_in(self) -> str:
        """Its source as the roster would have it, or nothing if it names a class."""
        return "" if self.class_name else self.source.lower()

    @property
    def is_program(self) -> bool:
        return self.built_in in (ACPC, EXEC)

    def arguments(self, parameters: Iterable[str], title: str) -> dict[str, Any]:
        """All by keyword, for a bot with these parameters that errors call `title`."""
        unnamed = [key for key in parameters if key not in self.keywords]
        if len(self.positional) > len(unnamed):
            raise InputError(f"{title} was given more arguments than it has parameters.")
        return dict(zip(unnamed, self.positional, strict=False)) | self.keywords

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
    label, parts, count = _split(text.strip())
    if parts is None or "\0" in text:
        raise InputError(
            f"Cannot read the bot {_shown(text)}. A name looks like alice, mine.py, "
            f"mine.py::Careful(threshold=0.7) or tag@8. {_SHELL_HINT}"
        )
    if len(parts["source"]) > MAX_SOURCE_LENGTH:
        raise InputError(
            f"Cannot read the bot {_shown(text)}. The name of a bot, its file or its module may be "
            f"at most {MAX_SOURCE_LENGTH:,} characters long."
        )
    entries = 1
    if count is not None:
        entries = parse_count(count, f"entries of {_shown(text)}", low=1, high=MAX_ENTRIES)
    arguments = _literals(parts["arguments"] or "()", text)
    name = BotName(parts["source"], parts["class_name"] or "", *arguments)
    return label or parts[0], name, entries


def _split(text: str) -> tuple[str, re.Match[str] | None, str | None]:
    """The label, the parts of the bot's own name, and what follows its @."""
    found = _LABEL.match(text)
    labelled = [(found[1].rstrip(), text[found.end() :].lstrip())] if found else []
    for label, rest in [*labelled, ("", text)]:
        named, _, count = rest.rpartition("@")
        counted = named and _ENTRIES.fullmatch(count)
        if parts := _NAMED.fullmatch(named.rstrip() if counted else rest):
            return label, parts, count if counted else None
    return "", None, None


def _shown(text: str) -> str:
    return repr(text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}...")


def _literals(arguments: str, text: str) -> tuple[tuple[Any, ...], dict[str, Any]]:
    try:
        call = ast.parse(f"bot{arguments}", mode="eval").body
        if not (isinstance(call, ast.Call) and isinstance(call.func, ast.Name)):
            raise ValueError
        keywords = {given.arg or "": ast.literal_eval(given.value) for given in call.keywords}
        if "" in keywords or len(keywords) < len(call.keywords):
            raise ValueError
        positional = tuple(map(ast.literal_eval, call.args))
        repr((positional, keywords))  # a run stores them as text, which a huge number cannot be
        return positional, keywords
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise InputError(
            f"Cannot read the arguments of {_shown(text)}. Each is given once, as a literal: "
            f"a number, True, False, text in quotes, or a list of those. {_SHELL_HINT}"
        ) from None
