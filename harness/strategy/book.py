"""A playbook: the strategies for one or more depths, joined in read-only arrays for kernels."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from evaluator.arrays import make_read_only
from evaluator.jit.kernels import inline
from evaluator.rules.hand import RIVER
from evaluator.solvers.blueprint.tree import DEAL, DECISION, NODE
from evaluator.versions import version_in_force
from harness.strategy.file import TrainedStrategy, read_strategy
from harness.strategy.menus import CALLS

SHIPPED = sorted((Path(__file__).parent / "data").glob("*.npz"))

# The columns of `nodes`, which are a NODE's fields and the line that led there.
KIND, STREET, PLAYER, FIRST, CHILDREN, ROW, STRIDE, LINE = range(8)
_FIELDS = "kind", "round", "player", "first", "children", "row", "stride"
# The columns of `measures`.
SIZE, STAKE = range(2)
# The columns of `depths`. From OPENINGS on, they say where each street's openings start.
# KEEPS_NUTS is 1 from version 3 of play on, where a hand that cannot lose is never folded.
BIG_BLINDS, KEEPS_NUTS, OPENINGS = range(3)


class Playbook(NamedTuple):
    """An *opening* is a street's first decision. A *line* has two bits for each street: 0 if
    nobody raised, else 1 + the last player who did."""

    nodes: Any
    measures: Any
    weights: Any
    depths: Any  # a row for each strategy, the shallowest first
    openings: Any  # by depth, street and rising stake


def open_book(paths: Sequence[Path]) -> Playbook:
    """One copy serves every bot in the process, for as long as the files stay the same."""
    return _opened(tuple(paths), (*map(_version, paths), version_in_force()))


def _version(path: Path) -> object:
    return (status.st_mtime_ns, status.st_size) if path.is_file() and (status := path.stat()) else 0


@functools.lru_cache(maxsize=8)
def _opened(paths: tuple[Path, ...], versions: object) -> Playbook:
    return book_of([read_strategy(path) for path in paths])


def book_of(strategies: Sequence[TrainedStrategy]) -> Playbook:
    strategies = sorted(strategies, key=lambda it: it.recipe.big_blinds)
    nodes, measures, depths, openings = [], [], [], list[Any]()
    first_node = first_row = 0
    for strategy in strategies:
        own = strategy.nodes
        columns = np.stack([*(own[name] for name in _FIELDS), _lines(strategy)], axis=1)
        columns[:, FIRST] += first_node
        columns[:, ROW] += first_row
        nodes.append(columns)
        measures.append(np.stack([strategy.sizes, own["stake"]], axis=1))
        depths.append(
            [strategy.recipe.big_blinds, version_in_force() >= 3, sum(map(len, openings))]
        )
        for street in range(RIVER + 1):
            openings.append(first_node + _openings(own, street))
            depths[-1].append(sum(map(len, openings)))
        first_node, first_row = first_node + len(own), first_row + len(strategy.weights)
    book = Playbook(
        np.concatenate(nodes),
        np.concatenate(measures),
        np.concatenate([it.weights for it in strategies]),
        np.array(depths, np.float64),
        np.concatenate(openings),
    )
    make_read_only(*book)
    return book


def nearest_to(book: Playbook, big_blinds: float) -> Playbook:
    """Only the strategy that plays at this depth."""
    depth = nearest_depth(book, big_blinds)
    roots = [*book.openings[book.depths[:, OPENINGS].astype(int)], len(book.nodes)]
    first, end = roots[depth : depth + 2]
    rows = [*book.nodes[roots[:-1], ROW], len(book.weights)][depth : depth + 2]
    nodes, depths = book.nodes[first:end].copy(), book.depths[depth : depth + 1].copy()
    nodes[:, FIRST] -= first
    nodes[:, ROW] -= rows[0]
    openings = book.openings[int(depths[0, OPENINGS]) : int(depths[0, -1])] - first
    depths[0, OPENINGS:] -= depths[0, OPENINGS]
    weights = book.weights[rows[0] : rows[1]]
    make_read_only(nodes, depths, openings)
    return Playbook(nodes, book.measures[first:end], weights, depths, openings)


def tree_of(book: Playbook) -> Any:
    """The nodes of a playbook of one strategy, as the solver takes them."""
    nodes = np.zeros(len(book.nodes), NODE)
    for column, name in enumerate(_FIELDS):
        nodes[name] = book.nodes[:, column]
    nodes["stake"] = book.measures[:, STAKE]
    return nodes


@inline
def nearest_depth(book: Playbook, big_blinds: float) -> int:
    """By ratio: 70 big blinds are nearer to 50 than to 100."""
    depth = 0
    for deeper in range(1, len(book.depths)):
        between = book.depths[deeper - 1, BIG_BLINDS] * book.depths[deeper, BIG_BLINDS]
        depth += int(big_blinds * big_blinds > between)
    return depth


def _openings(nodes: Any, street: int) -> Any:
    found = nodes["first"][nodes["kind"] == DEAL].astype(np.int64)
    found = np.append(0, found)
    found = found[(nodes["round"][found] == street) & (nodes["kind"][found] == DECISION)]
    return found[np.argsort(nodes["stake"][found], kind="stable")]


def _lines(strategy: TrainedStrategy) -> Any:
    nodes = strategy.nodes
    lines, parents = np.zeros(len(nodes), np.int32), np.zeros(1, np.int64)
    while len(parents):
        counts = nodes["children"][parents]
        above = np.repeat(parents, counts)
        places = np.arange(len(above)) - np.repeat(np.cumsum(counts) - counts, counts)
        children, shift = nodes["first"][above] + places, 2 * nodes["round"][above]
        raised = lines[above] & ~(3 << shift) | 1 + nodes["player"][above] << shift
        lines[children] = np.where(strategy.sizes[children] > CALLS, raised, lines[above])
        parents = children
    return lines
