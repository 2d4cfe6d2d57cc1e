"""A deal: one board, and many hands for each player, none of which clashes with the other's.

So every pair of hands can meet, and a range needs no correcting for the cards that it shares.
Hands that have the same buckets from some round on play alike from there, and are one *group*.
"""

from typing import Annotated, Any

import numpy as np

from evaluator.jit.kernels import inline

MAX_ROUNDS, MAX_HANDS, MAX_BUCKETS = 4, 256, 192

Shorts = Annotated[Any, np.uint16]
Singles = Annotated[Any, np.float32]


class Deal:
    """A game sets `rounds`, `hands`, `texture` and `held`, and then calls `group_hands`."""

    rounds: int
    hands: int  # of each player
    texture: Annotated[Shorts, MAX_ROUNDS]
    held: Annotated[Shorts, MAX_ROUNDS, 2, MAX_HANDS]  # each hand's bucket

    count: Annotated[Singles, MAX_ROUNDS, 2, MAX_BUCKETS]  # the hands in each bucket
    groups: Annotated[Shorts, MAX_ROUNDS, 2]
    bucket: Annotated[Shorts, MAX_ROUNDS, 2, MAX_HANDS]  # of each group,
    members: Annotated[Singles, MAX_ROUNDS, 2, MAX_HANDS]  # its hands,
    share: Annotated[Singles, MAX_ROUNDS, 2, MAX_HANDS]  # their share of the bucket's,
    onward: Annotated[Shorts, MAX_ROUNDS, 2, MAX_HANDS]  # and the group it joins on the next round


@inline
def group_hands(deal: Deal, group_of: Any, latest: Any, earlier: Any) -> None:
    """The last three are scratch. `latest` and `earlier` chain the groups of each bucket."""
    for player in range(2):
        group_of[:MAX_HANDS] = 0
        for at in range(deal.rounds - 1, -1, -1):
            count, members = deal.count[at, player], deal.members[at, player]
            buckets, onward = deal.bucket[at, player], deal.onward[at, player]
            count[:], latest[:MAX_BUCKETS], groups = 0, -1, 0
            for hand in range(deal.hands):
                bucket = deal.held[at, player, hand]
                group = latest[bucket]
                while group >= 0 and onward[group] != group_of[hand]:
                    group = earlier[group]
                if group < 0:
                    group, groups = groups, groups + 1
                    earlier[group], latest[bucket] = latest[bucket], group
                    buckets[group], onward[group], members[group] = bucket, group_of[hand], 0
                group_of[hand] = group
                members[group] += 1
                count[bucket] += 1
            deal.groups[at, player] = groups
            for group in range(groups):
                deal.share[at, player, group] = members[group] / count[buckets[group]]
