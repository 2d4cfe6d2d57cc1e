"""How a heads-up solver's answer is fitted to the game that is really being played."""

import math

import numpy as np

from evaluator import CLASS_COMBINATIONS
from evaluator.solvers import share
from harness import Chart, PushFoldSpot

Blinds = tuple[int, int, int]  # small blind, big blind, ante

MOST_CHIPS = 2_000_000


def heads_up_blinds(spot: PushFoldSpot) -> Blinds:
    """The solvers know no big-blind ante, so it counts as part of the big blind."""
    small, big = spot.blinds
    return (small, big + spot.ante, 0) if spot.big_blind_ante else (small, big, spot.ante)


def freezeout(spot: PushFoldSpot) -> tuple[int, int, Blinds]:
    """(own stack, all the chips, the blinds), in chips large enough to keep within MOST_CHIPS."""
    stack, blinds = spot.starting_stack, heads_up_blinds(spot)
    total = stack + spot.opponent_starting_stack
    if total <= MOST_CHIPS:
        return stack, total, blinds
    chip = max(math.gcd(total // 2, *blinds), -(-total // MOST_CHIPS))
    small, big, ante = (-(-chips // chip) for chips in blinds)
    return min(max(stack // chip, 1), total // chip - 1), total // chip, (small, big, ante)


def like_stack(m_ratio: int) -> int:
    """A stack of about that depth at blinds of 1/2. Deep ones come in steps, to save solving."""
    return 3 * (m_ratio if m_ratio < 20 else round(m_ratio, -1)) + 2


def narrowed(chart: Chart, strength: Chart, players: int) -> Chart:
    """The strongest hands: so few that one of `players` holds one as often as `chart` is played."""
    if players == 1:
        return chart
    wanted = 1 - max(1 - share(chart), 0) ** (1 / players)
    order = np.argsort(-strength, kind="stable")
    shares = CLASS_COMBINATIONS[order] / CLASS_COMBINATIONS.sum()
    hands = np.zeros(len(order), np.bool_)
    hands[order] = shares.cumsum() - shares < wanted
    return hands
