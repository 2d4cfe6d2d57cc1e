"""What a simple Fullhouse bot needs, told from its text.

A whole state and a switch of modules take ten times as long as such a bot's decision.
"""

import ast
import warnings
from typing import NamedTuple

_PURE = {"bisect", "collections", "functools", "itertools", "math", "operator", "random", "typing"}
_WAYS_OUT = {"__import__", "decide", "eval", "exec", "globals", "locals", "open", "vars"}


class Needs(NamedTuple):
    draws: bool
    keys: frozenset[object] | None  # of the state; None if it may read any

    def reads(self, key: str) -> bool:
        return self.keys is None or key in self.keys

    @property
    def earlier_hands(self) -> bool:
        return self.reads("hand_id") or self.reads("match_action_log")


def needs_of(source: bytes) -> Needs | None:
    """None unless it is one plain `decide`, in a file that only computes."""
    with warnings.catch_warnings(action="ignore"):
        nodes = list(ast.walk(ast.parse(source)))
    imports = {it.module for it in nodes if isinstance(it, ast.ImportFrom)}
    imports |= {each.name for it in nodes if isinstance(it, ast.Import) for each in it.names}
    names = {it.id for it in nodes if isinstance(it, ast.Name)}
    match [it for it in nodes if isinstance(it, ast.FunctionDef) and it.name == "decide"]:
        case [ast.FunctionDef(args=ast.arguments([], [state]), decorator_list=[]) as decide]:
            if imports <= _PURE and not names & _WAYS_OUT:
                return Needs("random" in imports, _keys_read(decide, state.arg))
    return None


def _keys_read(function: ast.FunctionDef, state: str) -> frozenset[object] | None:
    """Each use of the state must be `state["key"]` or `state.get("key")`."""
    keys, uses = list[object](), 0
    for node in ast.walk(function):
        match node:
            case ast.Name(name) if name == state:
                uses += 1
            case ast.Subscript(ast.Name(name), ast.Constant(key)) | ast.Call(
                ast.Attribute(ast.Name(name), "get"), [ast.Constant(key), *_]
            ) if name == state:
                keys.append(key)
    return frozenset(keys) if len(keys) == uses else None
