"""The grammar of a bot's name: `label=source::Class(arguments)@entries`."""

import ast
import re
from dataclasses import dataclass, field
from typing import Any

from evaluator.errors import InputError
from evaluator.reading import parse_count

MAX_ENTRIES = 10_000
MAX_NAME_LENGTH = 50_000

_PARTS = re.compile(
    r"""(?:(?P<label>[^=()"'/\\]+?)\s*=\s*)?
    (?P<named>
        (?P<source>[^"']+?\.py|[^()"']+?)\s*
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
