"""Slow, obvious twins of the solvers."""

import itertools

import numpy as np

from evaluator.preflop import BOARDS, MATCHUPS, TIES, WINS


def post(stack, ante, blind):
    """The ante, then the blind, each capped by the stack."""
    paid = min(stack, ante)
    return paid + min(stack - paid, blind)


def shover_values(total, small_blind, big_blind, ante, hands):
    """Plain value iteration over (caller's stack, on the button), with chips posted one by one."""
    values = np.zeros((total + 1, 2))
    values[total] = 1
    while True:
        before = values.copy()
        for stack, button in itertools.product(range(1, total), (0, 1)):
            after = before[:, 1 - button]
            posted = post(stack, ante, small_blind if button else big_blind)
            risked = min(stack, total - stack)
            worth = (
                hands.win * after[stack + risked]
                + hands.tie * after[stack]
                + (1 - hands.win - hands.tie) * after[stack - risked]
            )
            if posted < stack and posted < total - stack:
                worth = np.maximum(worth, after[stack - posted])
            values[stack, button] = hands.dealt @ worth
        if abs(values - before).max() < 1e-14:
            return values


def icm(stacks, prizes):
    """Every finishing order, one by one."""
    equities = np.zeros(len(stacks))
    for order in itertools.permutations(range(len(stacks))):
        chance, left = 1.0, sum(stacks)
        for player in order:
            chance *= stacks[player] / left
            left -= stacks[player]
        for player, prize in zip(order, prizes, strict=False):
            equities[player] += chance * prize
    return equities


def hand_results(stacks, button, stakes, shoves, calls):
    """{chips that player 0 gains: chance}, betting the chips one action at a time.

    `shoves[player]` and `calls[player]` are 169 chances. Each player's one draw is split into the
    three stretches that those two chances cut [0, 1) into.
    """
    small_blind, big_blind, ante = stakes
    results = {}
    for plans in itertools.product(
        [(True, True), (True, False), (False, True), (False, False)], repeat=2
    ):
        weights = [_plan_chance(shoves[seat], calls[seat], *plans[seat]) for seat in (0, 1)]
        paid = [post(stacks[s], ante, small_blind if s == button else big_blind) for s in (0, 1)]
        folder = _bet(stacks, paid, button if big_blind else 1 - button, plans)
        matched = min(paid)
        counts = {matched: WINS, -matched: WINS.T, 0: TIES}
        if folder is not None:
            counts = {matched if folder else -matched: MATCHUPS * BOARDS}
        for gain, count in counts.items():
            chance = weights[0] @ count @ weights[1] / (MATCHUPS.sum() * BOARDS)
            results[gain] = results.get(gain, 0) + chance
    return results


def _plan_chance(shove, call, shoves, calls):
    low = np.maximum(0 if shoves else shove, 0 if calls else call)
    high = np.minimum(shove if shoves else 1, call if calls else 1)
    return np.maximum(high - low, 0)


def _bet(stacks, paid, first, plans):
    """Plays out the betting in `paid`, and returns who folded, if anyone."""
    shoved, acted, seat = False, set(), first
    while True:
        other = 1 - seat
        settled = paid[seat] >= paid[other] and (seat in acted or paid[other] == stacks[other])
        if paid[seat] == stacks[seat] or settled:
            if other in acted or seat != first or paid[other] >= paid[seat]:
                return None
        elif plans[seat][shoved]:
            paid[seat], shoved = stacks[seat], True
        elif paid[seat] < paid[other]:
            return seat
        acted.add(seat)
        seat = other


def freezeout_wins(total, stakes, hero, villain):
    """The hero's win chance by [stack, on the button], from a dense linear system."""
    equations, wins = np.eye(2 * total + 2), np.zeros(2 * total + 2)
    wins[-2:] = 1
    for stack, button in itertools.product(range(1, total), (0, 1)):
        seats = (stack, button), (total - stack, 1 - button)
        shoves = hero.shoves[seats[0]], villain.shoves[seats[1]]
        calls = hero.calls[seats[0]], villain.calls[seats[1]]
        results = hand_results((stack, total - stack), 1 - button, stakes, shoves, calls)
        for gain, chance in results.items():
            equations[2 * stack + button, 2 * (stack + gain) + 1 - button] -= chance
    return np.linalg.solve(equations, wins).reshape(-1, 2)
