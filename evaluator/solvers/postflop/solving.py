"""`solve_spot`: iterations on all cores, until a best response gains little enough."""

import functools
import math
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from evaluator.cards import COMBINATIONS, cards_text
from evaluator.errors import InputError
from evaluator.holdings import HANDS
from evaluator.inputs import parse_count, parse_number
from evaluator.machine import MAX_WORKERS, all_cores
from evaluator.ranking import CARDS, HOLES
from evaluator.solvers.blueprint.tree import DECISION
from evaluator.solvers.postflop.solution import Figures, SpotSolution, board_number, set_up
from evaluator.solvers.postflop.spots import SpotTerms, follow, read_terms, unblocked
from evaluator.solvers.postflop.subgame import iterate, new_room, set_chances
from evaluator.solvers.postflop.walk import EVALUATE, LEARN, NO_BOARD, RESPOND, Pass, Subgame, walk
from evaluator.solvers.remembering import Watch, unwatched

MENU, ACCURACY = "0.5/1", 0.003
MAX_ITERATIONS = 100_000
_FINEST, _COARSEST = 1e-5, 0.2  # float32 measures no finer
_FIRST_LOOK = 24  # iterations before the first best response
_DECLINE = 2.5  # exploitability seldom falls faster than this power of the iterations
_ROWS_FOR_A_THREAD, _ROWS_FOR_A_CALL = 20_000, 2_000_000


def solve_spot(
    board: Any,
    oop: Any,
    ip: Any,
    pot: int,
    stack: int,
    menu: Any = MENU,
    *,
    flop: Any = None,
    turn: Any = None,
    river: Any = None,
    all_in: bool = True,
    accuracy: float | str = ACCURACY,
    iterations: int = MAX_ITERATIONS,
    lock: Mapping[str, Any] | None = None,
    workers: int | None = None,
    watch: Watch = unwatched,
    on_start: Callable[[SpotSolution], object] = id,
) -> SpotSolution:
    """Heads-up play from a flop, turn or river on which `oop` acts first. Amounts are in chips.

    It stops at `accuracy`, or else after `iterations`. `lock` maps a line to the range that takes
    its last action. `on_start` is given the solution before any work, to read its `memory`.
    """
    _load_kernels()
    started, menus = time.perf_counter(), [menu if it is None else it for it in (flop, turn, river)]
    terms = read_terms(board, (oop, ip), pot, stack, menus, all_in, lock or {})
    if not _FINEST <= (target := parse_number(accuracy, "accuracy")) <= _COARSEST:
        raise InputError(f"accuracy runs from {_FINEST:.3%} to {_COARSEST:.0%}, as in 0.3%.")
    most = parse_count(iterations, "iterations", low=1, high=MAX_ITERATIONS)
    cores = parse_count(all_cores() if workers is None else workers, "workers", low=1)
    tree = terms.grow()
    locks = _read_locks(terms, tree.nodes)
    # Suits are alike only where the locks treat them so.
    holders = [HOLES & CARDS[card] > 0 for _, *cards in locks for card in cards]
    patterns = np.vstack([np.zeros((0, HANDS)), *locks.values(), *holders])
    game = set_up(terms, tree, patterns, 2)
    on_start(SpotSolution(terms, patterns, game, Figures(math.nan, math.inf, math.inf, 0, 0.0)))
    for (node, *cards), chances in locks.items():
        number = board_number(game.boards, cards)[0]
        set_chances(game, number, node, chances, game.regrets)
        game.locked[number, node] = True
    threads = min(cores, MAX_WORKERS, len(game.returned), len(game.played) // _ROWS_FOR_A_THREAD)
    with ThreadPoolExecutor(max(threads, 1)) as pool:
        passes = _Passes(terms, game, max(threads, 1), pool)
        done, gain = _converge(passes, target * 2 * terms.pot, most, watch)
        value = terms.pot / 2 + passes.value(0, EVALUATE)
    figures = Figures(value, gain, gain / 2 / terms.pot, done, time.perf_counter() - started)
    return SpotSolution(terms, patterns, game._replace(regrets=game.played), figures)


@functools.cache
def _load_kernels() -> None:
    """So that a solution's time has no compiling in it."""
    terms = read_terms("2c2d2h2s3c", ("AA", "KK"), 1, 1, [MENU] * 3, True, {})
    game = set_up(terms, terms.grow(), terms.ranges[:0], 2)
    _converge(_Passes(terms, game, 1, None), 1, 1, unwatched)


def _read_locks(terms: SpotTerms, nodes: Any) -> dict[tuple[int, ...], Any]:
    """Chances as [action, hand], by a decision's node and the cards before it. What the ranges
    leave over goes to the first action that has none."""
    given: dict[tuple[int, ...], dict[int, Any]] = {}
    for line, weights in terms.locks.items():
        path, cards = follow(terms, nodes, line, "lock")
        if len(path) < 2 or nodes["kind"][path[-2]] != DECISION:
            raise InputError("lock: a line must end with the action that its range takes.")
        given.setdefault((path[-2], *cards), {})[nodes["place"][path[-1]]] = weights
    locks = {}
    for key, taken in given.items():
        places = range(nodes["children"][key[0]])
        chances = locks[key] = np.array([taken.get(it, np.zeros(HANDS)) for it in places])
        if (left := 1 - chances.sum(axis=0)).min() < -1e-6:
            hand = cards_text(COMBINATIONS[left.argmin()])
            raise InputError(f"lock: the chances of {hand} at one decision add up to more than 1.")
        chances[min({*places} - {*taken}, default=0)] += left.clip(0)
    return locks


class _Passes:
    """Walks a game on some threads, with the same result on any number."""

    def __init__(self, terms: SpotTerms, game: Subgame, threads: int, pool: Any) -> None:
        self.game, self._pool = game, pool
        self._rooms = [new_room(game.tree, game.boards) for _ in range(threads)]
        self._chips = terms.pot / 2 / (terms.ranges[0] @ unblocked(terms.ranges[1]))
        if threads > 1:
            below = game.boards.tour[1:-1]
            starts = (below > 0) & (game.boards.each["depth"][below] == 1)
            tours = np.split(below, np.flatnonzero(starts)[1:])
            self._tours = [np.concatenate(tours[it::threads]) for it in range(threads)]

    def learn(self, done: int, up_to: int) -> None:
        if len(self._rooms) == 1:
            return iterate(self.game, self._rooms[0], done, up_to)
        for iteration in range(done + 1, up_to + 1):
            for player in range(2):
                self._run(player, LEARN, iteration)
        return None

    def value(self, player: int, job: int) -> float:
        """In chips, beyond half of the pot."""
        self._run(player, job, 1)
        values = self.game.values[player] * self.game.boards.shares[0, player]
        return float(self._chips * math.fsum((values * self.game.reach[player]).ravel().tolist()))

    def _run(self, player: int, job: int, iteration: int) -> None:
        game, (room, *others), tour = self.game, self._rooms, self.game.boards.tour
        step, at_root = Pass(player, job, iteration, NO_BOARD, room.rows), room.reach[0]
        if others:
            walk(game, room, step, at_root, tour[:1])
            shares = zip(others, self._tours[1:], strict=True)
            running = [self._pool.submit(walk, game, it, step, at_root, own) for it, own in shares]
            walk(game, room, step, at_root, self._tours[0])
            for share in running:
                share.result()
        walk(game, room, step, at_root, tour[-1:] if others else tour)


def _converge(passes: _Passes, target: float, most: int, watch: Watch) -> tuple[int, float]:
    """(iterations, exploitability). Measuring that costs most of an iteration, so each look is put
    where the last one says that the target will be met, at the earliest."""
    done, look, expected = 0, min(_FIRST_LOOK, most), min(4 * _FIRST_LOOK, most)
    while True:
        while done < look:
            up_to = min(done + 1 + _ROWS_FOR_A_CALL // len(passes.game.played), look)
            passes.learn(done, up_to)
            watch(done := up_to, expected)
        gain = max(passes.value(0, RESPOND) + passes.value(1, RESPOND), 0.0)
        if gain <= target or done == most:
            return done, gain
        expected = min(int(done * max((gain / target) ** (1 / _DECLINE), 1.03)) + 2, most)
        look = min(expected, 2 * done)
