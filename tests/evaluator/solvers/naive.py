"""Slow, obvious twins of the solvers."""

import itertools

import numpy as np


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
