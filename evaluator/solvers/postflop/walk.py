"""One player's pass over a spot: the rival's reach goes down to the endings, and values come up.

It learns by discounted CFR (Brown and Sandholm, 2019) with no negative regrets: iteration t counts
t^3 in the average, and keeps t^1.5 / (t^1.5 + 1) of the regrets.

A table has, for each player, board and block of WIDTH slots, that player's rows on the street. So a
pass reads it straight through, and what it works on for one block stays in the nearest cache.
"""

import math
from typing import Any, NamedTuple

from numpy import float32, int64, uint64

from evaluator.jit.intrinsics import prefetch, scratch
from evaluator.jit.kernels import inline, threaded_kernel
from evaluator.ranking import BEST_STRENGTH
from evaluator.solvers.postflop import rows
from evaluator.solvers.postflop.boards import SpotBoards
from evaluator.solvers.postflop.rows import WIDTH, blocks_of
from evaluator.solvers.postflop.tree import SpotTree, groups_of

# What a pass does: an iteration of CFR, or from the average strategies a best response or a value.
LEARN, RESPOND, EVALUATE = range(3)
NO_BOARD = -1
_NEXT = uint64(1)  # an unsigned index spares numba its check for a negative one
_ROW_BYTES = 4 * WIDTH


class Subgame(NamedTuple):
    tree: SpotTree
    boards: SpotBoards
    regrets: Any  # a table. A locked decision has its chances here
    played: Any  # the table of the average strategy
    locked: Any  # by board and node
    reach: Any  # at the root, by player and block
    values: Any  # and what each player's last pass found there
    returned: Any  # what each board just below the root gave back, by group and slot


class WalkRoom(NamedTuple):
    """For one thread."""

    reach: Any  # the rival's at the endings, by depth, group and slot. A last slot is always 0
    won: Any  # the player's values there
    rows: Any
    sums: Any  # by card


class Pass(NamedTuple):
    player: int
    job: int
    iteration: int  # from 1
    watched: int  # the board of which every row's value is to be kept,
    kept: Any  # here, as a table has them


@threaded_kernel
def walk(game: Subgame, room: WalkRoom, step: Pass, at_root: Any, tour: Any) -> None:
    """`tour` has the number of a board to go down to, and its complement to come up from it.

    Each board just below the root may be toured by a thread of its own. `at_root` is the `reach` of
    the one that went down to the root.
    """
    for stop in tour:
        number = max(stop, ~stop)
        board = game.boards.each[number]
        if stop >= 0:
            _descend(game, room, step, number, at_root if board.depth < 2 else room.reach[1])
            for group in range(groups_of(game.tree.streets[board.depth])):
                _sweep(game, room, step, number, group)
            continue
        before = game.returned[board.place] if board.depth == 1 else room.won[min(number, 1)]
        for group in range(game.returned.shape[1] if board.depth < 2 else 0):
            for slot in range(game.boards.each[0].slots[step.player]):
                if number:
                    rows.clear(before[group], slot)
                # In one order, so that the sum is the same on any number of threads.
                for place in range(0 if number else len(game.returned)):
                    rows.add_row(before[group], slot, game.returned[place, group])
        _ascend(game, room, step, number, before)


@inline
def _descend(game: Subgame, room: WalkRoom, step: Pass, number: int, before: Any) -> None:
    """Bring the rival's reach from the endings of the board `before` to those of this one."""
    tree, board, rival, work = game.tree, game.boards.each[number], 1 - step.player, room.rows
    depth, street = board.depth, tree.streets[board.depth]
    decisions = tree.decisions[depth, rival, : street.decisions[rival]]
    opening, reach, played = street.rows[rival], room.reach[depth], game.played
    weight = scratch().view(float32)
    weight[0] = step.iteration**3
    for block in range(blocks_of(board.slots[rival])):
        start = board.start[rival] + block * opening
        if number == 0:
            rows.copy_row(work, opening, game.reach[rival], block)
        for group in range(blocks_of(street.openings) if number else 0):
            picks = game.boards.above[number, rival, block]
            rows.gather_turned(work, opening + group * WIDTH, before[group], picks)
        for it in decisions:
            if step.job == LEARN:
                rows.play(it.count, game.regrets, start, work, it.above, it.first, played, weight)
            else:
                rows.spread(it.count, played, start, work, it.above, it.first)
        for group in range(groups_of(street)):
            rows.gather_turned(reach[group], block * WIDTH, work, tree.endings[depth, rival, group])


@inline
def _sweep(game: Subgame, room: WalkRoom, step: Pass, number: int, group: int) -> None:
    """Value the endings where the hand is over. It goes through both players' hands from the
    weakest up, with a sum for each card of the rival's so far. A fold needs only the last sums."""
    board, player, sums = game.boards.each[number], step.player, room.sums
    slots, hands = game.boards.slots[number, player], game.boards.hands[number, 1 - player]
    reach, won = room.reach[board.depth, group], room.won[board.depth, group]
    payoffs, total = game.tree.payoffs[board.depth, player, group], scratch().view(float32)
    rows.clear(total, 0)
    for card in range(len(sums)):
        rows.clear(sums, card)
    slot = hand = uint64(0)
    # Meanwhile the memory is idle, so the rows that the way up needs are fetched.
    table = game.regrets if step.job == LEARN else game.played
    ahead = table.ctypes.data + (board.start[player] + group * board.hands[1 - player]) * _ROW_BYTES
    while payoffs[0] and slot < board.slots[player]:
        rank, tied = slots[slot].rank, slot
        hand = _add_below(rank, hand, hands, reach, total, sums, ahead)
        while slots[slot].rank == rank:
            rows.note_beaten(total, sums, slots[slot].first, slots[slot].second, won, slot)
            slot += _NEXT
        hand = _add_below(rank + 1, hand, hands, reach, total, sums, ahead)
        while slots[tied].rank == rank:
            rows.add_unbeaten(total, sums, slots[tied].first, slots[tied].second, won, tied)
            tied += _NEXT
    _add_below(BEST_STRENGTH + 1, hand, hands, reach, total, sums, ahead)
    for place in range(board.slots[player]):
        own = slots[uint64(place)]
        rows.pay(total, sums, own.first, own.second, won, place, reach, own.slot, payoffs)


@inline
def _add_below(
    rank: int, hand: Any, hands: Any, reach: Any, total: Any, sums: Any, ahead: int
) -> Any:
    while hands[hand].rank < rank:
        rows.add_hand(total, sums, hands[hand].first, hands[hand].second, reach, hands[hand].slot)
        prefetch(ahead + int(int64(hand)) * _ROW_BYTES)
        hand += _NEXT
    return hand


@inline
def _ascend(game: Subgame, room: WalkRoom, step: Pass, number: int, before: Any) -> None:
    """Bring the player's values from this board's endings to those of the board `before`."""
    tree, board, player, work = game.tree, game.boards.each[number], step.player, room.rows
    depth, street = board.depth, tree.streets[board.depth]
    decisions = tree.decisions[depth, player, : street.decisions[player]]
    opening, won, openings = street.rows[player], room.won[depth], blocks_of(street.openings)
    table, locked = game.regrets if step.job == LEARN else game.played, game.locked[number]
    staying, age = scratch().view(float32), (step.iteration - 1) * math.sqrt(step.iteration - 1)
    staying[0] = age / (age + 1)
    for block in range(blocks_of(board.slots[player])):
        start = board.start[player] + block * opening
        for row in range(opening + (openings * WIDTH if number else 1)):
            rows.clear(work, row)
        for group in range(groups_of(street)):
            rows.scatter_turned(work, tree.endings[depth, player, group], won[group], block * WIDTH)
        for place in range(len(decisions) - 1, -1, -1):
            it = decisions[uint64(place)]
            if step.job == EVALUATE or locked[it.node]:
                rows.add_mean(it.count, table, start, work, it.above, it.first)
            elif step.job == LEARN:
                rows.learn(it.count, table, start, work, it.above, it.first, staying)
            else:
                rows.add_best(it.count, work, it.above, it.first)
        for row in range(opening if number == step.watched else 0):
            rows.copy_row(step.kept, block * opening + row, work, row)
        if number == 0:
            rows.copy_row(game.values[player], block, work, opening)
            continue
        for row in range(opening, opening + street.openings):
            rows.scale(work, row, game.boards.shares[number, player, block])
        for group in range(openings):
            picks = game.boards.above[number, player, block]
            rows.scatter_turned(before[group], picks, work, opening + group * WIDTH)
