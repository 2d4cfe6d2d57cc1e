"""A strategy's file: a NumPy archive of plain numbers, so that reading one runs no code."""

import dataclasses
import io
import json
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from evaluator.errors import InputError
from evaluator.inputs import Menu
from evaluator.rules.hand import RIVER
from evaluator.rules.stakes import Stakes
from evaluator.solvers.blueprint.holdem import ROUNDS
from evaluator.solvers.blueprint.tree import DEAL, DECISION, NODE, SHOWDOWN, WIDTH, lay_out
from evaluator.solvers.blueprint.walk import MAX_ACTIONS, MAX_DEPTH
from harness.strategy.menus import CALLS, FOLDS

VERSION = 1
WHOLE = 48  # the weight of an action that is always taken
_MARK = "railbird_strategy"
_KEPT = "kind", "round", "player", "first", "children", "stake"  # the rest follows from these
_UNREADABLE = (
    *(ValueError, TypeError, KeyError, EOFError, MemoryError, OverflowError, RuntimeError),
    *(OSError, zipfile.BadZipFile, zlib.error),
)


@dataclass(frozen=True)
class Recipe:
    """All that decides a strategy: the same recipe trains the same one."""

    stack: int
    stakes: Stakes
    menus: tuple[Menu, ...]  # for each street
    seed: int
    deals: int

    @property
    def big_blinds(self) -> float:
        return self.stack / self.stakes.unit

    @classmethod
    def from_json(cls, facts: dict[str, Any]) -> "Recipe":
        menus = tuple(tuple(tuple(map(float, it)) for it in menu) for menu in facts["menus"])
        stakes = Stakes(**facts["stakes"])
        return cls(int(facts["stack"]), stakes, menus, int(facts["seed"]), int(facts["deals"]))


@dataclass(frozen=True)
class TrainedStrategy:
    """`nodes` and `sizes` are as `betting_tree` gives them. `weights` has chances, in parts of
    WHOLE. A decision's first action takes what the others leave, so its row is empty."""

    recipe: Recipe
    nodes: Any
    sizes: Any
    weights: Any

    def to_bytes(self) -> bytes:
        about = json.dumps({_MARK: VERSION, **dataclasses.asdict(self.recipe)}).encode()
        arrays = {name: self.nodes[name] for name in _KEPT}
        arrays |= {"sizes": self.sizes, "weights": self.weights}
        np.savez_compressed(content := io.BytesIO(), about=np.frombuffer(about, np.uint8), **arrays)
        return content.getvalue()


def read_strategy(path: Path) -> TrainedStrategy:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read the strategy {path}: {error.strerror}.") from None
    foreign = InputError(f"{path} is not a strategy file. `railbird train` makes those.")
    if not content.startswith(b"PK"):
        raise foreign
    try:
        with np.load(io.BytesIO(content), allow_pickle=False) as saved:
            about = json.loads(saved["about"].tobytes()) if "about" in saved else {}
            if _MARK not in about:
                raise foreign
            if about[_MARK] != VERSION:
                raise InputError(f"{path} is from a later version of Railbird. Upgrade to use it.")
            return _checked(Recipe.from_json(about), saved)
    except InputError as error:
        if str(path) in str(error):
            raise
    except _UNREADABLE:
        pass
    raise InputError(f"The strategy file {path} is damaged. Fetch it or train it again.")


def _checked(recipe: Recipe, saved: Any) -> TrainedStrategy:
    """Kernels do not check an index, so whatever they will follow is checked here."""
    sizes, weights = saved["sizes"].astype(np.float32, casting="equiv"), saved["weights"]
    nodes = np.zeros(len(sizes), NODE)
    for name in _KEPT:
        nodes[name] = saved[name].astype(NODE[name], casting="equiv").reshape(sizes.shape)
    if not (recipe.stack > 0 and _is_betting_tree(nodes, sizes)):
        raise ValueError("not a tree")
    if weights.dtype != np.uint8 or weights.shape != (lay_out(nodes, ROUNDS), WIDTH):
        raise ValueError("not this tree's table")
    return TrainedStrategy(recipe, nodes, sizes, np.ascontiguousarray(weights))


def _is_betting_tree(nodes: Any, sizes: Any) -> bool:
    kind, street, first, count = (nodes[it] for it in ("kind", "round", "first", "children"))
    decides = kind == DECISION
    sound = (kind >= 0) & (kind <= SHOWDOWN) & (street <= RIVER) & np.isin(nodes["player"], (0, 1))
    sound &= np.where(decides, (count > 1) & (count <= MAX_ACTIONS), count == (kind == DEAL))
    sound &= (kind != SHOWDOWN) | (street == RIVER)
    sound &= (nodes["stake"] > 0) & (nodes["stake"] <= 1) & np.isfinite(sizes)
    if not (len(nodes) and sound.all() and decides[0] and street[0] == 0):
        return False
    parents = np.flatnonzero(count)
    parents = parents[np.argsort(first[parents])]
    parent_of = np.repeat(parents, count[parents])  # of every node but the root
    if len(parent_of) != len(nodes) - 1:
        return False
    lowest = sizes[first[decides].clip(0, len(nodes) - 2)]
    second = sizes[first[decides].clip(0, len(nodes) - 2) + 1]
    return bool(
        (first[parents] == 1 + np.cumsum(count[parents]) - count[parents]).all()
        and (first[parents] > parents).all()
        and (street[1:] == street[parent_of] + (kind[parent_of] == DEAL)).all()
        and ((lowest == CALLS) | (lowest == FOLDS) & (second == CALLS)).all()
        and ((np.diff(sizes[1:]) > 0) | (np.diff(parent_of) != 0)).all()
        and _depth(parent_of) < MAX_DEPTH - 1
    )


def _depth(parent_of: Any) -> int:
    above, depth = parent_of, 1
    while depth < MAX_DEPTH and len(above := parent_of[above[above > 0] - 1]):
        depth += 1
    return depth
