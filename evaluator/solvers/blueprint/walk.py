"""One deal's walk of a subtree, for both players and all their hands at once.

A bucket's *value* is the mean over its hands of what each wins, summed over the other player's
hands by their chance of playing to here. Within a round all is done by bucket. Only a DEAL looks at
the groups, to carry ranges into the next round and values back out of it.
"""

from typing import Annotated, Any, NamedTuple

from numpy import uint64

from evaluator.jit.kernels import inline, threaded_kernel
from evaluator.jit.records import Ints
from evaluator.solvers.blueprint import rows
from evaluator.solvers.blueprint.deals import MAX_BUCKETS, MAX_HANDS, MAX_ROUNDS, Deal, Singles
from evaluator.solvers.blueprint.tree import DEAL, DECISION, FOLDED, WIDTH, row_of

MAX_ACTIONS, MAX_DEPTH = 10, 64
_BLOCKS = MAX_BUCKETS // WIDTH


class Frame:
    """A node on the way from the subtree's top to where the walk is."""

    reach: Annotated[Singles, 2, _BLOCKS, WIDTH]  # each bucket's chance of this round's actions
    value: Annotated[Singles, 2, _BLOCKS, WIDTH]
    chance: Annotated[Singles, _BLOCKS, MAX_ACTIONS, WIDTH]
    action_value: Annotated[Singles, _BLOCKS, MAX_ACTIONS, WIDTH]
    node: int
    child: int  # the next to visit
    present: int  # the mask of the players who can have a hand here
    padding: Annotated[Ints, 5]


class Walker:
    """The ranges are those at the start of each round."""

    mass: Annotated[Singles, MAX_ROUNDS, 2, _BLOCKS, WIDTH]  # the range by bucket,
    group_mass: Annotated[Singles, MAX_ROUNDS, 2, MAX_HANDS]  # and by group
    # What the round's DEALs have added to each group's value, and to its bucket's.
    group_later: Annotated[Singles, MAX_ROUNDS, 2, MAX_HANDS]
    later: Annotated[Singles, MAX_ROUNDS, 2, _BLOCKS, WIDTH]
    onward_value: Annotated[Singles, MAX_HANDS]
    zeros: Annotated[Singles, WIDTH]
    ones: Annotated[Singles, WIDTH]
    row: Annotated[Singles, WIDTH]
    number: Annotated[Singles, 2]
    weights: Annotated[Singles, 2]  # of this deal in the regrets, and in the average
    blocks: Annotated[Ints, MAX_ROUNDS]


class Room(NamedTuple):
    """What one thread writes to as it walks."""

    walker: Walker
    frames: Any  # MAX_DEPTH of `Frame`


class Tables(NamedTuple):
    """To train, the regrets and the summed play. To value, the chances and no play."""

    regrets: Any
    played: Any


@threaded_kernel
def walk_deals(
    nodes: Any, tables: Tables, worth: Any, room: Room, deals: Any, top: int, reach: Any, sums: Any
) -> None:
    """`top` is a leaf of the first round, and `reach` the chances of playing to it.

    `sums` gains each first-round bucket's summed value, and the pairs of hands behind that. Given
    a `worth`, nothing is learnt, and it gains the same two things at every decision.
    """
    walker, first = room.walker, room.frames[0]
    for number in range(len(deals)):
        deal = deals[number]
        first.present = 0
        for player in range(2):
            for group in range(deal.groups[0, player]):
                walker.group_mass[0, player, group] = deal.members[0, player, group]
            for block in range(walker.blocks[0]):
                mass = walker.mass[0, player, block]
                rows.copy(mass, deal.count[0, player][block * WIDTH :])
                rows.copy(first.reach[player, block], reach[player, block])
                first.present |= (rows.overlap(reach[player, block], mass) != 0) << player
        _walk(nodes, tables, worth, room, deal, top)
        for player in range(2):
            _total_mass(walker, first, 0, 1 - player)
            for block in range(walker.blocks[0]):
                count = deal.count[0, player][block * WIDTH :]
                rows.add_product(sums[0, player, block], count, first.value[player, block])
                rows.add_product(sums[1, player, block], count, walker.row)


@inline
def _walk(nodes: Any, tables: Tables, worth: Any, room: Room, deal: Deal, top: int) -> None:
    (walker, frames), depth = room, 0
    frames[0].node, frames[0].child = top, 0
    while depth >= 0:
        frame, below = frames[uint64(depth)], frames[uint64(depth + 1)]
        node = nodes[uint64(frame.node)]
        if not frame.present:
            _clear_values(walker, frame, node)
        elif node["kind"] == DECISION:
            if frame.child:
                _take_action_value(walker, frame, below, node)
            else:
                _set_chances(tables, walker, deal, frame, node)
            if frame.child < node["children"]:
                _follow_action(walker, frame, below, node)
            elif worth is None:
                _learn(tables, walker, deal, frame, node)
            else:
                _add_worth(worth, walker, deal, frame, node)
        elif node["kind"] == DEAL:
            if frame.child:
                _leave_round(walker, deal, frame, below, node["round"])
            else:
                _enter_round(walker, deal, frame, below, node["round"])
        else:
            _pay(walker, frame, node)
        if frame.present and frame.child < node["children"]:
            below.node, below.child = node["first"] + frame.child, 0
            frame.child += 1
            depth += 1
        else:
            depth -= 1


@inline
def _clear_values(walker: Walker, frame: Frame, node: Any) -> None:
    for block in range(walker.blocks[node["round"]]):
        rows.copy(frame.value[0, block], walker.zeros)
        rows.copy(frame.value[1, block], walker.zeros)


@inline
def _set_chances(tables: Tables, walker: Walker, deal: Deal, frame: Frame, node: Any) -> None:
    _clear_values(walker, frame, node)
    walker.number[0] = 1 / node["children"]
    for block in range(walker.blocks[node["round"]]):
        first = row_of(node, deal.texture[node["round"]], block * WIDTH)
        rows.copy(walker.row, walker.zeros)
        for action in range(node["children"]):
            rows.add_positive(walker.row, tables.regrets[uint64(first + action)])
        for action in range(node["children"]):
            regret = tables.regrets[uint64(first + action)]
            rows.match_regret(frame.chance[block, action], regret, walker.row, walker.number)


@inline
def _follow_action(walker: Walker, frame: Frame, below: Frame, node: Any) -> None:
    actor, other, taken = uint64(node["player"]), uint64(1 - node["player"]), 0
    for block in range(walker.blocks[node["round"]]):
        reach, chance = below.reach[actor, block], frame.chance[block, uint64(frame.child)]
        rows.multiply(reach, frame.reach[actor, block], chance)
        rows.copy(below.reach[other, block], frame.reach[other, block])
        taken |= rows.overlap(reach, walker.mass[node["round"], actor, block])
    below.present = frame.present & ~((taken == 0) << node["player"])


@inline
def _take_action_value(walker: Walker, frame: Frame, below: Frame, node: Any) -> None:
    actor, other = uint64(node["player"]), uint64(1 - node["player"])
    action = uint64(frame.child - 1)
    for block in range(walker.blocks[node["round"]]):
        value = below.value[actor, block]
        rows.copy(frame.action_value[block, action], value)
        rows.add_product(frame.value[actor, block], frame.chance[block, action], value)
        rows.add(frame.value[other, block], below.value[other, block])


@inline
def _learn(tables: Tables, walker: Walker, deal: Deal, frame: Frame, node: Any) -> None:
    at, actor = node["round"], node["player"]
    for block in range(walker.blocks[at]):
        first = row_of(node, deal.texture[at], block * WIDTH)
        if frame.present >> (1 - actor) & 1:
            count, value = deal.count[at, actor][block * WIDTH :], frame.value[actor, block]
            for action in range(node["children"]):
                regret = tables.regrets[uint64(first + action)]
                gained = frame.action_value[block, action]
                rows.add_regret(regret, gained, value, count, walker.weights)
        if frame.present >> actor & 1:
            reach, mass = frame.reach[actor, block], walker.mass[at, actor, block]
            for action in range(node["children"]):
                played, chance = tables.played[uint64(first + action)], frame.chance[block, action]
                rows.add_play(played, chance, reach, mass, walker.weights[1:])


@inline
def _add_worth(worth: Any, walker: Walker, deal: Deal, frame: Frame, node: Any) -> None:
    """A player's sums go in the row of the action with its number, as there are at least two."""
    at = node["round"]
    for player in range(2):
        _total_mass(walker, frame, at, 1 - player)
        for block in range(walker.blocks[at]):
            row = row_of(node, deal.texture[at], block * WIDTH) + player
            count = deal.count[at, player][block * WIDTH :]
            rows.add_product(worth[0, row], count, frame.value[player, block])
            rows.add_product(worth[1, row], count, walker.row)


@inline
def _total_mass(walker: Walker, frame: Frame, at: int, player: int) -> None:
    """Fill `walker.row` with all that is left here of a player's range."""
    rows.copy(walker.row, walker.zeros)
    for block in range(walker.blocks[at]):
        rows.add_total(walker.row, frame.reach[player, block], walker.mass[at, player, block])


@inline
def _pay(walker: Walker, frame: Frame, node: Any) -> None:
    at = node["round"]
    for player in range(2):
        other = 1 - player
        if node["kind"] == FOLDED:
            walker.number[0] = -node["stake"] if player == node["player"] else node["stake"]
            _total_mass(walker, frame, at, other)
            for block in range(walker.blocks[at]):
                rows.scale(frame.value[player, block], walker.row, walker.number)
        else:
            walker.number[0], mass = node["stake"], walker.mass[at, other, 0]
            rows.show_down(frame.value[player, 0], frame.reach[other, 0], mass, walker.number)


@inline
def _enter_round(walker: Walker, deal: Deal, frame: Frame, below: Frame, at: int) -> None:
    below.present = frame.present
    for player in range(2):
        before, after = walker.group_mass[at, player], walker.group_mass[at + 1, player]
        groups, mass = deal.groups[at + 1, player], walker.mass[at + 1, player]
        for block in range((groups + WIDTH - 1) // WIDTH):
            rows.copy(after[block * WIDTH :], walker.zeros)
            rows.copy(walker.group_later[at + 1, player][block * WIDTH :], walker.zeros)
        for block in range(walker.blocks[at + 1]):
            rows.copy(mass[block], walker.zeros)
            rows.copy(walker.later[at + 1, player, block], walker.zeros)
            rows.copy(below.reach[player, block], walker.ones)
        if frame.present >> player & 1:
            reach, buckets = frame.reach[player], deal.bucket[at, player]
            for group in range(deal.groups[at, player]):
                after[deal.onward[at, player, group]] += (
                    before[group] * reach[_place(buckets[group])]
                )
            for group in range(groups):
                mass[_place(deal.bucket[at + 1, player, group])] += after[group]


@inline
def _leave_round(walker: Walker, deal: Deal, frame: Frame, below: Frame, at: int) -> None:
    for player in range(2):
        value, reach = frame.value[player], frame.reach[player]
        for block in range(walker.blocks[at]):
            rows.copy(value[block], walker.zeros)
        if not frame.present >> (1 - player) & 1:
            continue
        for group in range(deal.groups[at + 1, player]):
            place = _place(deal.bucket[at + 1, player, group])
            own = walker.group_later[at + 1, player, group] - walker.later[at + 1, player][place]
            walker.onward_value[group] = below.value[player][place] + own
        for group in range(deal.groups[at, player]):
            place = _place(deal.bucket[at, player, group])
            won = walker.onward_value[deal.onward[at, player, group]]
            value[place] += deal.share[at, player, group] * won
            walker.group_later[at, player, group] += reach[place] * won
        for block in range(walker.blocks[at]):
            rows.add_product(walker.later[at, player, block], reach[block], value[block])


@inline
def _place(bucket: int) -> tuple[Any, Any]:
    return uint64(bucket) // uint64(WIDTH), uint64(bucket) % uint64(WIDTH)
