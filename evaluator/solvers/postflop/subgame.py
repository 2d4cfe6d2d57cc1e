"""Setting up a spot for the passes, and reading and writing its tables by hand."""

from typing import Any

import numpy as np
from numpy import float32

from evaluator.cards import DECK, combination_index
from evaluator.holdings import HANDS
from evaluator.jit.kernels import allocating_kernel, kernel
from evaluator.solvers.postflop.boards import SpotBoards
from evaluator.solvers.postflop.rows import WIDTH, blocks_of
from evaluator.solvers.postflop.tree import SpotTree
from evaluator.solvers.postflop.walk import LEARN, NO_BOARD, Pass, Subgame, WalkRoom, walk


@kernel
def place_tables(tree: SpotTree, boards: SpotBoards) -> int:
    """Set where each board starts in a table, and return the rows of one."""
    total = 0
    for player in range(2):
        for board in boards.each:
            board.start[player] = total
            total += blocks_of(board.slots[player]) * tree.streets[board.depth].rows[player]
    return total


@allocating_kernel
def new_rows(count: int) -> Any:
    """Zeros, each row on a line of the cache."""
    memory = np.zeros((count + 1) * WIDTH, float32)
    skipped = -np.int64(memory.ctypes.data) % 64 // 4
    return memory[skipped : skipped + count * WIDTH].reshape(count, WIDTH)


@allocating_kernel
def new_subgame(tree: SpotTree, boards: SpotBoards, ranges: Any, regrets: Any, played: Any) -> Any:
    blocks, below, groups = boards.above.shape[2], 0, blocks_of(tree.streets[0].carried)
    for board in boards.each:
        below += board.depth == 1
    game = Subgame(
        tree,
        boards,
        regrets,
        played,
        np.zeros((len(boards.each), len(tree.nodes)), np.bool_),
        new_rows(2 * blocks).reshape(2, blocks, WIDTH),
        new_rows(2 * blocks).reshape(2, blocks, WIDTH),
        new_rows(below * groups * blocks * WIDTH).reshape(below, groups, blocks * WIDTH, WIDTH),
    )
    for player in range(2):
        put_by_hand(boards, 0, player, ranges[player : player + 1], game.reach[player], 0, 1)
    return game


@allocating_kernel
def new_room(tree: SpotTree, boards: SpotBoards) -> WalkRoom:
    depths, groups, slots = len(tree.streets), tree.endings.shape[2], boards.slots.shape[2]
    most = 0
    for street in tree.streets:
        most = max(most, max(street.rows[0], street.rows[1]) + street.openings + WIDTH)
    return WalkRoom(
        new_rows(depths * groups * slots).reshape(depths, groups, slots, WIDTH),
        new_rows(depths * groups * slots).reshape(depths, groups, slots, WIDTH),
        new_rows(most),
        new_rows(DECK),
    )


@kernel
def iterate(game: Subgame, room: WalkRoom, done: int, up_to: int) -> None:
    """On one thread."""
    for iteration in range(done + 1, up_to + 1):
        for player in range(2):
            step = Pass(player, LEARN, iteration, NO_BOARD, room.rows)
            walk(game, room, step, room.reach[0], game.boards.tour)


@kernel
def put_by_hand(
    boards: SpotBoards, number: int, player: int, given: Any, table: Any, start: int, rows: int
) -> None:
    """Write rows that have a number for each hand into a table whose blocks have so many `rows`."""
    for slot in range(boards.each[number].slots[player]):
        entry = boards.slots[number, player, slot]
        for row in range(len(given)):
            chance = given[row, combination_index(entry.first, entry.second)]
            table[start + slot // WIDTH * rows + row, slot % WIDTH] = chance


@allocating_kernel
def by_hand(boards: SpotBoards, number: int, player: int, table: Any, start: int, rows: int) -> Any:
    """The other way, for all the rows. A hand that is not in the range has 0."""
    found = np.zeros((rows, HANDS))
    for entry in boards.hands[number, player, : boards.each[number].hands[player]]:
        hand, first = combination_index(entry.first, entry.second), entry.slot // WIDTH * rows
        for row in range(rows):
            found[row, hand] = table[start + first + row, entry.slot % WIDTH]
    return found


@kernel
def rows_on(game: Subgame, number: int, player: int) -> tuple[int, int]:
    """(where this board starts in a table, the rows of each block)."""
    board = game.boards.each[number]
    return board.start[player], game.tree.streets[board.depth].rows[player]


@allocating_kernel
def chances_on(game: Subgame, number: int, player: int) -> Any:
    """The average strategy on a board, as [row, hand]."""
    start, rows = rows_on(game, number, player)
    chances = by_hand(game.boards, number, player, game.played, start, rows)
    depth = game.boards.each[number].depth
    for it in game.tree.decisions[depth, player, : game.tree.streets[depth].decisions[player]]:
        for hand in range(HANDS):
            total = 0.0
            for row in range(it.first, it.first + it.count):
                total += chances[row, hand]
            for row in range(it.first, it.first + it.count if total else 0):
                chances[row, hand] /= total
    return chances


@allocating_kernel
def values_on(game: Subgame, room: WalkRoom, number: int, player: int, job: int) -> Any:
    """What each row wins beyond half of the pot, summed over the rival's reach, as [row, hand]."""
    rows = rows_on(game, number, player)[1]
    kept = new_rows(blocks_of(HANDS) * rows)
    walk(game, room, Pass(player, job, 1, number, kept), room.reach[0], game.boards.tour)
    return by_hand(game.boards, number, player, kept, 0, rows) * game.tree.nodes[0].stake


@allocating_kernel
def actions_at(nodes: Any, node: int) -> Any:
    """The codes of a decision's actions."""
    actions = np.empty(nodes[node].children, np.int64)
    for child in nodes[node:]:
        if child.parent == node:
            actions[child.place] = child.action
    return actions


@kernel
def set_chances(game: Subgame, number: int, node: int, chances: Any, table: Any) -> None:
    """Of one decision on one board, as [action, hand]."""
    player, first = game.tree.nodes[node].player, game.tree.nodes[node].first
    start, rows = rows_on(game, number, player)
    put_by_hand(game.boards, number, player, chances, table, start + first, rows)
