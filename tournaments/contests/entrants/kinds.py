"""Which kind of bot a Python file holds, told from its text. None of it is run."""

import ast
import warnings
from collections.abc import Iterator

RAILBIRD, PYPOKERENGINE, FULLHOUSE = "Railbird", "PyPokerEngine", "Fullhouse"

LOOKED_FOR = (
    "a class that extends Bot, a PyPokerEngine player (a class that extends BasePokerPlayer, or "
    "setup_ai()) or a Fullhouse function decide(state)"
)

_OUR_METHODS = {"act", "act_batch", "shove_chance"}
_OUR_BASES = {"Bot", "BatchBot", "PushFoldBot"}


def kind_of_source(source: bytes, file_name: str) -> str | None:
    """RAILBIRD, PYPOKERENGINE or FULLHOUSE, in that order where it has several; None for no bot.

    Raises SyntaxError if the file is not Python. Only loading it can tell of a class that has all
    its methods from a base in another of the user's files.
    """
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, file_name)
    except (ValueError, RecursionError, MemoryError) as error:
        raise SyntaxError(f"{file_name} cannot be read as Python: {error}") from None
    statements = list(_at_top_level(tree))
    imported = {
        alias.asname or alias.name: f"{it.module}.{alias.name}"
        for it in statements
        if isinstance(it, ast.ImportFrom)
        for alias in it.names
    }
    classes = [it for it in statements if isinstance(it, ast.ClassDef) and it.bases]
    bases = [imported.get(name, name) for it in classes for name in map(ast.unparse, it.bases)]
    local = {it.name for it in statements if isinstance(it, ast.ClassDef)}
    parents = {base.rpartition(".")[2] for base in bases if base not in local}
    methods = {name for it in classes for each in it.body for name in _defined(each)}
    names = {name for it in statements for name in _defined(it)}
    if parents & _OUR_BASES or any(base.startswith("bots.") for base in bases):
        return RAILBIRD
    if "BasePokerPlayer" in parents or "declare_action" in methods or "setup_ai" in names:
        return PYPOKERENGINE
    if "decide" in names | imported.keys():
        return FULLHOUSE
    return RAILBIRD if methods & _OUR_METHODS else None


def _at_top_level(node: ast.AST) -> Iterator[ast.AST]:
    """Under `if` and `try` too."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt | ast.ExceptHandler):
            yield child
        if isinstance(child, ast.If | ast.Try | ast.With | ast.ExceptHandler):
            yield from _at_top_level(child)


def _defined(node: ast.AST) -> list[str]:
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        return [node.name]
    targets = node.targets if isinstance(node, ast.Assign) else []
    return [it.id for it in targets if isinstance(it, ast.Name)]
